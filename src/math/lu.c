#include "src/math/lu.h"

#include <math.h>
#include <stddef.h>

static double *column_of(const lu_matrix *a, int j)
{
    return a->entries + (size_t)j * (size_t)a->size;
}

static void swap(double *x, int i, int j)
{
    const double kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

// Step k of the elimination, on one column.
static void eliminate(const lu_matrix *a, int k, double *x)
{
    swap(x, k, a->pivots[k]);
    const double *multipliers = column_of(a, k), lead = x[k];
    if (lead == 0) return;
    for (int i = k + 1; i < a->size; i++) x[i] -= lead * multipliers[i];
}

bool lu_factor(const lu_matrix *a)
{
    for (int k = 0; k < a->size; k++) {
        double *column = column_of(a, k);
        for (int earlier = 0; earlier < k; earlier++) eliminate(a, earlier, column);
        int pivot = k;
        for (int i = k + 1; i < a->size; i++)
            if (fabs(column[i]) > fabs(column[pivot])) pivot = i;
        a->pivots[k] = pivot;
        swap(column, k, pivot);
        if (!isnormal(column[k])) return false;
        const double inverse = 1 / column[k];
        for (int i = k + 1; i < a->size; i++) column[i] *= inverse;
    }
    return true;
}

void lu_solve(const lu_matrix *factor, double *x)
{
    for (int k = 0; k < factor->size; k++) eliminate(factor, k, x);
    for (int k = factor->size - 1; k >= 0; k--) {
        const double *column = column_of(factor, k);
        x[k] /= column[k];
        for (int i = 0; i < k; i++) x[i] -= x[k] * column[i];
    }
}

void lu_solve_transposed(const lu_matrix *factor, double *x)
{
    for (int k = 0; k < factor->size; k++) {
        const double *column = column_of(factor, k);
        for (int i = 0; i < k; i++) x[k] -= column[i] * x[i];
        x[k] /= column[k];
    }
    for (int k = factor->size - 1; k >= 0; k--) {
        const double *multipliers = column_of(factor, k);
        for (int i = k + 1; i < factor->size; i++) x[k] -= multipliers[i] * x[i];
        swap(x, k, factor->pivots[k]);
    }
}
