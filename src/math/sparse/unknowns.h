// A matrix number by number, without what is held, as the factorisations take it.
#ifndef MATH_SPARSE_UNKNOWNS_H
#define MATH_SPARSE_UNKNOWNS_H

#include "src/math/sparse/graph.h"

typedef struct {
    int count;
    const int *places;           // of each unknown in the caller's vectors
    const int *starts, *columns; // by rows, rising; none left of the diagonal if it is symmetric
    const int *sources;          // of each entry, among the caller's values
} unknown_matrix;

// The unknowns go by `order`, a list that has all the free nodes. False if there is no memory.
bool unknown_matrix_fill(unknown_matrix *matrix, const sparse_graph *graph, const int *order,
                         arena *memory, arena *scratch);

#endif
