// Where an observer finds a body's particles.
#ifndef MPM_PARTICLES_H
#define MPM_PARTICLES_H

#include "src/base/solver.h"
#include "src/mpm/description.h"

// How many of a body's particles are out at a time [s]. They are the first ones, and no output may
// read the others.
static inline int particles_released(const mpm_body_description *body, double time)
{
    if (!body->release_times) return body->count;
    // The time is a running sum, so one that is due at a substep's start must not wait on rounding.
    const double due = time + 1e-9;
    int low = 0, high = body->count;
    while (low < high) {
        const int middle = low + (high - low) / 2;
        if (body->release_times[middle] <= due)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// In values, or in their cotangents: three numbers for each particle.
double *particles_positions(const void *instance, int body, const field_values *values);

// The solver, as the engine sees it. Its description is an mpm_description.
extern const solver_type mpm_solver;

#endif
