// Drag in a medium, on the box that has each body's mass and inertia. In the body's principal axes
// each component of the drag is -(viscosity linear + density quadratic |v|) v, for the same
// component v of its spin, or of its centre's velocity through the wind.
#ifndef RIGID_FLUID_H
#define RIGID_FLUID_H

#include "src/rigid/kinematics.h"

// The box's edges [m].
static inline vec3 inertia_box(double mass, vec3 moments)
{
    const double sum = wide_sum(moments);
    vec3 edges = VEC3_ZERO;
    for (int k = 0; k < 3; k++) edges[k] = sqrt(6 * larger(sum - 2 * moments[k], TINY) / mass);
    return edges;
}

// With D the mean edge: linear = pi D^3 and 3 pi D, as for a sphere; quadratic = x (y^4 + z^4) / 64
// and y z / 2. Zero for a body with no mass.
drag_constants drag_constants_of(double mass, vec3 moments);

// A body in the medium.
typedef struct {
    mat3 axes;                 // principal, in the world
    vec3 center;               // from the origin
    spatial relative;          // its motion through the medium at its centre, in world axes
    spatial velocity;          // the same in principal axes
    spatial viscous, inertial; // the drag is -(viscous + inertial) velocity, by components
} immersed_body;

immersed_body immerse(const rigid_system *system, const kinematics *placed, int b,
                      spatial velocity);

// A motion at the body's centre, in its principal axes.
static inline spatial immersed_components(const immersed_body *body, spatial moving)
{
    return (spatial){mat3_apply_transposed(body->axes, moving.angular),
                     mat3_apply_transposed(body->axes, spatial_velocity_at(moving, body->center))};
}

// Minus the drag's derivative in the velocity, by components.
static inline spatial immersed_damping(const immersed_body *body)
{
    return spatial_scale_add(2, body->inertial, body->viscous);
}

// Adds to each body's force, which is at its dof.
void fluid_force(const rigid_system *system, const kinematics *placed, const spatial *velocities,
                 spatial *forces);

// values += scale B, in the model's pattern, for B = -d drag / d qvel.
void fluid_damping(const rigid_system *system, const kinematics *placed, const spatial *velocities,
                   double scale, double *values);

#endif
