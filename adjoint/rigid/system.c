#include "adjoint/rigid/system.h"

#include "adjoint/rigid/fluid.h"
#include "adjoint/rigid/weights.h"

rigid_system_bar rigid_system_bar_new(const rigid_model *model, double *parameters_bar,
                                      arena *memory)
{
    return (rigid_system_bar){
        rigid_parameters_view(model, parameters_bar),
        ARENA_ZEROED(memory, body_constants_bar, model->body_count),
        ARENA_ZEROED(memory, joint_constants_bar, model->joint_count),
        ARENA_ZEROED(memory, placement_bar, model->scene->geom_count),
        inverse_weights_new(model, memory),
        {true, true, true, true, true, true, true, passive_is_on(model), passive_is_on(model)}};
}

void rigid_system_bar_restart(const rigid_model *model, const bool *wanted, rigid_system_bar *bar)
{
    memset(bar->bodies, 0, sizeof *bar->bodies * (size_t)model->body_count);
    memset(bar->joints, 0, sizeof *bar->joints * (size_t)model->joint_count);
    memset(bar->geoms, 0, sizeof *bar->geoms * (size_t)model->scene->geom_count);
    memset(bar->weights.bodies, 0, sizeof(double) * (size_t)model->body_count);
    memset(bar->weights.turns, 0, sizeof(double) * (size_t)model->body_count);
    memset(bar->weights.tendon_lengths, 0, sizeof(double) * (size_t)model->scene->tendon_count);
    memset(bar->weights.dofs, 0, sizeof(double) * (size_t)model->dof_count);
    memset(bar->weights.tendons, 0, sizeof(double) * (size_t)model->scene->tendon_count);

    wanted_groups *groups = &bar->wanted;
    groups->inertias = wanted[FIELD_body_mass] || wanted[FIELD_body_inertia] ||
                       wanted[FIELD_body_ipos] || wanted[FIELD_body_iquat];
    groups->placements = wanted[FIELD_body_pos] || wanted[FIELD_body_quat] ||
                         wanted[FIELD_jnt_pos] || wanted[FIELD_jnt_axis];
    groups->geom_placements = wanted[FIELD_geom_pos] || wanted[FIELD_geom_quat];
    groups->applied = wanted[FIELD_xfrc_applied];
    groups->weights = false;
    for (int k = 0; k < WEIGHT_FIELD_COUNT; k++) groups->weights |= wanted[weight_fields[k]];
    groups->unused_fluid =
        passive_is_on(model) && (wanted[FIELD_density] || wanted[FIELD_viscosity]);
    groups->unused_gravcomp = passive_is_on(model) && wanted[FIELD_body_gravcomp];
    groups->unused_friction = wanted[FIELD_dof_frictionloss] || wanted[FIELD_tendon_frictionloss];
    groups->unused_damping = wanted[FIELD_dof_damping] || wanted[FIELD_tendon_damping] ||
                             wanted[FIELD_actuator_gainprm] || wanted[FIELD_actuator_biasprm] ||
                             groups->unused_fluid;
}

static void placement_adjoint(const double *quats, int i, placement_bar bar, double *positions_bar,
                              double *quats_bar)
{
    vec3_add_to(positions_bar + 3 * i, bar.position);
    if (wide_any(bar.turn != 0))
        quat_add_to(quats_bar + 4 * i, quat_turn_adjoint(wide_load(quats + 4 * i), bar.turn));
}

static void inertia_adjoint(const rigid_system *system, int b, const body_constants_bar *body_bar,
                            const rigid_parameters *p_bar)
{
    const rigid_parameters *p = &system->parameters;
    const vec3 moments = vec3_load(p->body_inertia + 3 * b);
    const mat3 moments_bar =
        mat3_rotate(mat3_transpose(system->bodies[b].principal), body_bar->inertia.rotational);
    p_bar->body_mass[b] += body_bar->inertia.mass;
    vec3 diagonal_bar = vec3_make(moments_bar.x[0], moments_bar.y[1], moments_bar.z[2]);
    if (system->has_fluid)
        diagonal_bar +=
            drag_constants_adjoint(p->body_mass[b], moments, &body_bar->drag, &p_bar->body_mass[b]);
    vec3_add_to(p_bar->body_inertia + 3 * b, diagonal_bar);
    const placement_bar frame_bar = {body_bar->inertia.center,
                                     body_bar->principal_turn +
                                         mat3_rotate_adjoint(mat3_diagonal(moments), moments_bar)};
    placement_adjoint(p->body_iquat, b, frame_bar, p_bar->body_ipos, p_bar->body_iquat);
}

bool rigid_system_prepare_adjoint(const rigid_system *system, const rigid_system_bar *bar,
                                  double *parameters_bar, arena *scratch)
{
    const rigid_model *model = system->model;
    rigid_system_bar own = *bar;
    own.parameters = rigid_parameters_view(model, parameters_bar);
    if (bar->wanted.weights) {
        own.bodies =
            arena_copy(scratch, bar->bodies, sizeof *own.bodies * (size_t)model->body_count);
        own.joints =
            arena_copy(scratch, bar->joints, sizeof *own.joints * (size_t)model->joint_count);
        if (scratch->failed || !inverse_weights_adjoint(system, scratch, &own)) return false;
    }

    const rigid_parameters *p = &system->parameters, *p_bar = &own.parameters;
    for (int b = 0; b < model->body_count; b++) {
        if (bar->wanted.placements)
            placement_adjoint(p->body_quat, b, own.bodies[b].placement, p_bar->body_pos,
                              p_bar->body_quat);
        if (bar->wanted.inertias) inertia_adjoint(system, b, &own.bodies[b], p_bar);
    }
    for (int j = 0; j < model->joint_count && bar->wanted.placements; j++) {
        vec3_add_to(p_bar->jnt_pos + 3 * j, own.joints[j].position);
        if (joint_is_scalar(model->joints[j].type))
            vec3_add_to(p_bar->jnt_axis + 3 * j,
                        normalize_adjoint(vec3_load(p->jnt_axis + 3 * j), own.joints[j].axis));
    }
    for (int g = 0; g < model->scene->geom_count && bar->wanted.geom_placements; g++)
        placement_adjoint(p->geom_quat, g, own.geoms[g], p_bar->geom_pos, p_bar->geom_quat);
    return true;
}
