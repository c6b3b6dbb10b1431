#ifndef ADJOINT_SENSORS_PAD_GRID_H
#define ADJOINT_SENSORS_PAD_GRID_H

#include "adjoint/sensors/pad/press.h"
#include "src/sensors/pad/grid.h"

typedef struct {
    pad_press press;
    pad_material *material;
    const pad_spectra *spectra; // summed over a whole pass; NULL if no property is wanted
} grid_sum_bar;

// Both return false if there is no memory.
bool pad_sum_on_grid_adjoint(const pad_model *pad, const pad_material *m, pad_spectra spectra,
                             const pad_press *press, const double *displacements_bar,
                             arena *scratch, const grid_sum_bar *bar);
bool pad_spectra_adjoint(const pad_model *pad, const pad_material *m, pad_spectra spectra_bar,
                         arena *scratch, pad_material *m_bar);

#endif
