// The tape has only the positions that the meshes' sweeps start from. What each constraint read is
// some thirty times as much, so the sweeps run again to record it, for one substep at a time.
#include "adjoint/pbd/rounds.h"

#include "adjoint/pbd/guides.h"
#include "adjoint/pbd/stages.h"
#include "adjoint/pbd/sweep.h"
#include "src/base/parallel.h"

static const pbd_guide_record *guide_records(const pbd_model *model, const pbd_frame *frame,
                                             int round)
{
    return frame->guides + (size_t)round * (size_t)model->guide_count;
}

static void replay(const pbd_meshes *meshes, const pbd_frame *frame)
{
    const pbd_model *model = meshes->system->model;
    for (int round = 0; round < model->rounds; round++) {
        if (frame->snapshots[round])
            pbd_meshes_load(meshes, frame->snapshots[round], frame->points.weights);
        pbd_meshes_round(meshes, round);
        for (int g = 0; g < model->guide_count; g++)
            meshes->rows[model->guides[g].point][model->guides[g].axis] =
                guide_records(model, frame, round)[g].position;
    }
}

// The multipliers' cotangents take their place.
static void seed_multipliers(const pbd_meshes *meshes, const adjoint_context *context)
{
    const pbd_model *model = meshes->system->model;
    const double rate = -1 / (context->substep * context->substep);
    for (int b = 0; b < model->body_count; b++) {
        const pbd_body *body = &model->bodies[b];
        lanes *const *multipliers = meshes->multipliers + MOST_FAMILIES * (size_t)b;
        for (int f = 0; f < body->family_count; f++)
            memset(multipliers[f], 0, sizeof(lanes) * (size_t)body->families[f].batches.count);
        if (body->description->material != PBD_ROPE) continue;
        const pbd_batches *batches = &body->families[0].batches;
        double *tensions_bar = context->bar.of[PB_STATE] + body->tensions;
        for (size_t slot = 0; slot < LANES * (size_t)batches->count; slot++)
            multipliers[0][slot / LANES][slot % LANES] =
                (real)(rate * tensions_bar[batches->cliques[slot]]);
        memset(tensions_bar, 0, sizeof(double) * (size_t)body->families[0].count);
    }
}

static void meshes_round_adjoint(const pbd_pass *pass, const pbd_meshes *meshes, int round,
                                 const pbd_points_bar *bar)
{
    const pbd_model *model = pass->system->model;
    for (int b = 0; b < model->body_count; b++) {
        const pbd_body *body = &model->bodies[b];
        for (int f = body->family_count - 1; f >= 0; f--) {
            const int number = pbd_sweep_in(round, model->rounds, body->families[f].sweeps);
            if (number < 0) continue;
            const pbd_sweep sweep = pbd_meshes_sweep(meshes, b, f, number);
            pbd_sweep_adjoint(&sweep,
                              &(pbd_sweep_bar){&pass->rooms[b].families[f],
                                               bar->positions + body->first,
                                               bar->held + body->first, sweep.multipliers,
                                               pass->wanted[body->vertices->rest_field]},
                              meshes->threads);
        }
    }
}

static void load_adjoint(const void *context, int first, int end)
{
    const pbd_points_bar *bar = context;
    vec3 *rows = bar->positions;
    double *weights = bar->weights;
    for (int i = first; i < end; i++) {
        vec3 row = rows[i];
        weights[i] += row[3];
        row[3] = 0;
        rows[i] = row;
    }
}

pb_status pbd_rounds_adjoint(const pbd_pass *pass, const adjoint_context *context,
                             const pbd_frame *frame, const pbd_points_bar *bar)
{
    const pbd_model *model = pass->system->model;
    const pbd_points *points = &frame->points;
    const int count = model->vertex_count;
    pbd_meshes meshes = pbd_meshes_new(pass->system, true, context->threads, context->scratch);
    meshes.rows = ARENA_ARRAY(context->scratch, vec3, count);
    double *last_bar = ARENA_ZEROED(context->scratch, double, model->guide_count);
    if (context->scratch->failed) return error_no_memory(context->error);
    replay(&meshes, frame);
    seed_multipliers(&meshes, context);
    for (int round = model->rounds - 1; round >= 0; round--) {
        pbd_guides_adjoint(pass, guide_records(model, frame, round), context->substep, bar,
                           last_bar);
        for (int s = PBD_STAGE_COUNT - 1; s >= 0; s--) {
            const int sweep = pbd_stage_sweep_in(model, points, round, s);
            if (sweep >= 0)
                TRY(pbd_stage_adjoints[s]->sweep(points->frames[s], points, context, sweep, bar));
        }
        meshes_round_adjoint(pass, &meshes, round, bar);
        if (frame->snapshots[round])
            parallel_for(pbd_threads(count, context->threads), count, load_adjoint, bar);
    }
    for (int s = 0; s < PBD_STAGE_COUNT; s++)
        if (points->frames[s] && pbd_stage_adjoints[s]->begin)
            TRY(pbd_stage_adjoints[s]->begin(points->frames[s], points, context, bar));
    for (int g = 0; g < model->guide_count; g++)
        bar->positions[model->guides[g].point][model->guides[g].axis] += last_bar[g];
    return PB_OK;
}
