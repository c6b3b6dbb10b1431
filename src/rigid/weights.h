// Inverse weights, from the mass matrix at qpos0.
#ifndef RIGID_WEIGHTS_H
#define RIGID_WEIGHTS_H

#include "src/rigid/motion.h"
#include "src/rigid/row.h"

// The scene at qpos0, and room to probe it with unit forces.
typedef struct {
    kinematics placed;
    double *mass, *factor;
    double *response; // M^-1 j for the last probe j, within that probe's span
} reference_pose;

bool reference_pose_compute(const rigid_system *system, arena *scratch, reference_pose *reference);

// Each returns j . M^-1 j: for a row, over a span that holds it, and for a unit force along a
// world axis at a moving body's centre of mass, over its tree.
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

// The trees from the first to the last that a row reaches.
rigid_span row_span(const rigid_model *model, sparse_row row);

// Fails, naming the body, where the mass matrix is singular.
pb_status inverse_weights_compute(rigid_system *system, arena *scratch, pb_error *error);

// Turns the damping ratios that actuator_biasprm may hold into dampings: -2 ratio sqrt(kp m), with
// m the diagonal of the mass matrix at qpos0 as the transmission sees it.
bool resolve_damping_ratios(const rigid_system *system, arena *scratch);

#endif
