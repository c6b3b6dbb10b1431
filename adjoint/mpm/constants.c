#include "adjoint/mpm/constants.h"

#include "src/math/vec3.h"

static void own_adjoint(mpm_material material, const double *p, const double *bar, double *p_bar)
{
    const double young = p[PROPERTY_YOUNG], poisson = p[PROPERTY_POISSON];
    if (material == MATERIAL_PLASTIC) {
        const double share = sqrt(2. / 3) * bar[CONSTANT_YIELD_STRAIN] / young;
        p_bar[PROPERTY_YIELD] += share * (1 + poisson);
        p_bar[PROPERTY_POISSON] += share * p[PROPERTY_YIELD];
        p_bar[PROPERTY_YOUNG] -= share * p[PROPERTY_YIELD] * (1 + poisson) / young;
    } else if (material == MATERIAL_SAND) {
        const double angle = p[PROPERTY_FRICTION_ANGLE],
                     share = bar[CONSTANT_CONE] / (1 - 2 * poisson);
        const double rise = sqrt(2. / 3) * 6 * cos(angle) / ((3 - sin(angle)) * (3 - sin(angle)));
        p_bar[PROPERTY_FRICTION_ANGLE] += share * (1 + poisson) * rise;
        p_bar[PROPERTY_POISSON] += share * friction_slope(angle) * 3 / (1 - 2 * poisson);
    } else if (material == MATERIAL_CLAMPED || material == MATERIAL_SNOW) {
        p_bar[PROPERTY_COMPRESSION] -= bar[CONSTANT_LEAST_STRETCH];
        p_bar[PROPERTY_STRETCH] += bar[CONSTANT_MOST_STRETCH];
        p_bar[PROPERTY_HARDENING] += bar[CONSTANT_HARDENING];
    } else if (material == MATERIAL_MUSCLE) {
        const vec3 fibre = vec3_load(p + PROPERTY_FIBRE), n = vec3_normalize(fibre);
        const vec3 scaled_bar = vec3_load(bar + CONSTANT_FIBRE);
        p_bar[PROPERTY_YOUNG] += vec3_dot(scaled_bar, n) / (2 * sqrt(young));
        vec3_add_to(p_bar + PROPERTY_FIBRE,
                    sqrt(young) / vec3_norm(fibre) * vec3_reject(scaled_bar, n));
    }
}

void constants_derive_adjoint(mpm_material material, const property_row *properties, double cell,
                              const double constants_bar[CONSTANT_COUNT],
                              property_row *properties_bar)
{
    const double *p = properties->of, *bar = constants_bar, cell_volume = cell * cell * cell;
    double *p_bar = properties_bar->of;
    p_bar[PROPERTY_VOLUME] +=
        (bar[CONSTANT_VOLUME] + p[PROPERTY_DENSITY] * bar[CONSTANT_MASS]) / cell_volume;
    p_bar[PROPERTY_DENSITY] += bar[CONSTANT_MASS] * p[PROPERTY_VOLUME] / cell_volume;
    p_bar[PROPERTY_VISCOSITY] += bar[CONSTANT_VISCOSITY];
    if (material == MATERIAL_LIQUID) {
        p_bar[PROPERTY_BULK] += bar[CONSTANT_LAMBDA];
        return;
    }
    const double young = p[PROPERTY_YOUNG], poisson = p[PROPERTY_POISSON];
    const double for_mu = 1 / (2 + 2 * poisson),
                 for_lambda = 1 / ((1 + poisson) * (1 - 2 * poisson));
    p_bar[PROPERTY_YOUNG] +=
        bar[CONSTANT_MU] * for_mu + bar[CONSTANT_LAMBDA] * poisson * for_lambda;
    p_bar[PROPERTY_POISSON] +=
        young * (bar[CONSTANT_LAMBDA] * (1 + 2 * poisson * poisson) * for_lambda * for_lambda -
                 bar[CONSTANT_MU] * 2 * for_mu * for_mu);
    own_adjoint(material, p, bar, p_bar);
}
