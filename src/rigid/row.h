// A sparse row over the dofs (or over qpos): a tendon, a transmission or a limit.
#ifndef RIGID_ROW_H
#define RIGID_ROW_H

#include "src/rigid/model.h"

typedef struct {
    int count;
    const int *indices;
    const double *values;
} sparse_row;

static inline sparse_row dof_row(const rigid_model *model, int i)
{
    static const double one = 1;
    return (sparse_row){1, model->counting + i, &one};
}

static inline double row_dot(sparse_row row, const double *x)
{
    double sum = 0;
    for (int k = 0; k < row.count; k++) sum += row.values[k] * x[row.indices[k]];
    return sum;
}

// y += s row
static inline void row_accumulate(double *y, double s, sparse_row row)
{
    for (int k = 0; k < row.count; k++) y[row.indices[k]] += s * row.values[k];
}

#endif
