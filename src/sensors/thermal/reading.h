// A reading follows its cell with a first-order lag, exactly for a temperature that holds over the
// step.
#ifndef SENSORS_THERMAL_READING_H
#define SENSORS_THERMAL_READING_H

#include <math.h>

// The share of the reading's gap from the temperature that a step leaves.
static inline double reading_kept(double timestep, double lag)
{
    return lag > 0 ? exp(-timestep / lag) : 0;
}

#endif
