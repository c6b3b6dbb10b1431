#include "adjoint/coupling/links.h"

#include "adjoint/coupling/impulses.h"
#include "adjoint/coupling/link_motions.h"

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
    const double *acceleration = first_acceleration(scene->rigid, rigid);
    double *rates = ARENA_ARRAY(context->scratch, double, model->dof_count);
    double *rates_bar = ARENA_ZEROED(context->scratch, double, model->dof_count);
    if (context->scratch->failed) return false;
    for (int i = 0; i < model->dof_count; i++)
        rates[i] = rigid->stages[0].state.qvel[i] + model->substep * acceleration[i];
    const link_jacobian jacobian = {model, &frame->instant.placed, frame->links.bodies,
                                    .count = frame->links.count};
    if (!link_motions_spread_adjoint(&jacobian, rates, motions_bar, context->scratch, placed_bar,
                                     rates_bar))
        return false;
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
    double *motions_bar = ARENA_ZEROED(context->scratch, double, LOAD_LENGTH * links->count);
    if (!motions_bar) return false;
    *context->unconverged += !links->has_converged;
    add_applied(scene, context, links, 1, frame_bar->carriers);
    impulses_motions_adjoint(frame, context->substep, frame_bar, motions_bar);
    link_matrix_solve_transposed(&links->matrix, motions_bar);

    add_applied(scene, context, links, -1, frame_bar->carriers);
    if (!motions_adjoint(scene, context, frame, rigid, motions_bar, &frame_bar->instant.placed,
                         bar))
        return false;
    add_applied(scene, context, links, 1, frame_bar->carriers);
    impulses_apply_adjoint(frame, frame->yielding, context->substep, frame_bar);
    return true;
}
