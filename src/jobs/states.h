// What the jobs know of states: those of rigid bodies are few, and all others may be millions.
#ifndef JOBS_STATES_H
#define JOBS_STATES_H

#include "pullback/report.h"
#include "src/base/arena.h"

// The states of all other entities are called "<entity>.<field>".
static inline bool state_is_rigid(const pb_field_info *info)
{
    return !strchr(info->name, '.');
}

bool has_other_states(const pb_model *model);

// Whether a replay needs the field in each row.
bool field_is_filmed(const pb_field_info *info);

// What a replay needs of a rollout: the rigid states, other entities' poses, and the inputs. Where
// that is much, only every n-th row is kept.
typedef struct {
    arena *memory;
    const pb_model *model;
    double **rows; // by field; NULL if it is left out. What was never shot is NaN.
    size_t every, row_count;
} film;

// For a rollout with this many rows. False if there is no memory.
bool film_begin(film *shots, arena *memory, const pb_model *model, size_t row_count);

pb_status film_shoot(const film *shots, pb_sim *sim, size_t row, pb_error *error);

// Where a row of the rollout has a field; NULL if it has none.
double *film_row(const film *shots, pb_field field, size_t row);

// `times` are those of the rollout's rows, or NULL for one in each step. Of the `values`, the
// parameters are added. Check the arena afterwards.
pb_motion film_motion_of(const film *shots, const char *name, const double *times,
                         const pb_values *values, size_t value_count);

#endif
