#include "src/mpm/cut.h"

#include <stdlib.h>

#include "src/base/parallel.h"
#include "src/base/sort.h"

// [cells] from a particle to its farthest node, 1.5 sqrt 3, and from a block's middle to its
// farthest particle, 2 sqrt 3.
#define STENCIL_REACH 2.6
#define BLOCK_REACH 3.5

// Normals oppose below this cosine. It is not zero, as a box's are often exactly square.
#define OPPOSED (-0.1)

enum { STENCIL_NODES = 27 };

// What a slot's particle has found so far.
typedef struct {
    uint32_t beyond;
    blade_contact contact;
    float distance; // to that blade, which is the nearest that cuts it
} finding;

typedef struct {
    const mpm_model *model;
    const blade_set *blades;
    const particle_bins *bins;
    double *state;
    finding *findings;
} search;

// One blade as seen from a tile's nodes, each worked out when first needed.
typedef struct {
    int blade;
    four_ints first;
    bool is_known[TILE_NODES], is_inside[TILE_NODES];
    vec3 normals[TILE_NODES];
} node_normals;

static four_ints stencil_step(int n)
{
    return (four_ints){n % 3, n / 3 % 3, n / 9, 0};
}

// Beyond its reach [cells], the normal is zero.
static double blade_distance(const search *job, int blade, vec3 point, double reach, vec3 *normal)
{
    double at[3], found[3] = {0};
    vec3_store(at, point);
    reach *= job->model->grid.cell;
    const double distance = job->blades->distance(job->blades->context, blade, at, reach, found);
    *normal = distance < reach ? vec3_load(found) : VEC3_ZERO;
    return distance < reach ? distance : INFINITY;
}

// A node is beyond the blade if it is inside, or if its normal opposes the particle's. In a hollow
// normals oppose too, but there the node is in front of the particle.
static uint32_t nodes_beyond(const search *job, node_normals *seen, vec3 position, vec3 normal,
                             bool is_through)
{
    const lattice *grid = &job->model->grid;
    const four_ints first = lattice_first_node(grid, position);
    uint32_t beyond = 0;
    for (int n = 0; n < STENCIL_NODES; n++) {
        const four_ints node = first + stencil_step(n);
        const vec3 at = lattice_position(grid, node);
        const int k = tile_place(node - seen->first);
        if (!seen->is_known[k])
            seen->is_inside[k] =
                blade_distance(job, seen->blade, at, 2 * STENCIL_REACH, &seen->normals[k]) < 0;
        seen->is_known[k] = true;
        const bool is_behind = is_through || vec3_dot(at - position, normal) < 0;
        if (seen->is_inside[k] || (is_behind && vec3_dot(seen->normals[k], normal) < OPPOSED))
            beyond |= 1U << n;
    }
    return beyond;
}

static bool is_pinned(const mpm_body_description *body, int particle)
{
    return body->pinned_count && bsearch(&particle, body->pinned, (size_t)body->pinned_count,
                                         sizeof particle, compare_ints);
}

// A particle's normal follows the blade's, unless that would flip it: it has then slipped through,
// and still belongs to the side that it came from.
static void examine(const search *job, node_normals *seen, const mpm_body *body, int particle,
                    double *kept, finding *found)
{
    const vec3 position = vec3_load(job->state + body->loose.position + 3 * (size_t)particle);
    vec3 normal;
    const double distance = blade_distance(job, seen->blade, position, STENCIL_REACH, &normal);
    const int side = vec3_dot(normal, vec3_load(kept)) < OPPOSED ? -1 : 1;
    vec3_store(kept, (double)side * normal);
    if (isinf(distance) || is_pinned(body->description, particle)) return;
    const uint32_t beyond = nodes_beyond(job, seen, position, (double)side * normal, side < 0);
    if (beyond && (!found->beyond || side * distance < found->distance))
        *found = (finding){found->beyond, {seen->blade, side}, (float)(side * distance)};
    found->beyond |= beyond;
}

static void search_block(const search *job, const particle_block *block, int blade)
{
    const lattice *grid = &job->model->grid;
    node_normals seen;
    seen.blade = blade;
    seen.first = block_first_node(block->key);
    memset(seen.is_known, 0, sizeof seen.is_known);
    const vec3 middle =
        lattice_position(grid, seen.first) + grid->cell * (BLOCK_SIDE + 1) / 2 * vec3_make(1, 1, 1);
    vec3 unused;
    const bool is_far =
        isinf(blade_distance(job, blade, middle, STENCIL_REACH + BLOCK_REACH, &unused));
    for (const segment *s = job->bins->segments + block->first_segment;
         s < job->bins->segments + block->end_segment; s++) {
        const mpm_body *body = &job->model->bodies[s->body];
        double *normals =
            job->state + body->normals + 3 * (size_t)body->description->particles.count * blade;
        for (int slot = s->first_slot; slot < s->first_slot + s->count; slot++) {
            const int particle = job->bins->particles[slot];
            if (is_far)
                vec3_store(normals + 3 * (size_t)particle, VEC3_ZERO);
            else
                examine(job, &seen, body, particle, normals + 3 * (size_t)particle,
                        &job->findings[slot]);
        }
    }
}

static void search_blocks(const void *context, int first, int end)
{
    const search *job = context;
    for (int b = first; b < end; b++)
        for (int blade = 0; blade < job->blades->count; blade++)
            search_block(job, &job->bins->blocks[b], blade);
}

static bool list_cuts(const search *job, int count, arena *frame, cut_list *cuts)
{
    const particle_bins *bins = job->bins;
    cut *items = ARENA_ARRAY(frame, cut, count);
    blade_contact *contacts = ARENA_ARRAY(frame, blade_contact, count);
    int *of_slot = ARENA_ARRAY(frame, int, bins->slot_count);
    if (!items || !contacts || !of_slot) return false;
    *cuts = (cut_list){0, items, contacts, of_slot};
    for (const segment *s = bins->segments; s < bins->segments + bins->segment_count; s++) {
        int slot = s->first_slot;
        for (; slot < s->first_slot + s->count; slot++) {
            const finding found = job->findings[slot];
            of_slot[slot] = found.beyond ? cuts->count : -1;
            if (!found.beyond) continue;
            contacts[cuts->count] = found.contact;
            items[cuts->count++] = (cut){s->body, bins->particles[slot], found.beyond};
        }
        for (; slot % LANES; slot++) of_slot[slot] = of_slot[slot - 1];
    }
    return true;
}

bool cuts_find(const mpm_model *model, const solver_context *context, const particle_bins *bins,
               cut_list *cuts)
{
    *cuts = (cut_list){0};
    if (model->scene->blade_count == 0) return true;
    const arena_mark mark = arena_position(context->scratch);
    const search job = {model, context->blades, bins, context->values.of[PB_STATE],
                        ARENA_ZEROED(context->scratch, finding, bins->slot_count)};
    if (!job.findings) return false;
    parallel_for(bins->threads, bins->block_count, search_blocks, &job);
    int count = 0;
    for (int slot = 0; slot < bins->slot_count; slot++) count += job.findings[slot].beyond != 0;
    if (count && !list_cuts(&job, count, context->frame, cuts)) return false;
    arena_rewind(context->scratch, mark);
    return true;
}

quad cut_spread(const cut *c, const quad *spare, quad *nodes)
{
    quad rest = QUAD_ZERO;
    UNROLLED
    for (int n = 0; n < STENCIL_NODES; n++) {
        const int k = tile_place(stencil_step(n));
        *(c->beyond >> n & 1 ? &rest : &nodes[k]) += spare[k];
    }
    return rest;
}

void cut_collect(const cut *c, const quad *nodes, quad private_node, quad *spare)
{
    UNROLLED
    for (int n = 0; n < STENCIL_NODES; n++) {
        const int k = tile_place(stencil_step(n));
        spare[k] = *(c->beyond >> n & 1 ? &private_node : &nodes[k]);
    }
}

void spare_clear(quad *spare)
{
    UNROLLED
    for (int n = 0; n < STENCIL_NODES; n++) spare[tile_place(stencil_step(n))] = QUAD_ZERO;
}
