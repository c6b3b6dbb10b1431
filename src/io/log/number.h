// Numbers as any locale writes them, read to the nearest double whatever the program's locale.
#ifndef IO_LOG_NUMBER_H
#define IO_LOG_NUMBER_H

#include <stdint.h>

#include "src/io/log/cells.h"

typedef struct {
    double value;
    uint64_t digits;  // the first 19 that are significant
    int exponent;     // of ten, on the digits
    char mark;        // the decimal mark that it has or implies: '.', ',' or 0
    bool is_grouped;  // it has marks between thousands
    bool is_doubtful; // its decimal mark might as well part thousands, as in 1,234
} number;

// False if the cell is no number. `grouping` is a mark that is known to part thousands, or 0.
bool number_read(cell c, char grouping, number *read);

// Whether the cell is empty, or a word for no value.
bool number_is_missing(cell c);

// A time with more digits than a double holds.
typedef struct {
    int64_t whole;
    double fraction;
} instant;

// False if the number is negative or too large.
bool number_as_instant(const number *n, instant *exact);

static inline double instant_since(instant later, instant origin)
{
    return (double)(later.whole - origin.whole) + (later.fraction - origin.fraction);
}

#endif
