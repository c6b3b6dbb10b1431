// Frames within frames, as scene files nest them.
#ifndef IO_POSE_H
#define IO_POSE_H

#include "src/math/quat.h"

// A position and an orientation in a parent's frame.
typedef struct {
    vec3 position;
    quat orientation;
} pose;

#define POSE_IDENTITY ((pose){VEC3_ZERO, QUAT_IDENTITY})

static inline pose pose_load(const double *position, const double *orientation)
{
    return (pose){vec3_load(position), wide_load(orientation)};
}

static inline void pose_store(pose from, double *position, double *orientation)
{
    vec3_store(position, from.position);
    wide_store(orientation, from.orientation);
}

static inline vec3 pose_turn(pose frame, vec3 direction)
{
    return mat3_apply(quat_to_mat3(frame.orientation), direction);
}

static inline vec3 pose_apply(pose frame, vec3 point)
{
    return frame.position + pose_turn(frame, point);
}

static inline pose pose_compose(pose outer, pose inner)
{
    return (pose){pose_apply(outer, inner.position),
                  quat_multiply(outer.orientation, inner.orientation)};
}

static inline pose pose_inverse(pose of)
{
    const pose back = {VEC3_ZERO, quat_conjugate(of.orientation)};
    return (pose){-pose_turn(back, of.position), back.orientation};
}

#endif
