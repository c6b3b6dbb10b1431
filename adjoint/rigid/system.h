#ifndef ADJOINT_RIGID_SYSTEM_H
#define ADJOINT_RIGID_SYSTEM_H

#include "adjoint/math/quat.h"
#include "adjoint/math/spatial.h"
#include "src/rigid/system.h"

// A rotation's cotangent is that of a small rotation vector in the turned axes.
typedef struct {
    vec3 position, turn;
} placement_bar;

typedef struct {
    placement_bar placement;
    inertia inertia;
    vec3 principal_turn;
    drag_constants drag;
} body_constants_bar;

typedef struct {
    vec3 position, axis;
} joint_constants_bar;

// The groups of gradients that cost enough to be skipped when none of their fields is wanted.
typedef struct {
    bool inertias, placements, geom_placements, applied;
    bool weights;         // whatever moves the mass matrix at qpos0
    bool unused_friction; // friction loss where it is zero, and so has no row
    bool unused_damping;  // damping where all is zero, and so there is no second solve
    bool unused_fluid, unused_gravcomp; // likewise where the scene has none
} wanted_groups;

// Sums over a rollout. They reach the parameters once, through rigid_system_prepare_adjoint.
typedef struct {
    rigid_parameters parameters;
    body_constants_bar *bodies;
    joint_constants_bar *joints;
    placement_bar *geoms;
    inverse_weights weights;
    wanted_groups wanted;
} rigid_system_bar;

// Zeroed, with everything wanted; check the arena afterwards.
rigid_system_bar rigid_system_bar_new(const rigid_model *model, double *parameters_bar,
                                      arena *memory);

// Zeroes the constants' cotangents. `wanted` is indexed by field.
void rigid_system_bar_restart(const rigid_model *model, const bool *wanted, rigid_system_bar *bar);

// Adds what the constants' cotangents give to `parameters_bar`, and leaves `bar` as it is. Returns
// false if there is no memory.
bool rigid_system_prepare_adjoint(const rigid_system *system, const rigid_system_bar *bar,
                                  double *parameters_bar, arena *scratch);

#endif
