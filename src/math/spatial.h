// Spatial algebra (Featherstone), in world axes about a chosen origin.
#ifndef MATH_SPATIAL_H
#define MATH_SPATIAL_H

#include "src/math/mat3.h"

// A motion: angular velocity, and the velocity of the point at the origin.
// A force: torque about the origin, and force.
typedef struct {
    vec3 angular, linear;
} spatial;

#define SPATIAL_ZERO ((spatial){VEC3_ZERO, VEC3_ZERO})

typedef struct {
    vec3 position;
    mat3 rotation;
} pose;

// The same struct holds the cotangents.
typedef struct {
    vec3 center;     // of mass, from the origin [m]
    mat3 rotational; // about the centre [kg m^2]
    double mass;     // [kg]
} inertia;

static inline vec3 pose_apply(const pose *frame, vec3 point)
{
    return frame->position + mat3_apply(frame->rotation, point);
}

static inline pose pose_compose(const pose *outer, const pose *inner)
{
    return (pose){pose_apply(outer, inner->position),
                  mat3_multiply(outer->rotation, inner->rotation)};
}

static inline spatial spatial_add(spatial a, spatial b)
{
    return (spatial){a.angular + b.angular, a.linear + b.linear};
}

static inline spatial spatial_scale(double s, spatial a)
{
    return (spatial){s * a.angular, s * a.linear};
}

// s a + b
static inline spatial spatial_scale_add(double s, spatial a, spatial b)
{
    return (spatial){wide_scale_add(s, a.angular, b.angular),
                     wide_scale_add(s, a.linear, b.linear)};
}

// y += s a
static inline void spatial_accumulate(spatial *y, double s, spatial a)
{
    *y = spatial_scale_add(s, a, *y);
}

static inline spatial spatial_entrywise(spatial a, spatial b)
{
    return (spatial){a.angular * b.angular, a.linear * b.linear};
}

static inline spatial spatial_absolute(spatial a)
{
    return (spatial){wide_absolute(a.angular), wide_absolute(a.linear)};
}

// The terms of a dot product, not yet summed over the lanes.
static inline wide spatial_products(spatial a, spatial b)
{
    return wide_multiply_add(a.angular, b.angular, a.linear * b.linear);
}

static inline double spatial_dot(spatial a, spatial b)
{
    return wide_sum(spatial_products(a, b));
}

// The rate of change of a motion, and of a force, that is carried along by the motion `m`.
static inline spatial spatial_cross_motion(spatial m, spatial motion)
{
    return (spatial){vec3_cross(m.angular, motion.angular),
                     vec3_cross(m.angular, motion.linear) + vec3_cross(m.linear, motion.angular)};
}

static inline spatial spatial_cross_force(spatial m, spatial force)
{
    return (spatial){vec3_cross(m.angular, force.angular) + vec3_cross(m.linear, force.linear),
                     vec3_cross(m.angular, force.linear)};
}

// The velocity of a point, given from the origin.
static inline vec3 spatial_velocity_at(spatial motion, vec3 point)
{
    return motion.linear + vec3_cross(motion.angular, point);
}

// A force's torque about a point.
static inline vec3 spatial_torque_at(spatial force, vec3 point)
{
    return force.angular - vec3_cross(point, force.linear);
}

// A force through a point, and a torque.
static inline spatial spatial_force_at(vec3 point, vec3 force, vec3 torque)
{
    return (spatial){torque + vec3_cross(point, force), force};
}

// The momentum of a body under a motion.
static inline spatial inertia_apply(const inertia *body, spatial motion)
{
    return spatial_force_at(body->center, body->mass * spatial_velocity_at(motion, body->center),
                            mat3_apply(body->rotational, motion.angular));
}

#endif
