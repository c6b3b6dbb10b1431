#include "src/fem/solid/material.h"

#include "src/fem/solid/law.h"

INLINED tensor linear_stress(const solid_batch *batch, int k, lanes mu, lanes lambda)
{
    const tensor strain = tensor_symmetric_part(&batch->displacement[k]);
    return hooke_stress(mu, lambda, &strain);
}

// P = 2 mu (F - R) + lambda tr(S - I) R
INLINED tensor corotated_stress(const solid_batch *batch, int k, lanes mu, lanes lambda)
{
    const tensor f = solid_batch_deformation(batch, k), *r = &batch->rotation[k];
    const lanes pressure = lambda * batch->swelling[k];
    tensor stress;
    for (int i = 0; i < 9; i++)
        stress.entries[i] =
            lanes_multiply_add(mu + mu, f.entries[i] - r->entries[i], pressure * r->entries[i]);
    return stress;
}

// P = mu F + (p - mu) cof F, where p = (lambda + mu) (J - 1). The two terms mu I cancel beforehand.
INLINED tensor neohookean_stress(const solid_batch *batch, int k, lanes mu, lanes lambda)
{
    const dilation d = dilation_of(&batch->displacement[k]);
    const lanes pressure = (lambda + mu) * d.swelling;
    tensor stress = tensor_scale(mu, &batch->displacement[k]);
    tensor_accumulate(&stress, pressure - mu, &d.cofactors);
    return tensor_shift(&stress, pressure);
}

INLINED void respond(solid_batch *batch, tensor (*stress)(const solid_batch *, int, lanes, lanes))
{
    for (int k = 0; k < batch->count; k++)
        tensor_set(&batch->stress[k], stress(batch, k, solid_batch_weighted(batch, k, SOLID_MU),
                                             solid_batch_weighted(batch, k, SOLID_LAMBDA)));
}

void solid_respond(solid_batch *batch)
{
    switch (batch->layout->model) {
    case ELASTIC_LINEAR: respond(batch, linear_stress); break;
    case ELASTIC_COROTATED: respond(batch, corotated_stress); break;
    case ELASTIC_NEOHOOKEAN:
        if (batch->instance->law.fields)
            solid_law_respond(batch);
        else
            respond(batch, neohookean_stress);
        break;
    }
    for (int k = 0; batch->layout->groups && k < batch->count; k++) {
        const muscle m = muscle_of(batch, k);
        tensor_add_outer(&batch->stress[k], triple_scale(m.tension, m.direction), m.fibre);
    }
}

void solid_damp(solid_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const tensor strain = strain_change(batch, k), stress = damping_stress(batch, k, &strain);
        const tensor f = solid_batch_deformation(batch, k);
        add_first_piola(batch, &f, &stress, &batch->stress[k]);
    }
}

INLINED unit_energy hooke_energy(const tensor *strain, lanes trace)
{
    return (unit_energy){tensor_dot(strain, strain), (real)0.5 * trace * trace};
}

// As written, psi is a difference of terms of the first order in the strain. Since J^2 =
// det(I + 2 E) for Green's strain E, it is also (lambda + 2 mu) (J - 1)^2 / 2 - mu (2 tr cof E +
// 4 det E), whose terms are all of the second order or more.
INLINED unit_energy neohookean_energy(const tensor *h)
{
    const tensor square = tensor_symmetric_times(h, h);
    tensor green = tensor_symmetric_part(h);
    tensor_accumulate(&green, lanes_splat(0.5), &square);
    const tensor minors = tensor_cofactors(&green);
    const lanes swelling = dilation_of(h).swelling,
                determinant = triple_dot(green.rows[0], minors.rows[0]);
    return (unit_energy){swelling * swelling - 2 * (tensor_trace(&minors) + 2 * determinant),
                         (real)0.5 * swelling * swelling};
}

unit_energy solid_unit_energy(const solid_batch *batch, int k)
{
    const tensor *h = &batch->displacement[k];
    if (batch->layout->model == ELASTIC_NEOHOOKEAN) return neohookean_energy(h);
    if (batch->layout->model == ELASTIC_LINEAR) {
        const tensor strain = tensor_symmetric_part(h);
        return hooke_energy(&strain, tensor_trace(h));
    }
    tensor turned_strain = solid_batch_deformation(batch, k);
    tensor_accumulate(&turned_strain, lanes_splat(-1), &batch->rotation[k]);
    return hooke_energy(&turned_strain, batch->swelling[k]);
}

lanes solid_fibre_strain(const solid_batch *batch, int k)
{
    const triple fibre = solid_batch_fibre(batch, k);
    const triple move = tensor_apply(&batch->displacement[k], fibre);
    if (batch->layout->model == ELASTIC_LINEAR) return triple_dot(move, fibre);
    const triple image = triple_scale_add(lanes_splat(1), move, fibre);
    return (triple_dot(move, fibre) + triple_dot(move, image)) /
           (lanes_root(triple_dot(image, image)) + 1);
}

double solid_potential(const solid_batch *batch)
{
    const bool has_law = batch->instance->law.fields;
    double sum = 0;
    for (int k = 0; k < batch->count; k++) {
        unit_energy unit = has_law ? (unit_energy){0} : solid_unit_energy(batch, k);
        if (solid_batch_is_damped(batch)) {
            const tensor strain = strain_change(batch, k);
            const unit_energy spent = hooke_energy(&strain, tensor_trace(&strain));
            unit.shear += beta_rate(batch, k) * spent.shear;
            unit.volume += beta_rate(batch, k) * spent.volume;
        }
        lanes density = solid_batch_constant(batch, k, SOLID_MU) * unit.shear +
                        solid_batch_constant(batch, k, SOLID_LAMBDA) * unit.volume;
        if (has_law) {
            const law_group group = element_law_group(batch, k);
            density += law_energy(&group);
        }
        if (batch->layout->groups)
            density += solid_batch_constant(batch, k, SOLID_YOUNG) *
                       solid_batch_activation(batch, k) * solid_fibre_strain(batch, k);
        sum += lanes_sum(batch->weight[k] * density);
    }
    return sum;
}
