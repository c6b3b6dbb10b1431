#ifndef ADJOINT_SENSORS_THERMAL_NETWORK_H
#define ADJOINT_SENSORS_THERMAL_NETWORK_H

#include "adjoint/sensors/thermal/patch.h"
#include "src/sensors/thermal/network.h"

// The nodes' new temperatures, and u = J^-1 times their cotangents. Each argument x of the step's
// equations r = 0 then gets -u . dr/dx.
typedef struct {
    const double *temperatures, *u;
} thermal_balance;

// For all but the contacts. It writes the cotangents of the old temperatures that are not held.
void thermal_advance_adjoint(const thermal_network *network, thermal_balance balance,
                             const adjoint_context *context);

// For the edges of one patch. Its `sites` are NULL if there is no memory.
thermal_patch_bar thermal_patch_adjoint(const thermal_patch *patch, thermal_balance balance,
                                        const posed_tree *tree, const posed_tree_bar *tree_bar,
                                        const adjoint_context *context);

#endif
