// The rigid solver's output fields.
#ifndef RIGID_OUTPUTS_H
#define RIGID_OUTPUTS_H

#include "src/rigid/kinematics.h"

// Each body's orientation as the product of the quaternions above it, so that its sign follows
// the joints' without jumps.
void body_quaternions(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                      quat *orientations);

static inline vec3 body_center(const rigid_model *model, const kinematics *placed, int body)
{
    return body_origin(model, placed, body) + placed->inertias[body].center;
}

// For each subtree: mass times centre, and the mass in the last lane.
void subtree_moments(const rigid_model *model, const kinematics *placed, wide *moments);

// `wanted` is indexed by field. Returns false if there is no memory.
bool outputs_compute(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                     const bool *wanted, arena *scratch, const rigid_outputs *outputs);

#endif
