#include "src/math/tree_matrix.h"

#include <limits.h>

bool tree_pattern_build(tree_pattern *pattern, const int *parent, const int *order, int count,
                        arena *memory)
{
    int *depth = ARENA_ARRAY(memory, int, count), *offset = ARENA_ARRAY(memory, int, count + 1);
    if (!depth || !offset) return false;
    for (int k = 0; k < count; k++)
        depth[order[k]] = parent[order[k]] < 0 ? 0 : depth[parent[order[k]]] + 1;
    offset[0] = 0;
    for (int i = 0; i < count; i++) {
        if (offset[i] > INT_MAX - wide_padded(depth[i] + 1)) return false;
        offset[i + 1] = offset[i] + wide_padded(depth[i] + 1);
    }
    int *column = ARENA_ARRAY(memory, int, offset[count]);
    if (!column) return false;
    for (int k = 0; k < count; k++) {
        const int i = order[k];
        int *row = column + offset[i];
        for (int j = 0; j < depth[i]; j += WIDE_LANES)
            memcpy(row + j, column + offset[parent[i]] + j, WIDE_LANES * sizeof *row);
        for (int j = depth[i]; j < offset[i + 1] - offset[i]; j++) row[j] = i;
    }
    *pattern = (tree_pattern){count, parent, order, depth, offset, column};
    return true;
}

void tree_join(int *parent, const int *ranks, int a, int b)
{
    while (a != b && a >= 0 && b >= 0) {
        const int later = ranks[a] > ranks[b] ? a : b, earlier = a + b - later;
        a = parent[later];
        b = earlier;
        if (a < 0 || ranks[a] < ranks[earlier]) parent[later] = earlier;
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
