// Quaternions (w, x, y, z), scalar first. A quat is a wide value, like a vec3.
#ifndef MATH_QUAT_H
#define MATH_QUAT_H

#include "src/math/mat3.h"

typedef wide quat;

#define QUAT_IDENTITY ((quat){1, 0, 0, 0})

// Below this squared angle (or squared sine) series replace the quotients in exp and log.
#define QUAT_SERIES_BELOW 1e-4

static inline quat quat_make(double w, vec3 v)
{
    return (quat){w, v[0], v[1], v[2]};
}

static inline vec3 quat_vector(quat q)
{
    return vec3_make(q[1], q[2], q[3]);
}

static inline quat quat_conjugate(quat q)
{
    return q * (wide){1, -1, -1, -1};
}

static inline double quat_norm(quat q)
{
    return sqrt(wide_sum(q * q));
}

static inline quat quat_normalize(quat q)
{
    return q * (1 / quat_norm(q));
}

static inline quat quat_multiply(quat a, quat b)
{
    const quat i = wide_permute(b, 1, 0, 3, 2) * (wide){-1, 1, -1, 1};
    const quat j = wide_permute(b, 2, 3, 0, 1) * (wide){-1, 1, 1, -1};
    const quat k = wide_permute(b, 3, 2, 1, 0) * (wide){-1, -1, 1, 1};
    return wide_scale_add(a[1], i, a[0] * b) + wide_scale_add(a[3], k, a[2] * j);
}

// The rotation matrix of a unit quaternion.
static inline mat3 quat_to_mat3(quat q)
{
    const double w = q[0], x = q[1], y = q[2], z = q[3];
    return (mat3){vec3_make(1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
                  vec3_make(2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
                  vec3_make(2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))};
}

// The quaternion of a rotation matrix, from the largest of its four components.
static inline quat quat_from_mat3(mat3 r)
{
    const double xx = r.x[0], yy = r.y[1], zz = r.z[2];
    const double wx = r.y[2] - r.z[1], wy = r.z[0] - r.x[2], wz = r.x[1] - r.y[0];
    const double xy = r.x[1] + r.y[0], xz = r.x[2] + r.z[0], yz = r.y[2] + r.z[1];
    if (xx + yy + zz > 0) return quat_normalize((quat){1 + xx + yy + zz, wx, wy, wz});
    if (xx > yy && xx > zz) return quat_normalize((quat){wx, 1 + xx - yy - zz, xy, xz});
    if (yy > zz) return quat_normalize((quat){wy, xy, 1 - xx + yy - zz, yz});
    return quat_normalize((quat){wz, xz, yz, 1 - xx - yy + zz});
}

// The turn by `angle` [rad] about a unit axis.
static inline quat quat_from_axis_angle(vec3 axis, double angle)
{
    return quat_make(cos(angle / 2), sin(angle / 2) * axis);
}

// The turn by the rotation vector r: (cos(t/2), r sin(t/2) / t), t = |r|.
static inline quat quat_exp(vec3 r)
{
    const double square = vec3_dot(r, r);
    if (square < QUAT_SERIES_BELOW)
        return quat_make(1 - square * (1. / 8 - square * (1. / 384 - square * (1. / 46080))),
                         (0.5 - square * (1. / 48 - square * (1. / 3840))) * r);
    const double angle = sqrt(square);
    return quat_make(cos(angle / 2), sin(angle / 2) / angle * r);
}

// The factor g of log q = g v for q = (w, v), w >= 0: 2 atan(|v| / w) / |v|.
static inline double quat_log_factor(double w, double square)
{
    const double t = square / (w * w);
    if (t < QUAT_SERIES_BELOW) return 2 / w * (1 - t * (1. / 3 - t * (1. / 5 - t * (1. / 7))));
    return 2 * atan2(sqrt(square), w) / sqrt(square);
}

// The shortest rotation vector of q, whatever its length.
static inline vec3 quat_log(quat q)
{
    if (q[0] < 0) q = -q;
    const vec3 v = quat_vector(q);
    return quat_log_factor(q[0], vec3_dot(v, v)) * v;
}

#endif
