#ifndef ADJOINT_SENSORS_PARTS_H
#define ADJOINT_SENSORS_PARTS_H

#include "src/sensors/parts.h"

// Adds to the chosen parts' cotangents, and returns where their entries end.
static inline const double *parts_pack_adjoint(vec3 *all_bar, unsigned chosen, unsigned vectors,
                                               const double *values_bar)
{
    for (int part = 0; chosen >> part; part++)
        for (int k = 0; k < parts_length(chosen & 1U << part, vectors); k++)
            all_bar[part][k] += *values_bar++;
    return values_bar;
}

#endif
