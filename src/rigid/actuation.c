#include "src/rigid/actuation.h"

actuation actuation_new(const rigid_model *model, arena *memory)
{
    return (actuation){ARENA_ZEROED(memory, actuator_result, model->scene->actuator_count),
                       ARENA_ZEROED(memory, double, model->act_count),
                       ARENA_ZEROED(memory, double, model->dof_count)};
}

// Returns the drive, and writes the activation's rate if there is one.
static double actuator_drive(const rigid_system *system, int a, double ctrl, const double *act,
                             double *act_rates)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const double control =
        limit_to(actuator_clamps_control(model, a), ctrl, system->parameters.actuator_ctrlrange, a);
    const int at = model->actuators[a].act;
    if (at < 0) return control;
    act_rates[at] = actuator->dynamics == DYNAMICS_INTEGRATOR
                        ? control
                        : (control - act[at]) / actuator_time_constant(system, a);
    return actuator->actearly ? activation_next(system, a, act[at], act_rates[at]) : act[at];
}

void actuation_compute(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       const linkage *transmissions, const actuation *result, double *force)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    if (!actuation_is_on(model)) return;
    for (int a = 0; a < model->scene->actuator_count; a++) {
        const actuator_description *actuator = &model->scene->actuators[a];
        if (actuator->disabled) continue;
        const double *gain = p->actuator_gainprm + 10 * a, *bias = p->actuator_biasprm + 10 * a;
        actuator_result *r = &result->actuators[a];
        if (actuator->affine_gain || actuator->affine_bias) {
            r->length = transmissions[a].length;
            r->velocity = row_dot(transmissions[a].row, state->qvel);
        }
        r->drive = actuator_drive(system, a, ctrl[a], state->act, result->act_rates);
        r->force = r->drive * (actuator->affine_gain ? affine(gain, r) : *gain);
        if (actuator->affine_bias) r->force += affine(bias, r);
        row_accumulate(result->joint_forces, actuator_force(system, result, a),
                       transmissions[a].row);
    }
    if (model->limits_actuator_forces)
        for (int i = 0; i < model->dof_count; i++)
            force[i] += joint_actuator_force(system, result, i);
    else
        for (int i = 0; i < model->dof_count; i++) force[i] += result->joint_forces[i];
}
