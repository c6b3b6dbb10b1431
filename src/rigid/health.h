// Checks of a state, with messages that name the body.
#ifndef RIGID_HEALTH_H
#define RIGID_HEALTH_H

#include "src/rigid/model.h"

// Every quaternion must have a direction. `inputs` may be NULL.
pb_status check_rotations(const rigid_model *model, const double *qpos, const rigid_inputs *inputs,
                          pb_error *error);

// A state has diverged if an entry is not a number, or is beyond 1e10 in SI units.
pb_status check_divergence(const rigid_model *model, const rigid_state *before,
                           const rigid_state *after, pb_error *error);

// Says which entry of a state, or of its cotangent, is the largest, with its body or actuator.
// An entry that is not a number counts as the largest.
typedef struct {
    char text[512];
    double value;
} culprit;

culprit find_culprit(const rigid_model *model, const double *state);

// Whether all of a state's fields, which lie together from qpos on, are within `limit`.
static inline bool state_is_within(const rigid_model *model, const double *state, double limit)
{
    long long outside = 0;
    for (size_t i = 0; i < model->warm_start; i++) outside |= !(fabs(state[i]) <= limit);
    return !outside;
}

#endif
