#include "src/geometry/contact/simplex.h"

// Each corner's weight in the point of a face, of one to three corners, that is nearest.
typedef struct {
    vec3 point;
    wide weights;
    double square;
} projection;

static projection on_segment(const simplex *s, int i, int j)
{
    const vec3 a = s->corners[i].point, edge = s->corners[j].point - a;
    const double along = -vec3_dot(a, edge), square = vec3_dot(edge, edge);
    const double share = along <= 0 ? 0 : along >= square ? 1 : along / square;
    projection p = {wide_scale_add(share, edge, a), VEC3_ZERO, 0};
    // Round-off along the edge would tilt a short vector.
    if (share > 0 && share < 1) p.point -= vec3_dot(p.point, edge) / square * edge;
    p.weights[i] = 1 - share;
    p.weights[j] = share;
    p.square = vec3_dot(p.point, p.point);
    return p;
}

static projection on_triangle(const simplex *s, int i, int j, int k)
{
    const int at[3] = {i, j, k};
    const vec3 a = s->corners[i].point, b = s->corners[j].point, c = s->corners[k].point;
    const vec3 normal = vec3_cross(b - a, c - a);
    const wide weights = triangle_weights(a, b, c, normal);
    projection best = {.square = INFINITY};
    if (weights[0] > 0 && weights[1] > 0 && weights[2] > 0) {
        best.point = normal * (vec3_dot(normal, a) / vec3_dot(normal, normal));
        best.square = vec3_dot(best.point, best.point);
        for (int n = 0; n < 3; n++) best.weights[at[n]] = weights[n] / wide_sum(weights);
        return best;
    }
    for (int n = 0; n < 3; n++) {
        if (weights[n] > 0) continue;
        const projection p = on_segment(s, at[(n + 1) % 3], at[(n + 2) % 3]);
        if (p.square < best.square) best = p;
    }
    return best;
}

// The origin is inside if it is on the same side of each face as the fourth corner. In a sliver
// round-off decides that, so there every face is tried.
static projection on_tetrahedron(const simplex *s)
{
    projection best = {VEC3_ZERO, wide_splat(0.25), INFINITY};
    for (int i = 0; i < 4; i++) {
        const int j = (i + 1) % 4, k = (i + 2) % 4, l = (i + 3) % 4;
        const vec3 base = s->corners[j].point, apex = s->corners[i].point - base;
        const vec3 face = vec3_cross(s->corners[k].point - base, s->corners[l].point - base);
        const double height = vec3_dot(face, apex);
        const bool is_solid = height * height > 1e-26 * vec3_dot(face, face) * vec3_dot(apex, apex);
        if (is_solid && height * vec3_dot(face, base) < 0) continue;
        const projection p = on_triangle(s, j, k, l);
        if (p.square < best.square) best = p;
    }
    return best;
}

vec3 simplex_reduce(simplex *s)
{
    const projection p = s->count == 2   ? on_segment(s, 0, 1)
                         : s->count == 3 ? on_triangle(s, 0, 1, 2)
                                         : on_tetrahedron(s);
    int kept = 0;
    for (int i = 0; i < s->count; i++) {
        if (!(p.weights[i] > 0)) continue;
        s->weights[kept] = p.weights[i];
        s->corners[kept++] = s->corners[i];
    }
    s->count = kept ? kept : 1;
    return p.point;
}
