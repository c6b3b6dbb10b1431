#include "adjoint/sensors/pad/press.h"

#include "adjoint/geometry/distance.h"
#include "adjoint/geometry/surface_sample.h"

pad_stance_bar pad_stance_bar_new(const pad_stance *stance, const posed_tree_bar *tree_bar,
                                  arena *memory)
{
    const pad_model *pad = stance->pad;
    const pad_stance_bar bar = {.shapes = ARENA_ARRAY(memory, collider_bar, pad->shape_count)};
    for (int s = 0; bar.shapes && s < pad->shape_count; s++)
        bar.shapes[s] =
            geom_collider_bar(stance->tree->system->model, pad->shapes[s].geom, tree_bar->system);
    return bar;
}

pad_press pad_press_bar_new(const pad_press *press, arena *memory)
{
    return (pad_press){ARENA_ZEROED(memory, pad_dent, press->dent_count),
                       ARENA_ZEROED(memory, pad_foot, press->foot_count), press->dent_count,
                       press->foot_count};
}

void pad_stance_adjoint(const pad_stance *stance, const pad_stance_bar *stance_bar,
                        const posed_tree_bar *tree_bar)
{
    const pad_model *pad = stance->pad;
    const posed_tree *tree = stance->tree;
    for (int s = 0; s < pad->shape_count; s++)
        if (stance->is_near[s])
            posed_collider_adjoint(tree, pad->shapes[s].geom, &stance->shapes[s],
                                   &stance_bar->shapes[s].shape, tree_bar);
    shape gel_bar = stance_bar->gel;
    if (pad->is_flat) {
        gel_bar.size[2] = 2 * gel_bar.size[2] - vec3_dot(gel_bar.position, stance->frame.axes.z);
        gel_bar.axes.z -= stance->frame.size[2] * gel_bar.position;
    }
    const collider gel = geom_collider(tree->system, &tree->placed, pad->gel.geom);
    posed_collider_adjoint(tree, pad->gel.geom, &gel, &gel_bar, tree_bar);
    geom_shape_adjoint(tree->system->model, &tree->placed, pad->gel.geom, &stance->frame,
                       &stance_bar->frame, &tree_bar->placed, tree_bar->system);
}

void pad_dents_adjoint(const pad_stance *stance, const pad_material *m, const pad_press *press,
                       const pad_press *press_bar, const double *depths_bar,
                       pad_stance_bar *stance_bar, pad_material *m_bar)
{
    for (int k = 0; k < press->dent_count; k++) {
        const pad_dent *dent = &press->dents[k], *dent_bar = &press_bar->dents[k];
        const vec3 place = stance->pad->markers[dent->marker].position;
        const double depth = -dent->found.distance, log_bar = dent_bar->bulge * dent->bulge;
        const double depth_bar =
            depths_bar[dent->marker] +
            (dent_bar->volume * dent->volume + m->of[PAD_NORMAL_EXPONENT] * log_bar) / depth;
        m_bar->of[PAD_NORMAL_EXPONENT] += log_bar * log(depth / PAD_UNIT_DEPTH);
        collider_bar *own_bar = &stance_bar->shapes[dent->shape];
        const vec3 point_bar = distance_find_adjoint(
            &stance->shapes[dent->shape],
            stance->frame.position + mat3_apply(stance->frame.axes, place), &dent->found,
            -depth_bar, VEC3_ZERO, &own_bar->shape, own_bar->field);
        stance_bar->frame.position += point_bar;
        (void)mat3_apply_adjoint(stance->frame.axes, place, point_bar, &stance_bar->frame.axes);
    }
}

void pad_feet_adjoint(const pad_stance *stance, const double *state, const pad_press *press,
                      const pad_press *press_bar, pad_stance_bar *stance_bar, double *state_bar)
{
    const pad_model *pad = stance->pad;
    for (int k = 0; k < press->foot_count; k++) {
        const pad_foot *foot = &press->feet[k], *foot_bar = &press_bar->feet[k];
        const surface_sample *sample = &pad->samples[foot->sample];
        vec3 position_bar = foot_bar->position, world_bar = VEC3_ZERO;
        if (foot_drags(pad, state, foot) && wide_any(foot_bar->drag != 0)) {
            const vec3 travel_bar =
                sample->area * -foot->found.distance / PAD_UNIT_DEPTH * foot_bar->drag;
            position_bar += travel_bar;
            vec3_add_to(state_bar + foot_anchor(pad, foot), -travel_bar);
            world_bar =
                distance_find_adjoint(&stance->gel, foot->world, &foot->found,
                                      vec3_dot(foot_bar->drag, foot->drag) / foot->found.distance,
                                      VEC3_ZERO, &stance_bar->gel, (height_field_bar){0});
        }
        const vec3 apart_bar =
            mat3_apply_transposed_adjoint(stance->frame.axes, foot->world - stance->frame.position,
                                          position_bar, &stance_bar->frame.axes);
        stance_bar->frame.position -= apart_bar;
        world_bar += apart_bar;

        const collider *own = &stance->shapes[foot->shape];
        shape *own_bar = &stance_bar->shapes[foot->shape].shape;
        own_bar->position += world_bar;
        own_bar->size +=
            sample_place_adjoint(own, sample,
                                 mat3_apply_adjoint(own->shape.axes, sample_place(own, sample),
                                                    world_bar, &own_bar->axes));
    }
}

void pad_move_anchors_adjoint(const pad_model *pad, const pad_press *press, const double *start,
                              const pad_press *press_bar, double *state_bar)
{
    size_t cleared = pad->anchors;
    for (int k = 0; k < press->foot_count; k++) {
        const pad_foot *foot = &press->feet[k];
        const size_t at = foot_anchor(pad, foot);
        if (foot_holds(pad, start, foot)) {
            memset(state_bar + cleared, 0, sizeof *state_bar * (at - cleared));
            cleared = at + 3;
        } else if (-foot->found.distance > PAD_ANCHOR_DEPTH) {
            press_bar->feet[k].position = vec3_load(state_bar + at);
        }
    }
    const size_t end = pad->anchors + 3 * (size_t)pad->sample_count;
    memset(state_bar + cleared, 0, sizeof *state_bar * (end - cleared));
}
