#ifndef ADJOINT_RIGID_MOTION_H
#define ADJOINT_RIGID_MOTION_H

#include "adjoint/rigid/kinematics.h"
#include "src/rigid/motion.h"

// Joint rates, the spatial motions that they spread to, and those motions' cotangents. Products
// such as u . M a and u . J^T f are sums over bodies of such motions, so no adjoint needs a dense
// matrix.
typedef struct {
    const double *rates;
    spatial *value, *bar;
} motion;

// Spreads over the whole scene, with zero cotangents; check the arena afterwards.
static inline motion motion_new(const rigid_model *model, const kinematics *placed,
                                const double *rates, arena *memory)
{
    const motion made = {rates, dof_spatials_new(model, memory),
                         dof_spatials_zeroed(model, memory)};
    if (made.value) motion_spread(model, model->whole, placed->axes, rates, made.value);
    return made;
}

// Uses up the motion's cotangents. `rates_bar` may be NULL.
void motion_spread_adjoint(const rigid_model *model, rigid_span span, const spatial *axes,
                           const motion *spread, spatial *axes_bar, double *rates_bar);

#endif
