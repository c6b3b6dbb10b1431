#ifndef ADJOINT_FEM_CLOTH_CLOTH_H
#define ADJOINT_FEM_CLOTH_CLOTH_H

#include "adjoint/fem/cloth/bending.h"
#include "adjoint/fem/cloth/membrane.h"
#include "adjoint/fem/elements.h"
#include "src/fem/cloth/cloth.h"

// The cotangents of a cloth_instance.
typedef struct {
    const cloth_instance *cloth;
    bool wants_constants, wants_beta;
    vec3 *rest;
    double *volumes;
    membrane_cotangents *membranes;
    bending_cotangents *bendings;
} cloth_pass;

// These are NULL where no parameter's gradient is wanted.
static inline membrane_cotangents *membrane_bar_at(const cloth_pass *pass, int slot)
{
    return pass->wants_constants ? &pass->membranes[slot / LANES] : NULL;
}

static inline bending_cotangents *bending_bar_at(const cloth_pass *pass, int slot)
{
    return pass->wants_constants ? &pass->bendings[slot / LANES] : NULL;
}

void cloth_stresses_adjoint(void *context, const element_state *state,
                            const element_stresses *results_bar,
                            const element_state_bar *state_bar);
void cloth_prepare_adjoint(const void *context, const element_parameters *parameters,
                           const double *masses_bar, const element_parameters *parameters_bar);

#endif
