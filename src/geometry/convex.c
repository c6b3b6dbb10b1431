#include "src/geometry/convex.h"

enum { MOST_ITERATIONS = 200 };
static const double RESOLUTION = 1e-9; // [m]

typedef struct {
    vec3 points[4];
    int count;
} simplex;

static vec3 scaled_to(double length, vec3 v)
{
    const double norm = vec3_norm(v);
    return norm > 0 ? v * (length / norm) : VEC3_ZERO;
}

// The shape's farthest point along a direction.
static vec3 support(shape_type type, const shape *s, vec3 direction)
{
    const vec3 d = mat3_apply_transposed(s->axes, direction), size = s->size;
    const vec3 cap = vec3_make(0, 0, copysign(size[1], d[2]));
    vec3 local;
    switch (type) {
    case SHAPE_CAPSULE: local = scaled_to(size[0], d) + cap; break;
    case SHAPE_ELLIPSOID: local = size * scaled_to(1, size * d); break;
    case SHAPE_CYLINDER: local = scaled_to(size[0], vec3_make(d[0], d[1], 0)) + cap; break;
    case SHAPE_BOX:
        local = size * vec3_make(copysign(1, d[0]), copysign(1, d[1]), copysign(1, d[2]));
        break;
    default: local = scaled_to(size[0], d);
    }
    return s->position + mat3_apply(s->axes, local);
}

// Projects the origin on the simplex's affine hull, and says if it falls within the simplex.
static bool project_origin(const simplex *s, vec3 *nearest)
{
    const vec3 *p = s->points;
    if (s->count == 1) {
        *nearest = p[0];
        return true;
    }
    const vec3 edge = p[1] - p[0];
    if (s->count == 2) {
        const double along = -vec3_dot(p[0], edge) / vec3_dot(edge, edge);
        *nearest = p[0] + along * edge;
        return along > 0 && along < 1;
    }
    const vec3 normal = vec3_cross(edge, p[2] - p[0]);
    if (s->count == 3) {
        *nearest = normal * (vec3_dot(normal, p[0]) / vec3_dot(normal, normal));
        for (int i = 0; i < 3; i++)
            if (!(vec3_dot(normal, vec3_cross(p[i], p[(i + 1) % 3] - p[i])) > 0)) return false;
        return true;
    }
    // The origin is inside if it is on the same side of each face as the fourth corner.
    *nearest = VEC3_ZERO;
    for (int i = 0; i < 4; i++) {
        const vec3 base = p[(i + 1) % 4];
        const vec3 face = vec3_cross(p[(i + 2) % 4] - base, p[(i + 3) % 4] - base);
        if (!(vec3_dot(face, p[i] - base) * vec3_dot(face, base) < 0)) return false;
    }
    return true;
}

// Adds a point, keeps the face that is nearest to the origin, and returns its nearest point.
static vec3 simplex_advance(simplex *s, vec3 point)
{
    simplex best = {{point}, 1};
    vec3 best_nearest = point;
    for (int chosen = 1; chosen < 1 << s->count; chosen++) {
        simplex face = {{point}, 1};
        for (int i = 0; i < s->count; i++)
            if (chosen >> i & 1) face.points[face.count++] = s->points[i];
        vec3 nearest;
        if (project_origin(&face, &nearest) &&
            vec3_dot(nearest, nearest) < vec3_dot(best_nearest, best_nearest)) {
            best = face;
            best_nearest = nearest;
        }
    }
    *s = best;
    return best_nearest;
}

// The distance is that of the set first - second from the origin. Any point of the set bounds it
// from above, and its extent against that point's direction from below.
bool convex_are_near(shape_type first_type, const shape *first, shape_type second_type,
                     const shape *second, double reach)
{
    simplex s = {{first->position - second->position}, 1};
    vec3 nearest = s.points[0];
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        const double upper = vec3_norm(nearest);
        if (upper < larger(reach, RESOLUTION)) return true;
        const vec3 point =
            support(first_type, first, -nearest) - support(second_type, second, nearest);
        const double lower = vec3_dot(point, nearest) / upper;
        if (!(lower < reach) || upper - lower < RESOLUTION) return false;
        nearest = simplex_advance(&s, point);
    }
    return true;
}
