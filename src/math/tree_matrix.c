#include "src/math/tree_matrix.h"

#include <limits.h>

bool tree_pattern_build(tree_pattern *pattern, const int *parent, int count, arena *memory)
{
    int *depth = ARENA_ARRAY(memory, int, count), *offset = ARENA_ARRAY(memory, int, count + 1);
    if (!depth || !offset) return false;
    offset[0] = 0;
    for (int i = 0; i < count; i++) {
        depth[i] = parent[i] < 0 ? 0 : depth[parent[i]] + 1;
        if (offset[i] > INT_MAX - wide_padded(depth[i] + 1)) return false;
        offset[i + 1] = offset[i] + wide_padded(depth[i] + 1);
    }
    int *column = ARENA_ARRAY(memory, int, offset[count]);
    if (!column) return false;
    for (int i = 0; i < count; i++) {
        int *row = column + offset[i];
        for (int j = 0; j < depth[i]; j += WIDE_LANES)
            memcpy(row + j, column + offset[parent[i]] + j, WIDE_LANES * sizeof *row);
        for (int j = depth[i]; j < offset[i + 1] - offset[i]; j++) row[j] = i;
    }
    *pattern = (tree_pattern){count, parent, depth, offset, column};
    return true;
}

void tree_join(int *parent, int a, int b)
{
    while (a != b && a >= 0 && b >= 0) {
        const int later = a > b ? a : b, earlier = a > b ? b : a;
        a = parent[later];
        b = earlier;
        if (a < earlier) parent[later] = earlier;
    }
}

void tree_copy(const tree_pattern *to_pattern, double *to, const tree_pattern *from_pattern,
               const double *from, tree_part part)
{
    if (part.count == 0) return;
    const int first = part.indices[0], end = part.indices[part.count - 1] + 1;
    if (to_pattern == from_pattern && end - first == part.count) {
        const int *offset = to_pattern->offset;
        memcpy(to + offset[first], from + offset[first],
               sizeof *to * (size_t)(offset[end] - offset[first]));
        return;
    }
    for (int k = 0; k < part.count; k++) {
        const int i = part.indices[k], source = from_pattern->offset[i];
        for (int j = to_pattern->offset[i]; j < to_pattern->offset[i + 1]; j += WIDE_LANES)
            wide_store(to + j, wide_splat(0));
        for (int j = 0; j <= from_pattern->depth[i]; j++)
            to[tree_entry(to_pattern, i, from_pattern->column[source + j])] = from[source + j];
    }
}

void tree_multiply(const tree_pattern *pattern, const double *values, tree_part part,
                   const double *x, double *y)
{
    for (int k = 0; k < part.count; k++) {
        const int i = part.indices[k], depth = pattern->depth[i];
        const int *column = pattern->column + pattern->offset[i];
        const double *row = values + pattern->offset[i], own = x[i];
        double sum = row[depth] * own;
        for (int j = 0; j < depth; j++) {
            sum += row[j] * x[column[j]];
            y[column[j]] += row[j] * own;
        }
        y[i] = sum;
    }
}

void tree_factor(const tree_pattern *pattern, double *values, tree_part part)
{
    for (int k = part.count - 1; k >= 0; k--) {
        const int i = part.indices[k], depth = pattern->depth[i];
        const int *column = pattern->column + pattern->offset[i];
        double *row = values + pattern->offset[i];
        const double inverse = 1 / row[depth];
        for (int j = depth - 1; j >= 0; j--) {
            const double multiplier = -row[j] * inverse;
            double *ancestor = values + pattern->offset[column[j]];
            for (int c = 0; c <= j; c += WIDE_LANES)
                wide_store(ancestor + c,
                           wide_scale_add(multiplier, wide_load(row + c), wide_load(ancestor + c)));
        }
        for (int c = 0; c < depth; c += WIDE_LANES)
            wide_store(row + c, inverse * wide_load(row + c));
        row[depth] = inverse;
    }
}

void tree_solve(const tree_pattern *pattern, const double *factor, tree_part part, double *x)
{
    for (int k = part.count - 1; k >= 0; k--) {
        const int i = part.indices[k], depth = pattern->depth[i];
        const int *column = pattern->column + pattern->offset[i];
        const double *row = factor + pattern->offset[i], own = x[i];
        for (int j = depth - 1; j >= 0; j--) x[column[j]] -= row[j] * own;
        x[i] = own * row[depth];
    }
    for (int k = 0; k < part.count; k++) {
        const int i = part.indices[k], depth = pattern->depth[i];
        const int *column = pattern->column + pattern->offset[i];
        const double *row = factor + pattern->offset[i];
        double sum = x[i];
        for (int j = 0; j < depth; j++) sum -= row[j] * x[column[j]];
        x[i] = sum;
    }
}
