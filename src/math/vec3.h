// Vectors in space. A vec3 is a wide value whose last lane is zero, so +, - and scaling by a
// double are written as operators, and v[i] is a component.
#ifndef MATH_VEC3_H
#define MATH_VEC3_H

#include <math.h>

#include "src/math/wide.h"

#define PI 3.14159265358979323846

// Lengths, weights and denominators below this count as zero.
#define TINY 1e-15

typedef wide vec3;

#define VEC3_ZERO ((vec3){0, 0, 0, 0})

static inline double smaller(double a, double b)
{
    return a < b ? a : b;
}

static inline double larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double x, double low, double high)
{
    return x < low ? low : x > high ? high : x;
}

static inline vec3 vec3_make(double x, double y, double z)
{
    return (vec3){x, y, z, 0};
}

static inline vec3 vec3_unit(int axis)
{
    return vec3_make(axis == 0, axis == 1, axis == 2);
}

static inline vec3 vec3_load(const double *from)
{
    return vec3_make(from[0], from[1], from[2]);
}

static inline void vec3_store(double *to, vec3 a)
{
    for (int i = 0; i < 3; i++) to[i] = a[i];
}

static inline void vec3_add_to(double *to, vec3 a)
{
    for (int i = 0; i < 3; i++) to[i] += a[i];
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return wide_sum(a * b);
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    // Not fused, so that the cross product of equal vectors is exactly zero.
    const vec3 turned = a * wide_permute(b, 1, 2, 0, 3) - wide_permute(a, 1, 2, 0, 3) * b;
    return wide_permute(turned, 1, 2, 0, 3);
}

static inline double vec3_norm(vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline vec3 vec3_normalize(vec3 a)
{
    return a * (1 / vec3_norm(a));
}

// The part of `a` that is orthogonal to the unit vector `n`.
static inline vec3 vec3_reject(vec3 a, vec3 n)
{
    return wide_scale_add(-vec3_dot(a, n), n, a);
}

#endif
