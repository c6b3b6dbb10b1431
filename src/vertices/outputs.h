// The outputs that every body of point masses has.
#ifndef VERTICES_OUTPUTS_H
#define VERTICES_OUTPUTS_H

#include "src/vertices/frame.h"

// Counted from a body's `first_output`.
enum { OUTPUT_COM, OUTPUT_COM_VELOCITY, OUTPUT_KINETIC_ENERGY, OUTPUT_REACTION };

typedef struct {
    double mass, kinetic_energy;
    vec3 center, velocity;
} mass_sums;

mass_sums mass_sums_of(const vertex_body *body, const double *masses, const double *state);

static inline bool marks_sums(const vertex_body *body, const bool *marks)
{
    return memchr(marks + body->first_output, true, OUTPUT_REACTION) != NULL;
}

// `wanted` goes by the solver's field numbers.
void vertex_outputs(const vertex_system *system, const solver_context *context, const bool *wanted);

// A body's positions in a state, as vectors. NULL if there is no memory.
vec3 *vertex_positions(const vertex_body *body, const double *state, arena *memory);

#endif
