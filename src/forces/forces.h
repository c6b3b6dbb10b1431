// A scene's force fields in one substep, and what they do to a point or to a rigid body.
//
// Together they give the acceleration a = push + rate (flow - v), with a rate that is not negative.
#ifndef FORCES_FORCES_H
#define FORCES_FORCES_H

#include <stdatomic.h>

#include "src/base/field.h"
#include "src/forces/description.h"
#include "src/math/vec3.h"

// The instance of `forces_solver`.
typedef struct force_set force_set;

// Constant but for the marks, so threads may share it.
typedef struct {
    const force_set *set;
    const double *values; // of all the fields, from their parameters and inputs
    int value_count;
    unsigned matters;      // a bit for each kind of matter that some field acts on
    double time;           // [s] at the substep's middle
    double substep;        // [s]
    atomic_bool *failures; // a mark for each field, set once it has given no finite effect
} placed_forces;

// What a field acts on.
typedef struct {
    vec3 position; // [m]
    vec3 velocity; // [m/s]
    uint64_t name; // the same in every substep; it seeds noise
    matter matter;
} force_target;

// `values` are the stretches of `forces_solver`, and `time` [s] is the substep's start. Takes
// `value_count` numbers from `memory`. Fails, naming the field, if a direction is zero.
pb_status forces_place(const force_set *set, const field_values *values, double time,
                       double substep, arena *memory, placed_forces *placed, pb_error *error);

// After the calls below: fails, naming the field, if one is marked. Without a set it does nothing.
pb_status forces_check(const placed_forces *placed, pb_error *error);

// [m/s] a point's velocity after the substep, under gravity [m/s^2] and the fields. The rate is
// implicit, so any drag is stable and the terminal speed is exact:
//   v + h (g + a) / (1 + h rate)
vec3 forces_on_point(const placed_forces *placed, const force_target *point, vec3 gravity);

// [m/s^2] the force on a body's centre of mass for each unit of its mass, without gravity. It is a
// up to h rate = 1/2. Beyond that the rate is cut to below 1 / h, so an explicit step is stable.
vec3 forces_on_body(const placed_forces *placed, const force_target *body);

#endif
