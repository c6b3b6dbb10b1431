#include "src/geometry/contact/feature.h"

// Edges whose angle has a smaller square than this are parallel.
static const double PARALLEL = 1e-14;

static void invert_gram(feature_span *span, vec3 normal)
{
    const vec3 a = vec3_reject(span->edges[0], normal), b = vec3_reject(span->edges[1], normal);
    const vec3 area = vec3_cross(a, b);
    const wide dots = wide_sums(a * a, a * b, b * b, area * area);
    if (span->edge_count == 2) {
        span->is_regular = dots[3] > PARALLEL * dots[0] * dots[2];
        const double inverse = span->is_regular ? 1 / dots[3] : 0;
        span->inverse[0] = dots[2] * inverse;
        span->inverse[1] = -dots[1] * inverse;
        span->inverse[2] = dots[0] * inverse;
    } else {
        span->is_regular = !span->edge_count || dots[0] > TINY * TINY;
        span->inverse[0] = dots[0] > TINY * TINY ? 1 / dots[0] : 0;
        span->inverse[1] = span->inverse[2] = 0;
    }
}

feature_span feature_span_at(const collider *const sides[2], const feature_pair *pair, vec3 normal,
                             const vec3 leans[2])
{
    feature_span span;
    span.edges[0] = span.edges[1] = VEC3_ZERO;
    span.edge_count = span.edge_sides[0] = span.edge_sides[1] = 0;
    for (int side = 0; side < 2; side++) {
        const uint16_t *ids = feature_pair_ids(pair, side);
        span.points[side] = convex_vertex(sides[side], ids[0], leans[side]);
        for (int i = 1; i < pair->counts[side]; i++) {
            span.edge_sides[span.edge_count] = side;
            span.edges[span.edge_count++] =
                convex_vertex(sides[side], ids[i], leans[side]) - span.points[side];
        }
    }
    invert_gram(&span, normal);
    const vec3 across = vec3_reject(span.points[1] - span.points[0], normal);
    feature_span_solve(&span,
                       (double[]){vec3_dot(span.edges[0], across), vec3_dot(span.edges[1], across)},
                       span.slides);
    for (int i = 0; i < 2; i++) {
        span.slides[i] *= side_sign(span.edge_sides[i]);
        span.points[span.edge_sides[i]] += span.slides[i] * span.edges[i];
    }
    return span;
}

bool feature_compliance(const feature_span *span, mat3 curvature, vec3 normal, mat3 *compliance)
{
    *compliance = (mat3){0};
    if (span->edge_count == 2 || !span->is_regular) return span->is_regular;
    const double distance = vec3_dot(span->points[1] - span->points[0], normal);
    const mat3 axes =
        touch_axes(normal, span->edge_count ? span->edges[0] : touch_default_hint(normal));
    const vec3 s = axes.y, t = axes.z, bent = mat3_apply(curvature, t);
    const double tt = vec3_dot(t, bent) + distance;
    if (!(tt > TINY)) return false;
    if (span->edge_count) {
        *compliance = mat3_outer(t / tt, t);
        return true;
    }
    // With t eliminated, the other free direction is s - (st / tt) t.
    const double st = vec3_dot(s, bent);
    const double rest = vec3_dot(s, mat3_apply(curvature, s)) + distance - st * st / tt;
    if (!(rest > TINY)) return false;
    const vec3 other = s - st / tt * t;
    *compliance = mat3_add(mat3_outer(t / tt, t), mat3_outer(other / rest, other));
    return true;
}

mat3 feature_curvature(const collider *const sides[2], const feature_pair *pair, vec3 normal,
                       const vec3 leans[2])
{
    return mat3_add(convex_curvature(sides[0], feature_pair_ids(pair, 0)[0], normal, leans[0]),
                    convex_curvature(sides[1], feature_pair_ids(pair, 1)[0], -normal, leans[1]));
}

touch feature_touch(const collider *const sides[2], feature_pair meeting, feature_pair basis,
                    vec3 normal)
{
    const feature_span span = feature_span_along(sides, &meeting, normal);
    const vec3 first = wide_scale_add(convex_radius(sides[0]), normal, span.points[0]);
    const vec3 second = wide_scale_add(-convex_radius(sides[1]), normal, span.points[1]);
    return (touch){
        (first + second) * 0.5, normal, vec3_dot(second - first, normal), 0, meeting, basis};
}
