#include "adjoint/coupling/links.h"

#include "adjoint/coupling/impulses.h"
#include "adjoint/rigid/motion.h"

// Adds `sign` times the cotangents of xfrc_applied to those of the links' loads.
static void add_applied(const coupled_scene *scene, const adjoint_context *context,
                        const link_set *links, double sign, carrier *carriers_bar)
{
    const double *applied_bar =
        rigid_inputs_view(scene->rigid->model, context->bar.of[PB_INPUT]).xfrc_applied;
    for (const int *b = links->bodies; b < links->bodies + links->count; b++)
        spatial_accumulate(&carriers_bar[scene->model->tool_count + *b].load, sign,
                           load_read_from(applied_bar + LOAD_LENGTH * *b));
}

// For V = J (qvel + h a).
static bool motions_adjoint(const coupled_scene *scene, const adjoint_context *context,
                            const coupler_frame *frame, const rigid_frame *rigid,
                            const double *motions_bar, const kinematics_bar *placed_bar,
                            const coupled_scene_bar *bar)
{
    const rigid_model *model = scene->rigid->model;
    const kinematics *placed = &frame->instant.placed;
    const double *acceleration = first_acceleration(scene->rigid, rigid);
    double *rates = ARENA_ARRAY(context->scratch, double, model->dof_count);
    double *rates_bar = ARENA_ZEROED(context->scratch, double, model->dof_count);
    if (context->scratch->failed) return false;
    for (int i = 0; i < model->dof_count; i++)
        rates[i] = rigid->stages[0].state.qvel[i] + model->substep * acceleration[i];
    const motion spread = motion_new(model, placed, rates, context->scratch);
    if (!spread.value || !spread.bar) return false;

    for (int l = 0; l < frame->links.count; l++) {
        const int b = frame->links.bodies[l], i = model->bodies[b].dof;
        const spatial own_bar = load_read_from(motions_bar + LOAD_LENGTH * l);
        spread.bar[i] =
            spatial_add(spread.bar[i], spatial_force_at(placed->inertias[b].center, own_bar.linear,
                                                        own_bar.angular));
        placed_bar->inertias[b].center += vec3_cross(own_bar.linear, spread.value[i].angular);
    }
    motion_spread_adjoint(model, model->whole, placed->axes, &spread, placed_bar->axes, rates_bar);
    double *qvel_bar = coupled_rigid_state_bar(bar).qvel;
    for (int i = 0; i < model->dof_count; i++) {
        qvel_bar[i] += rates_bar[i];
        rates_bar[i] *= model->substep;
    }
    return first_acceleration_adjoint(scene->rigid, rigid, context, rates_bar, &bar->rigid->bar);
}

bool links_solve_adjoint(const coupled_scene *scene, const adjoint_context *context,
                         const coupler_frame *frame, const rigid_frame *rigid,
                         const coupler_frame_bar *frame_bar, const coupled_scene_bar *bar)
{
    const link_set *links = &frame->links;
    double *motions_bar = ARENA_ZEROED(context->scratch, double, links->matrix.size);
    if (!motions_bar) return false;
    *context->unconverged += !links->has_converged;
    add_applied(scene, context, links, 1, frame_bar->carriers);
    impulses_motions_adjoint(frame, context->substep, frame_bar, motions_bar);
    lu_solve_transposed(&links->matrix, motions_bar);

    add_applied(scene, context, links, -1, frame_bar->carriers);
    if (!motions_adjoint(scene, context, frame, rigid, motions_bar, &frame_bar->instant.placed,
                         bar))
        return false;
    add_applied(scene, context, links, 1, frame_bar->carriers);
    impulses_apply_adjoint(frame, frame->yielding, context->substep, frame_bar);
    return true;
}
