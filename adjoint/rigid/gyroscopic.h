#ifndef ADJOINT_RIGID_GYROSCOPIC_H
#define ADJOINT_RIGID_GYROSCOPIC_H

#include "adjoint/math/spatial.h"
#include "src/rigid/gyroscopic.h"

// Adds to body_bar and returns spin_bar. The change is the solve's unknown, and needs none.
static inline vec3 gyroscopic_derivative_adjoint(const inertia *body, vec3 spin, vec3 change,
                                                 spatial result_bar, inertia *body_bar)
{
    const spatial changed = inertia_apply(body, (spatial){change, VEC3_ZERO});
    const spatial held_bar = {vec3_cross(result_bar.angular, change),
                              vec3_cross(result_bar.linear, change)};
    const spatial changed_bar = {vec3_cross(result_bar.angular, spin),
                                 vec3_cross(result_bar.linear, spin)};
    inertia_product_adjoint(body, held_bar, (spatial){spin, VEC3_ZERO}, body_bar);
    inertia_product_adjoint(body, changed_bar, (spatial){change, VEC3_ZERO}, body_bar);
    return vec3_cross(changed.angular, result_bar.angular) +
           vec3_cross(changed.linear, result_bar.linear) + inertia_apply(body, held_bar).angular;
}

#endif
