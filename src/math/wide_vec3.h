// Four vectors, one in each lane of a wide value, and more arithmetic lane by lane.
#ifndef MATH_WIDE_VEC3_H
#define MATH_WIDE_VEC3_H

#include "src/math/vec3.h"

static inline wide wide_smaller(wide a, wide b)
{
    return wide_select(a < b, a, b);
}

static inline wide wide_larger(wide a, wide b)
{
    return wide_select(a > b, a, b);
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
