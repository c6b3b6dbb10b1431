// The coupler's own state after a substep.
#ifndef COUPLING_ADVANCE_H
#define COUPLING_ADVANCE_H

#include "src/coupling/frame.h"

static inline bool ends_step(const coupled_scene *scene)
{
    return scene->own.clock[CLOCK_SUBSTEPS_DONE] + 1 >= scene->model->partners.substeps;
}

// Moves the tools, and keeps the loads and the mocap poses. Fails, naming the tool, if one has gone
// beyond all bounds.
pb_status coupler_advance(const coupled_scene *scene, const carrier *carriers, pb_error *error);

#endif
