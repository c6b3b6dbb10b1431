// Declares a solver's fields one after the other.
#ifndef BASE_DECLARE_H
#define BASE_DECLARE_H

#include "src/base/property.h"
#include "src/base/solver.h"

typedef struct {
    const char *name, *unit;
    pb_role role;
    size_t shape[4];           // zero past its rank
    const char *const *labels; // NULL for numbers
    double lower, upper;       // both zero where there are no bounds
    const double *start;       // NULL for zeros; it must last until declaration_end
} field_plan;

// Start one as an arena and a model that has no fields, and the rest zero.
typedef struct {
    arena *memory;
    solver_model *model;
    const char *prefix; // of the names: an entity's
    declared_field *fields;
    const double **starts;
    const char *const *numbers;
    size_t number_count;
} declaration;

extern const char *const AXIS_LABELS[3];

// For a field over some of a mesh's vertices or cells. Check the arena afterwards.
const char *const *labels_of_numbers(const int *numbers, int count, arena *memory);

// Both return the offset in the role's stretch.
size_t declare_field(declaration *d, field_plan plan);
size_t declare_hidden_state(declaration *d, size_t length);

// A parameter with one value for each of `count` items, or if that is 0 one for the entity.
size_t declare_property(declaration *d, const property_info *info, const char *const *entity,
                        const double *start, int count);

// The number that the next field will have.
static inline int next_field(const declaration *d)
{
    return d->model->field_count;
}

// Makes the model's initial values. False if any of these calls lacked memory.
bool declaration_end(declaration *d);

#endif
