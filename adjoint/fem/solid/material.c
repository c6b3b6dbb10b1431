// A stress is an energy's derivative, so its adjoint is its own differential along its cotangent Z.
#include "adjoint/fem/solid/material.h"

#include "adjoint/fem/solid/law.h"
#include "adjoint/fem/solid/polar.h"

// Of Z : dW/de.
INLINED unit_energy hooke_moduli_bar(const tensor *strain, const tensor *z)
{
    return (unit_energy){2 * tensor_dot(strain, z), tensor_trace(strain) * tensor_trace(z)};
}

INLINED unit_energy linear_adjoint(const solid_batch *batch, int k, lanes mu, lanes lambda,
                                   const tensor *z, tensor *h_bar)
{
    const tensor strain = tensor_symmetric_part(&batch->displacement[k]);
    const tensor symmetric = tensor_symmetric_part(z);
    tensor_set(h_bar, hooke_stress(mu, lambda, &symmetric));
    return hooke_moduli_bar(&strain, &symmetric);
}

INLINED unit_energy corotated_adjoint(const solid_batch *batch, int k, lanes mu, lanes lambda,
                                      const tensor *z, tensor *h_bar)
{
    const tensor *r = &batch->rotation[k];
    const lanes swelling = batch->swelling[k], along = tensor_dot(r, z);
    const triple spin = triple_scale(lambda * swelling - (mu + mu), rotation_spin(batch, k, z));
    tensor sum;
    for (int i = 0; i < 3; i++) sum.rows[i] = triple_cross(r->rows[i], spin);
    tensor_accumulate(&sum, mu + mu, z);
    tensor_accumulate(&sum, lambda * along, r);
    tensor turned_strain = solid_batch_deformation(batch, k);
    tensor_accumulate(&turned_strain, lanes_splat(-1), r);
    const unit_energy moduli_bar = {2 * tensor_dot(&turned_strain, z), swelling * along};
    tensor_set(h_bar, sum);
    return moduli_bar;
}

// dP = mu Z + (lambda + mu) (cof F : Z) cof F + (p - mu) d cof F
INLINED unit_energy neohookean_adjoint(const solid_batch *batch, int k, lanes mu, lanes lambda,
                                       const tensor *z, tensor *h_bar)
{
    const tensor *h = &batch->displacement[k], f = solid_batch_deformation(batch, k);
    const dilation d = dilation_of(h);
    const lanes beyond = tensor_dot(&d.cofactors, z), along = beyond + tensor_trace(z);
    const lanes pressure_bar = (lambda + mu) * along, bending = (lambda + mu) * d.swelling - mu;
    const unit_energy moduli_bar = {tensor_dot(h, z) - beyond + d.swelling * along,
                                    d.swelling * along};
    const tensor cofactors = tensor_shift(&d.cofactors, lanes_splat(1));
    for (int entry = 0; entry < 9; entry++) {
        const int i = entry / 3, j = entry % 3;
        const lanes plus = lanes_multiply_add(z->at[NEXT(i)][NEXT(j)], f.at[LAST(i)][LAST(j)],
                                              f.at[NEXT(i)][NEXT(j)] * z->at[LAST(i)][LAST(j)]);
        const lanes minus = lanes_multiply_add(z->at[NEXT(i)][LAST(j)], f.at[LAST(i)][NEXT(j)],
                                               f.at[NEXT(i)][LAST(j)] * z->at[LAST(i)][NEXT(j)]);
        h_bar->at[i][j] = lanes_multiply_add(
            bending, plus - minus,
            lanes_multiply_add(pressure_bar, cofactors.at[i][j], mu * z->at[i][j]));
    }
    return moduli_bar;
}

typedef unit_energy stress_adjoint(const solid_batch *batch, int k, lanes mu, lanes lambda,
                                   const tensor *z, tensor *h_bar);

// Each loop is compiled without what it does not store.
INLINED void respond_adjoint(const solid_batch *batch, bool wants_moduli, stress_adjoint *adjoint,
                             solid_batch_bar *restrict bar)
{
    for (int k = 0; k < batch->count; k++) {
        const unit_energy moduli_bar = adjoint(batch, k, solid_batch_weighted(batch, k, SOLID_MU),
                                               solid_batch_weighted(batch, k, SOLID_LAMBDA),
                                               &bar->stress[k], &bar->displacement[k]);
        if (wants_moduli) bar->mu[k] = moduli_bar.shear, bar->lambda[k] = moduli_bar.volume;
    }
}

// Z : P = T n . Z m
static void muscle_adjoint(const solid_batch *batch, solid_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const muscle m = muscle_of(batch, k);
        const triple pulled = tensor_apply(&bar->stress[k], m.fibre);
        bar->tension[k] = triple_dot(m.direction, pulled);
        triple fibre_bar = tensor_apply_transposed(&bar->stress[k], m.direction);
        if (batch->layout->model == ELASTIC_LINEAR)
            fibre_bar = triple_scale_add(lanes_splat(1), pulled, fibre_bar);
        else {
            const triple bowing = triple_scale(
                m.inverse_length, triple_scale_add(-bar->tension[k], m.direction, pulled));
            const tensor f = solid_batch_deformation(batch, k);
            fibre_bar = tensor_apply_transposed_add(&f, bowing, fibre_bar);
            tensor_add_outer(&bar->displacement[k], triple_scale(m.tension, bowing), m.fibre);
        }
        bar->fibre[k] = triple_scale(m.tension, fibre_bar);
    }
}

void solid_respond_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *bar)
{
    switch (batch->layout->model) {
    case ELASTIC_LINEAR: respond_adjoint(batch, wants_moduli, linear_adjoint, bar); break;
    case ELASTIC_COROTATED: respond_adjoint(batch, wants_moduli, corotated_adjoint, bar); break;
    case ELASTIC_NEOHOOKEAN:
        if (batch->instance->law.fields)
            solid_law_respond_adjoint(batch, wants_moduli, bar);
        else
            respond_adjoint(batch, wants_moduli, neohookean_adjoint, bar);
        break;
    }
    if (batch->layout->groups) muscle_adjoint(batch, bar);
}

// Z : F S(e(x) - e(y)) = S(sym(F^T Z)) : (e(x) - e(y))
void solid_damp_adjoint(const solid_batch *batch, bool wants_moduli, solid_batch_bar *restrict bar)
{
    const bool is_linear = batch->layout->model == ELASTIC_LINEAR;
    for (int k = 0; k < batch->count; k++) {
        const tensor *z = &bar->stress[k], strain = strain_change(batch, k);
        tensor f = solid_batch_deformation(batch, k);
        const tensor product = is_linear ? *z : tensor_transposed_times(&f, z);
        const tensor stress_bar = tensor_symmetric_part(&product);
        const unit_energy moduli_bar = hooke_moduli_bar(&strain, &stress_bar);
        bar->beta[k] = (solid_batch_constant(batch, k, SOLID_MU) * moduli_bar.shear +
                        solid_batch_constant(batch, k, SOLID_LAMBDA) * moduli_bar.volume) *
                       lanes_splat(1 / batch->state->substep);
        if (!solid_batch_is_damped(batch)) continue;
        if (wants_moduli) {
            bar->mu[k] += beta_rate(batch, k) * moduli_bar.shear;
            bar->lambda[k] += beta_rate(batch, k) * moduli_bar.volume;
        }
        if (!is_linear) {
            const tensor stress = damping_stress(batch, k, &strain);
            tensor_add_product(&bar->displacement[k], z, &stress);
        }
        const tensor strain_bar = damping_stress(batch, k, &stress_bar);
        add_first_piola(batch, &f, &strain_bar, &bar->displacement[k]);
        tensor_accumulate(&f, lanes_splat(-1), &batch->change[k]);
        const tensor pushed = is_linear ? strain_bar : tensor_times(&f, &strain_bar);
        tensor_set(&bar->previous[k], tensor_scale(lanes_splat(-1), &pushed));
    }
}

void solid_potential_adjoint(const solid_batch *batch, solid_batch_bar *bar)
{
    const bool has_law = batch->instance->law.fields;
    if (has_law) solid_law_potential_adjoint(batch, bar);
    for (int k = 0; k < batch->count; k++) {
        bar->displacement[k] = batch->stress[k];
        if (!has_law) {
            const unit_energy unit = solid_unit_energy(batch, k);
            bar->mu[k] = unit.shear, bar->lambda[k] = unit.volume;
        }
        if (!batch->layout->groups) continue;
        const muscle m = muscle_of(batch, k);
        const tensor *h = &batch->displacement[k];
        const triple moved =
            batch->layout->model == ELASTIC_LINEAR ? tensor_apply(h, m.fibre) : m.direction;
        bar->fibre[k] = triple_scale(m.tension, tensor_apply_transposed_add(h, m.direction, moved));
        bar->tension[k] = solid_fibre_strain(batch, k);
    }
}
