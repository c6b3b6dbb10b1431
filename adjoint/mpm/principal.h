#ifndef ADJOINT_MPM_PRINCIPAL_H
#define ADJOINT_MPM_PRINCIPAL_H

#include "src/mpm/principal.h"

// The divided differences of the stretches and the stresses, as adjoint/math/svd.h wants them.
typedef struct {
    triple stretch, stress;
} principal_slopes;

// Of a clamp that takes sigma to s. It is exact however close the two values are.
INLINED triple clamp_slopes(triple sigma, triple s)
{
    triple slopes;
    for (int k = 0; k < 3; k++) {
        const int i = NEXT(k), j = LAST(k);
        const lane_mask is_tied = sigma.at[i] == sigma.at[j];
        const lanes gap = lanes_select(is_tied, lanes_splat(1), sigma.at[i] - sigma.at[j]);
        slopes.at[k] = lanes_select(is_tied, lanes_where(s.at[i] == sigma.at[i], lanes_splat(1)),
                                    (s.at[i] - s.at[j]) / gap);
    }
    return slopes;
}

INLINED void corotated_slopes(mpm_material material, const lanes *constants, triple sigma,
                              const principal_response *r, principal_slopes *slopes)
{
    const lanes one = lanes_splat(1), twice_mu = 2 * r->scale * constants[CONSTANT_MU];
    slopes->stretch = material == MATERIAL_COROTATED ? (triple){{one, one, one}}
                                                     : clamp_slopes(sigma, r->stretch);
    for (int k = 0; k < 3; k++)
        slopes->stress.at[k] = twice_mu * (r->stretch.at[NEXT(k)] + r->stretch.at[LAST(k)] - 1) *
                               slopes->stretch.at[k];
}

// Returns sigma's cotangent, and turns that of the memory into the earlier one's.
INLINED triple corotated_respond_adjoint(mpm_material material, const lanes *constants,
                                         triple sigma, lanes memory, const principal_response *r,
                                         principal_response *bar, lanes *constants_bar)
{
    const triple s = r->stretch;
    const lanes j = r->volume_ratio, pressure_bar = r->scale * triple_sum(bar->stress);
    lanes j_bar =
        lanes_multiply_add(pressure_bar * constants[CONSTANT_LAMBDA], 2 * j - 1, bar->volume_ratio);
    lanes trial_bar = LANES_ZERO; // of the product of sigma
    constants_bar[CONSTANT_LAMBDA] += pressure_bar * j * (j - 1);
    if (material == MATERIAL_SNOW) {
        const lanes exponent_bar =
            lanes_where(r->scale < (real)MOST_HARDENING, triple_dot(bar->stress, r->stress));
        const lanes next_bar = (bar->memory - constants[CONSTANT_HARDENING] * exponent_bar) / j;
        constants_bar[CONSTANT_HARDENING] += exponent_bar * (1 - r->memory);
        j_bar -= next_bar * r->memory;
        trial_bar = next_bar * memory;
        bar->memory = next_bar * triple_product(sigma);
    }
    triple sigma_bar;
    for (int i = 0; i < 3; i++) {
        const lanes shear_bar = 2 * r->scale * bar->stress.at[i];
        const lanes s_bar = bar->stretch.at[i] +
                            shear_bar * constants[CONSTANT_MU] * (2 * s.at[i] - 1) +
                            j_bar * s.at[NEXT(i)] * s.at[LAST(i)];
        constants_bar[CONSTANT_MU] += shear_bar * s.at[i] * (s.at[i] - 1);
        sigma_bar.at[i] = s_bar;
        if (material == MATERIAL_COROTATED) continue;
        constants_bar[CONSTANT_LEAST_STRETCH] += lanes_where(sigma.at[i] < s.at[i], s_bar);
        constants_bar[CONSTANT_MOST_STRETCH] += lanes_where(sigma.at[i] > s.at[i], s_bar);
        sigma_bar.at[i] = lanes_multiply_add(trial_bar, sigma.at[NEXT(i)] * sigma.at[LAST(i)],
                                             lanes_where(sigma.at[i] == s.at[i], s_bar));
    }
    return sigma_bar;
}

// By the chain rule, which holds for divided differences: sigma, its logarithm, the strain after
// flow, and its exponential.
INLINED void hencky_slopes(const lanes *constants, triple sigma, const principal_response *r,
                           principal_slopes *slopes)
{
    triple s, kept = {{r->scale, r->scale, r->scale}};
    for (int i = 0; i < 3; i++) s.at[i] = lanes_at_least(sigma.at[i], lanes_splat(LEAST_STRETCH));
    if (lanes_any((s.at[0] != sigma.at[0]) | (s.at[1] != sigma.at[1]) | (s.at[2] != sigma.at[2])))
        kept = triple_scale(r->scale, clamp_slopes(sigma, s));
    for (int k = 0; k < 3; k++) {
        const int i = NEXT(k), j = LAST(k);
        const lanes gap = r->deviator.at[i] - r->deviator.at[j];
        const lanes strain = kept.at[k] / lanes_exp_slope(s.at[i], s.at[j], gap);
        slopes->stress.at[k] = 2 * constants[CONSTANT_MU] * strain;
        slopes->stretch.at[k] =
            strain * lanes_exp_slope(r->stretch.at[i], r->stretch.at[j], r->scale * gap);
    }
}

// Of the three Hencky calls together; otherwise as corotated_respond_adjoint.
INLINED triple hencky_adjoint(mpm_material material, const lanes *constants, triple sigma,
                              const principal_response *r, principal_response *bar,
                              lanes *constants_bar)
{
    const bool is_sand = material == MATERIAL_SAND;
    const lanes third = lanes_splat(1. / 3), twice_mu = 2 * constants[CONSTANT_MU];
    const lanes trace = is_sand ? r->trace - r->memory : r->trace,
                pressure_bar = triple_sum(bar->stress);
    constants_bar[CONSTANT_LAMBDA] += pressure_bar * trace;
    constants_bar[CONSTANT_MU] +=
        2 * (r->scale * triple_dot(bar->stress, r->deviator) + pressure_bar * trace * third);

    // Of the strain after flow, which is scale * deviator + trace / 3.
    const lanes common = lanes_multiply_add(bar->volume_ratio, r->volume_ratio,
                                            constants[CONSTANT_LAMBDA] * pressure_bar);
    triple strain_bar;
    for (int i = 0; i < 3; i++)
        strain_bar.at[i] =
            lanes_multiply_add(bar->stretch.at[i], r->stretch.at[i],
                               lanes_multiply_add(twice_mu, bar->stress.at[i], common));
    const lanes mean_bar = triple_sum(strain_bar) * third;
    const lanes radius_bar = triple_dot(strain_bar, r->deviator) * r->inverse_norm;
    lanes trace_bar = mean_bar;
    if (is_sand) {
        trace_bar = lanes_select(r->trace > 0, bar->memory,
                                 mean_bar - constants[CONSTANT_CONE] * radius_bar);
        constants_bar[CONSTANT_CONE] -= radius_bar * trace;
        bar->memory = trace_bar;
    } else {
        constants_bar[CONSTANT_YIELD_STRAIN] += radius_bar;
    }
    triple sigma_bar;
    for (int i = 0; i < 3; i++) {
        const lanes deviator_bar = r->scale * (strain_bar.at[i] - mean_bar -
                                               radius_bar * r->inverse_norm * r->deviator.at[i]);
        sigma_bar.at[i] = lanes_where(sigma.at[i] >= (real)LEAST_STRETCH,
                                      (deviator_bar + trace_bar) /
                                          lanes_at_least(sigma.at[i], lanes_splat(LEAST_STRETCH)));
    }
    return sigma_bar;
}

#endif
