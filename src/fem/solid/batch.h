// A few vectors of elements on their way through a pass. Each stage is a short loop over them,
// whose turns the processor overlaps.
#ifndef FEM_SOLID_BATCH_H
#define FEM_SOLID_BATCH_H

#include "src/fem/solid/model.h"
#include "src/math/tensor_products.h"

// Each array has an entry for each vector.
typedef struct {
    const solid_instance *instance;
    const solid_layout *layout;
    const element_state *state;
    int slot;  // the first
    int count; // of vectors

    // These come from `solid_batch_read`.
    tensor slopes[SOLID_BATCH];       // [1/m] the rows are grad phi of all corners but the first
    tensor displacement[SOLID_BATCH]; // H = F - I, which keeps the digits of a small strain
    lanes extent[SOLID_BATCH];        // the volume, or a triangle's area; zero in the padding
    lanes weight[SOLID_BATCH];        // V [m^3], by which stresses and energies come multiplied

    tensor change[SOLID_BATCH];   // F(x) - F(y), from `solid_batch_read_change`
    tensor rotation[SOLID_BATCH]; // R of F = R S, from `solid_rotate`
    lanes swelling[SOLID_BATCH];  // tr S - 3, likewise
    tensor stress[SOLID_BATCH];   // the weight times P, from `solid_respond`
} solid_batch;

// What a pass over the elements works from.
typedef struct {
    const solid_instance *instance;
    const element_state *state;
} solid_source;

// Takes the slots from `slot` on, as many of those before `end` as fit.
void solid_batch_read(solid_batch *batch, solid_source source, int slot, int end);
void solid_batch_read_change(solid_batch *batch);

// The gradient in each element of values at the vertices.
void solid_batch_gather(const solid_batch *batch, const vec3 *values, tensor *gradients);

// The transpose of that: adds M grad phi to each corner.
void solid_batch_scatter(const solid_batch *batch, const tensor *matrices, vec3 *values);

INLINED lanes solid_batch_constant(const solid_batch *batch, int k, int which)
{
    const size_t vector = (size_t)batch->slot / LANES + (size_t)k;
    return batch->instance->constants[which][vector * batch->layout->varies[which]];
}

INLINED lanes solid_batch_weighted(const solid_batch *batch, int k, solid_constant which)
{
    return batch->weight[k] * solid_batch_constant(batch, k, which);
}

INLINED triple solid_batch_fibre(const solid_batch *batch, int k)
{
    triple fibre;
    for (int i = 0; i < 3; i++) fibre.at[i] = solid_batch_constant(batch, k, SOLID_FIBRE + i);
    return fibre;
}

INLINED lanes solid_batch_activation(const solid_batch *batch, int k)
{
    const int *groups = batch->layout->groups + batch->slot + LANES * k;
    lanes activation;
    for (int lane = 0; lane < LANES; lane++)
        activation[lane] = groups[lane] < 0 ? 0 : (real)batch->state->activations[groups[lane]];
    return activation;
}

// F
INLINED tensor solid_batch_deformation(const solid_batch *batch, int k)
{
    return tensor_shift(&batch->displacement[k], lanes_splat(1));
}

static inline bool solid_batch_is_damped(const solid_batch *batch)
{
    return batch->state->previous && batch->instance->is_damped;
}

#endif
