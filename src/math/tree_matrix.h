// Symmetric matrices whose entry (i, j) is zero unless one index is the other's ancestor in a
// forest, as in a mass matrix. Factoring them as L^T D L, leaves first, makes no new entries.
//
// Row i holds its ancestors' entries from the root down, then the diagonal. An ancestor's row
// therefore lines up with the start of its descendant's, and elimination is whole vector
// operations. Rows are padded to the wide type; what the padding holds has no meaning.
#ifndef MATH_TREE_MATRIX_H
#define MATH_TREE_MATRIX_H

#include "src/base/arena.h"
#include "src/math/wide.h"

typedef struct {
    int count;
    const int *parent; // -1 at a root
    const int *order;  // all indices, each after its parent
    int *depth;        // the number of ancestors, so the diagonal's place in the row
    int *offset;       // of each row; offset[count] is the length of the values
    int *column;       // laid out as the values; the padding repeats the row's own index
} tree_pattern;

// Whole trees of the forest: indices that hold all their ancestors, in the pattern's order.
typedef struct {
    const int *indices;
    int count;
} tree_part;

static inline double part_dot(tree_part part, const double *x, const double *y)
{
    double sum = 0;
    for (int k = 0; k < part.count; k++) sum += x[part.indices[k]] * y[part.indices[k]];
    return sum;
}

// Keeps `parent` and `order`. Returns false if there is no memory.
bool tree_pattern_build(tree_pattern *pattern, const int *parent, const int *order, int count,
                        arena *memory);

// Merges the paths from `a` and `b` to their roots into one, which makes room for entry (a, b).
// `ranks` is each index's place in the order.
void tree_join(int *parent, const int *ranks, int a, int b);

// Whether (i, j) has a place in row i.
static inline bool tree_has_entry(const tree_pattern *pattern, int i, int j)
{
    return pattern->depth[j] <= pattern->depth[i] &&
           pattern->column[pattern->offset[i] + pattern->depth[j]] == j;
}

static inline int tree_entry(const tree_pattern *pattern, int i, int j)
{
    return pattern->offset[i] + pattern->depth[j];
}

// Copies rows into a pattern that is the same, or that tree_join has widened.
void tree_copy(const tree_pattern *to_pattern, double *to, const tree_pattern *from_pattern,
               const double *from, tree_part part);

// y = A x
void tree_multiply(const tree_pattern *pattern, const double *values, tree_part part,
                   const double *x, double *y);

// Replaces A by L below the diagonal and 1 / D on it. Does not pivot, and does not need D > 0.
void tree_factor(const tree_pattern *pattern, double *values, tree_part part);

// x = A^-1 x
void tree_solve(const tree_pattern *pattern, const double *factor, tree_part part, double *x);

#endif
