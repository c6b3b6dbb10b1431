// The isotropic materials that need singular values: from the trial stretches sigma to those after
// plastic flow, and to the principal Kirchhoff stresses.
#ifndef MPM_PRINCIPAL_H
#define MPM_PRINCIPAL_H

#include "src/math/lanes_exponential.h"
#include "src/math/tensor.h"
#include "src/mpm/constants.h"

// A logarithm is taken of no less.
#define LEAST_STRETCH 0.05

// The same struct holds the cotangents of the first four.
typedef struct {
    triple stretch, stress; // [1], [Pa]
    lanes volume_ratio;     // J, the product of the stretches
    lanes memory;           // snow's Jp, or sand's dilation

    // Kept for the adjoint.
    lanes scale; // of the moduli by hardening, or of the deviator by flow
    lanes trace, inverse_norm;
    triple deviator; // of the trial strain
} principal_response;

// tau_i = scale (2 mu s_i (s_i - 1) + lambda J (J - 1)), with s = sigma clamped unless the material
// is elastic. Snow's Jp takes the volume that clamping removes, and scale = exp(hardening (1 -
// Jp)).
INLINED void corotated_respond(mpm_material material, const lanes *constants, triple sigma,
                               lanes memory, principal_response *r)
{
    for (int i = 0; material != MATERIAL_COROTATED && i < 3; i++)
        r->stretch.at[i] =
            lanes_at_most(lanes_at_least(sigma.at[i], constants[CONSTANT_LEAST_STRETCH]),
                          constants[CONSTANT_MOST_STRETCH]);
    if (material == MATERIAL_COROTATED) r->stretch = sigma;
    const lanes j = r->volume_ratio = triple_product(r->stretch);
    r->scale = lanes_splat(1);
    r->memory = memory;
    if (material == MATERIAL_SNOW) {
        r->memory = memory * (triple_product(sigma) / j);
        r->scale = lanes_at_most(lanes_exp(constants[CONSTANT_HARDENING] * (1 - r->memory)),
                                 lanes_splat(MOST_HARDENING));
    }
    const lanes pressure = constants[CONSTANT_LAMBDA] * j * (j - 1);
    for (int i = 0; i < 3; i++) {
        const lanes s = r->stretch.at[i];
        r->stress.at[i] =
            r->scale * lanes_multiply_add(2 * constants[CONSTANT_MU] * s, s - 1, pressure);
    }
}

// Hencky's strain ln sigma, as its trace and its deviator. Sand adds the volume that it has gained.
INLINED void hencky_strain(mpm_material material, triple sigma, lanes memory, principal_response *r)
{
    triple strain;
    for (int i = 0; i < 3; i++) {
        r->stretch.at[i] = lanes_at_least(sigma.at[i], lanes_splat(LEAST_STRETCH));
        strain.at[i] = lanes_log(r->stretch.at[i]);
    }
    const lanes trace = triple_sum(strain);
    for (int i = 0; i < 3; i++) r->deviator.at[i] = strain.at[i] - trace * (real)(1. / 3);
    r->trace = material == MATERIAL_SAND ? trace + memory : trace;
}

// The deviator goes back to the yield surface: a cylinder for von Mises, and for sand a cone whose
// tip takes all tension.
INLINED void hencky_yield(mpm_material material, const lanes *constants, principal_response *r)
{
    const lanes norm = lanes_root(triple_dot(r->deviator, r->deviator));
    lanes radius = constants[CONSTANT_YIELD_STRAIN];
    if (material == MATERIAL_SAND) radius = -constants[CONSTANT_CONE] * r->trace;
    const lane_mask yields = norm > radius;
    r->inverse_norm = lanes_where(yields & (radius >= 0), lanes_inverse_or_zero(norm));
    r->scale = lanes_select(yields, radius * r->inverse_norm, lanes_splat(1));
    if (material == MATERIAL_SAND) r->scale = lanes_where(r->trace <= 0, r->scale);
}

// tau_i = 2 mu strain_i + lambda tr strain. The stretches change by a factor that is exactly 1
// where nothing flows.
INLINED void hencky_respond(mpm_material material, const lanes *constants, lanes memory,
                            principal_response *r)
{
    r->memory = material == MATERIAL_SAND ? lanes_at_least(r->trace, LANES_ZERO) : memory;
    const lanes trace = material == MATERIAL_SAND ? r->trace - r->memory : r->trace;
    const lanes swelling =
        material == MATERIAL_SAND ? (memory - r->memory) * (real)(1. / 3) : LANES_ZERO;
    const lanes twice_mu = 2 * constants[CONSTANT_MU];
    const lanes pressure = (constants[CONSTANT_LAMBDA] + twice_mu * (real)(1. / 3)) * trace;
    for (int i = 0; i < 3; i++) {
        r->stretch.at[i] *=
            lanes_exp(lanes_multiply_add(r->scale - 1, r->deviator.at[i], swelling));
        r->stress.at[i] = lanes_multiply_add(twice_mu * r->scale, r->deviator.at[i], pressure);
    }
    r->volume_ratio = triple_product(r->stretch);
}

#endif
