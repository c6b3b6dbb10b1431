#include "src/coupling/search.h"

#include "src/coupling/chunks.h"
#include "src/coupling/faces.h"
#include "src/geometry/extent.h"
#include "src/math/bits.h"
#include "src/pbd/contact/law.h"

// The restitution from which a vertex that comes fast is not slowed within the softness.
static const double LEAST_BOUNCE = 0.05;

enum { GROUP_POINTS = 8 }; // that are culled again within a chunk

// What one obstacle finds in a chunk. Bits and entries go by the points' places in it.
typedef struct {
    vec3 normals[CHUNK_POINTS];
    double distances[CHUNK_POINTS]; // [m]
    int triangles[CHUNK_POINTS];    // of those that are `curved`
    uint64_t touching, curved, pressed, bouncing;
} chunk_hits;

// One chunk's part of the search.
typedef struct {
    int *near, near_count; // the obstacles that may reach it
    chunk_hits *hits;      // of each
    int firsts[2];         // its place among the prescribed contacts, and among the yielding ones
} chunk_search;

typedef struct {
    const coupler_frame *frame;
    int first_obstacle, obstacle_count, set;
    const point_set *points;
    chunk_search *chunks;
    double substep;
} set_search;

// NULL for a point that is not pressed.
static const blade_contact *pressing_of(const point_set *points, int i)
{
    const int first = points->count - points->pressed_count;
    return i >= first ? &points->pressed[i - first] : NULL;
}

// A bit for each point of a run that lies against the obstacle as a blade.
static uint64_t pressed_on(const set_search *search, int first, int end, int o)
{
    uint64_t bits = 0;
    for (int i = end - 1; i >= first && pressing_of(search->points, i); i--) {
        const int blade = pressing_of(search->points, i)->blade;
        bits |= (uint64_t)(search->frame->blade_obstacles[blade] == o) << (i - first);
    }
    return bits;
}

static extent extent_of_points(const point_set *points, int first, int end)
{
    const vec3 *x = (const vec3 *)points->positions;
    extent box = {x[first], x[first]};
    int i = first + 1;
    for (; i + 3 <= end; i += 3)
        box = extent_join(box, triangle_extent(&(triangle){{x[i], x[i + 1], x[i + 2]}}));
    for (; i < end; i++) box = extent_add(box, x[i]);
    return box;
}

// [m] for the point with the greatest margin.
static double reach_of(const set_search *search, const obstacle *target)
{
    return target->softness + search->points->most_margin;
}

static bool may_reach(const set_search *search, const obstacle *target, extent box)
{
    return distance_may_reach(&target->collider, box.lower, box.upper, reach_of(search, target));
}

static void cull_chunks(const void *context, int first, int end)
{
    const set_search *search = context;
    for (int chunk = first; chunk < end; chunk++) {
        const int low = chunk_start(search->points, chunk);
        const int high = chunk_start(search->points, chunk + 1);
        const extent box = extent_of_points(search->points, low, high);
        chunk_search *own = &search->chunks[chunk];
        for (int o = search->first_obstacle; o < search->first_obstacle + search->obstacle_count;
             o++)
            if (pressed_on(search, low, high, o) ||
                may_reach(search, &search->frame->obstacles[o], box))
                own->near[own->near_count++] = o;
    }
}

// A bit for each point of a chunk whose group the obstacle may reach.
static uint64_t cull_groups(const set_search *search, int first, int end, const obstacle *target)
{
    uint64_t bits = 0;
    for (int low = first; low < end; low += GROUP_POINTS) {
        const int high = low + GROUP_POINTS < end ? low + GROUP_POINTS : end;
        if (may_reach(search, target, extent_of_points(search->points, low, high)))
            bits |= (((uint64_t)1 << (high - low)) - 1) << (low - first);
    }
    return bits;
}

// A grid's nodes do not move, so they cannot wait for their moment.
static bool may_bounce(const set_search *search, const obstacle *target)
{
    const matter kind = search->frame->sets[search->set].matter;
    return target->restitution >= LEAST_BOUNCE && kind != MATTER_MPM && kind != MATTER_SPH;
}

// A point that comes fast bounces if it will cross the surface in this substep, and else waits.
static void find_bounces(const set_search *search, int first, const obstacle *target,
                         chunk_hits *hits)
{
    const point_set *points = search->points;
    const carrier *owner = &search->frame->carriers[target->carrier];
    EACH_BIT (k, hits->touching) {
        const vec3 arm = point_vector(points->positions, first + k) - owner->center;
        const vec3 relative = point_vector(points->velocities, first + k) -
                              spatial_velocity_at(owner->start_motion, arm);
        const double way = -search->substep * vec3_dot(relative, hits->normals[k]);
        if (!(way > pbd_slack(search->substep))) continue;
        if (hits->distances[k] - point_margin(points, first + k) > way)
            hits->touching &= ~((uint64_t)1 << k);
        else
            hits->bouncing |= (uint64_t)1 << k;
    }
}

// Whether some point of a run does not meet this sort of obstacle.
static bool may_pass(const uint8_t *meets, int first, int end, unsigned sort)
{
    uint8_t all = MEETS_ALL;
    for (int i = first; meets && i < end; i++) all &= meets[i];
    return !(all & sort);
}

// Those of a chunk's points that are never tried against the obstacle.
static uint64_t passing_points(const set_search *search, int first, int end, uint64_t points,
                               const obstacle *target)
{
    const uint8_t *meets = search->points->meets;
    const unsigned sort = target->yields ? MEETS_LINKS : MEETS_PRESCRIBED;
    uint64_t bits = 0;
    if (may_pass(meets, first, end, sort))
        EACH_BIT (k, points) bits |= (uint64_t) !(meets[first + k] & sort) << k;
    if (search->frame->hybrids.of_nodes)
        EACH_BIT (k, points)
            bits |=
                (uint64_t)is_skin_of(search->frame, search->set, first + (int)k, target->carrier)
                << k;
    return bits;
}

static void search_obstacle(const set_search *search, int first, int end, int o, chunk_hits *hits)
{
    const point_set *points = search->points;
    const obstacle *target = &search->frame->obstacles[o];
    const vec3 *positions = (const vec3 *)points->positions + first;
    const face_points near =
        has_plain_faces(&target->collider)
            ? faces_find(&target->collider, positions, end - first, reach_of(search, target),
                         hits->distances, hits->normals)
            : (face_points){.open = cull_groups(search, first, end, target)};
    const uint64_t pressed = pressed_on(search, first, end, o),
                   all = near.found | near.open | pressed;
    const uint64_t tried = all & ~passing_points(search, first, end, all, target);
    uint64_t missed = 0;
    if (points->most_margin > 0)
        EACH_BIT (k, near.found & ~pressed)
            missed |= (uint64_t)(hits->distances[k] > target->softness + points->margins[first + k])
                      << k;
    EACH_BIT (k, tried & ~near.found) {
        const double reach =
            pressed >> k & 1 ? INFINITY : target->softness + point_margin(points, first + k);
        surface_distance found;
        missed |= (uint64_t)!distance_find(&target->collider, positions[k], reach, &found) << k;
        hits->normals[k] = found.normal;
        hits->distances[k] = found.distance;
        hits->triangles[k] = found.triangle;
    }
    hits->touching = tried & ~missed;
    hits->curved = ~near.found;
    hits->pressed = pressed;
    hits->bouncing = 0;
    if (may_bounce(search, target)) find_bounces(search, first, target, hits);
}

static void search_chunks(const void *context, int first, int end)
{
    const set_search *search = context;
    for (int chunk = first; chunk < end; chunk++) {
        const chunk_search *own = &search->chunks[chunk];
        for (int n = 0; n < own->near_count; n++)
            search_obstacle(search, chunk_start(search->points, chunk),
                            chunk_start(search->points, chunk + 1), own->near[n], &own->hits[n]);
    }
}

// Adds to the counts of the prescribed and the yielding contacts.
static bool search_set(set_search *search, int threads, arena *scratch, int counts[2])
{
    const int count = chunk_count(search->points);
    int *near = ARENA_ARRAY(scratch, int, (size_t)count *(size_t)search->obstacle_count);
    chunk_search *chunks = search->chunks = ARENA_ARRAY(scratch, chunk_search, count);
    if (scratch->failed) return false;
    for (int chunk = 0; chunk < count; chunk++, near += search->obstacle_count)
        chunks[chunk] = (chunk_search){.near = near};
    for_chunks(search->points, LEAST_THREADED_POINTS, threads, cull_chunks, search);
    for (chunk_search *own = chunks; own < chunks + count; own++)
        if (own->near_count) own->hits = ARENA_ARRAY(scratch, chunk_hits, own->near_count);
    if (scratch->failed) return false;
    for_chunks(search->points, LEAST_THREADED_POINTS, threads, search_chunks, search);
    for (chunk_search *own = chunks; own < chunks + count; own++) {
        memcpy(own->firsts, counts, sizeof own->firsts);
        for (int n = 0; n < own->near_count; n++)
            counts[search->frame->obstacles[own->near[n]].yields] +=
                __builtin_popcountll(own->hits[n].touching);
    }
    return true;
}

// Writes the contacts of some of a chunk's points with its n-th obstacle, and returns their end.
static point_contact *list_hits(const set_search *search, int chunk, int n, uint64_t listed,
                                point_contact *c)
{
    const point_set points = *search->points;
    const chunk_hits *hits = &search->chunks[chunk].hits[n];
    const uint64_t special = hits->curved | hits->pressed | hits->bouncing;
    const int first = chunk * CHUNK_POINTS, o = search->chunks[chunk].near[n];
    const uint8_t set = (uint8_t)search->set;
    EACH_BIT (k, listed) {
        const int i = first + (int)k;
        c->normal = hits->normals[k];
        c->gap = hits->distances[k] - point_margin(&points, i);
        c->bond = NULL;
        c->triangle = -1, c->point = i, c->obstacle = o;
        c->set = set, c->side = 0, c->bounces = false;
        if (special >> k & 1) {
            if (hits->curved >> k & 1) c->triangle = hits->triangles[k];
            if (hits->pressed >> k & 1) c->side = (int8_t)pressing_of(&points, i)->side;
            c->bounces = hits->bouncing >> k & 1;
        }
        c++;
    }
    return c;
}

// Writes a chunk's contacts with the obstacles that yield, or with the others.
static void list_chunk(const set_search *search, int chunk, bool yields, point_contact *next)
{
    const chunk_search *own = &search->chunks[chunk];
    const obstacle *obstacles = search->frame->obstacles;
    uint64_t touching = 0;
    int count = 0, last = 0;
    for (int n = 0; n < own->near_count; n++)
        if (own->hits[n].touching && obstacles[own->near[n]].yields == yields)
            touching |= own->hits[n].touching, count++, last = n;
    if (count == 1) {
        list_hits(search, chunk, last, touching, next);
        return;
    }
    EACH_BIT (k, touching)
        for (int n = 0; n <= last; n++)
            if (own->hits[n].touching >> k & 1 && obstacles[own->near[n]].yields == yields)
                next = list_hits(search, chunk, n, (uint64_t)1 << k, next);
}

static void list_chunks(const void *context, int first, int end)
{
    const set_search *search = context;
    for (int chunk = first; chunk < end; chunk++) {
        const chunk_search *own = &search->chunks[chunk];
        if (!own->near_count) continue;
        list_chunk(search, chunk, false, search->frame->prescribed.items + own->firsts[0]);
        list_chunk(search, chunk, true, search->frame->yielding.items + own->firsts[1]);
    }
}

bool contacts_find(const solver_context *context, coupler_frame *frame)
{
    const arena_mark mark = arena_position(context->scratch);
    set_search searches[MATTER_COUNT];
    int counts[2] = {0};
    const int set_count = frame->set_count;
    for (int s = 0; s < set_count; s++) {
        const obstacle_set *met = &frame->shown[frame->sets[s].matter];
        searches[s] = (set_search){frame,
                                   (int)(met->items - frame->obstacles),
                                   met->count,
                                   s,
                                   frame->sets[s].points,
                                   .substep = context->substep};
        if (!search_set(&searches[s], context->threads, context->scratch, counts)) return false;
    }
    frame->prescribed =
        (point_contacts){ARENA_ARRAY(context->frame, point_contact, counts[0]), counts[0]};
    frame->yielding =
        (point_contacts){ARENA_ARRAY(context->frame, point_contact, counts[1]), counts[1]};
    if (context->frame->failed) return false;
    const int threads = counts[0] + counts[1] < LEAST_THREADED_POINTS ? 1 : context->threads;
    for (int s = 0; s < set_count; s++)
        for_chunks(searches[s].points, LEAST_THREADED_POINTS, threads, list_chunks, &searches[s]);
    arena_rewind(context->scratch, mark);
    return true;
}
