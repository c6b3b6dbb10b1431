#include "src/mpm/constants.h"

#include "src/math/vec3.h"

double friction_slope(double angle)
{
    return sqrt(2. / 3) * 2 * sin(angle) / (3 - sin(angle));
}

void constants_derive(mpm_material material, const property_row *properties, double cell,
                      double constants[CONSTANT_COUNT])
{
    const double *p = properties->of, young = p[PROPERTY_YOUNG], poisson = p[PROPERTY_POISSON];
    memset(constants, 0, sizeof *constants * CONSTANT_COUNT);
    constants[CONSTANT_VOLUME] = p[PROPERTY_VOLUME] / (cell * cell * cell);
    constants[CONSTANT_MASS] = p[PROPERTY_DENSITY] * constants[CONSTANT_VOLUME];
    constants[CONSTANT_VISCOSITY] = p[PROPERTY_VISCOSITY];
    if (material == MATERIAL_LIQUID) {
        constants[CONSTANT_LAMBDA] = p[PROPERTY_BULK];
        return;
    }
    constants[CONSTANT_MU] = young / (2 + 2 * poisson);
    constants[CONSTANT_LAMBDA] = young * poisson / ((1 + poisson) * (1 - 2 * poisson));
    if (material == MATERIAL_PLASTIC) {
        constants[CONSTANT_YIELD_STRAIN] = sqrt(2. / 3) * p[PROPERTY_YIELD] * (1 + poisson) / young;
    } else if (material == MATERIAL_SAND) {
        // (3 lambda + 2 mu) / (2 mu) = (1 + nu) / (1 - 2 nu)
        constants[CONSTANT_CONE] =
            friction_slope(p[PROPERTY_FRICTION_ANGLE]) * (1 + poisson) / (1 - 2 * poisson);
    } else if (material == MATERIAL_CLAMPED || material == MATERIAL_SNOW) {
        constants[CONSTANT_LEAST_STRETCH] = 1 - p[PROPERTY_COMPRESSION];
        constants[CONSTANT_MOST_STRETCH] = 1 + p[PROPERTY_STRETCH];
        constants[CONSTANT_HARDENING] = p[PROPERTY_HARDENING];
    } else if (material == MATERIAL_MUSCLE) {
        vec3_store(constants + CONSTANT_FIBRE,
                   sqrt(young) * vec3_normalize(vec3_load(p + PROPERTY_FIBRE)));
    }
}
