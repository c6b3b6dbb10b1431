#include "src/sensors/pad/press.h"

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

bool pad_find_dents(const pad_stance *stance, const pad_material *m, arena *memory,
                    pad_press *press)
{
    const pad_model *pad = stance->pad;
    press->dent_count = 0;
    if (!(press->dents = ARENA_ARRAY(memory, pad_dent, pad->marker_count))) return false;
    if (!memchr(stance->is_near, true, (size_t)pad->shape_count)) return true;
    const double power = m->of[PAD_NORMAL_EXPONENT] - 1;
    for (int i = 0; i < pad->marker_count; i++) {
        const vec3 point =
            stance->frame.position + mat3_apply(stance->frame.axes, pad->markers[i].position);
        pad_dent *dent = &press->dents[press->dent_count];
        double depth = 0;
        for (int s = 0; s < pad->shape_count; s++) {
            surface_distance found;
            if (!stance->is_near[s] || !distance_find(&stance->shapes[s], point, 0, &found) ||
                -found.distance <= depth)
                continue;
            depth = -found.distance;
            *dent = (pad_dent){i, s, .found = found};
        }
        if (depth == 0) continue;
        const double ratio = depth / PAD_UNIT_DEPTH;
        dent->volume = pad->markers[i].area * depth;
        dent->bulge = dent->volume * (power == 1 ? ratio : pow(ratio, power));
        press->dent_count++;
    }
    return true;
}

bool pad_find_feet(const pad_stance *stance, const double *state, arena *memory, pad_press *press)
{
    const pad_model *pad = stance->pad;
    press->foot_count = 0;
    if (!(press->feet = ARENA_ARRAY(memory, pad_foot, pad->sample_count))) return false;
    for (int s = 0; s < pad->shape_count; s++) {
        const collider *own = &stance->shapes[s];
        for (int k = pad->shapes[s].first_sample;
             stance->is_near[s] && k < pad->shapes[s].sample_end; k++) {
            const vec3 world = own->shape.position +
                               mat3_apply(own->shape.axes, sample_place(own, &pad->samples[k]));
            surface_distance found;
            if (!distance_find(&stance->gel, world, PAD_RELEASE_HEIGHT, &found)) continue;
            pad_foot *foot = &press->feet[press->foot_count++];
            *foot = (pad_foot){
                k,     s,
                world, mat3_apply_transposed(stance->frame.axes, world - stance->frame.position),
                found, VEC3_ZERO};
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
