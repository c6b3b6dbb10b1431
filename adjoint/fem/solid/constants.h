// The cotangents of a solid's constants, which last through a backward pass.
#ifndef ADJOINT_FEM_SOLID_CONSTANTS_H
#define ADJOINT_FEM_SOLID_CONSTANTS_H

#include "adjoint/fem/elements.h"
#include "src/fem/solid/model.h"
#include "src/math/lanes_rows.h"

typedef struct {
    const solid_instance *instance;
    element_wants wants;
    bool is_wanted[SOLID_CONSTANT_COUNT];
    vec3 *rest;

    // A lane for each slot if the constant varies, and otherwise a vector for each chunk.
    exact_lanes *constants[SOLID_CONSTANT_COUNT];
    lanes *activations; // a lane for each slot, within one call; NULL without muscles
    double *law_rows;   // NULL without a law
} solid_pass;

void *solid_pass_new(const void *instance, arena *memory);
void solid_pass_restart(void *made, const element_wants *wants);
void solid_prepare_adjoint(const void *made, const element_parameters *parameters,
                           const double *masses_bar, const element_parameters *bar);

#endif
