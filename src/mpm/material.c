#include "src/mpm/material.h"

#include "src/mpm/law.h"

INLINED tensor find_trial(material_batch *batch, int k, lanes substep)
{
    const strain_state *start = batch->start[k];
    const triple *rows = start->deformation.rows;
    const tensor f = {.rows = {rows[0], rows[1], rows[2]}}; // by rows, or GCC would call memcpy
    tensor trial;
    for (int i = 0; i < 3; i++)
        trial.rows[i] =
            tensor_apply_transposed_add(&f, triple_scale(substep, start->rate.rows[i]), f.rows[i]);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) batch->trial[k].at[i][j] = trial.at[i][j];
    return trial;
}

static void find_trials(material_batch *batch)
{
    const lanes substep = lanes_splat(batch->substep);
    for (int k = 0; k < batch->count; k++) find_trial(batch, k, substep);
}

// J' = (1 + h tr C) J, and tau = bulk J' (J' - 1) I.
static void liquid_respond(material_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const strain_state *start = batch->start[k];
        const lanes j = start->memory * (1 + (real)batch->substep * tensor_trace(&start->rate));
        const lanes pressure = batch->constants[k]->of[CONSTANT_LAMBDA] * j * (j - 1);
        batch->principal[k].memory = batch->principal[k].volume_ratio = j;
        for (int entry = 0; entry < 9; entry++)
            batch->stress[k].entries[entry] = entry % 4 ? LANES_ZERO : pressure;
    }
}

// tau = mu (F F^T - I) + lambda ln J I
static void neohookean_respond(material_batch *batch)
{
    const lanes substep = lanes_splat(batch->substep);
    for (int k = 0; k < batch->count; k++) {
        const tensor f = find_trial(batch, k, substep);
        const lanes mu = batch->constants[k]->of[CONSTANT_MU];
        tensor *stress = &batch->stress[k];
        batch->principal[k].volume_ratio = tensor_determinant(&f);
        for (int i = 0; i < 3; i++) {
            stress->at[i][i] = mu * (triple_dot(f.rows[i], f.rows[i]) - 1);
            stress->at[i][NEXT(i)] = stress->at[NEXT(i)][i] =
                mu * triple_dot(f.rows[i], f.rows[NEXT(i)]);
        }
    }
    for (int k = 0; k < batch->count; k++) {
        const lanes trace = batch->principal[k].trace = lanes_log(
            lanes_at_least(batch->principal[k].volume_ratio, lanes_splat(LEAST_VOLUME_RATIO)));
        const lanes lambda = batch->constants[k]->of[CONSTANT_LAMBDA];
        for (int i = 0; i < 3; i++)
            batch->stress[k].at[i][i] =
                lanes_multiply_add(lambda, trace, batch->stress[k].at[i][i]);
    }
}

// tau += activation E (F n)(F n)^T
static void contract(material_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const lanes *fibre = batch->constants[k]->of + CONSTANT_FIBRE;
        const triple along =
            tensor_apply(&batch->trial[k], (triple){{fibre[0], fibre[1], fibre[2]}});
        for (int i = 0; i < 3; i++)
            batch->stress[k].rows[i] = triple_scale_add(
                batch->constants[k]->activation * along.at[i], along, batch->stress[k].rows[i]);
    }
}

INLINED void corotated_batch(mpm_material material, material_batch *batch)
{
    for (int k = 0; k < batch->count; k++)
        corotated_respond(material, batch->constants[k]->of, batch->parts[k].sigma,
                          material == MATERIAL_SNOW ? batch->start[k]->memory : LANES_ZERO,
                          &batch->principal[k]);
}

INLINED void hencky_batch(mpm_material material, material_batch *batch)
{
    lanes memory[BATCH];
    for (int k = 0; k < batch->count; k++) {
        memory[k] = material == MATERIAL_SAND ? batch->start[k]->memory : LANES_ZERO;
        hencky_strain(material, batch->parts[k].sigma, memory[k], &batch->principal[k]);
    }
    for (int k = 0; k < batch->count; k++)
        hencky_yield(material, batch->constants[k]->of, &batch->principal[k]);
    for (int k = 0; k < batch->count; k++)
        hencky_respond(material, batch->constants[k]->of, memory[k], &batch->principal[k]);
}

static void principal_respond(material_batch *batch)
{
    find_trials(batch);
    svd_compute(batch->trial, batch->parts, batch->count);
    switch (batch->material) {
    case MATERIAL_PLASTIC: hencky_batch(MATERIAL_PLASTIC, batch); break;
    case MATERIAL_SAND: hencky_batch(MATERIAL_SAND, batch); break;
    case MATERIAL_CLAMPED: corotated_batch(MATERIAL_CLAMPED, batch); break;
    case MATERIAL_SNOW: corotated_batch(MATERIAL_SNOW, batch); break;
    default: corotated_batch(MATERIAL_COROTATED, batch);
    }
    for (int k = 0; k < batch->count; k++)
        svd_compose_left(&batch->parts[k], batch->principal[k].stress, &batch->stress[k]);
}

// tau += 2 viscosity J dev sym C
static void add_viscosity(material_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const lanes viscosity = batch->constants[k]->of[CONSTANT_VISCOSITY];
        if (!lanes_any(viscosity > 0)) continue;
        const tensor *rate = &batch->start[k]->rate;
        const lanes scale =
            viscosity * lanes_at_least(batch->principal[k].volume_ratio, LANES_ZERO);
        const lanes swelling = tensor_trace(rate) * (real)(2. / 3);
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) {
                const lanes shear =
                    rate->at[i][j] + rate->at[j][i] - (i == j ? swelling : LANES_ZERO);
                batch->stress[k].at[i][j] =
                    lanes_multiply_add(scale, shear, batch->stress[k].at[i][j]);
            }
    }
}

void material_respond(material_batch *batch)
{
    const mpm_material material = batch->material;
    if (batch->law.fields) {
        find_trials(batch);
        law_respond(batch);
    } else if (material == MATERIAL_LIQUID)
        liquid_respond(batch);
    else if (material == MATERIAL_NEOHOOKEAN || material == MATERIAL_MUSCLE)
        neohookean_respond(batch);
    else
        principal_respond(batch);
    if (material == MATERIAL_MUSCLE) contract(batch);
    add_viscosity(batch);
}

void material_flow(material_batch *batch)
{
    for (int k = 0; material_flows(batch->material) && k < batch->count; k++) {
        const svd *parts = &batch->parts[k];
        svd_compose(parts,
                    triple_scale_add(lanes_splat(-1), parts->sigma, batch->principal[k].stretch),
                    &batch->trial[k], &batch->trial[k]);
    }
}
