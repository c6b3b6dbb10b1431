#ifndef ADJOINT_RIGID_LINKAGE_H
#define ADJOINT_RIGID_LINKAGE_H

#include "adjoint/rigid/attachment.h"
#include "adjoint/rigid/row.h"
#include "src/rigid/linkage.h"

typedef struct {
    double length;
    double *row; // one for each entry
} linkage_bar;

// Zeroed cotangents of `count` linkages. A row that is a parameter itself, as a joint's gear and a
// fixed tendon's coefficients are, leads straight to that parameter's. NULL if there is no memory.
linkage_bar *linkages_bar_new(const rigid_system *system, const linkage *linkages, int count,
                              const rigid_parameters *parameters_bar, arena *memory);

// Returns the cotangents of the torque and the force, and adds to the two positions'.
spatial site_pair_row_adjoint(const rigid_model *model, const kinematics *placed,
                              const site_pair *pair, vec3 force, vec3 torque,
                              const double *values_bar, spatial *axes_bar, vec3 positions_bar[2]);

#endif
