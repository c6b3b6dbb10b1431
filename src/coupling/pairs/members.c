#include "src/coupling/pairs/members.h"

#include "src/mpm/frame.h"
#include "src/pbd/frame.h"

// A stretch of a set, or those of it that a list names. That of a liquid holds all liquids.
typedef struct {
    const vec3 *positions;
    const int *list; // or NULL
    int first, count;
} member_stretch;

static member_stretch stretch_of(const meeting *met, const pair_body *body)
{
    const point_set *points = points_of(met, body->matter);
    const vec3 *positions = (const vec3 *)points->positions;
    if (has_facets(body))
        return (member_stretch){positions, body->surface, body->vertices->first,
                                body->surface_count};
    if (body->matter == MATTER_SPH) return (member_stretch){positions, .count = points->count};
    const pbd_span *span =
        &((const pbd_frame *)met->of[MATTER_PBD].frame)->points.bodies[body->number];
    return (member_stretch){positions, NULL, span->first, span->count};
}

// Of the particles whose first nodes are in the block.
static extent block_extent(const lattice *grid, const particle_block *block)
{
    const vec3 corner = lattice_position(grid, block_first_node(block->key));
    const vec3 cell = grid->cell * vec3_make(1, 1, 1);
    return (extent){corner + 0.499 * cell, corner + (BLOCK_SIDE + 0.501) * cell};
}

static vec3 stretch_position(const member_stretch *own, int k)
{
    return own->positions[own->first + (own->list ? own->list[k] : k)];
}

static extent stretch_extent(member_stretch own)
{
    extent box = EXTENT_EMPTY;
    int k = 0;
    for (; k + 3 <= own.count; k += 3) {
        const triangle t = {{stretch_position(&own, k), stretch_position(&own, k + 1),
                             stretch_position(&own, k + 2)}};
        box = extent_join(box, triangle_extent(&t));
    }
    for (; k < own.count; k++) box = extent_add(box, stretch_position(&own, k));
    return box;
}

extent member_extent(const meeting *met, const pair_body *body)
{
    if (body->matter != MATTER_MPM) return stretch_extent(stretch_of(met, body));
    extent box = EXTENT_EMPTY;
    const lattice *grid = &((const mpm_system *)met->of[MATTER_MPM].instance)->model->grid;
    const particle_bins *bins = &((const mpm_frame *)met->of[MATTER_MPM].frame)->bins;
    for (int b = 0; b < bins->block_count; b++)
        EACH_SEGMENT (s, bins, &bins->blocks[b])
            if (s->body == body->number)
                box = extent_join(box, block_extent(grid, &bins->blocks[b]));
    return box;
}

static bool box_holds(extent box, vec3 point)
{
    return !wide_any(~((point >= box.lower) & (point <= box.upper)));
}

static int material_points_in(const partner *mpm, const pair_body *body, extent box,
                              member_point *found)
{
    const mpm_model *model = ((const mpm_system *)mpm->instance)->model;
    const particle_bins *bins = &((const mpm_frame *)mpm->frame)->bins;
    const double *positions =
        mpm->context->values.of[PB_STATE] + model->bodies[body->number].loose.position;
    int count = 0;
    for (int b = 0; b < bins->block_count; b++) {
        if (!extents_meet(box, block_extent(&model->grid, &bins->blocks[b]))) continue;
        EACH_SEGMENT (s, bins, &bins->blocks[b]) {
            const int end = s->first_slot + (s->body == body->number ? s->count : 0);
            for (int slot = s->first_slot; slot < end; slot++) {
                const int particle = bins->particles[slot];
                const vec3 position = vec3_load(positions + 3 * (size_t)particle);
                member_point *own = &found[count];
                own->position = position, own->point = slot, own->number = particle, own->block = b;
                count += box_holds(box, position);
            }
        }
    }
    return count;
}

int member_points_in(const meeting *met, const pair_body *body, extent box, member_point *found)
{
    if (body->matter == MATTER_MPM)
        return material_points_in(&met->of[MATTER_MPM], body, box, found);
    const member_stretch own = stretch_of(met, body);
    const uint64_t *names = body->matter == MATTER_SPH ? points_of(met, MATTER_SPH)->names : NULL;
    int count = 0;
    for (int k = 0; k < own.count; k++) {
        const int number = own.list ? own.list[k] : k, point = own.first + number;
        if (!box_holds(box, own.positions[point]) ||
            (names && (int)(names[k] >> 32) != body->number))
            continue;
        member_point *next = &found[count++];
        next->position = own.positions[point], next->point = point, next->block = 0;
        next->number = names ? (int)(names[k] & UINT32_MAX) : number;
    }
    return count;
}
