// What the adjoint of a kind of element gives the integrators: the mirror of src/fem/elements.h.
#ifndef ADJOINT_FEM_ELEMENTS_H
#define ADJOINT_FEM_ELEMENTS_H

#include "src/fem/elements.h"

// The cotangents of an element_state. Those that are NULL are not wanted.
typedef struct {
    vec3 *positions, *previous;
    double *activations;
} element_state_bar;

// Which parameters' gradients will be read. Skipping the others must not change a bit of these.
typedef struct {
    bool rest, of[FEM_PROPERTY_COUNT];
} element_wants;

// Each adds to the state's cotangents, and to those of the constants, which the pass keeps.
typedef struct {
    // NULL if there is no memory.
    void *(*create)(const void *instance, arena *memory);

    // Zeroes the constants' cotangents.
    void (*restart)(void *pass, const element_wants *wants);

    // Of `evaluate`, in one pass over the elements each. The potential's has no damping.
    void (*gradient)(void *pass, const element_state *state, const vec3 *gradient_bar,
                     const element_state_bar *bar);
    void (*potential)(void *pass, const element_state *state, double potential_bar,
                      const element_state_bar *bar);

    void (*stresses)(void *pass, const element_state *state, const element_stresses *stresses_bar,
                     const element_state_bar *bar);

    // Adds what the constants' cotangents and the masses' give. The pass stays as it is.
    void (*prepare)(const void *pass, const element_parameters *parameters,
                    const double *masses_bar, const element_parameters *parameters_bar);
} element_adjoint;

extern const element_adjoint solid_adjoint, bar_adjoint, cloth_adjoint;

#endif
