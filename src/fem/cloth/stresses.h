// The membrane's stresses. With its pulls g1 and g2 on corners 1 and 2, and its edges a and b,
// Kirchhoff's is (g1 a^T + g2 b^T) / V, and Piola's has the rest edges instead. The thickness stays
// as it is, so Cauchy's is Kirchhoff's over the ratio of the areas.
#ifndef FEM_CLOTH_STRESSES_H
#define FEM_CLOTH_STRESSES_H

#include "src/fem/cloth/cloth.h"

// The columns of its matrices are the stresses' rows.
typedef struct {
    vec3 pulls[2]; // over the volume
    vec3 edges[2], rest_edges[2], cross, rest_cross;
    double shrinkage; // the rest area over the area; 0 if the triangle has collapsed
    mat3 of[STRESS_VON_MISES];
    mat3 deviator;
    double von_mises;
} triangle_stresses;

static inline double mat3_inner(mat3 a, mat3 b)
{
    return wide_sum(a.x * b.x + a.y * b.y + a.z * b.z);
}

// The pulls of a batch's membranes, without damping.
void membrane_pulls(const cloth_instance *cloth, const vec3 *positions, int slot,
                    cloth_batch *batch, patch *pulls);

triangle_stresses triangle_stresses_of(const cloth_instance *cloth, const vec3 *positions, int slot,
                                       const patch *pulls);

#endif
