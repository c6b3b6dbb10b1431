// What the words of a header say: units, and names for the time.
#ifndef IO_LOG_UNITS_H
#define IO_LOG_UNITS_H

#include "src/io/log/cells.h"

// Whether the text is in brackets, or made of common units as "rad/s^2" is.
bool unit_is_known(cell text);

// The text without brackets around it.
cell unit_unwrapped(cell text);

// The length [s] of a unit of time, or NaN.
double unit_seconds(cell text);

// The unit in a name such as "angle (rad)", "time [ms]" or "time_ms". It may be empty.
cell unit_in_name(const char *name);

// How surely a name is that of the time: 0 if it is not.
int time_name_rank(const char *name);

#endif
