#include "src/rigid/actuation.h"

static double transmission_length(const rigid_system *system, int a, const double *qpos)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const double *gear = system->parameters.actuator_gear + 6 * a;
    if (actuator->transmission == TRANSMISSION_TENDON)
        return *gear *
               row_dot(tendon_length_row(model, &system->parameters, actuator->target), qpos);
    const rigid_joint *joint = &model->joints[actuator->target];
    if (joint_is_scalar(joint->type)) return *gear * qpos[joint->qpos];
    if (joint->type == JOINT_FREE) return 0;
    return vec3_dot(vec3_load(gear), quat_log(wide_load(qpos + joint->qpos)));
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

bool actuation_compute(const rigid_system *system, const rigid_state *state, const double *ctrl,
                       arena *memory, actuation *result, double *force)
{
    const rigid_model *model = system->model;
    const rigid_description *scene = model->scene;
    const rigid_parameters *p = &system->parameters;
    const bool is_limited = model->limits_actuator_forces && model->options.flags.actuation;
    *result = (actuation){ARENA_ARRAY(memory, actuator_result, scene->actuator_count),
                          ARENA_ZEROED(memory, double, model->act_count),
                          is_limited ? ARENA_ZEROED(memory, double, model->dof_count) : NULL};
    if (memory->failed) return false;

    for (int a = 0; a < scene->actuator_count; a++) {
        if (!actuator_is_on(model, a)) continue;
        const actuator_description *actuator = &scene->actuators[a];
        const transmission arms = actuator_transmission(system, a);
        const double *gain = p->actuator_gainprm + 10 * a, *bias = p->actuator_biasprm + 10 * a;
        actuator_result r = {0};
        if (actuator->affine_gain || actuator->affine_bias) {
            r.length = transmission_length(system, a, state->qpos);
            r.velocity = arms.scale * row_dot(arms.row, state->qvel);
        }
        r.drive = actuator_drive(system, a, ctrl[a], state->act, result->act_rates);
        r.force = r.drive * (actuator->affine_gain ? affine(gain, &r) : *gain);
        if (actuator->affine_bias) r.force += affine(bias, &r);
        result->actuators[a] = r;
        const double applied =
            limit_to(actuator->force_limited, r.force, p->actuator_forcerange, a);
        row_accumulate(is_limited ? result->joint_forces : force, arms.scale * applied, arms.row);
    }
    for (int i = 0; is_limited && i < model->dof_count; i++) {
        const int j = model->dofs[i].joint;
        force[i] += limit_to(scene->joints[j].actuator_force_limited, result->joint_forces[i],
                             p->jnt_actfrcrange, j);
    }
    return true;
}
