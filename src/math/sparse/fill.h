// Which entries the LU factors of an unsymmetric matrix have. Where the complete factors are small,
// as those of lines and surfaces are, they get all. Otherwise they get the matrix's own.
#ifndef MATH_SPARSE_FILL_H
#define MATH_SPARSE_FILL_H

#include "src/math/sparse/unknowns.h"

typedef struct {
    unknown_matrix matrix;       // in the order of elimination
    const int *starts, *columns; // of L + U
} factor_pattern;

// False if there is no memory.
bool factor_pattern_fill(factor_pattern *factors, const sparse_graph *graph, arena *memory,
                         arena *scratch);

#endif
