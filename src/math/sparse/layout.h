// The order in which the iterative methods keep a symmetric matrix. The mesh is cut into slices,
// and the layer of each that touches the one before is its border. The slices' insides come first,
// and then the borders. No inside touches another, and no row touches two borders, so threads can
// sweep all insides at once and then all borders. The cuts depend on the pattern alone.
#ifndef MATH_SPARSE_LAYOUT_H
#define MATH_SPARSE_LAYOUT_H

#include "src/math/sparse/graph.h"

enum { MOST_SLICES = 64 };

typedef struct {
    const sparse_pattern *pattern;
    int width, stride; // numbers, and doubles, for each row in a vector
    int row_count, slice_count;
    int group_starts[2 * MOST_SLICES + 1]; // the first row of each inside, then of each border
    const int *nodes;                      // of each row; those that are wholly held have none
    const uint8_t *free;                   // of each row, as free_components
    const int *starts, *columns;           // of the entries to the left of the diagonal
    const int *sources; // their entries in the pattern; the complement (~) of one to be transposed
} sparse_layout;

// False if there is no memory.
bool sparse_layout_fill(sparse_layout *layout, const sparse_graph *graph, arena *memory,
                        arena *scratch);

#endif
