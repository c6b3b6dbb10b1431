// A rigid scene at a generic point, in which to run one kernel and its adjoint.
#ifndef TESTS_RIGID_TRIAL_H
#define TESTS_RIGID_TRIAL_H

#include "adjoint/rigid/block.h"
#include "adjoint/rigid/dynamics.h"
#include "tests/support/differences.h"

typedef struct {
    const rigid_model *model;
    const rigid_system *system;
    const rigid_system_bar *system_bar;
    rigid_state state, state_bar;
    rigid_inputs inputs, inputs_bar;
    const rigid_parameters *parameters_bar;
    kinematics placed;
    kinematics_bar placed_bar;
    motion velocity, bias;
    const linkage *tendons, *transmissions;
    linkage_bar *tendons_bar, *transmissions_bar;

    // EXTRAS_PER_DOF numbers for each dof, within [-1, 1], for arguments that are no fields.
    const double *extra;
    double *extra_bar;

    solver_context forward; // `start` is the state, and `values` has a copy to write to
    adjoint_context backward;
    arena *memory;
    loss *loss;
} trial;

enum { EXTRAS_PER_DOF = 8 };

typedef void trial_kernel(const trial *t);

// Runs a kernel once. The scene's state and inputs are shaken, and its parameters scaled by a few
// percent, so that nothing is symmetric and no quaternion or axis has unit length.
void trial_run(trial_kernel *kernel, const char *scene, const char *overrides);

// A test of the derivative of what a kernel weighs, in every state, input, parameter and extra
// number. The kernel adds to the trial's cotangents, and the adjoints of what the trial has
// computed take those to the fields. `effects` names the fields in which the derivative must not be
// zero, or after "all but" those in which it may. If it is "extra", no field is checked.
typedef struct {
    trial_kernel *kernel;
    const char *scene, *overrides, *effects;
} trial_case;

void trial_check(void **state);

#define TRIAL(kernel, scene, overrides, effects)                                 \
    {                                                                            \
#kernel " " #scene " " overrides, trial_check, NULL, NULL, &(trial_case) \
        {                                                                        \
            kernel, scene, overrides, effects                                    \
        }                                                                        \
    }

// Zeroed, from the trial's memory.
double *trial_numbers(const trial *t, int count);

// Weighs results, and returns their cotangents.
double *trial_weigh(const trial *t, const double *results, int count);

// The joint force of the spatial forces that a function adds at each dof.
double *trial_gather(const trial *t, void (*add_forces)(const trial *t, spatial *forces));

static inline body_motions trial_moving(const trial *t)
{
    return (body_motions){t->velocity.value, t->bias.value};
}

// The scene after moving at its velocity, with its positions written to `qpos`.
kinematics trial_placed_after(const trial *t, double duration, double *qpos);

// Solves the dynamics, which must have fewer than MOST_BLOCKS blocks.
enum { MOST_BLOCKS = 64 };
dynamics trial_solve(const trial *t, const double *warm_start);

// The blocks' forces at an acceleration. A cone needs room for MOST_CONE_BLOCKS.
void trial_respond(const row_block *blocks, int count, const double *acceleration,
                   block_force *responses);

// A motion of the trial's axes, and its adjoint. `rates_bar` may be NULL.
motion trial_motion(const trial *t, const double *rates);
void trial_motion_adjoint(const trial *t, const motion *spread, double *rates_bar);

#endif
