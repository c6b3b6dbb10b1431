#include "adjoint/geometry/contact/feature.h"

typedef struct {
    vec3 points[2], edges[2];
} span_bar;

// From the points and edges to the vertices, with the slides held. Returns the normal's cotangent.
static vec3 vertices_adjoint(const collider *const sides[2], const feature_pair *pair,
                             const feature_span *span, vec3 normal, const span_bar *bar,
                             collider_bar *const sides_bar[2])
{
    vec3 normal_bar = VEC3_ZERO;
    for (int side = 0, edge = 0; side < 2; side++) {
        const uint16_t *ids = feature_pair_ids(pair, side);
        const vec3 outward = side_sign(side) * normal;
        vec3 first_bar = bar->points[side], outward_bar = VEC3_ZERO;
        for (int i = 1; i < pair->counts[side]; i++, edge++) {
            const vec3 end_bar = bar->edges[edge] + span->slides[edge] * bar->points[side];
            outward_bar +=
                convex_vertex_adjoint(sides[side], ids[i], outward, end_bar, sides_bar[side]);
            first_bar -= end_bar;
        }
        outward_bar +=
            convex_vertex_adjoint(sides[side], ids[0], outward, first_bar, sides_bar[side]);
        normal_bar += side_sign(side) * outward_bar;
    }
    return normal_bar;
}

// The slides keep each edge orthogonal to the gap's part across the normal. Adding these
// conditions, times multipliers, cancels the derivative in the slides. Returns the normal's
// cotangent.
static vec3 slides_adjoint(const feature_span *span, vec3 normal, span_bar *bar)
{
    double slides_bar[2], multipliers[2];
    for (int i = 0; i < 2; i++) {
        const int side = span->edge_sides[i];
        slides_bar[i] = side_sign(side) * vec3_dot(bar->points[side], span->edges[i]);
    }
    feature_span_solve(span, slides_bar, multipliers);
    const vec3 gap = span->points[1] - span->points[0];
    const vec3 mix = multipliers[0] * span->edges[0] + multipliers[1] * span->edges[1];
    bar->points[0] -= vec3_reject(mix, normal);
    bar->points[1] += vec3_reject(mix, normal);
    for (int i = 0; i < 2; i++) bar->edges[i] = multipliers[i] * vec3_reject(gap, normal);
    return -vec3_dot(mix, normal) * gap - vec3_dot(gap, normal) * mix;
}

// With H the curvature plus the distance, a change of the features turns the normal by dn, where
// H dn equals the gap's change on the free directions, and edge . dn = -normal . d(edge).
static void normal_adjoint(const collider *const sides[2], const feature_pair *basis, vec3 normal,
                           vec3 normal_bar, collider_bar *const sides_bar[2])
{
    const feature_span span = feature_span_along(sides, basis, normal);
    vec3 gap_bar = VEC3_ZERO, rest = normal_bar;
    if (span.edge_count < 2) {
        const mat3 curvature = feature_curvature(sides, basis, normal, (vec3[]){normal, -normal});
        mat3 compliance;
        feature_compliance(&span, curvature, normal, &compliance);
        gap_bar = mat3_apply(compliance, normal_bar);
        rest -= mat3_apply(curvature, gap_bar); // the distance's part of H lies across the edge
    }
    double shares[2];
    feature_span_solve(
        &span, (double[]){vec3_dot(rest, span.edges[0]), vec3_dot(rest, span.edges[1])}, shares);
    const span_bar bar = {{-gap_bar, gap_bar}, {-shares[0] * normal, -shares[1] * normal}};
    vertices_adjoint(sides, basis, &span, normal, &bar, sides_bar);
}

void feature_touch_adjoint(const collider *const sides[2], const touch *found, touch found_bar,
                           collider_bar *const sides_bar[2])
{
    const vec3 normal = found->normal;
    const feature_span span = feature_span_along(sides, &found->meeting, normal);
    vec3 normal_bar = found_bar.normal + found_bar.distance * (span.points[1] - span.points[0]);
    span_bar bar;
    for (int side = 0; side < 2; side++) {
        const double sign = side_sign(side);
        bar.points[side] = found_bar.position * 0.5 - sign * found_bar.distance * normal;
        if (sides[side]->type != SHAPE_SPHERE && sides[side]->type != SHAPE_CAPSULE) continue;
        sides_bar[side]->shape.size[0] += sign * vec3_dot(bar.points[side], normal);
        normal_bar += sign * convex_radius(sides[side]) * bar.points[side];
    }
    normal_bar += slides_adjoint(&span, normal, &bar);
    normal_bar += vertices_adjoint(sides, &found->meeting, &span, normal, &bar, sides_bar);
    normal_adjoint(sides, &found->basis, normal, vec3_reject(normal_bar, normal), sides_bar);
}
