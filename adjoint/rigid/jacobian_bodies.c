#include "adjoint/rigid/jacobian_bodies.h"

// The dofs that move as one: a hinge or slide, a rotation, or a free joint's translation.
typedef struct {
    int first, last;
} dof_group;

static dof_group group_of(const rigid_model *model, int dof)
{
    const rigid_joint *joint = &model->joints[model->dofs[dof].joint];
    const int first = dof - (dof - joint->dof) % 3;
    return (dof_group){first, joint_is_scalar(joint->type) ? first : first + 2};
}

static bool is_within(const rigid_model *model, int b, int top)
{
    return b == top || (b < model->body_count && model->bodies[b].parent >= top);
}

void body_forces_sum(const body_forces *forces)
{
    const rigid_model *model = forces->model;
    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const inertia *body = &forces->placed->inertias[b];
        spatial taken = inertia_apply(body, forces->accelerations[i]);
        if (forces->velocities)
            taken =
                spatial_add(taken, spatial_cross_force(forces->velocities[i],
                                                       inertia_apply(body, forces->velocities[i])));
        forces->inertial[b] = spatial_scale(-1, taken);
        forces->sums[i] = spatial_add(forces->sums[i], forces->inertial[b]);
        if (forces->applied)
            forces->sums[i] = spatial_add(
                forces->sums[i], spatial_force_at(body->center, vec3_load(forces->applied + 6 * b),
                                                  vec3_load(forces->applied + 6 * b + 3)));
    }
    const int *parent = model->pattern.parent;
    for (int i = model->dof_count - 1; i >= 0; i--)
        forces->sums[parent[i]] = spatial_add(forces->sums[parent[i]], forces->sums[i]);
}

// The change of I A + V x* I V when V changes by `dv`, and A by `da` + dv x V.
static inline spatial taken_change(const inertia *body, spatial velocity, spatial dv, spatial da)
{
    const spatial linear = inertia_apply(body, spatial_add(da, spatial_cross_motion(dv, velocity)));
    return spatial_add(linear, spatial_add(spatial_cross_force(dv, inertia_apply(body, velocity)),
                                           spatial_cross_force(velocity, inertia_apply(body, dv))));
}

// Seen from the displaced bodies it is the carrier's motion that changes: V by V_c x S, and A by
// A_c x S and the Coriolis terms of that.
void body_forces_displace(const body_forces *forces, int dof, spatial *changes, double *column,
                          size_t stride)
{
    const rigid_model *model = forces->model;
    const spatial *axes = forces->placed->axes, *velocities = forces->velocities, axis = axes[dof];
    const int carrier = model->dofs[dof].carrier, top = model->joints[model->dofs[dof].joint].body;
    const spatial carried = velocities ? velocities[carrier] : SPATIAL_ZERO;
    const spatial dv = spatial_cross_motion(carried, axis);
    const spatial da = spatial_add(spatial_cross_motion(forces->accelerations[carrier], axis),
                                   spatial_cross_motion(carried, dv));

    for (int b = top; is_within(model, b, top); b++) {
        const int i = model->bodies[b].dof;
        const inertia *body = &forces->placed->inertias[b];
        const spatial taken =
            velocities ? taken_change(body, velocities[i], dv, da) : inertia_apply(body, da);
        spatial change =
            spatial_scale_add(-1, taken, spatial_cross_force(axis, forces->inertial[b]));
        if (forces->applied) // it keeps its direction, and moves with the centre of mass
            change.angular += vec3_cross(spatial_velocity_at(axis, body->center),
                                         vec3_load(forces->applied + 6 * b));
        changes[i] = spatial_add(changes[i], change);
    }
    const int first = group_of(model, dof).first;
    for (int i = first; i == first || (i < model->dof_count && model->pattern.parent[i] >= first);
         i++)
        column[i * stride] += spatial_dot(spatial_cross_motion(axis, axes[i]), forces->sums[i]);
}

// The axis is carried along by the dofs before its group, and carries those after it.
void body_forces_speed_up(const body_forces *forces, int dof, spatial *changes)
{
    const rigid_model *model = forces->model;
    const spatial *velocities = forces->velocities, axis = forces->placed->axes[dof];
    const spatial da = spatial_cross_motion(
        spatial_add(velocities[model->dofs[dof].carrier], velocities[group_of(model, dof).last]),
        axis);
    const int top = model->joints[model->dofs[dof].joint].body;
    for (int b = top; is_within(model, b, top); b++) {
        const int i = model->bodies[b].dof;
        spatial_accumulate(&changes[i], -1,
                           taken_change(&forces->placed->inertias[b], velocities[i], axis, da));
    }
}
