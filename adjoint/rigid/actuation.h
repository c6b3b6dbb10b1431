#ifndef ADJOINT_RIGID_ACTUATION_H
#define ADJOINT_RIGID_ACTUATION_H

#include "adjoint/rigid/linkage.h"
#include "src/rigid/actuation.h"

// The cotangents of what actuation_compute gives. Both kinds of force are after their clamps.
typedef struct {
    double *drives, *forces; // of each actuator
    double *act_rates;
    double *joint_forces;
} actuation_bar;

// Zeroed; check the arena afterwards.
actuation_bar actuation_bar_new(const rigid_model *model, arena *memory);

// Leaves in `joint_forces` the cotangent of those before their clamps.
void actuation_adjoint(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const linkage *transmissions, const actuation *result,
                       const actuation_bar *result_bar, const rigid_state *state_bar,
                       double *ctrl_bar, linkage_bar *transmissions_bar,
                       const rigid_parameters *parameters_bar);

// Adds to rate_bar, and returns act_bar.
double activation_next_adjoint(const rigid_system *system, int a, double act, double rate,
                               double next_bar, double *rate_bar,
                               const rigid_parameters *parameters_bar);

#endif
