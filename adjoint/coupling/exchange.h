#ifndef ADJOINT_COUPLING_EXCHANGE_H
#define ADJOINT_COUPLING_EXCHANGE_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/exchange.h"

// For coupler_exchange and coupler_place, after the adjoints of every solver's second half.
// `context` is the rigid solver's. Returns false if there is no memory.
bool coupler_exchange_adjoint(const coupled_scene *scene, const adjoint_context *context,
                              const coupler_frame *frame, const rigid_frame *rigid,
                              const point_set_bar *const *sets_bar, const coupled_scene_bar *bar);

#endif
