#include "adjoint/coupling/drift.h"

vec3 points_drift_adjoint(const point_set *points, double substep, const point_set_bar *bar)
{
    const vec3 *results_bar = (const vec3 *)bar->velocities;
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < points->count; i++) sum += results_bar[i];
    return substep * sum;
}
