// Placing the tools and the geoms at a substep's start.
#ifndef COUPLING_OBSTACLES_H
#define COUPLING_OBSTACLES_H

#include "src/coupling/frame.h"

// Gives the frame its carriers, obstacles and blades. A body's motion is so far only that of the
// mocap body above it, if there is one.
pb_status obstacles_place(const coupled_scene *scene, arena *memory, coupler_frame *frame,
                          pb_error *error);

// Whether mocap bodies have velocities: from the second step on.
static inline bool mocaps_move(const coupled_scene *scene)
{
    return scene->model->mocap_count && scene->own.clock[CLOCK_HAS_LAST_POSES] != 0;
}

// The motion of a mocap body's position that leads from its last pose to this one in a step.
spatial mocap_motion(const coupled_scene *scene, int mocap);

#endif
