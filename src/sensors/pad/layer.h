// How a bonded, incompressible layer of thickness z flows aside from a point that is pressed in.
// In Fourier space that is -i k^ S(|k| z), and so in space r g(|r| / z) / z, with
//   g(x) = integral of S(q) q J1(q x) dq / x,   S(q) = 2 q^2 / (sinh 2q - 2q).
#ifndef SENSORS_PAD_LAYER_H
#define SENSORS_PAD_LAYER_H

#include "src/base/arena.h"

enum { LAYER_INTERVALS = 256 };

// Beyond this x, g is 1.5 / x^2 to round-off.
#define LAYER_REACH 8.0

// Scaled so that the peak of x g(x) is 1.
typedef struct {
    double values[LAYER_INTERVALS + 1], slopes[LAYER_INTERVALS + 1];
    double tail;
} layer_table;

double layer_spectrum(double q);

// NULL if there is no memory.
const layer_table *layer_table_new(arena *memory);

// Returns g(x), and writes x g'(x).
double layer_profile(const layer_table *table, double x, double *stretch);

#endif
