// Matrices over the motions of links, with six rows and six columns for each.
//
// Links that do not act on each other have no entries in common. So they are listed by groups, and
// only each group's square block is kept, by columns. One load can then try the same column of
// every block at once.
#ifndef COUPLING_LINK_BLOCKS_H
#define COUPLING_LINK_BLOCKS_H

#include "src/coupling/model.h"

typedef struct {
    int first, count; // its links
    size_t start;     // the place of its first six entries
} link_block;

typedef struct {
    link_block *of; // for each link
    int link_count;
    int width;     // the columns of the widest block
    size_t length; // of a matrix, in sixes
} link_blocks;

// Reorders `bodies` by groups, and within one leaves them in their order. `groups` has a tree that
// stands for each tree's group; if it is NULL, each tree is one. False if there is no memory.
bool link_blocks_make(const rigid_model *model, const int *groups, int *bodies, int count,
                      arena *memory, arena *scratch, link_blocks *blocks);

// Which of a matrix's sixes are the rows of link `moved`, in a column of that link's block.
static inline size_t block_place(const link_blocks *blocks, int column, int moved)
{
    const link_block block = blocks->of[moved];
    return block.start + (size_t)column * (size_t)block.count + (size_t)(moved - block.first);
}

// The column of its block for entry k of a link.
static inline int block_column(const link_blocks *blocks, int link, int k)
{
    return LOAD_LENGTH * (link - blocks->of[link].first) + k;
}

static inline bool block_has_column(const link_blocks *blocks, int link, int column)
{
    return column < LOAD_LENGTH * blocks->of[link].count;
}

// A column of a matrix, where j counts six for each link: its entries are kept from `place` on, and
// go with so many numbers of a vector from `row` on.
typedef struct {
    size_t place, row, count;
} column_span;

static inline column_span column_span_of(const link_blocks *blocks, size_t j)
{
    const link_block block = blocks->of[j / LOAD_LENGTH];
    const size_t row = LOAD_LENGTH * (size_t)block.first, count = LOAD_LENGTH * (size_t)block.count;
    return (column_span){LOAD_LENGTH * block.start + (j - row) * count, row, count};
}

// Between one column of every block and a vector with six numbers for each link. A block that is
// too narrow gives zeros.
void blocks_write_column(const link_blocks *blocks, int column, const double *vector,
                         double *entries);
void blocks_read_column(const link_blocks *blocks, int column, const double *entries,
                        double *vector);

typedef struct {
    link_blocks blocks;
    double *entries;
    int *pivots;
} link_matrix;

// Of zeros. Look at `memory->failed` afterwards.
link_matrix link_matrix_new(link_blocks blocks, arena *memory);

void link_matrix_add_diagonal(const link_matrix *matrix, double value);

// As in src/math/lu.h.
bool link_matrix_factor(const link_matrix *matrix);
void link_matrix_solve(const link_matrix *factor, double *x);
void link_matrix_solve_transposed(const link_matrix *factor, double *x);

#endif
