#include "src/rigid/outputs.h"

void body_quaternions(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                      quat *orientations)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    orientations[0] = QUAT_IDENTITY;
    for (int b = 1; b < model->body_count; b++) {
        const rigid_body *body = &model->bodies[b];
        quat q = quat_multiply(orientations[body->parent], wide_load(p->body_quat + 4 * b));
        if (body->mocap >= 0 && inputs) q = wide_load(inputs->mocap_quat + 4 * body->mocap);
        for (int j = body->first_joint; j < body->first_joint + body->joint_count; j++) {
            const int at = model->joints[j].qpos;
            switch (model->joints[j].type) {
            case JOINT_FREE: q = wide_load(qpos + at + 3); break;
            case JOINT_BALL: q = quat_multiply(q, wide_load(qpos + at)); break;
            case JOINT_HINGE:
                q = quat_multiply(
                    q, quat_from_axis_angle(system->joints[j].axis, qpos[at] - p->qpos0[at]));
                break;
            case JOINT_SLIDE: break;
            }
        }
        orientations[b] = quat_normalize(q);
    }
}

void subtree_moments(const rigid_model *model, const kinematics *placed, wide *moments)
{
    for (int b = 0; b < model->body_count; b++)
        moments[b] =
            placed->inertias[b].mass * (body_center(model, placed, b) + (wide){0, 0, 0, 1});
    for (int b = model->body_count - 1; b > 0; b--) moments[model->bodies[b].parent] += moments[b];
}

bool outputs_compute(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                     const bool *wanted, arena *scratch, const rigid_outputs *outputs)
{
    const rigid_model *model = system->model;
    kinematics placed;
    wide *of_bodies = ARENA_ARRAY(scratch, wide, model->body_count);
    if (!of_bodies || !kinematics_compute(system, qpos, inputs, scratch, &placed)) return false;

    for (int b = 0; wanted[FIELD_xpos] && b < model->body_count; b++)
        vec3_store(outputs->xpos + 3 * b, placed.poses[b].position);
    for (int s = 0; wanted[FIELD_site_xpos] && s < model->scene->site_count; s++)
        vec3_store(outputs->site_xpos + 3 * s,
                   pose_apply(&placed.poses[model->scene->sites[s].body],
                              vec3_load(system->parameters.site_pos + 3 * s)));
    if (wanted[FIELD_xquat]) {
        body_quaternions(system, qpos, inputs, of_bodies);
        memcpy(outputs->xquat, of_bodies, sizeof *of_bodies * (size_t)model->body_count);
    }
    if (wanted[FIELD_subtree_com]) {
        subtree_moments(model, &placed, of_bodies);
        for (int b = 0; b < model->body_count; b++) {
            const double mass = of_bodies[b][3];
            vec3_store(outputs->subtree_com + 3 * b,
                       mass < TINY ? body_center(model, &placed, b) : of_bodies[b] / mass);
        }
    }
    return true;
}
