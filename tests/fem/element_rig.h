// Runs a kind of element alone on a small mesh, with all its inputs in one flat array.
#ifndef TESTS_FEM_ELEMENT_RIG_H
#define TESTS_FEM_ELEMENT_RIG_H

#include "adjoint/fem/elements.h"
#include "tests/support/lane_numbers.h"

enum { RIG_VERTICES = 12, RIG_ELEMENTS = 16, RIG_UNKNOWNS = 3 * RIG_VERTICES };

typedef struct {
    double rest[RIG_UNKNOWNS], positions[RIG_UNKNOWNS], previous[RIG_UNKNOWNS];
    double of[FEM_PROPERTY_COUNT][3 * RIG_ELEMENTS];
} rig_inputs;

typedef struct {
    const element_kind *kind;
    const element_adjoint *adjoint;
    fem_body_description body; // its properties point into the inputs
    rig_inputs inputs;
    bool is_damped;

    arena memory;
    sparse_pattern pattern;
    void *instance, *pass;
    double masses[RIG_VERTICES];
    vec3 positions[RIG_VERTICES], previous[RIG_VERTICES];
} element_rig;

// Starts at rest, with no properties.
void rig_start(element_rig *rig, const element_kind *kind, const element_adjoint *adjoint,
               cell_mesh mesh, int plane);

// With a `spread`, each element gets its own value, within that share of the one given. A fibre
// takes `value` as its first number, and 0.3 and 0.2 as the others.
void rig_give(element_rig *rig, fem_property property, double value, double spread);

// Creates the elements, and prepares them from the inputs.
pb_status rig_create(element_rig *rig, pb_error *error);

// Moves the vertices by up to `size` from rest, and the previous ones by a third of that from them.
void rig_disturb(element_rig *rig, double size, uint64_t seed);

// Prepares the elements anew, and gives the state of the inputs.
element_state rig_state(element_rig *rig);

// Gives the potential.
double rig_evaluate(element_rig *rig, vec3 gradient[RIG_VERTICES]);

// Each against differences: the forces, the Hessian, and the adjoints of all calls.
void rig_check_derivatives(element_rig *rig);

// Squeezes the mesh. The clamped Hessian is then positive semidefinite, and no less than the exact
// one if `is_above`.
void rig_check_clamping(element_rig *rig, bool is_above);

// Moving x and y rigidly, each in its own way, turns the forces and keeps the potential.
void rig_check_frames(element_rig *rig);

// All results and all cotangents.
void rig_check_finite(element_rig *rig);

// The share of the longest stable substep at the inputs' positions that the kind allows.
double rig_substep_share(element_rig *rig);

#endif
