#ifndef ADJOINT_SENSORS_THERMAL_PATCH_H
#define ADJOINT_SENSORS_THERMAL_PATCH_H

#include "adjoint/sensors/posed.h"
#include "src/sensors/thermal/patch.h"

// The cotangents of a patch's results.
typedef struct {
    const patch_site *sites; // their positions, overlaps and areas
    double resistance;
} thermal_patch_bar;

// Goes back to the contacts, and through them to the geoms. False if there is no memory.
bool patch_adjoint(const thermal_model *model, const thermal_patch *patch, thermal_patch_bar bar,
                   const posed_tree *tree, const posed_tree_bar *tree_bar,
                   const adjoint_context *context);

#endif
