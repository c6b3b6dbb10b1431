#ifndef ADJOINT_MATH_QUAT_H
#define ADJOINT_MATH_QUAT_H

#include "adjoint/math/mat3.h"
#include "src/math/quat.h"

static inline void quat_add_to(double *to, quat q)
{
    wide_store(to, wide_load(to) + q);
}

static inline void quat_multiply_adjoint(quat a, quat b, quat c_bar, quat *a_bar, quat *b_bar)
{
    *a_bar += quat_multiply(c_bar, quat_conjugate(b));
    *b_bar += quat_multiply(quat_conjugate(a), c_bar);
}

// Returns q_bar for the rotation q / |q|, given the cotangent of a small rotation vector r in the
// turned axes: dq = q (0, r) / 2.
static inline quat quat_turn_adjoint(quat q, vec3 turn_bar)
{
    return 2 / wide_sum(q * q) * quat_multiply(q, quat_make(0, turn_bar));
}

// The cotangent of a small rotation vector r in world axes, for a unit q: dq = (0, r) q / 2.
static inline vec3 quat_world_turn_adjoint(quat q, quat q_bar)
{
    return 0.5 * quat_vector(quat_multiply(q_bar, quat_conjugate(q)));
}

// Returns r_bar. With t = |r|, q = (cos(t/2), s r) and s = sin(t/2) / t.
static inline vec3 quat_exp_adjoint(vec3 r, quat q_bar)
{
    const double square = vec3_dot(r, r);
    double s, slope; // slope = (ds/dt) / t
    if (square < QUAT_SERIES_BELOW) {
        s = 0.5 - square * (1. / 48 - square * (1. / 3840));
        slope = -1. / 24 + square * (1. / 960 - square * (1. / 107520));
    } else {
        const double angle = sqrt(square);
        s = sin(angle / 2) / angle;
        slope = (cos(angle / 2) / 2 - s) / square;
    }
    const vec3 v_bar = quat_vector(q_bar);
    return s * v_bar + (slope * vec3_dot(v_bar, r) - s / 2 * q_bar[0]) * r;
}

// Returns q_bar. With q = (w, v), r = g v, dg/dw = -2 / |q|^2 and |v| dg/d|v| = 2 w / |q|^2 - g.
static inline quat quat_log_adjoint(quat q, vec3 r_bar)
{
    const double sign = q[0] < 0 ? -1 : 1, w = sign * q[0];
    const vec3 v = sign * quat_vector(q);
    const double square = vec3_dot(v, v), t = square / (w * w), length_square = w * w + square;
    const double g = quat_log_factor(w, square), g_bar = vec3_dot(r_bar, v);
    const double slope = t < QUAT_SERIES_BELOW // (dg/d|v|) / |v|
                             ? -4 / (w * w * w) * (1. / 3 - t * (2. / 5 - t * (3. / 7)))
                             : (2 * w / length_square - g) / square;
    return sign * quat_make(-2 / length_square * g_bar, g * r_bar + slope * g_bar * v);
}

#endif
