// Actuators: force = gain drive + bias, where gain and bias may be affine in the transmission's
// length and velocity, and the drive is the control or the activation.
#ifndef RIGID_ACTUATION_H
#define RIGID_ACTUATION_H

#include "src/rigid/linkage.h"

typedef struct {
    double length, velocity; // of the transmission
    double drive;
    double force; // before its clamp
} actuator_result;

typedef struct {
    actuator_result *actuators; // zero for those that are off
    double *act_rates;          // d act / dt
    double *joint_forces;       // before the joints' clamps
} actuation;

// Zeroed; check the arena afterwards.
actuation actuation_new(const rigid_model *model, arena *memory);

// Fills `result`, adding to its joint forces, and adds those, clamped, to `force`.
void actuation_compute(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const linkage *transmissions, const actuation *result, double *force);

// Otherwise no joint force counts, not even gravity compensation through actuators, as in MuJoCo.
static inline bool actuation_is_on(const rigid_model *model)
{
    return model->options.flags.actuation && model->scene->actuator_count > 0;
}

static inline bool actuator_is_on(const rigid_model *model, int a)
{
    return model->options.flags.actuation && !model->scene->actuators[a].disabled;
}

static inline bool actuator_clamps_control(const rigid_model *model, int a)
{
    return model->options.flags.clampctrl && model->scene->actuators[a].ctrl_limited;
}

// The clamp to row `index` of a field of ranges, if `is_limited`.
static inline double limit_to(bool is_limited, double x, const double *ranges, int index)
{
    return is_limited ? clamp(x, ranges[2 * index], ranges[2 * index + 1]) : x;
}

static inline double affine(const double *coefficients, const actuator_result *at)
{
    return coefficients[0] + coefficients[1] * at->length + coefficients[2] * at->velocity;
}

static inline double actuator_time_constant(const rigid_system *system, int a)
{
    return larger(system->parameters.actuator_dynprm[10 * a], TINY);
}

// An actuator's force and a dof's joint force after their clamps.
static inline double actuator_force(const rigid_system *system, const actuation *result, int a)
{
    const bool is_limited =
        system->model->scene->actuators[a].force_limited && actuator_is_on(system->model, a);
    return limit_to(is_limited, result->actuators[a].force, system->parameters.actuator_forcerange,
                    a);
}

static inline double joint_actuator_force(const rigid_system *system, const actuation *result,
                                          int dof)
{
    const rigid_model *model = system->model;
    const int j = model->dofs[dof].joint;
    if (!actuation_is_on(model)) return 0;
    return limit_to(model->scene->joints[j].actuator_force_limited, result->joint_forces[dof],
                    system->parameters.jnt_actfrcrange, j);
}

// How long an activation's rate acts in a substep: h, or tau (1 - exp(-h / tau)) for the exact
// filter.
static inline double activation_duration(const rigid_system *system, int a)
{
    const double h = system->model->substep, tau = actuator_time_constant(system, a);
    const bool is_exact = system->model->scene->actuators[a].dynamics == DYNAMICS_FILTER_EXACT;
    return is_exact ? -tau * expm1(-h / tau) : h;
}

// The activation after a substep at this rate.
static inline double activation_next(const rigid_system *system, int a, double act, double rate)
{
    return limit_to(system->model->scene->actuators[a].act_limited,
                    act + rate * activation_duration(system, a),
                    system->parameters.actuator_actrange, a);
}

#endif
