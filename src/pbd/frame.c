#include "src/pbd/frame.h"

#include "src/base/parallel.h"

static const double MOST_SPEED = 1e10; // [m/s]

static int count_points(const pbd_model *model, const solver_context *context, pbd_span *spans,
                        bool *is_packed)
{
    int count = model->vertex_count;
    for (int b = 0; b < model->body_count; b++) {
        const pbd_body *body = &model->bodies[b];
        pbd_span *span = &spans[b];
        *span = (pbd_span){body->description,
                           body->first,
                           body->count,
                           body->properties,
                           .first_new = body->count,
                           .memories = body->memories};
        if (!body->vertices) {
            const particle_body_description *particles = body->particles.description;
            span->first = count;
            count += span->count = particles_out(particles, context->time);
            span->first_new = particles_out(particles, context->time - context->substep);
            *is_packed |= span->count > 0 && span->first != body->first;
        }
        if (context->time == 0) span->first_new = 0;
    }
    return count;
}

// A copy of an array of the model's or the system's, for the points that are out.
static const void *pack(const pbd_model *model, const pbd_points *points, const void *usual,
                        size_t size, arena *memory)
{
    char *packed = arena_take(memory, size * (size_t)points->count);
    for (int b = 0; packed && b < model->body_count; b++)
        memcpy(packed + size * (size_t)points->bodies[b].first,
               (const char *)usual + size * (size_t)model->bodies[b].first,
               size * (size_t)points->bodies[b].count);
    return packed;
}

static void pack_points(const pbd_model *model, pbd_frame *frame, arena *memory)
{
    pbd_points *points = &frame->points;
    point_set *shown = &frame->vertices.points;
    points->masses = pack(model, points, points->masses, sizeof(double), memory);
    points->weights = pack(model, points, points->weights, sizeof(double), memory);
    shown->masses = pack(model, points, shown->masses, sizeof(double), memory);
    shown->margins = pack(model, points, shown->margins, sizeof(double), memory);
    shown->names = pack(model, points, shown->names, sizeof *shown->names, memory);
    shown->meets = pack(model, points, shown->meets, sizeof *shown->meets, memory);
}

typedef struct {
    const double *x, *v;
    vec3 *positions, *velocities;
} particle_rows;

static void show_particles(const void *context, int first, int end)
{
    const particle_rows rows = *(const particle_rows *)context;
    for (size_t i = first; i < (size_t)end; i++) {
        rows.positions[i] = vec3_load(rows.x + 3 * i);
        rows.velocities[i] = vec3_load(rows.v + 3 * i);
    }
}

pb_status pbd_show(const pbd_system *system, const solver_context *context, pbd_frame *frame)
{
    const pbd_model *model = system->model;
    pbd_span *spans = ARENA_ARRAY(context->frame, pbd_span, model->body_count);
    if (!spans) return error_no_memory(context->error);
    *frame = (pbd_frame){0};
    const int count = count_points(model, context, spans, &frame->is_packed);
    TRY(vertices_show_among(&system->vertices, count, context, &frame->vertices));
    const point_set *shown = &frame->vertices.points;
    frame->points = (pbd_points){model->scene,
                                 spans,
                                 count,
                                 (const vec3 *)shown->positions,
                                 system->vertices.masses,
                                 .weights = system->weights};
    if (frame->is_packed) pack_points(model, frame, context->frame);
    if (context->frame->failed) return error_no_memory(context->error);
    for (int b = 0; b < model->body_count; b++) {
        const particle_body *body = &model->bodies[b].particles;
        if (model->bodies[b].vertices) continue;
        parallel_for(pbd_threads(spans[b].count, context->threads), spans[b].count, show_particles,
                     &(particle_rows){context->start + body->position,
                                      context->start + body->velocity,
                                      (vec3 *)shown->positions + spans[b].first,
                                      (vec3 *)shown->velocities + spans[b].first});
    }
    return PB_OK;
}

// As vertices_move.
static int move_particles(const particle_body *body, const pbd_span *span,
                          const vertex_frame *frame, const solver_context *context)
{
    const vec3 *origins = frame->origins + span->first;
    const vec3 *results = (const vec3 *)frame->points.results + span->first;
    double *x = context->values.of[PB_STATE] + body->position;
    double *v = context->values.of[PB_STATE] + body->velocity;
    const double h = context->substep;
    for (int i = 0; i < span->count; i++, x += 3, v += 3) {
        if (wide_any(~(wide_absolute(results[i]) <= MOST_SPEED))) return i;
        vec3_store(x, origins[i] + h * results[i]);
        vec3_store(v, results[i]);
    }
    return -1;
}

pb_status pbd_move(const pbd_system *system, const solver_context *context, const pbd_frame *frame)
{
    for (int b = 0; b < system->model->body_count; b++) {
        const pbd_body *body = &system->model->bodies[b];
        const int point = body->vertices
                              ? vertices_move(body->vertices, &frame->vertices, context, MOST_SPEED)
                              : move_particles(&body->particles, &frame->points.bodies[b],
                                               &frame->vertices, context);
        if (point >= 0)
            return error_set(context->error, PB_ERROR_DIVERGED,
                             "%s %d of '%s' has diverged: its speed is over %g m/s. Look at the "
                             "forces, pins and tools that act on it, or use more substeps",
                             pbd_is_loose(body->description) ? "particle" : "vertex", point,
                             pbd_origin(body->description)->name, MOST_SPEED);
    }
    return PB_OK;
}
