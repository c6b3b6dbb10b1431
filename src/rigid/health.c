#include "src/rigid/health.h"

#include <stdio.h>

#include "src/rigid/system.h"

static const double DIVERGED_BEYOND = 1e10;

pb_status check_rotations(const rigid_model *model, const double *qpos, const rigid_inputs *inputs,
                          pb_error *error)
{
    for (int m = 0; inputs && m < model->mocap_count; m++)
        TRY(check_direction(&model->fields[FIELD_mocap_quat], m,
                            wide_load(inputs->mocap_quat + 4 * m), error));
    for (int j = 0; j < model->joint_count; j++) {
        const rigid_joint *joint = &model->joints[j];
        if (joint_is_scalar(joint->type)) continue;
        const quat q = wide_load(qpos + joint->qpos + joint_translation_count(joint->type));
        const double square = wide_sum(q * q);
        if (!(square >= TINY * TINY) || isinf(square))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "qpos: the quaternion of joint '%s' has length %g, so it has no "
                             "direction",
                             model->scene->joints[j].origin.name, sqrt(square));
    }
    return PB_OK;
}

static int dof_of_position(const rigid_model *model, size_t position)
{
    int j = model->joint_count - 1;
    while ((size_t)model->joints[j].qpos > position) j--;
    return model->joints[j].dof;
}

culprit find_culprit(const rigid_model *model, const double *state)
{
    size_t worst = 0;
    for (size_t i = 1; i < model->warm_start && !isnan(state[worst]); i++)
        if (!(fabs(state[i]) <= fabs(state[worst]))) worst = i;
    int number = FIELD_act;
    while (model->fields[number].offset > worst) number--;
    const size_t index = worst - model->fields[number].offset;
    const entry_name entry = field_entry_name(&model->fields[number], index);

    culprit found = {.value = state[worst]};
    if (number == FIELD_act) {
        (void)snprintf(found.text, sizeof found.text, "an actuator (%s)", entry.text);
    } else {
        const int dof = number == FIELD_qvel ? (int)index : dof_of_position(model, index);
        (void)snprintf(found.text, sizeof found.text, "body '%.200s' (%s)",
                       dof_body_name(model, dof), entry.text);
    }
    return found;
}

pb_status check_divergence(const rigid_model *model, const rigid_state *before,
                           const rigid_state *after, pb_error *error)
{
    if (state_is_within(model, after->qpos, DIVERGED_BEYOND)) return PB_OK;
    // A wild start spoils every entry that it is coupled to, so it names the body best.
    const bool was_wild = !state_is_within(model, before->qpos, DIVERGED_BEYOND);
    const culprit found = find_culprit(model, was_wild ? before->qpos : after->qpos);
    if (!isfinite(found.value))
        return error_set(error, PB_ERROR_DIVERGED,
                         "the simulation diverged at %s, which is not finite", found.text);
    return error_set(error, PB_ERROR_DIVERGED, "the simulation diverged at %s, which reached %.3g",
                     found.text, found.value);
}
