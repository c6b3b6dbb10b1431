#ifndef ADJOINT_RIGID_CONE_H
#define ADJOINT_RIGID_CONE_H

#include "src/rigid/cone.h"

// The cotangent of the slope mu, which counts only while the cone slides. That of y is
// -cone_stiffen(force_bar), and that of the weight D is force_bar . force / D.
static inline double cone_slope_adjoint(const block_force *responses, int length, double mu,
                                        const wide *forces_bar)
{
    wide along = wide_splat(0), slips = wide_splat(0);
    for (int b = 0; b < length; b++) {
        along += responses[b].slip * forces_bar[b];
        slips += wide_absolute(responses[b].slip);
    }
    if (!wide_any(slips != 0)) return 0;
    // force_bar . force = push (normal_bar - mu slip_bar), push = weight (mu T - N)
    const double push = responses->force[0], slip_bar = wide_sum(along);
    const double speed = push * mu / responses->stiffness[1];
    const double push_slope = responses->stiffness[0] * speed - 2 * mu * push / (1 + mu * mu);
    return push_slope * (forces_bar[0][0] - mu * slip_bar) - push * slip_bar;
}

#endif
