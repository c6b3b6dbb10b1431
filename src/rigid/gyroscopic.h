// The velocity derivative of a free body's bias force, in its own axes. With spin w, first moment
// p = mass ipos and inertia I about the body's origin, that force is w x (w x p), with the torque
// w x I w.
#ifndef RIGID_GYROSCOPIC_H
#define RIGID_GYROSCOPIC_H

#include "src/math/spatial.h"

// The change of both for a change of the spin.
static inline spatial gyroscopic_derivative(const inertia *body, vec3 spin, vec3 change)
{
    const spatial held = inertia_apply(body, (spatial){spin, VEC3_ZERO});
    const spatial changed = inertia_apply(body, (spatial){change, VEC3_ZERO});
    return (spatial){vec3_cross(change, held.angular) + vec3_cross(spin, changed.angular),
                     vec3_cross(change, held.linear) + vec3_cross(spin, changed.linear)};
}

#endif
