// The rigid bodies in the force fields, and the inputs that tell the rigid solver of outer loads.
#ifndef COUPLING_INSTANT_H
#define COUPLING_INSTANT_H

#include "src/coupling/frame.h"

// Poses the bodies if `needs_poses` says so, or if fields act on them.
pb_status instant_compute(const coupled_scene *scene, bool needs_poses, arena *memory,
                          coupled_instant *instant, pb_error *error);

// A body's centre of mass, for a body that can move.
force_target body_target(const rigid_model *model, const coupled_instant *instant, int body);

// A copy of the rigid solver's inputs, with the fields' forces added to xfrc_applied. NULL if there
// is no memory.
double *inputs_with_fields(const coupled_scene *scene, const coupled_instant *instant,
                           arena *memory);

// For sensors: the same at the scene's state, and with the points' loads of the last substep.
pb_status sensed_inputs(const coupled_scene *scene, arena *memory, coupled_instant *instant,
                        double **inputs, pb_error *error);

#endif
