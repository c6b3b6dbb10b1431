// Readings that are a choice among parts. A part that is a number is in a vec3's first lane.
#ifndef SENSORS_PARTS_H
#define SENSORS_PARTS_H

#include "src/math/vec3.h"
#include "src/sensors/description.h"

// Writes the chosen parts one after another, and returns where they end.
static inline double *parts_pack(const vec3 *all, unsigned chosen, unsigned vectors, double *values)
{
    for (int part = 0; chosen >> part; part++)
        for (int k = 0; k < parts_length(chosen & 1U << part, vectors); k++)
            *values++ = all[part][k];
    return values;
}

#endif
