#include "src/math/tree_columns.h"

static void add_row(double *to, double s, const double *from, size_t width)
{
    for (size_t c = 0; c < width; c += WIDE_LANES)
        wide_store(to + c, wide_scale_add(s, wide_load(from + c), wide_load(to + c)));
}

void tree_multiply_columns(const tree_pattern *pattern, const double *values, size_t width,
                           const double *x, double *y)
{
    for (int i = 0; i < pattern->count; i++)
        for (int at = pattern->offset[i]; at <= tree_entry(pattern, i, i); at++) {
            const int j = pattern->column[at];
            add_row(y + i * width, values[at], x + j * width, width);
            if (j != i) add_row(y + j * width, values[at], x + i * width, width);
        }
}

void tree_solve_columns(const tree_pattern *pattern, const double *factor, size_t width, double *x)
{
    for (int k = pattern->count - 1; k >= 0; k--) {
        const int i = pattern->order[k], diagonal = tree_entry(pattern, i, i);
        for (int at = pattern->offset[i]; at < diagonal; at++)
            add_row(x + pattern->column[at] * width, -factor[at], x + i * width, width);
        const double inverse = factor[diagonal];
        for (size_t c = i * width; c < (i + 1) * width; c++) x[c] *= inverse;
    }
    for (int k = 0; k < pattern->count; k++) {
        const int i = pattern->order[k];
        for (int at = pattern->offset[i]; at < tree_entry(pattern, i, i); at++)
            add_row(x + i * width, -factor[at], x + pattern->column[at] * width, width);
    }
}
