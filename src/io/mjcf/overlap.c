// <body excludeoverlaps>: robots whose shapes were not drawn to be kept apart by contact.
#include <stdlib.h>

#include "src/geometry/contact/collide.h"
#include "src/geometry/sweep.h"
#include "src/io/mjcf/standing.h"

// [m] Shapes nearer than this at the start count as overlapping.
#define CLEARANCE 1e-3

enum { NAMED_PAIRS = 4 };

// A body at the start.
typedef struct {
    pose in_world;
    int weld;  // the nearest body with a joint, from itself upward; else the world
    int group; // the outermost body around it that excludes overlaps; else the world
    int first_geom, geom_count;
} standing;

static void describe_bodies(const mjcf_reader *reader, const pose *poses, standing *bodies)
{
    const rigid_description *rigid = reader->rigid;
    for (int i = 0; i < rigid->joint_count; i++)
        bodies[rigid->joints[i].body].weld = rigid->joints[i].body;
    for (int i = rigid->geom_count - 1; i >= 0; i--) {
        bodies[rigid->geoms[i].body].first_geom = i;
        bodies[rigid->geoms[i].body].geom_count++;
    }
    for (int i = 0; i < rigid->body_count; i++) bodies[i].in_world = poses[i];
    for (int i = 1; i < rigid->body_count; i++) {
        const body_description *body = &rigid->bodies[i];
        const standing *parent = &bodies[body->parent];
        if (!bodies[i].weld) bodies[i].weld = parent->weld;
        bodies[i].group = parent->group || !reader->bodies[i].excludes_overlaps ? parent->group : i;
    }
}

// False for a geom that is no solid, or does not collide.
static bool place_collider(const rigid_description *rigid, const standing *body, int index,
                           collider *placed)
{
    const geom_description *geom = &rigid->geoms[index];
    if (geom->type < SHAPE_SPHERE || !(geom->contype || geom->conaffinity)) return false;
    *placed = stand_geom(rigid, body->in_world, index);
    return true;
}

// Two bodies, of which `first` is the earlier.
typedef struct {
    int second, first;
} body_pair;

typedef struct {
    mjcf_reader *reader;
    const standing *bodies;
    collider *colliders; // by geom, as are the next two
    vec3 *centers;
    double *radii;
    int *listed;
    body_pair *pairs;
    size_t pair_count;
} overlap_search;

static void add_pair(overlap_search *search, int a, int b)
{
    body_pair *pairs =
        arena_extend(search->reader->scratch, search->pairs, search->pair_count, sizeof *pairs);
    if (!pairs) return;
    pairs[search->pair_count++] = a < b ? (body_pair){b, a} : (body_pair){a, b};
    search->pairs = pairs;
}

static int parent_weld(const overlap_search *search, int weld)
{
    return weld ? search->bodies[search->reader->rigid->bodies[weld].parent].weld : -1;
}

static bool are_jointed(const overlap_search *search, int a, int b)
{
    const int first = search->bodies[a].weld, second = search->bodies[b].weld;
    return parent_weld(search, second) == first || parent_weld(search, first) == second;
}

static void try_geoms(void *context, int one, int other)
{
    overlap_search *search = context;
    const geom_description *geoms = search->reader->rigid->geoms;
    const int a = geoms[one].body, b = geoms[other].body;
    if (search->bodies[a].weld == search->bodies[b].weld || are_jointed(search, a, b)) return;
    const collider *sides[] = {&search->colliders[a < b ? one : other],
                               &search->colliders[a < b ? other : one]};
    const int earlier = sides[1]->type < sides[0]->type;
    touch nearest;
    if (collide_nearest(sides[earlier], sides[!earlier], CLEARANCE, search->reader->scratch,
                        &nearest))
        add_pair(search, a, b);
}

static void find_overlaps(overlap_search *search, int root, int end)
{
    int count = 0;
    for (const standing *body = search->bodies + root; body < search->bodies + end; body++)
        for (int g = body->first_geom; g < body->first_geom + body->geom_count; g++) {
            collider *placed = &search->colliders[g];
            if (!place_collider(search->reader->rigid, body, g, placed)) continue;
            const vec3 size = placed->shape.size;
            search->centers[g] = placed->shape.position;
            search->radii[g] = CLEARANCE + (placed->hull ? vec3_norm(size * placed->hull->extent)
                                                         : shape_radius(placed->type, size));
            search->listed[count++] = g;
        }
    (void)sweep_overlaps(search->centers, search->radii, search->listed, count,
                         search->reader->scratch, try_geoms, search);
}

// The solver's own filter parts a body from its parent, but not if that is fixed to the world.
static void find_joints_to_the_world(overlap_search *search, int root, int end)
{
    const standing *bodies = search->bodies;
    int count = 0;
    for (int b = root; b < end; b++)
        if (bodies[b].geom_count && parent_weld(search, bodies[b].weld) == 0)
            search->listed[count++] = b;
    for (int a = root; a < end; a++)
        for (int i = 0; i < count && bodies[a].geom_count && !bodies[a].weld; i++)
            add_pair(search, a, search->listed[i]);
}

static int compare_pairs(const void *one, const void *other)
{
    const body_pair *a = one, *b = other;
    return a->second != b->second ? a->second - b->second : a->first - b->first;
}

static pb_status exclude(mjcf_reader *reader, int first, int second)
{
    rigid_description *rigid = reader->rigid;
    exclude_description added = {rigid->bodies[second].origin, {first, second}};
    TRY(renumber_entity(reader, &(name_table){0}, "exclude", rigid->exclude_count, &added.origin));
    APPEND(reader, rigid->excludes, rigid->exclude_count, added);
    return PB_OK;
}

static pb_status exclude_in_group(overlap_search search, int root)
{
    mjcf_reader *reader = search.reader;
    const body_description *written = reader->rigid->bodies;
    int end = root, count = 0;
    while (end < reader->rigid->body_count && search.bodies[end].group == root) end++;
    find_overlaps(&search, root, end);
    find_joints_to_the_world(&search, root, end);
    if (search.pairs) qsort(search.pairs, search.pair_count, sizeof(body_pair), compare_pairs);
    const char *list = "";
    for (size_t i = 0; search.pairs && i < search.pair_count; i++) {
        if (i && compare_pairs(&search.pairs[i - 1], &search.pairs[i]) == 0) continue;
        const int a = search.pairs[i].first, b = search.pairs[i].second;
        TRY(exclude(reader, a, b));
        if (!are_jointed(&search, a, b) && count++ < NAMED_PAIRS && list)
            list = arena_format(reader->scratch, "%s%s \"%s\" and \"%s\"", list, *list ? "," : "",
                                written[a].origin.name, written[b].origin.name);
    }
    if (reader->scratch->failed) return error_no_memory(reader->report->error);
    if (!count) return PB_OK;
    return report_warning(reader->report, written[root].origin,
                          "%d pair%s of bodies overlap at the start, and will not collide:%s%s",
                          count, count > 1 ? "s" : "", list, count > NAMED_PAIRS ? ", ..." : "");
}

pb_status exclude_overlaps(mjcf_reader *reader)
{
    const rigid_description *rigid = reader->rigid;
    if (!rigid->options.flags.contact || !rigid->options.flags.constraint) return PB_OK;
    standing *bodies = ARENA_ZEROED(reader->scratch, standing, rigid->body_count);
    const pose *poses = stand_bodies(reader);
    if (!bodies || !poses) return error_no_memory(reader->report->error);
    describe_bodies(reader, poses, bodies);
    const overlap_search search = {reader,
                                   bodies,
                                   .colliders =
                                       ARENA_ARRAY(reader->scratch, collider, rigid->geom_count),
                                   .centers = ARENA_ARRAY(reader->scratch, vec3, rigid->geom_count),
                                   .radii = ARENA_ARRAY(reader->scratch, double, rigid->geom_count),
                                   .listed = ARENA_ARRAY(reader->scratch, int, rigid->geom_count)};
    if (reader->scratch->failed) return error_no_memory(reader->report->error);
    for (int i = 1; i < rigid->body_count; i++)
        if (bodies[i].group == i) TRY(exclude_in_group(search, i));
    return PB_OK;
}
