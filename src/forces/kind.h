// A kind of force field: its quantities and one call. adjoint/forces/kind.h is the other half.
#ifndef FORCES_KIND_H
#define FORCES_KIND_H

#include "src/forces/forces.h"

// Every field's values start with these, which src/forces/weight.h applies. A kind may use the
// position and the axis too.
enum {
    FORCE_GAIN,
    FORCE_POSITION,
    FORCE_AXIS = FORCE_POSITION + 3, // zero unless the kind has one
    FORCE_RADIUS = FORCE_AXIS + 3,
    FORCE_EDGE, // zero for a field that is everywhere
    FORCE_OWN_VALUES
};

// [m] the bound of a length that divides.
#define LEAST_LENGTH 1e-9

// The acceleration push + carry - rate v. The carry is the rate times the velocity that the field
// drags towards, so effects add. The same struct holds the cotangents.
typedef struct {
    vec3 push, carry; // [m/s^2]
    double rate;      // [1/s] not negative
} force_effect;

typedef struct {
    const double *values;  // the field's
    const void *constants; // what its kind drew from the seed
    const force_target *target;
    double time;             // [s]
    atomic_bool *has_failed; // the field's mark
} force_query;

typedef struct {
    const force_quantity *quantities;
    int quantity_count, value_count;
    const char *causes; // a word list of quantities; without any of them it would do nothing

    // NULL for a kind with no seed. Returns NULL if there is no memory.
    const void *(*draw)(uint64_t seed, arena *memory);

    force_effect (*effect)(const force_query *query);
} force_kind;

#define KIND_QUANTITIES(list) .quantities = (list), .quantity_count = sizeof(list) / sizeof *(list)

// clang-format off
#define POSITION_QUANTITY {"pos", "m", FORCE_POSITION, 3, .lower = -INFINITY}
// clang-format on

// An extension's is made in `memory`, and is NULL if there is none.
const force_kind *force_kind_of(force_type type, const pb_force *extension, arena *memory);

static inline force_effect effect_scale(double s, force_effect a)
{
    return (force_effect){s * a.push, s * a.carry, s * a.rate};
}

static inline double effect_dot(force_effect a, force_effect b)
{
    return vec3_dot(a.push, b.push) + vec3_dot(a.carry, b.carry) + a.rate * b.rate;
}

#endif
