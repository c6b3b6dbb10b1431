// A body's centre of mass and its velocity, over the particles that are out.
#ifndef MPM_OUTPUTS_H
#define MPM_OUTPUTS_H

#include "src/mpm/model.h"

// In units of a cell's volume.
static inline double particle_mass(const mpm_system *system, int body, int particle)
{
    const size_t row = system->model->bodies[body].row_count > 1 ? particle : 0;
    return system->constants[body][CONSTANT_COUNT * row + CONSTANT_MASS];
}

// The mean of the first `count` rows of three, by mass. `count` is positive.
vec3 mean_by_mass(const mpm_system *system, int body, const double *rows, int count, double *mass);

void mpm_outputs(const mpm_system *system, const solver_context *context, const bool *wanted);

#endif
