#include "adjoint/rigid/actuation.h"

actuation_bar actuation_bar_new(const rigid_model *model, arena *memory)
{
    const int count = model->scene->actuator_count;
    return (actuation_bar){ARENA_ZEROED(memory, double, count), ARENA_ZEROED(memory, double, count),
                           ARENA_ZEROED(memory, double, model->act_count),
                           ARENA_ZEROED(memory, double, model->dof_count)};
}

static double limit_to_adjoint(bool is_limited, double x, const double *ranges, int index,
                               double y_bar, double *ranges_bar)
{
    return is_limited ? clamp_adjoint(x, ranges + 2 * index, y_bar, ranges_bar + 2 * index) : y_bar;
}

static void time_constant_adjoint(const rigid_system *system, int a, double tau_bar,
                                  const rigid_parameters *p_bar)
{
    if (system->parameters.actuator_dynprm[10 * a] >= TINY)
        p_bar->actuator_dynprm[10 * a] += tau_bar;
}

double activation_next_adjoint(const rigid_system *system, int a, double act, double rate,
                               double next_bar, double *rate_bar,
                               const rigid_parameters *parameters_bar)
{
    const actuator_description *actuator = &system->model->scene->actuators[a];
    const double duration = activation_duration(system, a);
    const double sum_bar = limit_to_adjoint(actuator->act_limited, act + rate * duration,
                                            system->parameters.actuator_actrange, a, next_bar,
                                            parameters_bar->actuator_actrange);
    *rate_bar += sum_bar * duration;
    if (actuator->dynamics == DYNAMICS_FILTER_EXACT) {
        const double h = system->model->substep, tau = actuator_time_constant(system, a);
        time_constant_adjoint(system, a, sum_bar * rate * (duration - h * exp(-h / tau)) / tau,
                              parameters_bar);
    }
    return sum_bar;
}

// Returns ctrl_bar.
static double actuator_drive_adjoint(const rigid_system *system, int a, double ctrl,
                                     const double *act, const double *act_rates, double drive_bar,
                                     const double *act_rates_bar, double *act_bar,
                                     const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const int at = model->actuators[a].act;
    double control_bar = drive_bar;
    if (at >= 0) {
        control_bar = act_rates_bar[at];
        act_bar[at] += actuator->actearly
                           ? activation_next_adjoint(system, a, act[at], act_rates[at], drive_bar,
                                                     &control_bar, p_bar)
                           : drive_bar;
        if (actuator->dynamics != DYNAMICS_INTEGRATOR) {
            control_bar /= actuator_time_constant(system, a);
            act_bar[at] -= control_bar;
            time_constant_adjoint(system, a, -control_bar * act_rates[at], p_bar);
        }
    }
    return limit_to_adjoint(actuator_clamps_control(model, a), ctrl,
                            system->parameters.actuator_ctrlrange, a, control_bar,
                            p_bar->actuator_ctrlrange);
}

static void affine_adjoint(const double *coefficients, const actuator_result *at, double value_bar,
                           double *coefficients_bar, actuator_result *at_bar)
{
    vec3_add_to(coefficients_bar, value_bar * vec3_make(1, at->length, at->velocity));
    at_bar->length += value_bar * coefficients[1];
    at_bar->velocity += value_bar * coefficients[2];
}

// From the clamped force back to the transmission; returns the drive's cotangent.
static double actuator_force_adjoint(const rigid_system *system, int a, const rigid_state *state,
                                     const actuator_result *r, sparse_row arms, double clamped_bar,
                                     const rigid_state *state_bar, linkage_bar *transmission_bar,
                                     const rigid_parameters *p_bar)
{
    const actuator_description *actuator = &system->model->scene->actuators[a];
    const rigid_parameters *p = &system->parameters;
    const double *gain = p->actuator_gainprm + 10 * a, *bias = p->actuator_biasprm + 10 * a;
    const double force_bar =
        limit_to_adjoint(actuator->force_limited, r->force, p->actuator_forcerange, a, clamped_bar,
                         p_bar->actuator_forcerange);
    actuator_result r_bar = {0};
    if (actuator->affine_bias)
        affine_adjoint(bias, r, force_bar, p_bar->actuator_biasprm + 10 * a, &r_bar);
    if (actuator->affine_gain)
        affine_adjoint(gain, r, force_bar * r->drive, p_bar->actuator_gainprm + 10 * a, &r_bar);
    else
        p_bar->actuator_gainprm[10 * a] += force_bar * r->drive;
    if (actuator->affine_gain || actuator->affine_bias) {
        row_dot_adjoint(arms, state->qvel, r_bar.velocity, transmission_bar->row, state_bar->qvel);
        transmission_bar->length += r_bar.length;
    }
    return force_bar * (actuator->affine_gain ? affine(gain, r) : *gain);
}

void actuation_adjoint(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const linkage *transmissions, const actuation *result,
                       const actuation_bar *result_bar, const rigid_state *state_bar,
                       double *ctrl_bar, linkage_bar *transmissions_bar,
                       const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    double *joint_forces_bar = result_bar->joint_forces;
    if (!actuation_is_on(model)) {
        memset(joint_forces_bar, 0, sizeof(double) * (size_t)model->dof_count);
        return;
    }
    for (int i = 0; model->limits_actuator_forces && i < model->dof_count; i++) {
        const int j = model->dofs[i].joint;
        joint_forces_bar[i] =
            limit_to_adjoint(model->scene->joints[j].actuator_force_limited,
                             result->joint_forces[i], system->parameters.jnt_actfrcrange, j,
                             joint_forces_bar[i], parameters_bar->jnt_actfrcrange);
    }
    for (int a = 0; a < model->scene->actuator_count; a++) {
        if (model->scene->actuators[a].disabled) continue;
        const sparse_row arms = transmissions[a].row;
        const double clamped_bar =
            result_bar->forces[a] + row_accumulate_adjoint(actuator_force(system, result, a), arms,
                                                           joint_forces_bar,
                                                           transmissions_bar[a].row);
        const double drive_bar =
            result_bar->drives[a] + actuator_force_adjoint(system, a, state, &result->actuators[a],
                                                           arms, clamped_bar, state_bar,
                                                           &transmissions_bar[a], parameters_bar);
        ctrl_bar[a] +=
            actuator_drive_adjoint(system, a, ctrl[a], state->act, result->act_rates, drive_bar,
                                   result_bar->act_rates, state_bar->act, parameters_bar);
    }
}
