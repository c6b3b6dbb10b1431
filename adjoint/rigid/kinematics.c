#include "adjoint/rigid/kinematics.h"

enum { MOST_JOINTS_IN_BODY = 6 };

// A body's frame before each of its joints and after the last, and the joints' anchors.
typedef struct {
    pose frames[MOST_JOINTS_IN_BODY + 1];
    vec3 anchors[MOST_JOINTS_IN_BODY];
} joint_walk;

kinematics_bar kinematics_bar_new(const rigid_model *model, arena *memory)
{
    return (kinematics_bar){ARENA_ZEROED(memory, spatial, model->body_count),
                            ARENA_ZEROED(memory, inertia, model->body_count),
                            ARENA_ZEROED(memory, spatial, model->dof_count)};
}

static void walk_joints(const rigid_system *system, const double *qpos, const kinematics *placed,
                        int b, joint_walk *walk)
{
    const rigid_body *body = &system->model->bodies[b];
    pose frame = pose_compose(&placed->poses[body->parent], &system->bodies[b].placement);
    walk->frames[0] = frame;
    for (int k = 0; k < body->joint_count; k++) {
        const int j = body->first_joint + k;
        walk->anchors[k] = joint_move(system, j, qpos, placed->turns[j], &frame);
        walk->frames[k + 1] = frame;
    }
}

// Returns the pose's share.
static spatial inertia_adjoint(const kinematics *placed, int b, const inertia *inertia_bar,
                               const rigid_system_bar *system_bar)
{
    const inertia *body = &placed->inertias[b];
    if (system_bar->wanted.inertias) {
        const mat3 inverse = mat3_transpose(placed->poses[b].rotation);
        inertia *local_bar = &system_bar->bodies[b].inertia;
        local_bar->mass += inertia_bar->mass;
        local_bar->center += mat3_apply(inverse, inertia_bar->center);
        local_bar->rotational =
            mat3_add(local_bar->rotational, mat3_rotate(inverse, inertia_bar->rotational));
    }
    return spatial_force_at(body->center, inertia_bar->center,
                            mat3_rotate_adjoint(body->rotational, inertia_bar->rotational));
}

// A joint's axes move with the frame after it: dS = displacement x S. Returns `after` plus that.
static spatial joint_adjoint(const rigid_system *system, int j, const double *qpos,
                             const spatial *axes, const spatial *axes_bar, spatial after,
                             double *qpos_bar, const rigid_system_bar *system_bar)
{
    const rigid_joint *joint = &system->model->joints[j];
    if (joint_is_scalar(joint->type)) {
        const double travel_bar = spatial_dot(axes[joint->dof], after);
        qpos_bar[joint->qpos] += travel_bar;
        system_bar->parameters.qpos0[joint->qpos] -= travel_bar;
        return spatial_add(after, spatial_cross_force(axes[joint->dof], axes_bar[joint->dof]));
    }
    const int n = joint_translation_count(joint->type), i = joint->dof + n;
    for (int k = 0; k < 3; k++)
        after = spatial_add(after, spatial_cross_force(axes[i + k], axes_bar[i + k]));
    const vec3 turn_bar =
        wide_sums(spatial_products(axes[i], after), spatial_products(axes[i + 1], after),
                  spatial_products(axes[i + 2], after), VEC3_ZERO);
    quat_add_to(qpos_bar + joint->qpos + n,
                quat_turn_adjoint(wide_load(qpos + joint->qpos + n), turn_bar));
    if (joint->type == JOINT_BALL) return after;
    vec3_add_to(qpos_bar + joint->qpos, after.linear);
    return SPATIAL_ZERO; // a free body's pose owes nothing to its parent's
}

// Moving a joint within its body moves the joint and all below it, relative to the frame before;
// and then moves all below it back, relative to the frame after.
static void joint_placement_adjoint(const rigid_system *system, int j, const double *qpos,
                                    const pose frames[2], vec3 anchor, spatial with_axes,
                                    spatial below, spatial axis_bar, joint_constants_bar *joint_bar)
{
    const rigid_joint *joint = &system->model->joints[j];
    const mat3 before = frames[0].rotation, after = frames[1].rotation;
    if (joint->type == JOINT_FREE) return;
    if (joint->type == JOINT_SLIDE) {
        const double travel = qpos[joint->qpos] - system->parameters.qpos0[joint->qpos];
        joint_bar->axis += mat3_apply_transposed(before, travel * below.linear + axis_bar.linear);
        return;
    }
    joint_bar->position += mat3_apply_transposed(before, with_axes.linear) -
                           mat3_apply_transposed(after, below.linear);
    if (joint->type == JOINT_BALL) return;
    const vec3 turn_bar = mat3_apply_transposed(before, spatial_torque_at(with_axes, anchor)) -
                          mat3_apply_transposed(after, spatial_torque_at(below, anchor));
    joint_bar->axis += vec3_cross(turn_bar, system->joints[j].axis);
}

static void mocap_adjoint(const rigid_inputs *inputs, int m, const pose *frame, spatial pose_bar,
                          const rigid_inputs *inputs_bar)
{
    const vec3 turn_bar =
        mat3_apply_transposed(frame->rotation, spatial_torque_at(pose_bar, frame->position));
    vec3_add_to(inputs_bar->mocap_pos + 3 * m, pose_bar.linear);
    quat_add_to(inputs_bar->mocap_quat + 4 * m,
                quat_turn_adjoint(wide_load(inputs->mocap_quat + 4 * m), turn_bar));
}

void kinematics_adjoint(const rigid_system *system, const double *qpos, const rigid_inputs *inputs,
                        const kinematics *placed, const kinematics_bar *placed_bar,
                        double *qpos_bar, const rigid_inputs *inputs_bar,
                        const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    const bool wants_placements = system_bar->wanted.placements;
    for (int b = model->body_count - 1; b > 0; b--) {
        const rigid_body *body = &model->bodies[b];
        const vec3 tree_origin = body_origin(model, placed, b);
        joint_walk walk;
        if (wants_placements) walk_joints(system, qpos, placed, b, &walk);

        spatial pose_bar = spatial_add(
            placed_bar->poses[b], inertia_adjoint(placed, b, &placed_bar->inertias[b], system_bar));
        if (body->mocap >= 0 && inputs) {
            mocap_adjoint(inputs, body->mocap, &placed->poses[b], pose_bar, inputs_bar);
            continue;
        }
        for (int k = body->joint_count - 1; k >= 0; k--) {
            const int j = body->first_joint + k;
            const spatial below = pose_bar;
            pose_bar = joint_adjoint(system, j, qpos, placed->axes, placed_bar->axes, below,
                                     qpos_bar, system_bar);
            if (wants_placements)
                joint_placement_adjoint(
                    system, j, qpos, walk.frames + k, walk.anchors[k] - tree_origin, pose_bar,
                    below, placed_bar->axes[model->joints[j].dof], &system_bar->joints[j]);
        }
        if (wants_placements) {
            placement_bar *own = &system_bar->bodies[b].placement;
            const vec3 torque = spatial_torque_at(pose_bar, walk.frames[0].position - tree_origin);
            own->position +=
                mat3_apply_transposed(placed->poses[body->parent].rotation, pose_bar.linear);
            own->turn += mat3_apply_transposed(walk.frames[0].rotation, torque);
        }
        if (body->root == b) // the parent is static, and its origin is the world's
            pose_bar = spatial_force_at(tree_origin, pose_bar.linear, pose_bar.angular);
        placed_bar->poses[body->parent] = spatial_add(placed_bar->poses[body->parent], pose_bar);
    }
    (void)inertia_adjoint(placed, 0, &placed_bar->inertias[0], system_bar);
}
