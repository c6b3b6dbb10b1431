#include "src/geometry/contact/approach.h"

enum { MOST_EXCHANGES = 8, MOST_STEPS = 24 };

static const double SETTLED = 1e-8;  // [rad] Newton's next step would be round-off
static const double PARALLEL = 1e-6; // [rad] between two edges
static const double OVERHANG = 1e-9; // a weight may be this far below zero
static const double BEYOND = 1e-12;  // of the pair's size: a vertex may pass its feature by this

static feature_span span_of(const collider *const sides[2], const approach *a)
{
    const feature_pair pair = feature_pair_make(a->features[0], a->features[1]);
    return feature_span_at(sides, &pair, a->normal, a->leans);
}

static void lean_along_normal(approach *a)
{
    a->leans[0] = a->normal;
    a->leans[1] = -a->normal;
}

// A rim point moves by its own linear model, and not to the new normal's farthest point: near the
// cap that would overshoot by any amount. Returns the angle moved.
static double move_lean(const collider *c, vec3 outward, vec3 next_outward, vec3 *lean)
{
    if (c->type != SHAPE_CYLINDER) {
        *lean = next_outward;
        return 0;
    }
    const mat3 axes = c->shape.axes;
    const vec3 radial = mat3_apply(axes, rim_radial(0, mat3_apply_transposed(axes, *lean)));
    const vec3 tangent = vec3_cross(axes.z, radial);
    const double slope = larger(vec3_norm(vec3_cross(axes.z, outward)), TINY);
    const double angle = vec3_dot(tangent, next_outward) / slope;
    *lean = wide_scale_add(angle, tangent, radial);
    return fabs(angle);
}

// Newton's method for the normal that the features define.
static bool solve_normal(const collider *const sides[2], approach *a)
{
    const feature_pair pair = feature_pair_make(a->features[0], a->features[1]);
    const feature_span start = span_of(sides, a);
    if (!start.is_regular) return false;
    if (start.edge_count == 2) {
        const vec3 across = vec3_normalize(vec3_cross(start.edges[0], start.edges[1]));
        a->normal = vec3_dot(across, a->normal) < 0 ? -across : across;
        return true;
    }
    if (start.edge_count)
        a->normal = vec3_normalize(vec3_reject(a->normal, vec3_normalize(start.edges[0])));
    for (int side = 0; side < 2; side++)
        if (sides[side]->type != SHAPE_CYLINDER) a->leans[side] = side_sign(side) * a->normal;
    for (int step = 0; step < MOST_STEPS; step++) {
        const feature_span span = span_of(sides, a);
        const mat3 curvature = feature_curvature(sides, &pair, a->normal, a->leans);
        mat3 compliance;
        if (!feature_compliance(&span, curvature, a->normal, &compliance)) return false;
        const vec3 gap = span.points[1] - span.points[0] - mat3_apply(curvature, a->normal);
        const vec3 turn = mat3_apply(compliance, gap), next = vec3_normalize(a->normal + turn);
        const double moved = vec3_norm(turn) + move_lean(sides[0], a->normal, next, &a->leans[0]) +
                             move_lean(sides[1], -a->normal, -next, &a->leans[1]);
        a->normal = next;
        if (moved < SETTLED) return true;
    }
    return false;
}

typedef struct {
    int side, at;
    double weight;
} weighted_vertex;

// Among the sides that have more than one.
static weighted_vertex lightest_vertex(const feature_span *span)
{
    weighted_vertex lightest = {.weight = INFINITY};
    for (int side = 0; side < 2; side++) {
        double rest = 1;
        int at = 0;
        for (int i = 0; i < span->edge_count; i++) {
            if (span->edge_sides[i] != side) continue;
            at++;
            rest -= span->slides[i];
            if (span->slides[i] < lightest.weight)
                lightest = (weighted_vertex){side, at, span->slides[i]};
        }
        if (at && rest < lightest.weight) lightest = (weighted_vertex){side, 0, rest};
    }
    return lightest;
}

static void drop_vertex(approach *a, weighted_vertex vertex)
{
    feature *f = &a->features[vertex.side];
    f->ids[vertex.at] = f->ids[--f->count];
}

static bool has_parallel_edges(const collider *const sides[2], const approach *a)
{
    if (a->features[0].count != 2 || a->features[1].count != 2) return false;
    const feature_span span = span_of(sides, a);
    return vec3_norm(vec3_cross(span.edges[0], span.edges[1])) <=
           PARALLEL * vec3_norm(span.edges[0]) * vec3_norm(span.edges[1]);
}

// Parallel edges are nearest at an end of one that lies beside the other.
static bool take_nearest_end(const collider *const sides[2], approach *a)
{
    const approach both = *a;
    double least = INFINITY;
    for (int end = 0; end < 4; end++) {
        approach tried = both;
        drop_vertex(&tried, (weighted_vertex){end / 2, end % 2, 0});
        const feature_span span = span_of(sides, &tried);
        const double distance = vec3_dot(span.points[1] - span.points[0], both.normal);
        if (lightest_vertex(&span).weight < -PARALLEL || !(distance < least)) continue;
        least = distance;
        *a = tried;
    }
    return isfinite(least);
}

// Adds a vertex that is beyond its side's feature along the normal, if there is one.
static bool add_farther_vertex(const collider *const sides[2], const feature_span *span,
                               approach *a)
{
    for (int side = 0; side < 2; side++) {
        const vec3 outward = side_sign(side) * a->normal;
        int id;
        const vec3 farthest = convex_support(sides[side], outward, &id);
        if (!(vec3_dot(farthest - span->points[side], outward) > BEYOND * convex_pair_scale(sides)))
            continue;
        feature *f = &a->features[side];
        if (id == f->ids[0] || id == f->ids[f->count - 1] || id == f->ids[f->count / 2]) continue;
        if (span->edge_count == 2) drop_vertex(a, lightest_vertex(span));
        f->ids[f->count++] = id;
        return true;
    }
    return false;
}

bool approach_polish(const collider *const sides[2], approach *found)
{
    const bool is_curved = convex_is_curved(sides[0]) || convex_is_curved(sides[1]);
    approach a = *found;
    // Flat shapes end on more vertices only where a face is flush.
    if (!is_curved && a.features[0].count + a.features[1].count > 4) return false;
    while (a.features[0].count + a.features[1].count > 4)
        a.features[a.features[0].count == 3 && a.features[1].count == 2 ? 1 : 0].count--;
    for (int exchange = 0; exchange < MOST_EXCHANGES; exchange++) {
        const bool is_parallel = has_parallel_edges(sides, &a);
        if (is_parallel && !take_nearest_end(sides, &a)) return false;
        const approach before = a;
        if (!solve_normal(sides, &a)) return false;
        lean_along_normal(&a);
        const feature_span span = span_of(sides, &a);
        const weighted_vertex lightest = lightest_vertex(&span);
        if (!is_parallel && lightest.weight < -OVERHANG) {
            a = before;
            drop_vertex(&a, lightest);
            continue;
        }
        if (!is_parallel && (is_curved || exchange) && add_farther_vertex(sides, &span, &a))
            continue;
        // The conditions also hold where the shapes are farthest, and at saddles.
        const vec3 gap = span.points[1] - span.points[0];
        a.distance = vec3_dot(gap, a.normal);
        const double allowed = PARALLEL * convex_pair_scale(sides);
        if (!(vec3_dot(a.normal, found->normal) > 0.9) || a.distance > found->distance + allowed ||
            !(vec3_norm(vec3_reject(gap, a.normal)) < allowed))
            return false;
        *found = a;
        return true;
    }
    return false;
}
