#include "adjoint/rigid/outputs.h"

#include "adjoint/rigid/attachment.h"
#include "src/rigid/outputs.h"

// `moments` becomes their cotangents, summed down the tree.
static void subtree_centers_adjoint(const rigid_model *model, const kinematics *placed,
                                    const double *centers_bar, wide *moments,
                                    const kinematics_bar *placed_bar)
{
    subtree_moments(model, placed, moments);
    for (int b = 0; b < model->body_count; b++) {
        const vec3 center_bar = vec3_load(centers_bar + 3 * b);
        const double mass = moments[b][3];
        inertia *body_bar = &placed_bar->inertias[b];
        wide moment_bar = b ? moments[model->bodies[b].parent] : wide_splat(0);
        if (mass < TINY)
            body_bar->center += center_bar;
        else
            moment_bar +=
                (center_bar - (wide){0, 0, 0, vec3_dot(center_bar, moments[b]) / mass}) / mass;
        moments[b] = moment_bar;
        body_bar->mass += vec3_dot(moment_bar, body_center(model, placed, b)) + moment_bar[3];
        body_bar->center += placed->inertias[b].mass * moment_bar * (wide){1, 1, 1, 0};
    }
}

bool outputs_adjoint(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                     const bool *seeded, const rigid_outputs *outputs_bar, arena *scratch,
                     double *qpos_bar, const rigid_inputs *inputs_bar,
                     const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    kinematics placed;
    wide *of_bodies = ARENA_ARRAY(scratch, wide, model->body_count);
    const kinematics_bar placed_bar = kinematics_bar_new(model, scratch);
    if (scratch->failed || !kinematics_compute(system, qpos, inputs, scratch, &placed))
        return false;

    for (int b = 0; seeded[FIELD_xpos] && b < model->body_count; b++)
        body_point_adjoint(model, &placed, b, placed.poses[b].position,
                           vec3_load(outputs_bar->xpos + 3 * b), VEC3_ZERO, &placed_bar);
    for (int s = 0; seeded[FIELD_site_xpos] && s < model->scene->site_count; s++) {
        attachment_adjoint(model, &placed, site_attachment(model, &system->parameters, s),
                           vec3_load(outputs_bar->site_xpos + 3 * s), VEC3_ZERO, &placed_bar,
                           site_attachment(model, &system_bar->parameters, s));
    }
    if (seeded[FIELD_xquat]) {
        body_quaternions(system, qpos, inputs, of_bodies);
        for (int b = 0; b < model->body_count; b++)
            placed_bar.poses[b].angular +=
                quat_world_turn_adjoint(of_bodies[b], wide_load(outputs_bar->xquat + 4 * b));
    }
    if (seeded[FIELD_subtree_com])
        subtree_centers_adjoint(model, &placed, outputs_bar->subtree_com, of_bodies, &placed_bar);
    kinematics_adjoint(system, qpos, inputs, &placed, &placed_bar, qpos_bar, inputs_bar,
                       system_bar);
    return true;
}
