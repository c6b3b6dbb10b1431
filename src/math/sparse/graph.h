// The graph of a matrix among the nodes that are not wholly held.
#ifndef MATH_SPARSE_GRAPH_H
#define MATH_SPARSE_GRAPH_H

#include <stdint.h>

#include "src/math/sparse.h"

typedef struct {
    int node;
    int entry; // that joins the two, in the row of the lower number
} sparse_neighbour;

typedef struct {
    const sparse_pattern *pattern;
    const uint8_t *held;
    int *starts; // of each node's neighbours
    sparse_neighbour *neighbours;
    int free_count;
    // The free nodes, breadth first from an end of each connected piece, as by Cuthill and McKee
    // (1969). Neighbours lie close together in it, however the user numbered them.
    int *order;
} sparse_graph;

// A bit for each component that is solved for.
static inline unsigned free_components(const sparse_pattern *pattern, const uint8_t *held, int node)
{
    return ((1U << pattern->width) - 1) & ~(held ? held[node] : 0U);
}

// False if there is no memory.
bool sparse_graph_fill(sparse_graph *graph, const sparse_pattern *pattern, const uint8_t *held,
                       arena *scratch);

// All nodes by nested dissection, with the separators last. NULL if there is no memory.
int *dissected_order(const sparse_graph *graph, arena *scratch);

#endif
