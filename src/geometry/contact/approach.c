#include "src/geometry/contact/approach.h"

#include "src/geometry/contact/simplex.h"

enum { MOST_ITERATIONS = 100 };

// Shares of the pair's size. A search among fixed vertices ends on the exact features; on curved
// shapes it only has to come near enough for Newton's method.
static const double FLAT_TOLERANCE = 1e-13, CURVED_TOLERANCE = 1e-8, TOUCHING = 1e-11;

static feature feature_of(const simplex *s, int side)
{
    feature f = {0};
    double weights[3] = {0};
    for (int i = 0; i < s->count && i < 3; i++) {
        int at = 0;
        while (at < f.count && f.ids[at] != s->corners[i].ids[side]) at++;
        if (at == f.count) f.count++;
        const double weight = weights[at] + s->weights[i];
        for (; at > 0 && weights[at - 1] < weight; at--) {
            f.ids[at] = f.ids[at - 1];
            weights[at] = weights[at - 1];
        }
        f.ids[at] = s->corners[i].ids[side];
        weights[at] = weight;
    }
    return f;
}

// Near a cap the normal says little about where on the rim a point is, and the point says much.
static void read_simplex(const collider *const sides[2], const simplex *s, approach *found)
{
    for (int side = 0; side < 2; side++) {
        found->features[side] = feature_of(s, side);
        found->leans[side] = side_sign(side) * found->normal;
        if (sides[side]->type != SHAPE_CYLINDER) continue;
        vec3 point = VEC3_ZERO;
        for (int i = 0; i < s->count; i++)
            point += s->weights[i] * (s->corners[i].first - (double)side * s->corners[i].point);
        found->leans[side] = point - sides[side]->shape.position;
    }
}

// Any point of the set of differences bounds the distance from above, and the set's extent against
// that point's direction bounds it from below.
bool approach_search(const collider *const sides[2], double reach, approach *found)
{
    const double scale = convex_pair_scale(sides);
    const bool is_curved = convex_is_curved(sides[0]) || convex_is_curved(sides[1]);
    found->tolerance = scale * (is_curved ? CURVED_TOLERANCE : FLAT_TOLERANCE);
    const vec3 apart = sides[1]->shape.position - sides[0]->shape.position;
    simplex s;
    s.corners[0] = difference_support(sides, vec3_dot(apart, apart) > TINY ? apart : vec3_unit(0));
    s.weights[0] = s.count = 1;
    vec3 nearest = s.corners[0].point;
    double upper = vec3_norm(nearest);
    if (!isfinite(upper)) return false;
    for (int iteration = 0; iteration < MOST_ITERATIONS && upper > TOUCHING * scale; iteration++) {
        found->normal = nearest * (-1 / upper);
        const difference corner = difference_support(sides, found->normal);
        const double lower = -vec3_dot(corner.point, found->normal);
        if (lower > reach) return false;
        if (upper - lower < found->tolerance && lower > 0) break;
        simplex next = s;
        next.corners[next.count++] = corner;
        nearest = simplex_reduce(&next);
        const double length = vec3_norm(nearest);
        if (!(length < upper)) {
            // Round-off has stalled the search. Unless it has proved a gap, the polytope decides.
            if (lower <= 0) upper = 0;
            break;
        }
        s = next;
        upper = length;
    }
    found->distance = upper > TOUCHING * scale
                          ? upper
                          : -simplex_expand(sides, found->tolerance, &s, &found->normal);
    read_simplex(sides, &s, found);
    return found->distance <= reach + found->tolerance;
}
