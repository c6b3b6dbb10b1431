// The force fields as a solver with parameters and inputs alone. The coupler applies them.
#ifndef FORCES_SOLVER_H
#define FORCES_SOLVER_H

#include "src/base/solver.h"
#include "src/forces/kind.h"

typedef struct {
    const force_description *written;
    const force_kind *kind;
    const void *constants;
    const declared_field *declared; // of each of its quantities
    int first_value;
} force_field;

struct force_set {
    const force_field *fields;
    int count, value_count;
    unsigned matters;
};

static inline bool field_acts_on(const force_field *field, const force_target *target)
{
    return field->written->matters >> target->matter & 1;
}

static inline force_query field_query(const placed_forces *placed, const force_field *field,
                                      const force_target *target)
{
    return (force_query){placed->values + field->first_value, field->constants, target,
                         placed->time, placed->failures + (field - placed->set->fields)};
}

// The sum of all fields.
force_effect forces_effect(const placed_forces *placed, const force_target *target);

static inline vec3 implicit_velocity(vec3 velocity, vec3 gravity, force_effect sum, double h)
{
    return (velocity + h * (gravity + sum.push + sum.carry)) / (1 + h * sum.rate);
}

// The share of the drag that a rigid body feels, for z = h rate. Times z it rises smoothly to 1.
static inline double explicit_share(double z)
{
    return z <= 0.5 ? 1 : (1 - 0.25 / z) / z;
}

extern const solver_type forces_solver;

#endif
