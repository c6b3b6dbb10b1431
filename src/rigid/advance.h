// Moving positions along velocities.
#ifndef RIGID_ADVANCE_H
#define RIGID_ADVANCE_H

#include "src/rigid/model.h"

// next = qpos + duration qvel; a rotation becomes q / |q| times exp(duration w), with w in the
// body's axes.
void positions_advance(const rigid_model *model, const double *qpos, const double *qvel,
                       double duration, double *next);

#endif
