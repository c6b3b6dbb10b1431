#include "src/sph/frame.h"

#include <stdatomic.h>

#include "src/base/sort.h"

enum { USUAL_SPH_NEIGHBOURS = 38 };

#define SPH_DIVERGED_BEYOND 1e10

typedef struct {
    const sph_model *model;
    const solver_context *context;
    const sph_frame *frame;
    const int *firsts; // each body's first number in the search, and then the count
    atomic_bool *has_failed;
} slot_pass;

static void show_slots(const void *context, int first, int end)
{
    const slot_pass *pass = context;
    const point_set *points = &pass->frame->points;
    const double *parameters = pass->context->values.of[PB_PARAMETER];
    for (int slot = first; slot < end; slot++) {
        const int number = pass->frame->cells.order[slot],
                  b = run_of_place(pass->firsts, pass->model->body_count, number);
        const sph_particle own = {pass->model->bodies + b, (size_t)(number - pass->firsts[b])};
        ((uint64_t *)points->names)[slot] = (uint64_t)b << 32 | own.number;
        ((double *)points->masses)[slot] =
            parameters[sph_place_of(own, SPH_VOLUME)] * parameters[sph_place_of(own, SPH_DENSITY)];
        ((vec3 *)points->velocities)[slot] =
            vec3_load(pass->context->start + own.body->particles.velocity + 3 * own.number);
    }
}

// Of all bodies, in one array. NULL if there is no memory.
static const double *joined_positions(const slot_pass *pass)
{
    const sph_model *model = pass->model;
    const double *state = pass->context->start;
    if (model->body_count == 1) return state + model->bodies->particles.position;
    double *joined =
        ARENA_ARRAY(pass->context->scratch, double, 3 * (size_t)pass->firsts[model->body_count]);
    for (int b = 0; joined && b < model->body_count; b++)
        parallel_copy(pass->context->threads, joined + 3 * (size_t)pass->firsts[b],
                      state + model->bodies[b].particles.position,
                      3 * (size_t)(pass->firsts[b + 1] - pass->firsts[b]));
    return joined;
}

static pb_status refuse_crowd(const slot_pass *pass, int number)
{
    const int b = run_of_place(pass->firsts, pass->model->body_count, number);
    return error_set(pass->context->error, PB_ERROR_DIVERGED,
                     "particle %d of '%s' has over %d neighbours within %g m, where a liquid has "
                     "about 30: set the particles a spacing apart, or use more substeps",
                     number - pass->firsts[b], sph_body_name(&pass->model->bodies[b]),
                     MOST_NEIGHBOURS, pass->model->radius);
}

// The liquid meets links by itself. NULL if there are none, or no memory.
static const uint8_t *without_links(const solver_context *context, int count)
{
    for (int o = 0; context->obstacles && o < context->obstacles->count; o++) {
        if (!context->obstacles->items[o].yields) continue;
        uint8_t *meets = ARENA_ARRAY(context->frame, uint8_t, count);
        return meets ? memset(meets, MEETS_PRESCRIBED, (size_t)count) : NULL;
    }
    return NULL;
}

pb_status sph_particles_show(const sph_model *model, const solver_context *context,
                             sph_frame *frame)
{
    arena *memory = context->frame;
    int *firsts = ARENA_ZEROED(context->scratch, int, model->body_count + 1);
    if (!firsts) return error_no_memory(context->error);
    for (int b = 0; b < model->body_count; b++)
        firsts[b + 1] =
            firsts[b] + particles_out(model->bodies[b].particles.description, context->time);
    const int count = firsts[model->body_count];
    const slot_pass pass = {model, context, frame, .firsts = firsts};
    const double *positions = joined_positions(&pass);
    *frame = (sph_frame){.ends_step = context->substeps_left == 1};
    if (!positions ||
        !cell_list_make(positions, 3, count, model->radius, context->threads, memory,
                        context->scratch, &frame->cells) ||
        !neighbours_find(&frame->cells, USUAL_SPH_NEIGHBOURS, context->threads, memory,
                         &frame->neighbours))
        return error_no_memory(context->error);
    if (frame->neighbours.crowded >= 0) return refuse_crowd(&pass, frame->neighbours.crowded);

    frame->points = (point_set){.count = count, .positions = (double *)frame->cells.positions};
    frame->points.masses = ARENA_ARRAY(memory, double, count);
    frame->points.names = ARENA_ARRAY(memory, uint64_t, count);
    frame->points.velocities = (double *)sph_vectors_new(count, memory);
    frame->points.results = (double *)sph_vectors_new(count, memory);
    frame->points.meets = without_links(context, count);
    if (memory->failed) return error_no_memory(context->error);
    for_sph_slots(frame, context->threads, show_slots, &pass);
    return PB_OK;
}

static bool has_neighbour(const sph_frame *frame, int slot)
{
    const neighbour_group group = sph_neighbours(frame, slot / LANES);
    return group.length > 0 && group.slots[slot % LANES] != frame->points.count;
}

// A particle alone may fly at any speed. One among others that crosses the kernel's radius in a
// substep has passed through them.
static bool is_sound(const slot_pass *pass, int slot)
{
    const vec3 velocity = ((const vec3 *)pass->frame->points.results)[slot];
    const vec3 step = pass->context->substep * velocity;
    const vec3 extent = wide_absolute(pass->frame->cells.positions[slot]) + wide_absolute(velocity);
    const double radius = pass->model->radius;
    return wide_sum(extent) <= SPH_DIVERGED_BEYOND &&
           (vec3_dot(step, step) <= radius * radius || !has_neighbour(pass->frame, slot));
}

static void move_slots(const void *context, int first, int end)
{
    const slot_pass *pass = context;
    const sph_frame *frame = pass->frame;
    double *state = pass->context->values.of[PB_STATE];
    for (int slot = first; slot < end; slot++) {
        if (!is_sound(pass, slot)) *pass->has_failed = true;
        const sph_particle own = sph_particle_in(pass->model, frame, slot);
        vec3 velocity = ((const vec3 *)frame->points.results)[slot];
        vec3 position = frame->cells.positions[slot] + pass->context->substep * velocity;
        boundary_confine(pass->context->around->domain, &position, &velocity);
        vec3_store(state + own.body->particles.position + 3 * own.number, position);
        vec3_store(state + own.body->particles.velocity + 3 * own.number, velocity);
    }
}

static pb_status refuse_fastest(const slot_pass *pass)
{
    const solver_context *context = pass->context;
    int culprit = 0;
    double most = -1;
    for (int slot = 0; slot < pass->frame->points.count && !isnan(most); slot++) {
        const double speed = vec3_norm(((const vec3 *)pass->frame->points.results)[slot]);
        if (!(speed <= most) && !is_sound(pass, slot)) most = speed, culprit = slot;
    }
    const sph_particle own = sph_particle_in(pass->model, pass->frame, culprit);
    const double spacings = most * context->substep / pass->model->spacing;
    if (isfinite(most) && spacings > 2 && has_neighbour(pass->frame, culprit))
        return error_set(context->error, PB_ERROR_DIVERGED,
                         "particle %zu of '%s' moves %.3g spacings in one substep, at %.3g m/s, "
                         "and the CFL limit is 0.4: use more substeps, or give the liquid's "
                         "speed=. Particles that start too near each other or a solid burst so too",
                         own.number, sph_body_name(own.body), spacings, most);
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "the simulation diverged at particle %zu of '%s', whose position or velocity "
                     "is beyond %g: check its start, or use more substeps",
                     own.number, sph_body_name(own.body), SPH_DIVERGED_BEYOND);
}

pb_status sph_particles_move(const sph_model *model, const solver_context *context,
                             const sph_frame *frame)
{
    atomic_bool has_failed = false;
    const slot_pass pass = {model, context, frame, .has_failed = &has_failed};
    for_sph_slots(frame, context->threads, move_slots, &pass);
    return has_failed ? refuse_fastest(&pass) : PB_OK;
}
