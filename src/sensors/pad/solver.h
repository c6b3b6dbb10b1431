#ifndef SENSORS_PAD_SOLVER_H
#define SENSORS_PAD_SOLVER_H

#include "src/sensors/pad/grid.h"

typedef struct {
    const pad_set *set;
    pad_spectra *spectra; // of each pad
} pads_instance;

extern const solver_type pads_solver;

#endif
