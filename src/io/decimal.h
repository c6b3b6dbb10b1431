// Numbers as text that reads back to the same bits, in every locale.
#ifndef IO_DECIMAL_H
#define IO_DECIMAL_H

typedef struct {
    char text[40];
} decimal;

// With the fewest of 15, 16 or 17 digits that do so: 0.1 stays "0.1".
decimal decimal_from(double value);

#endif
