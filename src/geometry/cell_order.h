// An order in which to visit cliques of vertices, such as elements or hinges. Neighbours in space
// are neighbours in it, and threads can add to the vertices with no atomics and with the same bits
// for any count of them.
#ifndef GEOMETRY_CELL_ORDER_H
#define GEOMETRY_CELL_ORDER_H

#include "src/math/sparse.h"

// A multiple of the lanes in a vector of either precision.
enum { CELL_ORDER_PADDING = 8 };

// A clique's place is its slot. Chunks are runs of slots, and those of one colour share no vertex.
// Of two that do share one, the earlier has the lower colour, so one thread just takes them in
// turn.
typedef struct {
    int count;          // of cliques, which have the first slots
    int slot_count;     // a multiple of the padding; the slots past `count` repeat the last clique
    const int *cliques; // the number that each slot's was given under
    const int *corners; // the vertices of each slot's

    int chunk_size; // a multiple of the padding; the last chunk may be shorter
    int chunk_count, colour_count;
    const int *by_colour;     // the chunks
    const int *colour_starts; // in that list, and then its end
} cell_order;

// `vertices` has three finite numbers for each. There may be no cliques. False if there is no
// memory.
bool cell_order_fill(cell_order *order, clique_list cliques, const double *vertices,
                     int vertex_count, arena *memory);

// Does one chunk: the slots from `first` up to `end`, which are multiples of the padding. Gives its
// part of a sum, or zero.
typedef double cell_work(const void *context, int chunk, int first, int end);

// Does all chunks, never two at once that share a vertex, and gives the sum.
double cell_order_scatter(const cell_order *order, int threads, cell_work *work,
                          const void *context);

// The same for work that writes to nothing but its own cliques or chunk.
double cell_order_visit(const cell_order *order, int threads, cell_work *work, const void *context);

#endif
