// Inverse weights, from the mass matrix at qpos0.
#ifndef RIGID_WEIGHTS_H
#define RIGID_WEIGHTS_H

#include "src/rigid/motion.h"
#include "src/rigid/tendon.h"

// The scene at qpos0, and room to probe it with unit forces.
typedef struct {
    kinematics placed;
    const linkage *tendons;
    double *mass, *factor;
    double *response; // M^-1 j for the last probe j, within that probe's span
} reference_pose;

bool reference_pose_compute(const rigid_system *system, arena *scratch, reference_pose *reference);

// A unit force at a body's centre of mass along world axis 0 to 2, or a unit torque about 3 to 5.
static inline spatial unit_load(const reference_pose *reference, int body, int axis)
{
    if (axis >= 3) return (spatial){vec3_unit(axis - 3), VEC3_ZERO};
    return spatial_force_at(reference->placed.inertias[body].center, vec3_unit(axis), VEC3_ZERO);
}

// Each returns j . M^-1 j: for a row, over a span that holds it, and for a unit load on a moving
// body, over its tree.
double probe_row(const rigid_model *model, const reference_pose *reference, rigid_span span,
                 sparse_row row);
double probe_body(const rigid_model *model, const reference_pose *reference, int body, int axis);

// The dofs whose weights are averaged with dof i's: a triple of a ball or free joint, or itself.
static inline tree_part weight_group(const rigid_model *model, int i)
{
    const rigid_joint *joint = &model->joints[model->dofs[i].joint];
    if (joint_is_scalar(joint->type)) return (tree_part){model->counting + i, 1};
    return (tree_part){model->counting + i - (i - joint->dof) % 3, 3};
}

// A wheel or a ball that turns about its own centre has a weight of zero, and its contact with the
// ground would be so hard that M is lost in the round-off of M + J^T D J. So a body's weight is at
// least this share of 1 / (its tree's mass), which moves a step by about as much.
#define LEAST_WEIGHT_SHARE 1e-8

static inline double least_body_weight(const rigid_system *system, rigid_span span)
{
    double mass = 0;
    for (int b = span.first_body; b < span.body_end; b++) mass += system->parameters.body_mass[b];
    return mass < TINY ? 0 : LEAST_WEIGHT_SHARE / mass;
}

// The trees from the first to the last that a row reaches.
rigid_span row_span(const rigid_model *model, sparse_row row);

// Fails, naming the body, where the mass matrix is singular.
pb_status inverse_weights_compute(rigid_system *system, arena *scratch, pb_error *error);

#endif
