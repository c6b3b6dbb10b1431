#include "src/coupling/exchange.h"

#include "src/coupling/bonds.h"
#include "src/coupling/drift.h"
#include "src/coupling/impulses.h"
#include "src/coupling/instant.h"
#include "src/coupling/links.h"
#include "src/coupling/obstacles.h"
#include "src/coupling/search.h"

pb_status coupler_place(const coupled_scene *scene, const solver_context *context, int most_sets,
                        coupler_frame **frame)
{
    coupler_frame *made = *frame = ARENA_ZEROED(context->frame, coupler_frame, 1);
    if (!made || !(made->sets = ARENA_ARRAY(context->frame, coupled_points, most_sets)))
        return error_no_memory(context->error);
    TRY(instant_compute(scene, couples_geoms(scene->model), context->frame, &made->instant,
                        context->error));
    made->around = (environs){scene->model->partners.domain, scene->own.wall_friction,
                              .field_matters = made->instant.forces.matters};
    vec3_store(made->around.gravity, scene->rigid->gravity);
    return obstacles_place(scene, context->frame, made, context->error);
}

pb_status coupler_assemble_rigid(const coupled_scene *scene, coupler_frame *frame,
                                 solver_context *context, rigid_frame **rigid)
{
    const coupler_model *model = scene->model;
    if (couples_geoms(model) || fields_act_on(&frame->instant, MATTER_RIGID)) {
        frame->rigid_inputs = inputs_with_fields(scene, &frame->instant, context->frame);
        if (!frame->rigid_inputs) return error_no_memory(context->error);
        context->values.of[PB_INPUT] = frame->rigid_inputs;
        double *applied = rigid_inputs_view(scene->rigid->model, frame->rigid_inputs).xfrc_applied;
        for (int c = model->tool_count; c < model->carrier_count; c++, applied += LOAD_LENGTH)
            if (carrier_yields(model, c)) load_add_to(applied, frame->carriers[c].load);
    }
    TRY(forces_check(&frame->instant.forces, context->error));
    return substep_assemble(scene->rigid, context, rigid);
}

// The links' solve starts from loads of zero, and the earlier ones come back afterwards.
static pb_status accelerate_bodies(const coupled_scene *scene, const solver_context *context,
                                   coupler_frame *frame, rigid_frame **rigid)
{
    solver_context loaded = *context;
    const int count = scene->model->carrier_count;
    const carrier *earlier = frame->yielding.count ? arena_copy(context->scratch, frame->carriers,
                                                                sizeof *earlier * (size_t)count)
                                                   : NULL;
    if (context->scratch->failed) return error_no_memory(context->error);
    TRY(coupler_assemble_rigid(scene, frame, &loaded, rigid));
    if (!earlier) return substep_solve(scene->rigid, &loaded, *rigid);
    TRY(links_solve(scene, &loaded, frame, *rigid));
    for (int c = 0; c < count; c++)
        if (frame->links.of_carriers[c] >= 0)
            frame->carriers[c].load = spatial_add(frame->carriers[c].load, earlier[c].load);
    return PB_OK;
}

void coupler_drift(const coupled_scene *scene, const solver_context *context,
                   const coupler_frame *frame)
{
    for (int s = 0; s < frame->set_count; s++) {
        const drift d = drift_of(scene, frame, s);
        points_drift(&d, context->threads);
    }
}

pb_status coupler_exchange(const coupled_scene *scene, const solver_context *context,
                           coupler_frame *frame, void **rigid_frame_made)
{
    if ((scene->model->obstacle_count && !contacts_find(context, frame)) ||
        (frame->bonds.count && !bonds_merge(scene->model, context, frame)) ||
        !impulses_apply(frame, frame->prescribed, context->substep, context->scratch))
        return error_no_memory(context->error);
    rigid_frame *rigid = NULL;
    TRY(accelerate_bodies(scene, context, frame, &rigid));
    *rigid_frame_made = rigid;
    return PB_OK;
}
