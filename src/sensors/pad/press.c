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

// About a shape that is near, in the gel's frame.
typedef struct {
    vec3 center;
    double square; // of the radius
    int shape;
} shape_ball;

// Finds the shape that a marker is deepest in. False if it is in none.
static bool sink_marker(const pad_stance *stance, const shape_ball *balls, int count, vec3 place,
                        pad_dent *dent)
{
    double least = 0;
    for (const shape_ball *ball = balls; ball < balls + count; ball++) {
        if (vec3_dot(place - ball->center, place - ball->center) > ball->square) continue;
        surface_distance found;
        const vec3 point = stance->frame.position + mat3_apply(stance->frame.axes, place);
        if (!distance_find(&stance->shapes[ball->shape], point, 0, &found) ||
            found.distance >= least)
            continue;
        dent->shape = ball->shape;
        // By members: a wider load than the stores before it would stall.
        dent->found.distance = least = found.distance;
        dent->found.normal = found.normal;
        dent->found.triangle = found.triangle;
    }
    return least < 0;
}

bool pad_find_dents(const pad_stance *stance, const pad_material *m, arena *memory,
                    pad_press *press)
{
    const pad_model *pad = stance->pad;
    const posed_tree *tree = stance->tree;
    pad_dent *dent = press->dents = ARENA_ARRAY(memory, pad_dent, pad->marker_count);
    shape_ball *balls = ARENA_ARRAY(memory, shape_ball, pad->shape_count);
    press->dent_count = 0;
    if (!dent || !balls) return false;
    int count = 0;
    for (int s = 0; s < pad->shape_count; s++) {
        if (!stance->is_near[s]) continue;
        const vec3 center = geom_shape(tree->system, &tree->placed, pad->shapes[s].geom).position;
        const double radius = (1 + 1e-6) * geom_radius(tree->system, pad->shapes[s].geom);
        balls[count++] = (shape_ball){in_gel(stance, center), radius * radius, s};
    }
    const double power = m->of[PAD_NORMAL_EXPONENT] - 1;
    for (int i = 0; count && i < pad->marker_count; i++) {
        if (!sink_marker(stance, balls, count, pad->markers[i].position, dent)) continue;
        const double depth = -dent->found.distance, ratio = depth / PAD_UNIT_DEPTH;
        dent->marker = i;
        dent->volume = pad->markers[i].area * depth;
        dent->bulge = dent->volume * (power == 1 ? ratio : pow(ratio, power));
        dent++;
    }
    press->dent_count = (int)(dent - press->dents);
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
        const vec3 center = in_gel(stance, own.shape.position);
        const mat3 turn = {mat3_apply_transposed(stance->frame.axes, own.shape.axes.x),
                           mat3_apply_transposed(stance->frame.axes, own.shape.axes.y),
                           mat3_apply_transposed(stance->frame.axes, own.shape.axes.z)};
        for (int k = pad->shapes[s].first_sample;
             stance->is_near[s] && k < pad->shapes[s].sample_end; k++) {
            const vec3 place = sample_place(&own, &pad->samples[k]);
            const vec3 position = center + mat3_apply(turn, place);
            if (!extents_meet(bounds, (extent){position, position})) continue;
            const vec3 world = own.shape.position + mat3_apply(own.shape.axes, place);
            surface_distance found;
            if (!distance_find(&stance->gel, world, PAD_RELEASE_HEIGHT, &found)) continue;
            pad_foot *foot = &press->feet[press->foot_count++];
            *foot = (pad_foot){
                k, s, world, position, {found.distance, found.normal, found.triangle}, VEC3_ZERO};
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
