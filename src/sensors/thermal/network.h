// One step of backward Euler. Each node that is not held has, with theta in kelvin,
//   C (T - T0) / h + sum G (T - Tj) + A (hc (T - Ta) + e sigma (theta^4 - theta_a^4)) - Q = 0.
// An edge takes from one node what it gives the other, so energy is conserved.
#ifndef SENSORS_THERMAL_NETWORK_H
#define SENSORS_THERMAL_NETWORK_H

#include "src/sensors/thermal/patch.h"

#define STEFAN_BOLTZMANN 5.670374e-8 // [W/(m^2 K^4)]

typedef struct {
    const thermal_model *model;
    const double *parameters;
    thermal_edge *edges;
    int edge_count;
    bool *is_held;
    double *own_slopes; // [W/K] of a node's terms but the edges', at the last linearisation
    double *work;       // four vectors
} thermal_network;

// Returns false if there is no memory.
bool thermal_build(const thermal_model *model, const double *parameters, const posed_tree *tree,
                   patch_list patches, arena *scratch, thermal_network *network);

// theta^3, and odd in it, so that the loss rises with the temperature even below absolute zero.
static inline double kelvin_cube(double temperature)
{
    const double theta = fabs(temperature - ABSOLUTE_ZERO);
    return theta * theta * theta;
}

// [W/m^2] of a black body.
static inline double radiated(double temperature, double ambient)
{
    return STEFAN_BOLTZMANN * (kelvin_cube(temperature) * (temperature - ABSOLUTE_ZERO) -
                               kelvin_cube(ambient) * (ambient - ABSOLUTE_ZERO));
}

void thermal_linearize(const thermal_network *network, const double *temperatures);

// x <- J^-1 x over the nodes that are not held, by conjugate gradients; the others get zero.
void thermal_solve(const thermal_network *network, double tolerance, double *x);

// Finds the nodes' temperatures after the step, by Newton's method.
pb_status thermal_advance(const thermal_network *network, const solver_context *context,
                          double *temperatures);

#endif
