// Nested dissection (George 1973): an order of a graph's nodes in which each separator comes before
// the parts that it separates. Eliminating from the end then gives a shallow tree with little fill.
#ifndef MATH_DISSECTION_H
#define MATH_DISSECTION_H

#include "src/base/arena.h"

typedef struct {
    int ends[2];
} graph_edge;

// Writes all `node_count` nodes. An edge may be listed more than once. Returns false if there is
// no memory.
bool dissection_order(int node_count, const graph_edge *edges, int edge_count, arena *scratch,
                      int *order);

#endif
