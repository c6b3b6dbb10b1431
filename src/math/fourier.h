// Fourier transforms of an image that is padded with zeros, so that products of spectra give
// convolutions that do not wrap round. They need FFTW.
#ifndef MATH_FOURIER_H
#define MATH_FOURIER_H

#include "src/base/arena.h"

typedef struct {
    double real, imaginary;
} phasor;

// Constant, so threads may share it. A plane has `padded` rows, each `stride` phasors after the
// last.
typedef struct {
    int counts[2], padded[2], stride;
    size_t length;               // of a plane
    struct fourier_plans *plans; // NULL in a build without FFTW
} fourier_grid;

// It is freed with the arena. False if there is no memory.
bool fourier_grid_make(const int counts[2], arena *memory, fourier_grid *grid);

typedef enum {
    FOURIER_FORWARD = 0,
    FOURIER_BACKWARD = 1, // with no division by the count
    FOURIER_WHOLE = 2     // otherwise only the image's own rows are read, or written
} fourier_way;

// In place. Both are planes from an arena.
void fourier_transform(const fourier_grid *grid, unsigned way, phasor *plane, phasor *work);

// Where an offset, which may be negative, lies in a plane.
static inline size_t fourier_place(const fourier_grid *grid, int row, int column)
{
    return (size_t)(row < 0 ? row + grid->padded[0] : row) * (size_t)grid->stride +
           (size_t)(column < 0 ? column + grid->padded[1] : column);
}

// x <- x k, or x <- x conj(k).
void spectrum_multiply(const fourier_grid *grid, phasor *x, const phasor *k, bool is_conjugate);

// z is the spectrum of a + i b, for two real images. Gives those of 2 a and of 2 b, each times its
// own k.
void spectrum_part(const fourier_grid *grid, phasor *z, phasor *const k[2],
                   phasor *const products[2]);

// sum += x conj(k)
void spectrum_correlate(const fourier_grid *grid, phasor *sum, const phasor *x, const phasor *k);

#endif
