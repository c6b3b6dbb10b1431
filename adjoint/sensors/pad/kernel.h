#ifndef ADJOINT_SENSORS_PAD_KERNEL_H
#define ADJOINT_SENSORS_PAD_KERNEL_H

#include "src/sensors/pad/kernel.h"

static inline void pad_material_adjoint(const pad_model *pad, const pad_material *m_bar,
                                        double *parameters_bar)
{
    for (int k = 0; k < (pad->layer ? PAD_PROPERTY_COUNT : PAD_THICKNESS); k++)
        parameters_bar[pad->properties[k]] += m_bar->of[k];
}

// Markers do not move in the pad, so the offset has no cotangent.
static inline void dilation_adjoint(const pad_model *pad, const pad_material *m, double square,
                                    dilation bar, pad_material *m_bar)
{
    const double lambda = m->of[PAD_LAMBDA_D], c = m->of[PAD_COMPRESSIBILITY];
    const double scale = m->of[PAD_DILATE_SCALE], weight = scale * lambda / PI;
    const double bell = exp(-lambda * square), first = ROOT_OF_TWO_E * sqrt(lambda) * bell;
    const incompressible_flow second = incompressible_at(pad, m, square);
    const double weight_bar = bar.radial * (c * first + (1 - c) * second.value) + bar.normal * bell;
    m_bar->of[PAD_DILATE_SCALE] += weight_bar * lambda / PI;
    m_bar->of[PAD_LAMBDA_D] += scale / PI * (weight_bar + bar.radial * c * first / 2) -
                               weight * square * (bar.radial * c * first + bar.normal * bell);
    m_bar->of[PAD_COMPRESSIBILITY] += weight * bar.radial * (first - second.value);
    m_bar->of[PAD_THICKNESS] += weight * bar.radial * (1 - c) * second.thickness_slope;
}

static inline void shear_weight_adjoint(const pad_material *m, double weight_bar,
                                        pad_material *m_bar)
{
    m_bar->of[PAD_SHEAR_SCALE] += weight_bar * m->of[PAD_LAMBDA_S] / PI;
    m_bar->of[PAD_LAMBDA_S] += weight_bar * m->of[PAD_SHEAR_SCALE] / PI;
}

#endif
