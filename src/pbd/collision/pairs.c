// Finds the pairs of points that may collide in a substep.
#include "src/base/parallel.h"
#include "src/base/sort.h"
#include "src/geometry/neighbours.h"
#include "src/pbd/collision/collision.h"

enum { USUAL_NEAR = 20 };

// [reaches] a mesh's vertices that are nearer at rest never collide: its edges keep them apart.
static const double NEAR_AT_REST = 1.5;

typedef struct {
    const pbd_points *points;
    const solver_context *context;
    int first;     // the point that the search numbers 0
    double *radii; // [m] of each body
    cell_list cells;
    neighbour_lists lists;
    vec3 *rests; // by slot: a vertex's position at rest, and in the last lane the point's body
    int *places; // by slot: how many pairs it has with later slots, and then where they start
    point_pair *pairs;
} pair_search;

int collision_memory(const pbd_description *scene, int body)
{
    for (int other = 0; other < scene->body_count; other++)
        if (pbd_bodies_collide(&scene->bodies[body], &scene->bodies[other]))
            return scene->bodies[body].material == PBD_PARTICLES
                       ? 1 + REMEMBERED_PAIRS * REMEMBERED_LENGTH
                       : 1;
    return 0;
}

static void gather_rests(const void *context, int first, int end)
{
    const pair_search *s = context;
    const pbd_span *body = s->points->bodies;
    for (int slot = first; slot < end; slot++) {
        const int point = s->first + s->cells.order[slot];
        if (point < body->first || point >= body->first + body->count)
            body = pbd_span_of(s->points, point);
        vec3 rest = VEC3_ZERO;
        if (!pbd_is_loose(body->description))
            rest = vec3_load(body->description->vertices.mesh.vertices +
                             3 * (size_t)(point - body->first));
        rest[3] = (double)(body - s->points->bodies);
        s->rests[slot] = rest;
    }
}

static bool slots_collide(const pair_search *s, int slot, int other)
{
    const int a = (int)s->rests[slot][3], b = (int)s->rests[other][3];
    const pbd_span *bodies = s->points->bodies;
    const double sum = s->radii[a] + s->radii[b];
    if (a == b && !pbd_is_loose(bodies[a].description)) {
        const vec3 rest = s->rests[slot] - s->rests[other];
        if (vec3_dot(rest, rest) < NEAR_AT_REST * NEAR_AT_REST * sum * sum) return false;
    }
    const double limit = (1 + PAIR_FADE) * pair_core(&bodies[a], &bodies[b]) * sum;
    const vec3 apart = s->cells.positions[slot] - s->cells.positions[other];
    const double *weights = s->points->weights + s->first;
    return vec3_dot(apart, apart) < limit * limit &&
           pbd_bodies_collide(bodies[a].description, bodies[b].description) &&
           weights[s->cells.order[slot]] + weights[s->cells.order[other]] > 0;
}

// Counts the pairs while there is no room for them, and writes their slots once there is.
static void search_slots(const void *context, int first, int end)
{
    const pair_search *s = context;
    for (int slot = first; slot < end; slot++) {
        if (s->pairs && s->places[slot] == s->places[slot + 1]) continue;
        const neighbour_group group = s->lists.groups[slot / LANES];
        int count = 0;
        for (int k = group.length - 1; k >= 0; k--) {
            const int other = group.slots[LANES * k + slot % LANES];
            if (other < slot) break;
            if (other == s->cells.count || !slots_collide(s, slot, other)) continue;
            if (s->pairs)
                s->pairs[s->places[slot] + count] = (point_pair){.members = {slot, other}};
            count++;
        }
        if (!s->pairs) s->places[slot] = count;
    }
}

static pb_status find_neighbours(pair_search *s)
{
    const pbd_points *points = s->points;
    const solver_context *context = s->context;
    int end = 0, widest = 0;
    double reach = 0;
    s->first = points->count;
    for (int b = 0; b < points->scene->body_count; b++) {
        const pbd_span *body = &points->bodies[b];
        s->radii[b] = pbd_span_value(body, &context->values, PBD_RADIUS);
        if (body->count == 0 || !collision_memory(points->scene, b)) continue;
        if (body->first < s->first) s->first = body->first;
        if (body->first + body->count > end) end = body->first + body->count;
        for (int a = 0; a <= b; a++) {
            const double own = pair_core(&points->bodies[a], body) * (s->radii[a] + s->radii[b]);
            if (own > reach && pbd_bodies_collide(points->bodies[a].description, body->description))
                reach = own, widest = s->radii[a] > s->radii[b] ? a : b;
        }
    }
    if (end <= s->first || !(reach > 0)) return PB_OK;
    const int threads = pbd_stage_threads((size_t)(end - s->first), context->threads);
    if (!cell_list_make((const double *)(points->positions + s->first), 4, end - s->first,
                        (1 + PAIR_FADE) * reach, threads, context->scratch, context->scratch,
                        &s->cells) ||
        !neighbours_find(&s->cells, USUAL_NEAR, threads, context->scratch, &s->lists))
        return error_no_memory(context->error);
    if (s->lists.crowded < 0) return PB_OK;
    const pbd_span *body = pbd_span_of(points, s->first + s->lists.crowded);
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "point %d of '%s' has over %d others within %g m, which is too many to "
                     "collide: spread them out, or give '%s' a smaller radius",
                     s->first + s->lists.crowded - body->first, pbd_origin(body->description)->name,
                     MOST_NEIGHBOURS, s->cells.radius,
                     pbd_origin(points->bodies[widest].description)->name);
}

// Turns the pairs' slots into members, which rise with them.
static pb_status list_members(const pair_search *s, collision_frame *frame)
{
    int *numbers = memset(s->places, 0, sizeof(int) * (size_t)s->cells.count);
    for (int p = 0; p < frame->count; p++)
        for (int side = 0; side < 2; side++)
            frame->member_count += numbers[frame->pairs[p].members[side]]++ == 0;
    arena *memory = s->context->frame;
    frame->members = ARENA_ARRAY(memory, pair_member, frame->member_count);
    frame->firsts = ARENA_ARRAY(memory, int, frame->member_count + 1);
    frame->ends = ARENA_ARRAY(memory, int, 2 * (size_t)frame->count);
    if (memory->failed) return error_no_memory(s->context->error);
    for (int slot = 0, m = 0, end = 0; slot < s->cells.count; slot++) {
        if (numbers[slot] == 0) continue;
        const int body = (int)s->rests[slot][3];
        frame->members[m] =
            (pair_member){s->first + s->cells.order[slot], body, -1, .radius = s->radii[body]};
        frame->firsts[m] = end += numbers[slot];
        numbers[slot] = m++;
    }
    frame->firsts[frame->member_count] = 2 * frame->count;
    for (int end = 2 * frame->count - 1; end >= 0; end--) {
        point_pair *pair = &frame->pairs[end / 2];
        const int m = pair->members[end % 2] = numbers[pair->members[end % 2]];
        pair->points[end % 2] = frame->members[m].point;
        frame->ends[--frame->firsts[m]] = end;
    }
    return PB_OK;
}

pb_status collision_pairs_find(const pbd_points *points, const solver_context *context,
                               collision_frame *frame)
{
    pair_search s = {points, context,
                     .radii = ARENA_ARRAY(context->scratch, double, points->scene->body_count)};
    if (!s.radii) return error_no_memory(context->error);
    TRY(find_neighbours(&s));
    const int count = s.cells.count, threads = pbd_stage_threads((size_t)count, context->threads);
    if (count == 0) return PB_OK;
    s.rests = ARENA_ARRAY(context->scratch, vec3, count);
    s.places = ARENA_ARRAY(context->scratch, int, count + 1);
    if (context->scratch->failed) return error_no_memory(context->error);
    parallel_for(threads, count, gather_rests, &s);
    parallel_for(threads, count, search_slots, &s);
    if (!counts_to_starts(s.places, count) || s.places[count] > INT32_MAX / 2)
        return error_no_memory(context->error);
    if (s.places[count] == 0) return PB_OK;
    frame->count = s.places[count];
    frame->pairs = s.pairs = ARENA_ARRAY(context->frame, point_pair, frame->count);
    if (!s.pairs) return error_no_memory(context->error);
    parallel_for(threads, count, search_slots, &s);
    return list_members(&s, frame);
}
