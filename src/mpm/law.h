// Particles whose material is an extension's: tau = sym(P F^T).
#ifndef MPM_LAW_H
#define MPM_LAW_H

#include "src/mpm/material.h"
#include "src/mpm/model.h"

static inline law_group particle_law_group(const material_batch *batch, int k)
{
    const lanes *constants = batch->constants[k]->of;
    return (law_group){batch->law, batch->particles + LANES * k, &batch->trial[k],
                       0,          constants[CONSTANT_LAMBDA],   constants[CONSTANT_MU]};
}

// Sets the stresses and the volume ratios, from the trial deformations.
void law_respond(material_batch *batch);

// After a scatter that has met a stress which is not finite: names the first such particle.
pb_status refuse_law(const mpm_system *system, const solver_context *context);

#endif
