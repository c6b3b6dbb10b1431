// The coupler's own state after a substep.
#ifndef COUPLING_ADVANCE_H
#define COUPLING_ADVANCE_H

#include "src/coupling/frame.h"

// In the step, with this one.
static inline int substeps_left(const coupled_scene *scene)
{
    const int count = scene->model->partners.substeps;
    return count - (int)clamp(scene->own.clock[CLOCK_SUBSTEPS_DONE], 0, count - 1);
}

static inline bool ends_step(const coupled_scene *scene)
{
    return substeps_left(scene) == 1;
}

// Moves the tools, and keeps the loads and the mocap poses. Fails, naming the tool, if one has gone
// beyond all bounds.
pb_status coupler_advance(const coupled_scene *scene, const carrier *carriers, pb_error *error);

#endif
