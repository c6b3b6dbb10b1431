#include "adjoint/mpm/material.h"

#include "adjoint/math/svd.h"
#include "adjoint/mpm/law.h"
#include "adjoint/mpm/principal.h"

// Returns the volume ratio's cotangent.
INLINED lanes viscosity_adjoint(const material_batch *batch, int k, material_batch_bar *bar)
{
    const lanes j = batch->principal[k].volume_ratio,
                viscosity = batch->constants[k]->of[CONSTANT_VISCOSITY];
    if (!bar->wants_viscosity && !lanes_any(viscosity > 0)) return LANES_ZERO;
    const tensor *stress_bar = &bar->stress[k], *rate = &batch->start[k]->rate;
    const lanes mean_bar = tensor_trace(stress_bar) * (real)(1. / 3);
    const lanes scale_bar =
        lanes_where(j >= 0, 2 * (tensor_dot(stress_bar, rate) - mean_bar * tensor_trace(rate)));
    bar->constants[k].of[CONSTANT_VISCOSITY] += scale_bar * j;
    if (!lanes_any(viscosity > 0)) return LANES_ZERO;
    const lanes scale = 2 * viscosity * lanes_at_least(j, LANES_ZERO);
    for (int entry = 0; entry < 9; entry++) {
        const lanes shear_bar = stress_bar->entries[entry] - (entry % 4 ? LANES_ZERO : mean_bar);
        lanes *rate_bar = &bar->state[k].rate.entries[entry];
        *rate_bar = lanes_multiply_add(scale, shear_bar, *rate_bar);
    }
    return scale_bar * viscosity;
}

// Adds to the rate's cotangent, and sets the deformation's, which may be `trial_bar`.
INLINED void trial_adjoint(const strain_state *start, lanes substep, const tensor *trial_bar,
                           strain_state *start_bar)
{
    tensor scaled;
    for (int i = 0; i < 3; i++) scaled.rows[i] = triple_scale(substep, trial_bar->rows[i]);
    for (int j = 0; j < 3; j++) {
        const triple f = start->deformation.rows[j];
        for (int i = 0; i < 3; i++) {
            lanes sum = start_bar->rate.at[i][j];
            for (int n = 0; n < 3; n++) sum = lanes_multiply_add(scaled.at[i][n], f.at[n], sum);
            start_bar->rate.at[i][j] = sum;
        }
    }
    for (int i = 0; i < 3; i++)
        start_bar->deformation.rows[i] = tensor_apply_transposed_add(
            &scaled, tensor_column(&start->rate, i), trial_bar->rows[i]);
}

static void liquid_adjoint(const material_batch *batch, const lanes *volume_bar,
                           material_batch_bar *bar)
{
    const real substep = (real)batch->substep;
    for (int k = 0; k < batch->count; k++) {
        const strain_state *start = batch->start[k];
        const lanes j = batch->principal[k].memory, pressure_bar = tensor_trace(&bar->stress[k]);
        const lanes j_bar = bar->state[k].memory + volume_bar[k] +
                            pressure_bar * batch->constants[k]->of[CONSTANT_LAMBDA] * (2 * j - 1);
        bar->constants[k].of[CONSTANT_LAMBDA] += pressure_bar * j * (j - 1);
        bar->state[k].memory = j_bar * (1 + substep * tensor_trace(&start->rate));
        for (int i = 0; i < 3; i++) bar->state[k].rate.at[i][i] += substep * j_bar * start->memory;
    }
}

static void neohookean_adjoint(const material_batch *batch, const lanes *volume_bar,
                               material_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const tensor *f = &batch->trial[k];
        const lanes *constants = batch->constants[k]->of, j = batch->principal[k].volume_ratio;
        const lanes pressure_bar = tensor_trace(&bar->stress[k]),
                    least = lanes_splat(LEAST_VOLUME_RATIO);
        const lanes j_bar =
            volume_bar[k] + lanes_where(j >= least, constants[CONSTANT_LAMBDA] * pressure_bar /
                                                        lanes_at_least(j, least));
        const lanes twice_mu = 2 * constants[CONSTANT_MU];
        lanes mu_bar = -pressure_bar;
        tensor f_bar;
        for (int i = 0; i < 3; i++) {
            const triple pulled = tensor_apply_transposed(f, bar->stress[k].rows[i]);
            const triple cofactors = triple_cross(f->rows[NEXT(i)], f->rows[LAST(i)]);
            mu_bar += triple_dot(pulled, f->rows[i]);
            f_bar.rows[i] = triple_scale_add(
                j_bar, cofactors,
                triple_scale_add(twice_mu, pulled, bar->state[k].deformation.rows[i]));
        }
        trial_adjoint(batch->start[k], lanes_splat(batch->substep), &f_bar, &bar->state[k]);
        bar->constants[k].of[CONSTANT_MU] += mu_bar;
        bar->constants[k].of[CONSTANT_LAMBDA] += pressure_bar * batch->principal[k].trace;
    }
}

static void contract_adjoint(const material_batch *batch, material_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++) {
        const lanes *scaled = batch->constants[k]->of + CONSTANT_FIBRE;
        const triple fibre = {{scaled[0], scaled[1], scaled[2]}},
                     along = tensor_apply(&batch->trial[k], fibre);
        const triple pulled = tensor_apply(&bar->stress[k], along);
        const triple along_bar = triple_scale(2 * batch->constants[k]->activation, pulled);
        const triple fibre_bar = tensor_apply_transposed(&batch->trial[k], along_bar);
        bar->constants[k].activation += triple_dot(along, pulled);
        for (int i = 0; i < 3; i++) {
            triple *f_bar = &bar->state[k].deformation.rows[i];
            *f_bar = triple_scale_add(along_bar.at[i], fibre, *f_bar);
            bar->constants[k].of[CONSTANT_FIBRE + i] += fibre_bar.at[i];
        }
    }
}

INLINED triple stretches_adjoint(mpm_material material, const material_batch *batch, int k,
                                 principal_response *response_bar, lanes *constants_bar)
{
    const lanes *constants = batch->constants[k]->of;
    if (material == MATERIAL_PLASTIC || material == MATERIAL_SAND)
        return hencky_adjoint(material, constants, batch->parts[k].sigma, &batch->principal[k],
                              response_bar, constants_bar);
    return corotated_respond_adjoint(material, constants, batch->parts[k].sigma,
                                     material == MATERIAL_SNOW ? batch->start[k]->memory
                                                               : LANES_ZERO,
                                     &batch->principal[k], response_bar, constants_bar);
}

// The next F is the trial one plus U diag(stretch - sigma) V^T.
INLINED void principal_adjoint(mpm_material material, const material_batch *batch,
                               const lanes *volume_bar, material_batch_bar *bar)
{
    principal_slopes slopes[BATCH];
    triple inverse_sums[BATCH];
    for (int k = 0; k < batch->count; k++) {
        const lanes *constants = batch->constants[k]->of;
        inverse_sums[k] = svd_inverse_sums(&batch->parts[k]);
        if (material == MATERIAL_PLASTIC || material == MATERIAL_SAND)
            hencky_slopes(constants, batch->parts[k].sigma, &batch->principal[k], &slopes[k]);
        else
            corotated_slopes(material, constants, batch->parts[k].sigma, &batch->principal[k],
                             &slopes[k]);
    }
    for (int k = 0; k < batch->count; k++) {
        const svd *parts = &batch->parts[k];
        tensor turned = {0};
        principal_response response_bar = {.volume_ratio = volume_bar[k]};
        if (material_remembers(material)) response_bar.memory = bar->state[k].memory;
        response_bar.stress = svd_compose_left_adjoint(parts, inverse_sums[k], slopes[k].stress,
                                                       &bar->stress[k], &turned);
        if (material_flows(material)) {
            const triple flow =
                triple_scale_add(lanes_splat(-1), parts->sigma, batch->principal[k].stretch);
            for (int i = 0; i < 3; i++) slopes[k].stretch.at[i] -= 1;
            response_bar.stretch =
                svd_compose_adjoint(parts, inverse_sums[k], flow, slopes[k].stretch,
                                    &bar->state[k].deformation, &turned);
        }
        const triple sigma_bar =
            stretches_adjoint(material, batch, k, &response_bar, bar->constants[k].of);
        for (int i = 0; i < 3; i++) turned.at[i][i] = sigma_bar.at[i] - response_bar.stretch.at[i];
        svd_adjoint(parts, &turned, &bar->state[k].deformation);
        bar->state[k].memory = response_bar.memory;
    }
}

static void trials_adjoint(const material_batch *batch, material_batch_bar *bar)
{
    for (int k = 0; k < batch->count; k++)
        trial_adjoint(batch->start[k], lanes_splat(batch->substep), &bar->state[k].deformation,
                      &bar->state[k]);
}

void material_respond_adjoint(const material_batch *batch, material_batch_bar *bar)
{
    lanes volume_bar[BATCH] = {0};
    for (int k = 0; k < batch->count; k++) volume_bar[k] = viscosity_adjoint(batch, k, bar);
    if (batch->material == MATERIAL_MUSCLE) contract_adjoint(batch, bar);
    switch (batch->material) {
    case MATERIAL_LIQUID: liquid_adjoint(batch, volume_bar, bar); return;
    case MATERIAL_COROTATED: principal_adjoint(MATERIAL_COROTATED, batch, volume_bar, bar); break;
    case MATERIAL_PLASTIC: principal_adjoint(MATERIAL_PLASTIC, batch, volume_bar, bar); break;
    case MATERIAL_CLAMPED: principal_adjoint(MATERIAL_CLAMPED, batch, volume_bar, bar); break;
    case MATERIAL_SNOW: principal_adjoint(MATERIAL_SNOW, batch, volume_bar, bar); break;
    case MATERIAL_SAND: principal_adjoint(MATERIAL_SAND, batch, volume_bar, bar); break;
    default:
        if (!batch->law.fields) {
            neohookean_adjoint(batch, volume_bar, bar);
            return;
        }
        law_respond_adjoint(batch, volume_bar, bar);
    }
    trials_adjoint(batch, bar);
}
