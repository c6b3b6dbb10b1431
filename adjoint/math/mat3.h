#ifndef ADJOINT_MATH_MAT3_H
#define ADJOINT_MATH_MAT3_H

#include "adjoint/math/vec3.h"
#include "src/math/mat3.h"

// Adds to a_bar, and returns v_bar, for y = A v.
static inline vec3 mat3_apply_adjoint(mat3 a, vec3 v, vec3 y_bar, mat3 *a_bar)
{
    *a_bar = mat3_add(*a_bar, mat3_outer(y_bar, v));
    return mat3_apply_transposed(a, y_bar);
}

// The same for y = A^T v.
static inline vec3 mat3_apply_transposed_adjoint(mat3 a, vec3 v, vec3 y_bar, mat3 *a_bar)
{
    *a_bar = mat3_add(*a_bar, mat3_outer(v, y_bar));
    return mat3_apply(a, y_bar);
}

// The cotangent of a small rotation vector that turns every column of A.
static inline vec3 mat3_turn_adjoint(mat3 a, mat3 a_bar)
{
    return vec3_cross(a.x, a_bar.x) + vec3_cross(a.y, a_bar.y) + vec3_cross(a.z, a_bar.z);
}

// The same for a rotation that turns a symmetric A into R A R^T.
static inline vec3 mat3_rotate_adjoint(mat3 a, mat3 a_bar)
{
    return mat3_turn_adjoint(a, mat3_add(a_bar, mat3_transpose(a_bar)));
}

#endif
