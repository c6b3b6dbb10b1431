// The shape of one tetrahedron.
#ifndef GEOMETRY_MESHING_TETRAHEDRON_H
#define GEOMETRY_MESHING_TETRAHEDRON_H

#include "src/math/vec3.h"

typedef struct {
    vec3 areas[4]; // twice that of the face opposite each corner, towards the corner
    double volume; // times 6
} tetrahedron;

static inline tetrahedron tetrahedron_make(vec3 a, vec3 b, vec3 c, vec3 d)
{
    const vec3 u = b - a, v = c - a, w = d - a;
    const vec3 facing_b = vec3_cross(v, w), facing_c = vec3_cross(w, u),
               facing_d = vec3_cross(u, v);
    return (tetrahedron){{-(facing_b + facing_c + facing_d), facing_b, facing_c, facing_d},
                         vec3_dot(facing_d, w)};
}

#endif
