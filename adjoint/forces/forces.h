#ifndef ADJOINT_FORCES_FORCES_H
#define ADJOINT_FORCES_FORCES_H

#include "adjoint/base/solver.h"
#include "src/forces/forces.h"

// Sums that the calls below add to. A thread needs its own `values`.
typedef struct {
    vec3 position, velocity; // of the target
    double *values;          // `value_count` of them
} force_bar;

// Returns gravity's cotangent.
vec3 forces_on_point_adjoint(const placed_forces *placed, const force_target *point, vec3 gravity,
                             vec3 result_bar, force_bar *bar);
void forces_on_body_adjoint(const placed_forces *placed, const force_target *body,
                            vec3 acceleration_bar, force_bar *bar);

// Adds the values' cotangents to `bar`, the stretches of `forces_solver`. `values` are as in the
// forward call.
void forces_place_adjoint(const placed_forces *placed, const field_values *values,
                          const double *values_bar, const field_values *bar);

// It has no calls: the coupler's adjoint makes those above.
extern const solver_adjoint forces_adjoint;

#endif
