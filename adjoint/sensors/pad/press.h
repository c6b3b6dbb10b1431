// Which samples hold, and which shape a marker is deepest in, is constant between its jumps.
#ifndef ADJOINT_SENSORS_PAD_PRESS_H
#define ADJOINT_SENSORS_PAD_PRESS_H

#include "adjoint/sensors/pad/kernel.h"
#include "adjoint/sensors/posed.h"
#include "src/sensors/pad/press.h"

typedef struct {
    shape frame, gel;
    collider_bar *shapes;
} pad_stance_bar;

// Zeroed; check the arena afterwards. A press's cotangents are those of its volumes, bulges,
// positions and drags.
pad_stance_bar pad_stance_bar_new(const pad_stance *stance, const posed_tree_bar *tree_bar,
                                  arena *memory);
pad_press pad_press_bar_new(const pad_press *press, arena *memory);

void pad_stance_adjoint(const pad_stance *stance, const pad_stance_bar *stance_bar,
                        const posed_tree_bar *tree_bar);

// `depths_bar` goes by marker.
void pad_dents_adjoint(const pad_stance *stance, const pad_material *m, const pad_press *press,
                       const pad_press *press_bar, const double *depths_bar,
                       pad_stance_bar *stance_bar, pad_material *m_bar);
void pad_feet_adjoint(const pad_stance *stance, const double *state, const pad_press *press,
                      const pad_press *press_bar, pad_stance_bar *stance_bar, double *state_bar);

// Turns the anchors' cotangents into those before the step.
void pad_move_anchors_adjoint(const pad_model *pad, const pad_press *press, const double *start,
                              const pad_press *press_bar, double *state_bar);

#endif
