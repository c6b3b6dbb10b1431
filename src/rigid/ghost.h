// Ghosts: trees that an input poses and that are only seen. Each is a rigid model of which
// nothing runs but the kinematics.
#ifndef RIGID_GHOST_H
#define RIGID_GHOST_H

#include "src/rigid/system.h"

// The rigid fields that every ghost has, under its name. Its qpos is an input.
enum { GHOST_FIELD_COUNT = 13 };

// A ghost's stretches hold its qpos, and all of its rigid model's parameters and outputs. Those
// that no ghost field covers keep the file's values.
typedef struct {
    const char *name;
    const rigid_model *model;
    size_t offsets[ROLE_COUNT];
} ghost;

typedef struct {
    ghost *items;
    int count;
} ghost_set;

typedef struct {
    const ghost_set *set;
    rigid_system **systems;
} ghost_instance;

// Turns marks on the solver's fields into marks on one ghost's rigid fields. Returns whether an
// output is marked.
bool ghost_marks(int index, const bool *marks, bool rigid_marks[RIGID_FIELD_COUNT]);

// Fails, naming the field and the joint, if a quaternion has no direction.
pb_status ghost_positions(const ghost *own, const field_values *values, const double **qpos,
                          pb_error *error);

extern const solver_type ghosts_solver;

#endif
