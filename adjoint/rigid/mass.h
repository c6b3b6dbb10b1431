#ifndef ADJOINT_RIGID_MASS_H
#define ADJOINT_RIGID_MASS_H

#include "adjoint/rigid/motion.h"

// The adjoint of mass_matrix for the cotangent scale x y^T, the only kind that a solve gives. It
// adds the derivative of scale x . M y = scale (sum of X . I Y over bodies + armature) to the
// inertias', the armatures' and both motions' cotangents, in O(n).
void mass_matrix_adjoint(const rigid_model *model, rigid_span span, const kinematics *placed,
                         double scale, const motion *x, const motion *y,
                         const kinematics_bar *placed_bar, double *armature_bar);

#endif
