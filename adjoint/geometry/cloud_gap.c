#include "adjoint/geometry/cloud_gap.h"

static void add_offset(int point, int other, vec3 offset_bar, double *from_bar, double *to_bar)
{
    vec3_add_to(to_bar + 3 * (size_t)other, offset_bar);
    vec3_add_to(from_bar + 3 * (size_t)point, -offset_bar);
}

// Returns the cotangent of |r0|^2.
static double surface_adjoint(const cloud_gap *gap, int point, double square_bar, double *from_bar,
                              double *to_bar)
{
    const neighbourhood around = gap->around[point];
    const double length = vec3_norm(around.mean), reach = surface_reach(gap);
    if (length == 0) return 0;
    const double height_bar = 2 * surface_height(gap, &around) * square_bar;
    const vec3 sum_bar = around.mean * (height_bar / (length * around.weight));

    double least_bar = 0;
    vec3 offset;
    tree_walk walk = neighbourhood_walk(gap, point, around.least);
    for (int other; (other = tree_walk_next(&walk, &offset)) >= 0;) {
        const double closeness = neighbour_closeness(gap, around.least, offset);
        const double weight_bar = vec3_dot(sum_bar, offset - around.mean);
        const double excess_bar = -3 * closeness * closeness * weight_bar / (reach * reach);
        least_bar -= excess_bar;
        add_offset(point, other,
                   closeness * closeness * closeness * sum_bar + 2 * excess_bar * offset, from_bar,
                   to_bar);
    }
    return least_bar;
}

void cloud_gap_adjoint(const cloud_gap *gap, double value_bar, double *from_bar, double *to_bar)
{
    if (gap->value == 0) return;
    const gap_question *asked = &gap->asked;
    const double sum_bar = value_bar / (2 * gap->value * asked->from.count);
    const double bend = asked->outlier * asked->outlier;
    for (int point = 0; point < asked->from.count; point++) {
        const double square_bar = bend > 0 ? sum_bar / (1 + gap->squares[point] / bend) : sum_bar;
        const double least_bar = asked->spacing == 0
                                     ? square_bar
                                     : surface_adjoint(gap, point, square_bar, from_bar, to_bar);
        const int nearest = gap->nearest[point];
        const vec3 offset = cloud_point(asked->to, nearest) - cloud_point(asked->from, point);
        add_offset(point, nearest, 2 * least_bar * offset, from_bar, to_bar);
    }
}
