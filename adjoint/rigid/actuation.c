#include "adjoint/rigid/actuation.h"

#include "adjoint/rigid/row.h"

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

static void transmission_length_adjoint(const rigid_system *system, int a, const double *qpos,
                                        double length_bar, double *qpos_bar,
                                        const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const double *gear = system->parameters.actuator_gear + 6 * a;
    double *gear_bar = p_bar->actuator_gear + 6 * a;
    if (actuator->transmission == TRANSMISSION_TENDON) {
        const sparse_row row = tendon_length_row(model, &system->parameters, actuator->target);
        *gear_bar += length_bar * row_dot(row, qpos);
        row_dot_adjoint(row, qpos, length_bar * *gear,
                        tendon_coefficients(model, p_bar, actuator->target), qpos_bar);
        return;
    }
    const rigid_joint *joint = &model->joints[actuator->target];
    if (joint_is_scalar(joint->type)) {
        *gear_bar += length_bar * qpos[joint->qpos];
        qpos_bar[joint->qpos] += length_bar * *gear;
    } else if (joint->type == JOINT_BALL) {
        const quat q = wide_load(qpos + joint->qpos);
        vec3_add_to(gear_bar, length_bar * quat_log(q));
        quat_add_to(qpos_bar + joint->qpos, quat_log_adjoint(q, length_bar * vec3_load(gear)));
    }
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

// From the joint forces back to the state; returns the drive's cotangent.
static double actuator_force_adjoint(const rigid_system *system, int a, const rigid_state *state,
                                     const actuator_result *r, const double *joint_forces_bar,
                                     const rigid_state *state_bar, const rigid_parameters *p_bar)
{
    const actuator_description *actuator = &system->model->scene->actuators[a];
    const rigid_parameters *p = &system->parameters;
    const double *gain = p->actuator_gainprm + 10 * a, *bias = p->actuator_biasprm + 10 * a;
    const transmission arms = actuator_transmission(system, a);
    const double applied = limit_to(actuator->force_limited, r->force, p->actuator_forcerange, a);

    double unused = 0;
    const transmission_bar arms_bar = actuator_transmission_bar(system->model, a, p_bar, &unused);
    const double scaled_bar =
        row_accumulate_adjoint(arms.scale * applied, arms.row, joint_forces_bar, arms_bar.row);
    *arms_bar.scale += scaled_bar * applied;
    const double force_bar =
        limit_to_adjoint(actuator->force_limited, r->force, p->actuator_forcerange, a,
                         scaled_bar * arms.scale, p_bar->actuator_forcerange);

    actuator_result r_bar = {0};
    if (actuator->affine_bias)
        affine_adjoint(bias, r, force_bar, p_bar->actuator_biasprm + 10 * a, &r_bar);
    if (actuator->affine_gain)
        affine_adjoint(gain, r, force_bar * r->drive, p_bar->actuator_gainprm + 10 * a, &r_bar);
    else
        p_bar->actuator_gainprm[10 * a] += force_bar * r->drive;
    if (actuator->affine_gain || actuator->affine_bias) {
        *arms_bar.scale += r_bar.velocity * row_dot(arms.row, state->qvel);
        row_dot_adjoint(arms.row, state->qvel, r_bar.velocity * arms.scale, arms_bar.row,
                        state_bar->qvel);
        transmission_length_adjoint(system, a, state->qpos, r_bar.length, state_bar->qpos, p_bar);
    }
    return force_bar * (actuator->affine_gain ? affine(gain, r) : *gain);
}

bool actuation_adjoint(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const actuation *result, actuation_bar result_bar, arena *scratch,
                       const rigid_state *state_bar, double *ctrl_bar,
                       const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    const double *joint_forces_bar = result_bar.force;
    if (result->joint_forces) {
        double *unclamped_bar = ARENA_ARRAY(scratch, double, model->dof_count);
        if (!unclamped_bar) return false;
        for (int i = 0; i < model->dof_count; i++) {
            const int j = model->dofs[i].joint;
            unclamped_bar[i] =
                limit_to_adjoint(model->scene->joints[j].actuator_force_limited,
                                 result->joint_forces[i], system->parameters.jnt_actfrcrange, j,
                                 result_bar.force[i], parameters_bar->jnt_actfrcrange);
        }
        joint_forces_bar = unclamped_bar;
    }
    for (int a = 0; a < model->scene->actuator_count; a++) {
        if (!actuator_is_on(model, a)) continue;
        const double drive_bar =
            result_bar.drives[a] + actuator_force_adjoint(system, a, state, &result->actuators[a],
                                                          joint_forces_bar, state_bar,
                                                          parameters_bar);
        ctrl_bar[a] +=
            actuator_drive_adjoint(system, a, ctrl[a], state->act, result->act_rates, drive_bar,
                                   result_bar.act_rates, state_bar->act, parameters_bar);
    }
    return true;
}
