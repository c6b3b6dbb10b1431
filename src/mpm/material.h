// The materials: from a particle's strain and its rate to its stress, and to its next strain.
#ifndef MPM_MATERIAL_H
#define MPM_MATERIAL_H

#include "src/extension/law.h"
#include "src/mpm/groups.h"
#include "src/mpm/principal.h"

// An inverted neo-Hookean particle has the pressure of one with this volume ratio.
#define LEAST_VOLUME_RATIO 1e-4

// The same structs hold the cotangents.
typedef struct {
    tensor rate;        // C [1/s], the gradient of the velocity
    tensor deformation; // F, its elastic part; a liquid has none
    lanes memory;       // a liquid's J, snow's Jp, or sand's dilation
} strain_state;

typedef struct {
    lanes of[CONSTANT_COUNT];
    lanes activation;
} material_constants;

// Up to BATCH groups of particles, all of one material.
typedef struct {
    mpm_material material;
    int count;
    double substep; // h [s]
    const strain_state *start[BATCH];
    const material_constants *constants[BATCH];
    law_values law;       // with no fields, unless an extension gives the stress
    const int *particles; // for that

    // Results.
    tensor stress[BATCH]; // Kirchhoff's [Pa]
    tensor trial[BATCH];  // (I + h C) F
    svd parts[BATCH];
    principal_response principal[BATCH]; // every material gives its volume ratio and memory here
    bool has_failed;                     // a law gave no finite stress
} material_batch;

static inline bool material_deforms(mpm_material material)
{
    return material != MATERIAL_LIQUID;
}

static inline bool material_remembers(mpm_material material)
{
    return material == MATERIAL_LIQUID || material == MATERIAL_SNOW || material == MATERIAL_SAND;
}

static inline bool material_flows(mpm_material material)
{
    return material == MATERIAL_PLASTIC || material == MATERIAL_SAND ||
           material == MATERIAL_CLAMPED || material == MATERIAL_SNOW;
}

void material_respond(material_batch *batch);

// After that, turns each trial F into the next one, with the stretches that flow has left.
void material_flow(material_batch *batch);

#endif
