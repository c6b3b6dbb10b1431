// Bodies of material points as plain data: what a reader makes of a file. They are already sampled.
#ifndef MPM_DESCRIPTION_H
#define MPM_DESCRIPTION_H

#include "src/base/domain.h"
#include "src/extension/description.h"
#include "src/particles/description.h"

typedef enum {
    MATERIAL_COROTATED,
    MATERIAL_NEOHOOKEAN,
    MATERIAL_LIQUID,
    MATERIAL_PLASTIC, // von Mises
    MATERIAL_CLAMPED,
    MATERIAL_SNOW,
    MATERIAL_SAND,
    MATERIAL_MUSCLE,
    MATERIAL_COUNT
} mpm_material;
#define MATERIAL_WORDS "corotated neohookean liquid plastic clamped snow sand muscle"

// src/mpm/properties.h has their names, units, bounds and defaults, and the materials that use
// them.
typedef enum {
    PROPERTY_VOLUME, // of one particle at rest; the reader works it out
    PROPERTY_DENSITY,
    PROPERTY_YOUNG,
    PROPERTY_POISSON,
    PROPERTY_BULK,
    PROPERTY_VISCOSITY,
    PROPERTY_YIELD,
    PROPERTY_COMPRESSION,
    PROPERTY_STRETCH,
    PROPERTY_HARDENING,
    PROPERTY_FRICTION_ANGLE,
    PROPERTY_FIBRE,
    PROPERTY_COUNT
} mpm_property;

typedef struct {
    // A shape's come block by block of 4 x 4 x 4 cells, which is what makes a substep fast. Their
    // spacing is only for drawing.
    particle_body_description particles;
    mpm_material material;
    property_values properties[PROPERTY_COUNT];
    const law_description *law; // or NULL

    const int *pinned; // in rising order; they hold the grid nodes that they reach
    int pinned_count;

    // A muscle's activation has one entry for each group.
    const int *groups; // of each particle, or -1 for one that is passive
    const char *const *group_names;
    const double *activations; // at the start
    int group_count;           // at least 1 for a muscle
} mpm_body_description;

enum { MOST_GRID_CELLS = 1 << 17 };

// Nodes lie at lower + cell * (i, j, k). The walls are at the first and the last of them.
typedef struct {
    double cell; // [m]
    double lower[3];
    int cells[3]; // from 1 to MOST_GRID_CELLS
} mpm_grid_description;

typedef struct {
    mpm_grid_description grid;
    mpm_body_description *bodies;
    int body_count;
    int blade_count; // the scene's colliders that cut
} mpm_description;

#endif
