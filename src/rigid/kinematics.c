#include "src/rigid/kinematics.h"

#include "src/math/trigonometry.h"

// Four joints at a time, hinges or not: a lane costs nothing, and a branch would.
static void turn_hinges(const rigid_system *system, const double *qpos, hinge_turn *turns)
{
    const rigid_model *model = system->model;
    for (int first = 0; first < model->joint_count; first += WIDE_LANES) {
        double angles[WIDE_LANES] = {0};
        for (int lane = 0; lane < WIDE_LANES && first + lane < model->joint_count; lane++) {
            const int at = model->joints[first + lane].qpos;
            angles[lane] = qpos[at] - system->parameters.qpos0[at];
        }
        wide sines, versines;
        wide_sine_versine((wide){angles[0], angles[1], angles[2], angles[3]}, &sines, &versines);
        for (int lane = 0; lane < WIDE_LANES; lane++)
            turns[first + lane] = (hinge_turn){sines[lane], versines[lane]};
    }
}

static spatial turning_about(vec3 anchor, vec3 axis)
{
    return (spatial){axis, vec3_cross(anchor, axis)};
}

// `frame` is the one after the joint, and `anchor` is from the origin.
static void write_axes(const rigid_system *system, int j, const pose *frame, vec3 anchor,
                       spatial *axes)
{
    const joint_type type = system->model->joints[j].type;
    if (joint_is_scalar(type)) {
        const vec3 axis = mat3_apply(frame->rotation, system->joints[j].axis);
        *axes = type == JOINT_HINGE ? turning_about(anchor, axis) : (spatial){VEC3_ZERO, axis};
        return;
    }
    for (int k = 0; k < joint_translation_count(type); k++)
        *axes++ = (spatial){VEC3_ZERO, vec3_unit(k)};
    axes[0] = turning_about(anchor, frame->rotation.x);
    axes[1] = turning_about(anchor, frame->rotation.y);
    axes[2] = turning_about(anchor, frame->rotation.z);
}

bool kinematics_compute(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                        arena *memory, kinematics *result)
{
    const rigid_model *model = system->model;
    pose *poses = ARENA_ARRAY(memory, pose, model->body_count);
    inertia *inertias = ARENA_ARRAY(memory, inertia, model->body_count);
    spatial *axes = ARENA_ARRAY(memory, spatial, model->dof_count);
    hinge_turn *turns = ARENA_ARRAY(memory, hinge_turn, wide_padded(model->joint_count));
    if (memory->failed) return false;
    *result = (kinematics){poses, inertias, axes, turns};

    turn_hinges(system, qpos, turns);
    poses[0] = (pose){VEC3_ZERO, MAT3_IDENTITY};
    inertias[0] = system->bodies[0].inertia;
    for (int b = 1; b < model->body_count; b++) {
        const rigid_body *body = &model->bodies[b];
        const body_constants *constants = &system->bodies[b];
        vec3 tree_origin = body->root == b ? VEC3_ZERO : poses[body->root].position;
        pose frame = pose_compose(&poses[body->parent], &constants->placement);
        if (body->mocap >= 0 && inputs)
            frame = (pose){
                vec3_load(inputs->mocap_pos + 3 * body->mocap),
                quat_to_mat3(quat_normalize(wide_load(inputs->mocap_quat + 4 * body->mocap)))};
        for (int j = body->first_joint; j < body->first_joint + body->joint_count; j++) {
            const vec3 anchor = joint_move(system, j, qpos, turns[j], &frame);
            write_axes(system, j, &frame, anchor - tree_origin, axes + model->joints[j].dof);
        }
        if (body->root == b) { // its origin is known only now
            tree_origin = frame.position;
            for (int i = model->joints[body->first_joint].dof; i <= body->dof; i++)
                axes[i].linear = spatial_velocity_at(axes[i], tree_origin);
        }
        poses[b] = frame;
        inertias[b].center =
            (frame.position - tree_origin) + mat3_apply(frame.rotation, constants->inertia.center);
        inertias[b].rotational = mat3_rotate(frame.rotation, constants->inertia.rotational);
        inertias[b].mass = constants->inertia.mass;
    }
    return true;
}
