// The cotangents of a batch of elements, and their way back to the vertices and the constants.
#ifndef ADJOINT_FEM_SOLID_BATCH_H
#define ADJOINT_FEM_SOLID_BATCH_H

#include "adjoint/fem/solid/constants.h"
#include "src/fem/solid/batch.h"

typedef struct {
    tensor stress[SOLID_BATCH];
    tensor displacement[SOLID_BATCH]; // that of F(x), with F(y) held
    tensor previous[SOLID_BATCH];     // that of F(y), where the batch is damped

    // The weight is left out of these: they are the cotangents of its products with the constants.
    lanes mu[SOLID_BATCH], lambda[SOLID_BATCH], beta[SOLID_BATCH];
    lanes tension[SOLID_BATCH]; // E a
    triple fibre[SOLID_BATCH];  // this one is whole

    // For a law, which need not be linear in the moduli.
    lanes other_weight[SOLID_BATCH]; // what the weight gets beside its products with those
    double *law_rows;                // the pass's
} solid_batch_bar;

// One call of an adjoint.
typedef struct {
    solid_pass *pass;
    solid_source source;
    const element_state_bar *bar;
} solid_return;

// Whether anything reads the cotangents of mu, lambda and the tension.
static inline bool solid_wants_moduli(const solid_return *to)
{
    return to->pass->wants.rest || to->pass->is_wanted[SOLID_MU] ||
           to->pass->is_wanted[SOLID_THICKNESS];
}

// What a batch's results were proportional to, beside its constants.
typedef enum {
    OF_STRESSES,  // nothing
    OF_POTENTIAL, // the volume
    OF_GRADIENT   // the volume and grad phi: the batch has its stresses if the rest is wanted
} solid_result;

// Adds the batch's cotangents to the vertices' and to the pass's.
void solid_batch_return(const solid_return *to, solid_result result, int chunk,
                        const solid_batch *batch, const solid_batch_bar *bar);

// Runs `work`, which returns each of its batches, and then sums the activations' cotangents.
void solid_return_all(const solid_return *to, cell_work *work, const void *context);

#endif
