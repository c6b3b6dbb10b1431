#include "src/geometry/cloud_gap.h"

#include "src/base/parallel.h"

static neighbourhood neighbourhood_at(const cloud_gap *gap, int point)
{
    vec3 offset =
        cloud_point(gap->asked.to, gap->nearest[point]) - cloud_point(gap->asked.from, point);
    neighbourhood around = {.least = vec3_dot(offset, offset)};
    tree_walk walk = neighbourhood_walk(gap, point, around.least);
    while (tree_walk_next(&walk, &offset) >= 0) {
        const double closeness = neighbour_closeness(gap, around.least, offset);
        const double weight = closeness * closeness * closeness;
        around.mean += weight * offset;
        around.weight += weight;
    }
    around.mean /= around.weight;
    return around;
}

static void measure_point(const cloud_gap *gap, int point)
{
    const nearest_point found = point_tree_nearest(&gap->tree, cloud_point(gap->asked.from, point));
    gap->nearest[point] = found.index;
    gap->squares[point] = found.square;
    if (gap->asked.spacing == 0) return;
    gap->around[point] = neighbourhood_at(gap, point);
    const double height = surface_height(gap, &gap->around[point]);
    gap->squares[point] = height * height;
}

static void measure_points(const void *gap, int first, int end)
{
    for (int point = first; point < end; point++) measure_point(gap, point);
}

bool cloud_gap_measure(gap_question asked, arena *memory, cloud_gap *gap)
{
    const int count = asked.from.count;
    *gap = (cloud_gap){.asked = asked,
                       .nearest = ARENA_ARRAY(memory, int, count),
                       .squares = ARENA_ARRAY(memory, double, count),
                       .around = ARENA_ARRAY(memory, neighbourhood, asked.spacing > 0 ? count : 0)};
    if (!gap->nearest || !gap->squares || !gap->around ||
        !point_tree_build(asked.to, asked.threads, memory, &gap->tree))
        return false;
    parallel_for(cloud_threads(asked.from, asked.threads), count, measure_points, gap);
    const double bend = asked.outlier * asked.outlier;
    double sum = 0;
    for (int point = 0; point < count; point++)
        sum += bend > 0 ? bend * log1p(gap->squares[point] / bend) : gap->squares[point];
    gap->value = sqrt(sum / count);
    return true;
}
