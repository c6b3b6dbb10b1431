// What derives from the geoms' descriptions and parameters.
#ifndef RIGID_GEOMS_H
#define RIGID_GEOMS_H

#include "src/math/spatial.h"
#include "src/rigid/fields.h"

typedef struct rigid_system rigid_system;

typedef struct {
    pose placement;
    vec3 size;
    double reach; // the bounding radius, plus margin and gap [m]
} geom_constants;

// NULL if there is no memory.
geom_constants *geoms_new(const rigid_model *model, arena *memory);

pb_status geoms_prepare(rigid_system *system, pb_error *error);

#endif
