// The stresses and energies of solids. With W(e) = mu |e|^2 + lambda (tr e)^2 / 2:
//   linear       psi = W(sym H)
//   corotated    psi = W(S - I), where F = R S
//   neo-Hookean  psi = mu (|F|^2 - 3) / 2 - mu (J - 1) + (lambda + mu) (J - 1)^2 / 2
// A muscle adds E a (|F m| - 1), and damping (beta / h) W of the change in Green's strain. A linear
// solid takes the parts of both strains that are linear in H, and so stays linear.
#ifndef FEM_SOLID_MATERIAL_H
#define FEM_SOLID_MATERIAL_H

#include "src/fem/solid/polar.h"

// Sets the batch's stresses, without the damping. It needs the rotations.
void solid_respond(solid_batch *batch);

// Adds the damping's. It needs the changes.
void solid_damp(solid_batch *batch);

// [J] the batch's part of the potential. It needs the rotations, and if damped the changes.
double solid_potential(const solid_batch *batch);

// An energy for each unit of mu and of lambda.
typedef struct {
    lanes shear, volume;
} unit_energy;

unit_energy solid_unit_energy(const solid_batch *batch, int k);

// dW/de
INLINED tensor hooke_stress(lanes mu, lanes lambda, const tensor *strain)
{
    const tensor shear = tensor_scale(mu + mu, strain);
    return tensor_shift(&shear, lambda * tensor_trace(strain));
}

// With the digits that they would lose if they came from F.
typedef struct {
    tensor cofactors; // cof F - I
    lanes swelling;   // J - 1
} dilation;

INLINED dilation dilation_of(const tensor *h)
{
    dilation d;
    lanes minors[3];
    for (int i = 0; i < 3; i++) {
        const int n = NEXT(i), l = LAST(i);
        const lanes last = h->at[l][l] + 1;
        minors[i] = lanes_multiply_subtract(h->at[n][l], h->at[l][n], h->at[l][l]);
        d.cofactors.at[i][i] = lanes_multiply_subtract(h->at[n][n], last, minors[i]);
        d.cofactors.at[i][n] =
            lanes_multiply_subtract(h->at[n][l], h->at[l][i], h->at[n][i] * last);
        d.cofactors.at[n][i] =
            lanes_multiply_subtract(h->at[l][n], h->at[i][l], h->at[i][n] * last);
    }
    d.swelling = triple_dot(h->rows[0], d.cofactors.rows[0]) + (h->at[0][0] + d.cofactors.at[0][0]);
    return d;
}

typedef struct {
    triple fibre, direction; // m, and n = F m / |F m|; m itself in a linear solid
    lanes inverse_length; // 1 / |F m|; zero where the fibre has collapsed, or the solid is linear
    lanes activation;
    lanes tension; // the weight times E a
} muscle;

INLINED muscle muscle_of(const solid_batch *batch, int k)
{
    muscle m = {.fibre = solid_batch_fibre(batch, k),
                .activation = solid_batch_activation(batch, k)};
    m.tension = solid_batch_weighted(batch, k, SOLID_YOUNG) * m.activation;
    m.direction = m.fibre;
    if (batch->layout->model == ELASTIC_LINEAR) return m;
    const tensor f = solid_batch_deformation(batch, k);
    const triple image = tensor_apply(&f, m.fibre);
    const lanes length = lanes_root(triple_dot(image, image));
    m.inverse_length = lanes_where(length > LEAST_STRETCH_SUM, 1 / length);
    m.direction = triple_scale(m.inverse_length, image);
    return m;
}

// |F m| - 1, or its linear part.
lanes solid_fibre_strain(const solid_batch *batch, int k);

// beta / h
INLINED lanes beta_rate(const solid_batch *batch, int k)
{
    return solid_batch_constant(batch, k, SOLID_BETA) * lanes_splat(1 / batch->state->substep);
}

// e(x) - e(y). For Green's strain that is sym(D^T (F - D / 2)), where D is the change in F.
INLINED tensor strain_change(const solid_batch *batch, int k)
{
    const tensor *change = &batch->change[k];
    if (batch->layout->model == ELASTIC_LINEAR) return tensor_symmetric_part(change);
    tensor middle = solid_batch_deformation(batch, k);
    tensor_accumulate(&middle, lanes_splat(-0.5), change);
    const tensor product = tensor_transposed_times(change, &middle);
    return tensor_symmetric_part(&product);
}

// The weight times (beta / h) dW/de at a symmetric strain.
INLINED tensor damping_stress(const solid_batch *batch, int k, const tensor *strain)
{
    const lanes rate = beta_rate(batch, k);
    return hooke_stress(rate * solid_batch_weighted(batch, k, SOLID_MU),
                        rate * solid_batch_weighted(batch, k, SOLID_LAMBDA), strain);
}

// Y += F S, by which a stress S that goes with the damping's strain acts on F.
INLINED void add_first_piola(const solid_batch *batch, const tensor *f, const tensor *s, tensor *y)
{
    if (batch->layout->model == ELASTIC_LINEAR)
        tensor_accumulate(y, lanes_splat(1), s);
    else
        tensor_add_product(y, f, s);
}

#endif
