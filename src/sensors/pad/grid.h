// The same displacements on a grid of markers. Indentation is two convolutions, by FFT: one gives
// x + i y, and the other z. The samples lie off the grid, but their Gaussian is a product of one
// along x and one along y, so shear is a product of matrices.
#ifndef SENSORS_PAD_GRID_H
#define SENSORS_PAD_GRID_H

#include "src/sensors/pad/press.h"

enum { SPECTRUM_RADIAL, SPECTRUM_NORMAL, SPECTRUM_COUNT };

// The kernels' spectra, over the count of a plane. The same struct holds the cotangents.
typedef struct {
    phasor *of[SPECTRUM_COUNT];
} pad_spectra;

// Zeroed; check the arena afterwards.
pad_spectra pad_spectra_new(const pad_model *pad, arena *memory);

static inline double plane_count(const pad_model *pad)
{
    return (double)pad->grid.padded[0] * pad->grid.padded[1];
}

static inline size_t marker_place(const pad_model *pad, int marker)
{
    return fourier_place(&pad->grid, marker / pad->grid.counts[1], marker % pad->grid.counts[1]);
}

// Writes exp(-lambda (x_i - place)^2) for the markers along an axis, `stride` apart.
void bell_along(const pad_model *pad, int axis, double lambda, double place, double *values,
                size_t stride);

// These return false if there is no memory.
bool pad_spectra_prepare(const pad_model *pad, const pad_material *m, arena *scratch,
                         pad_spectra spectra);
bool pad_sum_on_grid(const pad_model *pad, const pad_material *m, pad_spectra spectra,
                     const pad_press *press, arena *scratch, double *displacements);

#endif
