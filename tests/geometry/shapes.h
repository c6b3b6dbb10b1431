// Primitive shapes from numbers, and plain formulas to judge contacts by.
#ifndef TESTS_GEOMETRY_SHAPES_H
#define TESTS_GEOMETRY_SHAPES_H

#include "adjoint/math/mat3.h"
#include "adjoint/math/quat.h"
#include "src/geometry/shape.h"

// A shape as numbers: position, quaternion, size.
enum { ROTATION = 3, SIZE = 7, SHAPE_LENGTH = 10, PAIR_LENGTH = 2 * SHAPE_LENGTH };

static inline shape shape_load(const double *x)
{
    return (shape){.position = vec3_load(x),
                   .axes = quat_to_mat3(quat_normalize(wide_load(x + ROTATION))),
                   .size = vec3_load(x + SIZE)};
}

static inline void shape_load_adjoint(const double *x, const shape *s_bar, double *x_bar)
{
    const mat3 axes = shape_load(x).axes;
    const vec3 turn_bar = mat3_apply_transposed(axes, mat3_turn_adjoint(axes, s_bar->axes));
    vec3_add_to(x_bar, s_bar->position);
    quat_add_to(x_bar + ROTATION, quat_turn_adjoint(wide_load(x + ROTATION), turn_bar));
    vec3_add_to(x_bar + SIZE, s_bar->size);
}

// The signed distance of a point from a shape; for an ellipsoid, only its sign and zero are right.
static inline double depth_in(shape_type type, const shape *s, vec3 point)
{
    const vec3 p = mat3_apply_transposed(s->axes, point - s->position), size = s->size;
    vec3 beyond = vec3_make(hypot(p[0], p[1]) - size[0], fabs(p[2]) - size[1], -INFINITY);
    switch (type) {
    case SHAPE_PLANE: return p[2];
    case SHAPE_SPHERE: return vec3_norm(p) - size[0];
    case SHAPE_CAPSULE: return hypot(hypot(p[0], p[1]), larger(beyond[1], 0)) - size[0];
    case SHAPE_ELLIPSOID: return hypot(hypot(p[0] / size[0], p[1] / size[1]), p[2] / size[2]) - 1;
    case SHAPE_BOX: beyond = vec3_make(fabs(p[0]), fabs(p[1]), fabs(p[2])) - size; break;
    default: break;
    }
    return hypot(hypot(larger(beyond[0], 0), larger(beyond[1], 0)), larger(beyond[2], 0)) +
           smaller(larger(beyond[0], larger(beyond[1], beyond[2])), 0);
}

// How far a bounded shape reaches along a unit direction.
static inline double extent_of(shape_type type, const shape *s, vec3 direction)
{
    const vec3 d = mat3_apply_transposed(s->axes, direction), size = s->size;
    const double center = vec3_dot(s->position, direction);
    switch (type) {
    case SHAPE_SPHERE: return center + size[0];
    case SHAPE_CAPSULE: return center + size[0] + size[1] * fabs(d[2]);
    case SHAPE_ELLIPSOID: return center + vec3_norm(size * d);
    case SHAPE_CYLINDER: return center + size[0] * hypot(d[0], d[1]) + size[1] * fabs(d[2]);
    default: return center + vec3_dot(size, vec3_make(fabs(d[0]), fabs(d[1]), fabs(d[2])));
    }
}

#endif
