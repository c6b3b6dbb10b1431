// 3x3 matrices, stored by columns.
#ifndef MATH_MAT3_H
#define MATH_MAT3_H

#include "src/math/vec3.h"

typedef struct {
    vec3 x, y, z;
} mat3;

#define MAT3_IDENTITY ((mat3){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}})

static inline mat3 mat3_diagonal(vec3 d)
{
    return (mat3){vec3_make(d[0], 0, 0), vec3_make(0, d[1], 0), vec3_make(0, 0, d[2])};
}

static inline mat3 mat3_add(mat3 a, mat3 b)
{
    return (mat3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline mat3 mat3_scale(double s, mat3 a)
{
    return (mat3){s * a.x, s * a.y, s * a.z};
}

// s A + B
static inline mat3 mat3_scale_add(double s, mat3 a, mat3 b)
{
    return (mat3){wide_scale_add(s, a.x, b.x), wide_scale_add(s, a.y, b.y),
                  wide_scale_add(s, a.z, b.z)};
}

// A v
static inline vec3 mat3_apply(mat3 a, vec3 v)
{
    return wide_scale_add(v[2], a.z, wide_scale_add(v[1], a.y, v[0] * a.x));
}

// A^T v
static inline vec3 mat3_apply_transposed(mat3 a, vec3 v)
{
    return wide_sums(a.x * v, a.y * v, a.z * v, VEC3_ZERO);
}

static inline mat3 mat3_multiply(mat3 a, mat3 b)
{
    return (mat3){mat3_apply(a, b.x), mat3_apply(a, b.y), mat3_apply(a, b.z)};
}

static inline mat3 mat3_transpose(mat3 a)
{
    const wide even = __builtin_shufflevector(a.x, a.y, 0, 4, 2, 6);
    const wide odd = __builtin_shufflevector(a.x, a.y, 1, 5, 3, 7);
    return (mat3){__builtin_shufflevector(even, a.z, 0, 1, 4, 7),
                  __builtin_shufflevector(odd, a.z, 0, 1, 5, 7),
                  __builtin_shufflevector(even, a.z, 2, 3, 6, 7)};
}

// a b^T
static inline mat3 mat3_outer(vec3 a, vec3 b)
{
    return (mat3){b[0] * a, b[1] * a, b[2] * a};
}

// R A R^T
static inline mat3 mat3_rotate(mat3 rotation, mat3 a)
{
    return mat3_multiply(mat3_multiply(rotation, a), mat3_transpose(rotation));
}

// The matrix of v -> a x v.
static inline mat3 mat3_cross(vec3 a)
{
    return (mat3){vec3_make(0, a[2], -a[1]), vec3_make(-a[2], 0, a[0]), vec3_make(a[1], -a[0], 0)};
}

// The inertia of a unit mass at r about the origin: |r|^2 1 - r r^T.
static inline mat3 mat3_point_inertia(vec3 r)
{
    const double square = vec3_dot(r, r);
    const mat3 unit = MAT3_IDENTITY;
    return (mat3){square * unit.x - r[0] * r, square * unit.y - r[1] * r,
                  square * unit.z - r[2] * r};
}

#endif
