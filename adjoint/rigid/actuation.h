#ifndef ADJOINT_RIGID_ACTUATION_H
#define ADJOINT_RIGID_ACTUATION_H

#include "adjoint/rigid/system.h"
#include "src/rigid/actuation.h"

// The cotangents of what actuation_compute gives.
typedef struct {
    const double *force, *act_rates;
    const double *drives; // one for each actuator
} actuation_bar;

// Returns false if there is no memory.
bool actuation_adjoint(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const actuation *result, actuation_bar result_bar, arena *scratch,
                       const rigid_state *state_bar, double *ctrl_bar,
                       const rigid_parameters *parameters_bar);

// Where the cotangents of a transmission's row and scale go. A joint's scale is the constant 1,
// and its cotangent goes to `unused`.
typedef struct {
    double *row, *scale;
} transmission_bar;

static inline transmission_bar actuator_transmission_bar(const rigid_model *model, int a,
                                                         const rigid_parameters *p_bar,
                                                         double *unused)
{
    const actuator_description *actuator = &model->scene->actuators[a];
    double *gear_bar = p_bar->actuator_gear + 6 * a;
    if (actuator->transmission == TRANSMISSION_JOINT) return (transmission_bar){gear_bar, unused};
    return (transmission_bar){tendon_coefficients(model, p_bar, actuator->target), gear_bar};
}

// Adds to rate_bar, and returns act_bar.
double activation_next_adjoint(const rigid_system *system, int a, double act, double rate,
                               double next_bar, double *rate_bar,
                               const rigid_parameters *parameters_bar);

#endif
