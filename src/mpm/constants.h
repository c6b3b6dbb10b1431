// What the kernels use of a particle's properties.
#ifndef MPM_CONSTANTS_H
#define MPM_CONSTANTS_H

#include "src/mpm/description.h"

enum {
    // Both for a cell's volume, so that single precision serves at any scale.
    CONSTANT_MASS,   // [kg/m^3]
    CONSTANT_VOLUME, // [1]

    CONSTANT_MU,        // [Pa] E / (2 + 2 nu)
    CONSTANT_LAMBDA,    // [Pa] E nu / ((1 + nu)(1 - 2 nu)), or a liquid's bulk modulus
    CONSTANT_VISCOSITY, // [Pa s]

    // The last three depend on the material.
    CONSTANT_OWN,
    CONSTANT_COUNT = CONSTANT_OWN + 3,
    CONSTANT_YIELD_STRAIN = CONSTANT_OWN,  // plastic: sqrt(2/3) yield / (2 mu)
    CONSTANT_CONE = CONSTANT_OWN,          // sand: the yield strain for each unit of compression
    CONSTANT_LEAST_STRETCH = CONSTANT_OWN, // clamped and snow
    CONSTANT_MOST_STRETCH = CONSTANT_OWN + 1,
    CONSTANT_HARDENING = CONSTANT_OWN + 2, // snow
    CONSTANT_FIBRE = CONSTANT_OWN          // muscle: its direction times sqrt(E), in all three
};

// Hardening makes snow at most this many times stiffer.
#define MOST_HARDENING 10.0

// One particle's values, by property. The fibre is last, and takes three.
typedef struct {
    double of[PROPERTY_COUNT + 2];
} property_row;

// The modulus, the density and the volume are positive, and a muscle's fibre is not zero.
void constants_derive(mpm_material material, const property_row *properties, double cell,
                      double constants[CONSTANT_COUNT]);

// Drucker and Prager's cone through Mohr and Coulomb's in triaxial compression:
// |dev tau| = -alpha tr tau.
double friction_slope(double angle);

#endif
