#include "src/math/mat6.h"

#include <math.h>
#include <string.h>

static void swap_rows(mat6 *a, int i, int j)
{
    double entries[6];
    memcpy(entries, a->entries[i], sizeof entries);
    memcpy(a->entries[i], a->entries[j], sizeof entries);
    memcpy(a->entries[j], entries, sizeof entries);
    const int row = a->rows[i];
    a->rows[i] = a->rows[j];
    a->rows[j] = row;
}

// The diagonal ends as the inverse of U's.
void mat6_factor(mat6 *a)
{
    for (int i = 0; i < 6; i++) a->rows[i] = i;
    for (int k = 0; k < 6; k++) {
        int pivot = k;
        for (int i = k + 1; i < 6; i++)
            if (fabs(a->entries[i][k]) > fabs(a->entries[pivot][k])) pivot = i;
        if (pivot != k) swap_rows(a, k, pivot);
        a->entries[k][k] = 1 / a->entries[k][k];
        for (int i = k + 1; i < 6; i++) {
            a->entries[i][k] *= a->entries[k][k];
            for (int j = k + 1; j < 6; j++) a->entries[i][j] -= a->entries[i][k] * a->entries[k][j];
        }
    }
}

void mat6_solve(const mat6 *factor, double x[6])
{
    double y[6];
    for (int i = 0; i < 6; i++) {
        y[i] = x[factor->rows[i]];
        for (int j = 0; j < i; j++) y[i] -= factor->entries[i][j] * y[j];
    }
    for (int i = 5; i >= 0; i--) {
        for (int j = i + 1; j < 6; j++) y[i] -= factor->entries[i][j] * x[j];
        x[i] = y[i] * factor->entries[i][i];
    }
}

void mat6_solve_transposed(const mat6 *factor, double x[6])
{
    double y[6];
    for (int i = 0; i < 6; i++) {
        y[i] = x[i];
        for (int j = 0; j < i; j++) y[i] -= factor->entries[j][i] * y[j];
        y[i] *= factor->entries[i][i];
    }
    for (int i = 5; i >= 0; i--) {
        for (int j = i + 1; j < 6; j++) y[i] -= factor->entries[j][i] * y[j];
        x[factor->rows[i]] = y[i];
    }
}
