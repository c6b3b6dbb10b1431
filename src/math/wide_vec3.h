// Four vectors, one in each lane of a wide value, and more arithmetic lane by lane.
#ifndef MATH_WIDE_VEC3_H
#define MATH_WIDE_VEC3_H

#include "src/math/vec3.h"

// Each gives `b` where either is not a number.
static inline wide wide_smaller(wide a, wide b)
{
#ifdef __AVX__
    return __builtin_ia32_minpd256(a, b);
#else
    return wide_select(a < b, a, b);
#endif
}

static inline wide wide_larger(wide a, wide b)
{
#ifdef __AVX__
    return __builtin_ia32_maxpd256(a, b);
#else
    return wide_select(a > b, a, b);
#endif
}

// A bit for each lane in which a comparison held.
static inline unsigned wide_bits(wide_mask holds)
{
#ifdef __AVX__
    return (unsigned)__builtin_ia32_movmskpd256((wide)holds);
#else
    return (unsigned)((holds[0] & 1) | (holds[1] & 2) | (holds[2] & 4) | (holds[3] & 8));
#endif
}

static inline vec3 vec3_divide(vec3 a, vec3 b)
{
    return a / (b + (wide){0, 0, 0, 1});
}

static inline wide wide_root(wide a)
{
    return (wide){sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])};
}

typedef struct {
    wide x, y, z;
} wide_vec3;

static inline vec3 wide_vec3_get(const wide_vec3 *v, int lane)
{
    return vec3_make(v->x[lane], v->y[lane], v->z[lane]);
}

static inline void wide_vec3_set(wide_vec3 *v, int lane, vec3 value)
{
    v->x[lane] = value[0];
    v->y[lane] = value[1];
    v->z[lane] = value[2];
}

static inline wide_vec3 wide_vec3_of(vec3 a, vec3 b, vec3 c, vec3 d)
{
    wide rows[WIDE_LANES] = {a, b, c, d};
    wide_transpose(rows);
    return (wide_vec3){rows[0], rows[1], rows[2]};
}

static inline wide_vec3 wide_vec3_splat(vec3 v)
{
    return (wide_vec3){wide_splat(v[0]), wide_splat(v[1]), wide_splat(v[2])};
}

// Of the four vectors.
static inline vec3 wide_vec3_sum(wide_vec3 v)
{
    return wide_sums(v.x, v.y, v.z, VEC3_ZERO);
}

static inline wide_vec3 wide_vec3_add(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline wide_vec3 wide_vec3_scale(wide s, wide_vec3 a)
{
    return (wide_vec3){s * a.x, s * a.y, s * a.z};
}

// s a + b
static inline wide_vec3 wide_vec3_scale_add(wide s, wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){wide_multiply_add(s, a.x, b.x), wide_multiply_add(s, a.y, b.y),
                       wide_multiply_add(s, a.z, b.z)};
}

static inline wide_vec3 wide_vec3_absolute(wide_vec3 a)
{
    return (wide_vec3){wide_absolute(a.x), wide_absolute(a.y), wide_absolute(a.z)};
}

static inline wide_vec3 wide_vec3_from(wide_vec3 v, vec3 point)
{
    return (wide_vec3){v.x - point[0], v.y - point[1], v.z - point[2]};
}

static inline wide wide_vec3_dot(wide_vec3 a, wide_vec3 b)
{
    return wide_multiply_add(a.x, b.x, wide_multiply_add(a.y, b.y, a.z * b.z));
}

static inline wide_vec3 wide_vec3_cross(wide_vec3 a, wide_vec3 b)
{
    return (wide_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
