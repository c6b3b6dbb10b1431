// Columns that are not in SI units.
#ifndef IO_LOG_SI_H
#define IO_LOG_SI_H

// The size of a unit that labs use for lengths, angles and their rates; 1 for any other. The text
// may go on after it, as in "deg/s)".
double unit_in_si(const char *unit);

#endif
