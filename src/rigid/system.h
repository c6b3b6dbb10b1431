// A model with one simulation's parameters, and the constants that derive from them.
#ifndef RIGID_SYSTEM_H
#define RIGID_SYSTEM_H

#include "src/math/quat.h"
#include "src/math/spatial.h"
#include "src/rigid/geoms.h"
#include "src/rigid/model.h"

// Coefficients for each principal axis; see fluid.h. The same struct holds the cotangents.
typedef struct {
    spatial linear, quadratic;
} drag_constants;

typedef struct {
    pose placement;  // in its parent, before its joints move it
    inertia inertia; // in its own axes
    mat3 principal;  // the axes of its inertia, in its own
    drag_constants drag;
} body_constants;

typedef struct {
    vec3 position, axis; // in its body; the axis has unit length
    mat3 cross, square;  // K and K^2 for K = [axis]x, as in Rodrigues' formula
} joint_constants;

// What the scene gives at qpos0. Most of it is the diagonal of J M^-1 J^T, which scales the
// softness of constraints. The same struct holds the cotangents.
typedef struct {
    double *bodies; // the mean over the three translations of the centre of mass
    double *turns;  // the mean over the three rotations; only in a scene with welds
    double *dofs, *tendons;
    double *tendon_lengths;
} inverse_weights;

struct rigid_system {
    const rigid_model *model;
    rigid_parameters parameters;
    vec3 gravity;
    body_constants *bodies;
    joint_constants *joints;
    geom_constants *geoms;
    inverse_weights weights;
    double cone_narrowing; // 1 / sqrt(impratio)
    bool has_friction_loss, has_gravcomp, has_fluid;
    bool is_settling; // the file's parameters are not yet complete
    bool is_implicit; // whether the integrator solves again, with M + h B
    int faulty_body;  // where preparing failed for want of mass, for a message with its line
};

inverse_weights inverse_weights_new(const rigid_model *model, arena *memory);

// NULL if there is no memory.
rigid_system *rigid_system_new(const rigid_model *model, double *parameters, arena *memory);

// These fail, naming row `index` of the field, if an axis or a quaternion has no direction.
pb_status check_direction(const declared_field *f, int index, wide value, pb_error *error);
pb_status read_rotation(const declared_field *f, const double *quats, int index, mat3 *rotation,
                        pb_error *error);

// Checks the parameters for what their bounds cannot say, and derives the constants.
pb_status rigid_system_prepare(rigid_system *system, arena *scratch, pb_error *error);

// The same for the bodies and joints alone, which is all that kinematics needs.
pb_status rigid_system_prepare_skeleton(rigid_system *system, pb_error *error);

#endif
