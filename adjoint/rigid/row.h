#ifndef ADJOINT_RIGID_ROW_H
#define ADJOINT_RIGID_ROW_H

#include "src/rigid/row.h"

// values_bar += s x, over the row's entries.
static inline void row_values_adjoint(sparse_row row, double s, const double *x, double *values_bar)
{
    for (int k = 0; k < row.count; k++) values_bar[k] += s * x[row.indices[k]];
}

static inline void row_dot_adjoint(sparse_row row, const double *x, double dot_bar,
                                   double *values_bar, double *x_bar)
{
    row_values_adjoint(row, dot_bar, x, values_bar);
    row_accumulate(x_bar, dot_bar, row);
}

// Returns s_bar for y += s row.
static inline double row_accumulate_adjoint(double s, sparse_row row, const double *y_bar,
                                            double *values_bar)
{
    row_values_adjoint(row, s, y_bar, values_bar);
    return row_dot(row, y_bar);
}

#endif
