// From joint positions to the poses of bodies, the axes of dofs and the bodies' inertias.
//
// Spatial vectors are in world axes, about the position of their tree's first body. No result
// depends on that choice, so the adjoint holds the origin still.
#ifndef RIGID_KINEMATICS_H
#define RIGID_KINEMATICS_H

#include "src/rigid/system.h"

typedef struct {
    double sine, versine; // of a hinge's angle; versine = 1 - cosine
} hinge_turn;

typedef struct {
    pose *poses;       // of each body, in the world
    inertia *inertias; // of each body
    spatial *axes;     // S: each dof's motion at unit rate
    hinge_turn *turns; // of each joint
} kinematics;

// Of the inputs only the mocap poses are read; with NULL, mocap bodies are at their body_pos.
// Returns false if there is no memory.
bool kinematics_compute(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                        arena *memory, kinematics *result);

static inline vec3 body_origin(const rigid_model *model, const kinematics *placed, int body)
{
    return placed->poses[model->bodies[body].root].position;
}

// Moves a body's frame through one of its joints, and returns the joint's anchor.
static inline vec3 joint_move(const rigid_system *system, int j, const double *qpos,
                              hinge_turn turn, pose *frame)
{
    const rigid_joint *joint = &system->model->joints[j];
    const joint_constants *constants = &system->joints[j];
    const double *q = qpos + joint->qpos;
    if (joint->type == JOINT_FREE) {
        *frame = (pose){vec3_load(q), quat_to_mat3(quat_normalize(wide_load(q + 3)))};
        return frame->position;
    }
    if (joint->type == JOINT_SLIDE) {
        const double travel = *q - system->parameters.qpos0[joint->qpos];
        frame->position += travel * mat3_apply(frame->rotation, constants->axis);
        return frame->position;
    }
    const vec3 anchor = pose_apply(frame, constants->position);
    mat3 rotation;
    if (joint->type == JOINT_BALL)
        rotation = quat_to_mat3(quat_normalize(wide_load(q)));
    else
        rotation = mat3_scale_add(turn.sine, constants->cross,
                                  mat3_scale_add(turn.versine, constants->square, MAT3_IDENTITY));
    frame->rotation = mat3_multiply(frame->rotation, rotation);
    frame->position = anchor - mat3_apply(frame->rotation, constants->position);
    return anchor;
}

#endif
