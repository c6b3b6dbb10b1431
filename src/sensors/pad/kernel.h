// What a source does to a marker at the offset r from it, with G = exp(-lambda r^2). On a grid and
// off it the kernel is the same.
#ifndef SENSORS_PAD_KERNEL_H
#define SENSORS_PAD_KERNEL_H

#include "src/sensors/pad/model.h"

#define ROOT_OF_TWO_E 2.33164398159712420336

// The properties, with a thickness of 0 where the pad has none. It also holds their cotangents.
typedef struct {
    double of[PAD_PROPERTY_COUNT];
} pad_material;

static inline pad_material pad_material_of(const pad_model *pad, const double *parameters)
{
    pad_material m = {0};
    for (int k = 0; k < (pad->layer ? PAD_PROPERTY_COUNT : PAD_THICKNESS); k++)
        m.of[k] = parameters[pad->properties[k]];
    return m;
}

// The marker moves by `radial` r for each unit of a H, and by `normal` n for each of
// a H (H / H0)^(p - 1). The same struct holds the cotangents.
typedef struct {
    double radial, normal;
} dilation;

// [1/m] K2 / r, and its slope in the thickness.
typedef struct {
    double value, thickness_slope;
} incompressible_flow;

static inline incompressible_flow incompressible_at(const pad_model *pad, const pad_material *m,
                                                    double square)
{
    if (!pad->layer)
        return (incompressible_flow){2 * pad->spacing / (square + pad->spacing * pad->spacing), 0};
    const double z = m->of[PAD_THICKNESS];
    double stretch;
    const double g = layer_profile(pad->layer, sqrt(square) / z, &stretch);
    return (incompressible_flow){g / z, -(g + stretch) / (z * z)};
}

// K = c K1 + (1 - c) K2, and each has a peak of 1: K1 = sqrt(2 e lambda) r G.
static inline dilation dilation_at(const pad_model *pad, const pad_material *m, double square)
{
    const double lambda = m->of[PAD_LAMBDA_D], c = m->of[PAD_COMPRESSIBILITY];
    const double weight = m->of[PAD_DILATE_SCALE] * lambda / PI, bell = exp(-lambda * square);
    const double rest = c < 1 ? (1 - c) * incompressible_at(pad, m, square).value : 0;
    return (dilation){weight * (c * ROOT_OF_TWO_E * sqrt(lambda) * bell + rest), weight * bell};
}

// [1/m^2] the shear's kernel is this times G.
static inline double shear_weight(const pad_material *m)
{
    return m->of[PAD_SHEAR_SCALE] * m->of[PAD_LAMBDA_S] / PI;
}

#endif
