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

// The quaternion of a rotation matrix. Each branch is 4 q_i q, for a q_i that is not small.
static inline quat quat_from_axes(mat3 axes)
{
    const vec3 x = axes.x, y = axes.y, z = axes.z;
    const double trace = x[0] + y[1] + z[2];
    if (trace > 0) return quat_normalize((quat){1 + trace, y[2] - z[1], z[0] - x[2], x[1] - y[0]});
    if (x[0] > y[1] && x[0] > z[2])
        return quat_normalize((quat){y[2] - z[1], 1 + 2 * x[0] - trace, y[0] + x[1], z[0] + x[2]});
    if (y[1] > z[2])
        return quat_normalize((quat){z[0] - x[2], y[0] + x[1], 1 + 2 * y[1] - trace, z[1] + y[2]});
    return quat_normalize((quat){x[1] - y[0], z[0] + x[2], z[1] + y[2], 1 + 2 * z[2] - trace});
}

#endif
