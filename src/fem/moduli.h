// An element's elastic constants, from whichever pair its body was given.
#ifndef FEM_MODULI_H
#define FEM_MODULI_H

#include "src/fem/properties.h"

// [Pa] of the material in three dimensions. The same struct holds the cotangents.
typedef struct {
    double lambda, mu, young;
} moduli;

// Not for bars. The body has checked that the material is stable, so lambda + mu is positive.
static inline moduli moduli_of(const element_parameters *parameters, int element)
{
    if (parameters->of[FEM_YOUNG]) {
        const double young = *element_property(parameters, FEM_YOUNG, element);
        const double poisson = *element_property(parameters, FEM_POISSON, element);
        const double mu = young / (2 + 2 * poisson);
        return (moduli){2 * mu * poisson / (1 - 2 * poisson), mu, young};
    }
    const bool is_lame = parameters->of[FEM_MU] != NULL;
    const double mu = *element_property(parameters, is_lame ? FEM_MU : FEM_SHEAR, element);
    const double lambda = is_lame ? *element_property(parameters, FEM_LAMBDA, element)
                                  : *element_property(parameters, FEM_BULK, element) - 2 * mu / 3;
    return (moduli){lambda, mu, mu * (3 * lambda + 2 * mu) / (lambda + mu)};
}

#endif
