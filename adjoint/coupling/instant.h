#ifndef ADJOINT_COUPLING_INSTANT_H
#define ADJOINT_COUPLING_INSTANT_H

#include "adjoint/coupling/frame.h"
#include "src/coupling/instant.h"

// Zeroed; check the arena afterwards.
coupled_instant_bar instant_bar_new(const rigid_model *model, const coupled_instant *instant,
                                    arena *memory);

// Uses up `instant_bar`.
void instant_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                     const coupled_instant_bar *instant_bar, const coupled_scene_bar *bar);

// Each returns false if there is no memory.
bool inputs_with_fields_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                                const double *inputs_bar, arena *scratch,
                                const coupled_instant_bar *instant_bar,
                                const coupled_scene_bar *bar);
bool sensed_inputs_adjoint(const coupled_scene *scene, const coupled_instant *instant,
                           const double *inputs_bar, arena *scratch, const coupled_scene_bar *bar);

#endif
