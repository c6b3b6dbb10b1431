// Cutting delimited text into rows and cells. The text ends with a zero.
#ifndef IO_LOG_CELLS_H
#define IO_LOG_CELLS_H

#include "src/base/arena.h"

// Besides single characters, these separate cells.
enum {
    SPACES = ' ',       // any run of spaces and tabs
    WIDE_SPACES = '\v', // two spaces or more, or a tab
    NO_SEPARATOR = '\n'
};

// Without its quotes and the spaces around it.
typedef struct {
    const char *start;
    size_t length;
    bool is_quoted; // so each quote in it is doubled
} cell;

typedef struct {
    const char *next;
    long line; // of `next`, from 1
    char separator;
} cursor;

// Reads a cell. Returns false for a row's last, and then moves on to the next row.
bool cell_next(cursor *at, cell *read);

// At the start of a row: whether it starts with #, % or //, and not with an error value such as
// #N/A.
bool line_is_comment(const char *line);

// At the start of a row: whether it has nothing but separators, spaces and quotes.
bool line_is_blank(cursor at);

void line_skip(cursor *at);

// The cell's text, without the apostrophe that keeps a spreadsheet from running it.
char *cell_text(arena *memory, cell c);

// A cell, or its start, for a message.
typedef struct {
    char text[64];
} excerpt;

excerpt cell_excerpt(cell c);

// Whether the cell is one of a list of words with single spaces between them, in any ASCII case.
bool cell_is_one_of(cell c, const char *words);

static inline cell cell_of(const char *text)
{
    return (cell){text, strlen(text), false};
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
