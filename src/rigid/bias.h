// Gravity, Coriolis, centrifugal and applied body forces, by recursive Newton-Euler.
#ifndef RIGID_BIAS_H
#define RIGID_BIAS_H

#include "src/rigid/motion.h"

// By dof, as dof_spatials_new gives them. The accelerations are those when no joint accelerates:
// A_i = A_parent + (V_carrier x S_i) qvel_i, from minus gravity at the world.
typedef struct {
    spatial *velocities, *accelerations;
} body_motions;

// Returns false if there is no memory.
bool body_motions_compute(const rigid_system *system, const spatial *axes, const double *qvel,
                          arena *memory, body_motions *moving);

// Newton's and Euler's equations for one body, at its centre of mass.
typedef struct {
    vec3 velocity, acceleration, momentum; // the last is angular
    spatial net;                           // the applied force, less what this motion takes
} body_balance;

static inline body_balance balance_of(const inertia *body, spatial velocity, spatial acceleration,
                                      const double applied[6])
{
    body_balance b;
    b.velocity = spatial_velocity_at(velocity, body->center);
    b.acceleration =
        spatial_velocity_at(acceleration, body->center) + vec3_cross(velocity.angular, b.velocity);
    b.momentum = mat3_apply(body->rotational, velocity.angular);
    const vec3 torque = mat3_apply(body->rotational, acceleration.angular) +
                        vec3_cross(velocity.angular, b.momentum);
    b.net = spatial_force_at(body->center, vec3_load(applied) - body->mass * b.acceleration,
                             vec3_load(applied + 3) - torque);
    return b;
}

// Adds applied - I A - V x* I V to each body's force, which is at its dof. `applied` is
// xfrc_applied: a force at each body's centre of mass, then a torque.
void bias_force(const rigid_model *model, const kinematics *placed, const body_motions *moving,
                const double *applied, spatial *forces);

#endif
