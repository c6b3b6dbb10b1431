#ifndef ADJOINT_COUPLING_EXCHANGE_H
#define ADJOINT_COUPLING_EXCHANGE_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/exchange.h"

// In both `context` is the rigid solver's, and false means that there is no memory.

// After the adjoints of every solver's second half. `frame_bar` has its sets, and gets the rest.
bool coupler_exchange_adjoint(const coupled_scene *scene, const adjoint_context *context,
                              const coupler_frame *frame, const rigid_frame *rigid,
                              coupler_frame_bar *frame_bar, const coupled_scene_bar *bar);

// For coupler_drift and coupler_place.
bool coupler_drift_adjoint(const coupled_scene *scene, const adjoint_context *context,
                           const coupler_frame *frame, const coupler_frame_bar *frame_bar,
                           const coupled_scene_bar *bar);

#endif
