#include "src/sensors/pad/press.h"

#include "src/geometry/extent.h"

static collider shape_collider(const posed_tree *tree, const pad_shape *own)
{
    collider c = geom_collider(tree->system, &tree->placed, own->geom);
    c.solid = own->solid;
    return c;
}

bool pad_stance_compute(const pad_model *pad, const posed_tree *tree, arena *memory,
                        pad_stance *stance)
{
    *stance = (pad_stance){pad,
                           tree,
                           geom_shape(tree->system, &tree->placed, pad->gel.geom),
                           shape_collider(tree, &pad->gel),
                           ARENA_ARRAY(memory, collider, pad->shape_count),
                           ARENA_ARRAY(memory, bool, pad->shape_count)};
    if (!stance->shapes || !stance->is_near) return false;
    double radius = larger(pad->radius, geom_radius(tree->system, pad->gel.geom));
    if (pad->is_flat) {
        shape *box = &stance->gel.shape;
        radius += 2 * box->size[2];
        box->position -= box->size[2] * box->axes.z;
        box->size[2] *= 2;
    }
    for (int s = 0; s < pad->shape_count; s++) {
        surface_distance found;
        stance->shapes[s] = shape_collider(tree, &pad->shapes[s]);
        stance->is_near[s] = distance_find(&stance->shapes[s], stance->frame.position,
                                           radius + 2 * PAD_RELEASE_HEIGHT, &found);
    }
    return true;
}

static vec3 in_gel(const pad_stance *stance, vec3 world)
{
    return mat3_apply_transposed(stance->frame.axes, world - stance->frame.position);
}

// Keeps for each marker the shape that it is deepest in.
static void sink_markers(const pad_stance *stance, int s, pad_dent *dents)
{
    const pad_model *pad = stance->pad;
    const posed_tree *tree = stance->tree;
    const vec3 center =
        in_gel(stance, geom_shape(tree->system, &tree->placed, pad->shapes[s].geom).position);
    const double radius = (1 + 1e-6) * geom_radius(tree->system, pad->shapes[s].geom);
    for (int i = 0; i < pad->marker_count; i++) {
        const vec3 place = pad->markers[i].position;
        if (vec3_dot(place - center, place - center) > radius * radius) continue;
        surface_distance found;
        const vec3 point = stance->frame.position + mat3_apply(stance->frame.axes, place);
        if (!distance_find(&stance->shapes[s], point, 0, &found) ||
            found.distance >= dents[i].found.distance)
            continue;
        dents[i].shape = s;
        // By members: a wider load than the stores before it would stall.
        dents[i].found.distance = found.distance;
        dents[i].found.normal = found.normal;
        dents[i].found.triangle = found.triangle;
    }
}

bool pad_find_dents(const pad_stance *stance, const pad_material *m, arena *memory,
                    pad_press *press)
{
    const pad_model *pad = stance->pad;
    pad_dent *dents = press->dents = ARENA_ARRAY(memory, pad_dent, pad->marker_count);
    press->dent_count = 0;
    if (!dents) return false;
    if (!memchr(stance->is_near, true, (size_t)pad->shape_count)) return true;
    for (int i = 0; i < pad->marker_count; i++) dents[i].found.distance = 0;
    for (int s = 0; s < pad->shape_count; s++)
        if (stance->is_near[s]) sink_markers(stance, s, dents);
    const double power = m->of[PAD_NORMAL_EXPONENT] - 1;
    for (int i = 0; i < pad->marker_count; i++) {
        const double depth = -dents[i].found.distance, ratio = depth / PAD_UNIT_DEPTH;
        if (depth == 0) continue;
        pad_dent *dent = &dents[press->dent_count++];
        if (dent != &dents[i]) *dent = dents[i];
        dent->marker = i;
        dent->volume = pad->markers[i].area * depth;
        dent->bulge = dent->volume * (power == 1 ? ratio : pow(ratio, power));
    }
    return true;
}

// A box about the gel, in its frame, beyond which no sample holds.
static extent gel_bounds(const pad_stance *stance)
{
    const double radius = geom_radius(stance->tree->system, stance->pad->gel.geom);
    const vec3 half = stance->pad->is_flat ? stance->frame.size : vec3_make(radius, radius, radius);
    return extent_grown((extent){half * vec3_make(-1, -1, -3), half}, 2 * PAD_RELEASE_HEIGHT);
}

bool pad_find_feet(const pad_stance *stance, const double *state, arena *memory, pad_press *press)
{
    const pad_model *pad = stance->pad;
    press->foot_count = 0;
    if (!(press->feet = ARENA_ARRAY(memory, pad_foot, pad->sample_count))) return false;
    const extent bounds = gel_bounds(stance);
    for (int s = 0; s < pad->shape_count; s++) {
        const collider own = stance->shapes[s];
        for (int k = pad->shapes[s].first_sample;
             stance->is_near[s] && k < pad->shapes[s].sample_end; k++) {
            const vec3 world = own.shape.position +
                               mat3_apply(own.shape.axes, sample_place(&own, &pad->samples[k]));
            const vec3 position = in_gel(stance, world);
            if (!extents_meet(bounds, (extent){position, position})) continue;
            surface_distance found;
            if (!distance_find(&stance->gel, world, PAD_RELEASE_HEIGHT, &found)) continue;
            pad_foot *foot = &press->feet[press->foot_count++];
            *foot = (pad_foot){k, s, world, position, found, VEC3_ZERO};
            if (foot_drags(pad, state, foot))
                foot->drag = pad->samples[k].area * -found.distance / PAD_UNIT_DEPTH *
                             (foot->position - vec3_load(state + foot_anchor(pad, foot)));
        }
    }
    return true;
}

void pad_move_anchors(const pad_model *pad, const pad_press *press, const double *start,
                      double *next)
{
    memset(next + pad->anchors, 0, sizeof *next * 3 * (size_t)pad->sample_count);
    memset(next + pad->holds, 0, sizeof *next * (size_t)pad->sample_count);
    for (const pad_foot *foot = press->feet; foot < press->feet + press->foot_count; foot++) {
        const bool holds = foot_holds(pad, start, foot);
        if (!holds && -foot->found.distance <= PAD_ANCHOR_DEPTH) continue;
        const size_t at = foot_anchor(pad, foot);
        vec3_store(next + at, holds ? vec3_load(start + at) : foot->position);
        next[pad->holds + foot->sample] = 1;
    }
}
