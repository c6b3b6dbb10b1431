// Actuators: force = gain drive + bias, where gain and bias may be affine in the transmission's
// length and velocity, and the drive is the control or the activation.
#ifndef RIGID_ACTUATION_H
#define RIGID_ACTUATION_H

#include "src/rigid/system.h"
#include "src/rigid/tendon.h"

typedef struct {
    double length, velocity; // of the transmission
    double drive;
    double force; // before its clamp
} actuator_result;

typedef struct {
    actuator_result *actuators;
    double *act_rates;    // d act / dt
    double *joint_forces; // before the joints' clamps; NULL if no joint has one
} actuation;

// Adds to `force`. Returns false if there is no memory.
bool actuation_compute(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       arena *memory, actuation *result, double *force);

// The moment arms are `scale` times the row.
typedef struct {
    sparse_row row;
    double scale;
} transmission;

static inline transmission actuator_transmission(const rigid_system *system, int a)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const double *gear = system->parameters.actuator_gear + 6 * a;
    if (actuator->transmission == TRANSMISSION_TENDON)
        return (transmission){tendon_row(model, &system->parameters, actuator->target), gear[0]};
    const rigid_joint *joint = &model->joints[actuator->target];
    return (transmission){{joint_dof_count(joint->type), model->counting + joint->dof, gear}, 1};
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
