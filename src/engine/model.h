// A model: the solvers that a scene uses, and their fields joined into four buffers.
#ifndef ENGINE_MODEL_H
#define ENGINE_MODEL_H

#include "src/base/solver.h"
#include "src/engine/description.h"
#include "src/engine/solvers.h"

// A whole state starts with a number that identifies its layout, and the time.
enum { STATE_LAYOUT, STATE_TIME, STATE_HEADER };

enum { NO_SLOT = -1, ALL_SLOTS = -2 };

typedef struct {
    int number; // in SOLVERS
    const solver_type *type;
    solver_model model;
    size_t offsets[ROLE_COUNT];
    pb_field first_field;
    int observed, also_observed; // a slot, ALL_SLOTS, or NO_SLOT
} solver_slot;

struct pb_model {
    arena memory;
    scene_description scene;
    solver_slot slots[SOLVER_COUNT];
    int slot_count;
    int stepping_count;  // the first slots, which have substeps
    bool has_histories;  // some observer senses
    int coupler, forces; // their slots, or -1
    declared_field *fields;
    const declared_field **sorted_fields; // by name
    int field_count;
    size_t lengths[ROLE_COUNT];
    size_t copied_length; // of the state, before the stretches that their solvers change in place
    field_values initial;
    const char **warnings;
    size_t warning_count;
    struct model_sources *sources; // what it was loaded from, which only src/io looks into
    struct drawn_mesh *meshes;     // which src/io lists
    size_t mesh_count;
};

static inline double model_substep(const pb_model *model)
{
    return model->scene.timestep / model->scene.substeps;
}

// A solver's stretches of the buffers.
static inline field_values slot_values(const solver_slot *slot, const field_values *values)
{
    field_values own;
    for (int role = 0; role < ROLE_COUNT; role++)
        own.of[role] = values->of[role] + slot->offsets[role];
    return own;
}

// As SOLVERS has it. Snapshots keep these names.
static inline const char *slot_name(const solver_slot *slot)
{
#define SOLVER_WORD(name) #name,
    static const char *const names[] = {SOLVERS(SOLVER_WORD)};
    return names[slot->number];
}

static inline bool slot_senses(const solver_slot *slot)
{
    return slot->type->sense && slot->model.lengths[PB_STATE] > 0;
}

// Whether the coupler knows this solver by its type's `matter`.
static inline bool has_matter(const solver_slot *slot)
{
    return slot->number == SOLVER_rigid || slot->type->points;
}

static inline int slot_of_field(const pb_model *model, pb_field field)
{
    int s = model->slot_count - 1;
    while (model->slots[s].first_field > field) s--;
    return s;
}

// NULL, with an error, if the number is no field's.
const declared_field *model_field(const pb_model *model, pb_field number, pb_error *error);

// The same, and the caller's array must fit the field.
const declared_field *model_field_for(const pb_model *model, pb_field number, const double *values,
                                      size_t length, pb_error *error);

// Writes the state and the inputs of a keyframe, or of the start if the name is NULL.
pb_status model_start(const pb_model *model, const char *keyframe, const field_values *values,
                      pb_error *error);

// Checks a whole state that a caller gives.
pb_status model_check_state(const pb_model *model, const double *state, size_t length,
                            pb_error *error);

#endif
