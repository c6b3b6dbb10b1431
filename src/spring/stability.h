// How long a substep may be, and what to say when it was too long.
#ifndef SPRING_STABILITY_H
#define SPRING_STABILITY_H

#include "src/spring/model.h"

// [m/s] a speed beyond this is divergence.
#define MOST_SPRING_SPEED 1e10

// [s] infinite if any will do.
double network_stable_substep(const network *net, const double *parameters);

pb_status refuse_divergence(const network *net, int vertex, const solver_context *context);

#endif
