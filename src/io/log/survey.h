// What the rows of delimited text hold, and which separator makes the most sense of them.
#ifndef IO_LOG_SURVEY_H
#define IO_LOG_SURVEY_H

#include "src/io/log/cells.h"

enum { SURVEYED_ROWS = 2000, SURVEYED_BYTES = 1 << 20, LEAST_SURVEYED_ROWS = 100 };

typedef enum { CELL_MISSING, CELL_NUMBER, CELL_TEXT } cell_kind; // a time stamp is a number

cell_kind cell_kind_of(cell c);

typedef struct {
    cursor start;
    size_t cells, width; // all, and up to the last that is not empty
    size_t numbers, texts;
    size_t digits; // in the numbers
} row_survey;

// Moves past the row.
row_survey row_survey_next(cursor *at);

// Whether a survey that started at `text` has more to see, after so many rows that hold numbers.
static inline bool survey_goes_on(const char *text, cursor at, size_t rows)
{
    return *at.next && rows < SURVEYED_ROWS &&
           (rows < LEAST_SURVEYED_ROWS || at.next - text < SURVEYED_BYTES);
}

// `is_doubtful` says that the separator is a comma, but that each row is a number as a whole too.
char separator_find(const char *text, bool *is_doubtful);

#endif
