// What the solver's adjoint keeps over a backward pass.
#ifndef ADJOINT_FEM_PASS_H
#define ADJOINT_FEM_PASS_H

#include "adjoint/fem/elements.h"
#include "adjoint/vertices/frame.h"
#include "src/fem/system.h"

typedef struct {
    const body_system *system;
    const element_adjoint *kind;
    void *elements;
    bool wants_damping; // the gradient of Rayleigh's beta, which is there at zero too
} body_pass;

typedef struct {
    const fem_system *system;
    vertex_pass vertices;
    body_pass *bodies;
} fem_pass;

static inline double *activations_bar(const fem_body *body, const adjoint_context *context)
{
    return body->description->group_count ? context->bar.of[PB_INPUT] + body->activation : NULL;
}

#endif
