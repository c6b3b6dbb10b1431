#include "src/pbd/rounds.h"

#include "src/base/parallel.h"
#include "src/pbd/guides.h"
#include "src/pbd/projection.h"
#include "src/pbd/stages.h"

static size_t sweep_record_length(const pbd_family *family)
{
    return record_length(family->kind) * (size_t)family->batches.count;
}

pbd_meshes pbd_meshes_new(const pbd_system *system, bool has_records, int threads, arena *scratch)
{
    const pbd_model *model = system->model;
    const int count = MOST_FAMILIES * model->body_count;
    const pbd_meshes meshes = {system, .multipliers = ARENA_ARRAY(scratch, lanes *, count),
                               .records = has_records ? ARENA_ARRAY(scratch, lanes *, count) : NULL,
                               .threads = threads};
    for (int b = 0; b < model->body_count && !scratch->failed; b++)
        for (int f = 0; f < model->bodies[b].family_count; f++) {
            const pbd_family *family = &model->bodies[b].families[f];
            const int own = MOST_FAMILIES * b + f;
            meshes.multipliers[own] = ARENA_ARRAY(scratch, lanes, family->batches.count);
            if (meshes.records)
                meshes.records[own] = ARENA_ARRAY(
                    scratch, lanes, sweep_record_length(family) * (size_t)family->sweeps);
        }
    return meshes;
}

pbd_sweep pbd_meshes_sweep(const pbd_meshes *meshes, int b, int f, int sweep)
{
    const pbd_body *body = &meshes->system->model->bodies[b];
    const pbd_family *family = &body->families[f];
    const int own = MOST_FAMILIES * b + f;
    return (pbd_sweep){family,
                       &meshes->system->rooms[b].families[f],
                       meshes->rows + body->first,
                       meshes->held ? meshes->held + body->first : NULL,
                       meshes->multipliers[own],
                       sweep == 0,
                       meshes->records
                           ? meshes->records[own] + sweep_record_length(family) * (size_t)sweep
                           : NULL};
}

typedef struct {
    const vec3 *positions;
    const double *weights; // NULL to make positions of rows
    vec3 *rows;
} row_change;

static void change_rows(const void *context, int first, int end)
{
    const row_change c = *(const row_change *)context;
    for (int i = first; i < end; i++) {
        vec3 row = c.positions[i];
        row[3] = c.weights ? c.weights[i] : 0;
        c.rows[i] = row;
    }
}

void pbd_meshes_load(const pbd_meshes *meshes, const vec3 *positions, const double *weights)
{
    const int count = meshes->system->model->vertex_count;
    parallel_for(pbd_threads(count, meshes->threads), count, change_rows,
                 &(row_change){positions, weights, meshes->rows});
}

void pbd_meshes_round(const pbd_meshes *meshes, int round)
{
    const pbd_model *model = meshes->system->model;
    for (int b = 0; b < model->body_count; b++)
        for (int f = 0; f < model->bodies[b].family_count; f++) {
            const int number =
                pbd_sweep_in(round, model->rounds, model->bodies[b].families[f].sweeps);
            if (number < 0) continue;
            const pbd_sweep sweep = pbd_meshes_sweep(meshes, b, f, number);
            pbd_sweep_run(&sweep, meshes->threads);
        }
}

// A multiplier is h^2 times the force that pushes the ends apart.
static void write_tensions(const pbd_meshes *meshes, const solver_context *context)
{
    const pbd_model *model = meshes->system->model;
    const double rate = -1 / (context->substep * context->substep);
    for (int b = 0; b < model->body_count; b++) {
        const pbd_body *body = &model->bodies[b];
        if (body->description->material != PBD_ROPE) continue;
        const pbd_batches *batches = &body->families[0].batches;
        const lanes *multipliers = meshes->multipliers[MOST_FAMILIES * (size_t)b];
        double *tensions = context->values.of[PB_STATE] + body->tensions;
        for (size_t slot = 0; slot < LANES * (size_t)batches->count; slot++)
            tensions[batches->cliques[slot]] = rate * multipliers[slot / LANES][slot % LANES];
    }
}

static pb_status take_snapshot(const pbd_model *model, const solver_context *context,
                               const pbd_frame *frame, int round)
{
    if (!frame->snapshots) return PB_OK;
    frame->snapshots[round] = arena_copy(context->frame, frame->points.positions,
                                         sizeof(vec3) * (size_t)model->vertex_count);
    return frame->snapshots[round] ? PB_OK : error_no_memory(context->error);
}

static pb_status sweep_rounds(const pbd_meshes *meshes, const solver_context *context,
                              const pbd_frame *frame, double *last)
{
    const pbd_model *model = meshes->system->model;
    const pbd_points *points = &frame->points;
    bool has_rows = false;
    for (int round = 0; round < model->rounds; round++) {
        if (!has_rows) {
            TRY(take_snapshot(model, context, frame, round));
            pbd_meshes_load(meshes, points->positions, points->weights);
            has_rows = true;
        }
        pbd_meshes_round(meshes, round);
        for (int s = 0; s < PBD_STAGE_COUNT; s++) {
            const int sweep = pbd_stage_sweep_in(model, points, round, s);
            if (sweep < 0) continue;
            if (has_rows) pbd_meshes_load(meshes, meshes->rows, NULL);
            has_rows = false;
            TRY(pbd_stages[s]->sweep(points->frames[s], points, context, sweep));
        }
        pbd_guides_apply(meshes->system, points, context->substep, last,
                         frame->guides ? frame->guides + (size_t)round * model->guide_count : NULL);
    }
    if (has_rows) pbd_meshes_load(meshes, meshes->rows, NULL);
    return PB_OK;
}

pb_status pbd_rounds_run(const pbd_system *system, const solver_context *context, pbd_frame *frame)
{
    const pbd_model *model = system->model;
    pbd_points *points = &frame->points;
    // A stage begins with the friction that it remembers, which the guides must bear too.
    double *last = ARENA_ARRAY(context->scratch, double, model->guide_count);
    if (!last) return error_no_memory(context->error);
    for (int g = 0; g < model->guide_count; g++)
        last[g] = points->positions[model->guides[g].point][model->guides[g].axis];
    for (int s = PBD_STAGE_COUNT - 1; s >= 0; s--)
        if (pbd_stages[s] && model->stage_sweeps[s])
            TRY(pbd_stages[s]->begin(model->stage_data[s], points, context, &points->frames[s]));
    pbd_meshes meshes = pbd_meshes_new(system, false, context->threads, context->scratch);
    meshes.rows = points->positions, meshes.held = points->held;
    if (context->is_recorded) {
        frame->snapshots = ARENA_ZEROED(context->frame, const vec3 *, model->rounds);
        frame->guides = ARENA_ARRAY(context->frame, pbd_guide_record,
                                    (size_t)model->rounds * model->guide_count);
    }
    if (context->scratch->failed || context->frame->failed) return error_no_memory(context->error);
    TRY(sweep_rounds(&meshes, context, frame, last));
    write_tensions(&meshes, context);
    return PB_OK;
}
