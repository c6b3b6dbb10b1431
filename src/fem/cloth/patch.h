// A patch is a triangle, and in a cloth that bends also its three wings: vertex 3 + i is the far
// corner of the triangle across the edge that faces corner i. Where there is none, it is corner i.
#ifndef FEM_CLOTH_PATCH_H
#define FEM_CLOTH_PATCH_H

#include "src/math/lanes_rows.h"
#include "src/math/tensor.h"
#include "src/math/vec3.h"

// A large step of a kernel. Inlined under the sanitizers, these take minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#define STAGE static __attribute__((noinline, unused))
#else
#define STAGE INLINED
#endif

enum { TRIANGLE = 3, PATCH = 6 };

// A vector at each vertex: its position or its motion less that of vertex 0, or a force.
typedef struct {
    triple at[PATCH];
} patch;

// The entries 11, 12 and 22 of a symmetric 2x2 matrix.
typedef struct {
    lanes first, mixed, second;
} symmetric_pair;

// [m^2] The products of the edges from corner 0. Strains are small differences of these.
typedef struct {
    exact_lanes first, mixed, second;
} patch_metric;

INLINED vec3 triple_lane(const triple *a, int lane)
{
    return vec3_make(a->at[0][lane], a->at[1][lane], a->at[2][lane]);
}

INLINED void triple_set_lane(triple *a, int lane, vec3 value)
{
    for (int i = 0; i < 3; i++) a->at[i][lane] = (real)value[i];
}

// An initialiser would become a call of memset, and keep the patch out of registers.
INLINED void patch_clear(patch *forces, int size)
{
    UNROLLED for (int k = 0; k < 3 * size; k++) forces->at[k / 3].at[k % 3] = LANES_ZERO;
}

INLINED wide exact_dot(const exact_lanes a[3], const exact_lanes b[3], int part)
{
    wide sum = a[0].parts[part] * b[0].parts[part];
    for (int i = 1; i < 3; i++) sum = wide_multiply_add(a[i].parts[part], b[i].parts[part], sum);
    return sum;
}

// `corners` has `size` vertices for each lane.
INLINED patch_metric patch_read(const vec3 *vectors, const int *corners, int size, patch *result)
{
    exact_lanes exact[PATCH][3];
    UNROLLED for (int k = 1; k < size; k++)
    {
        UNROLLED for (int part = 0; part < LANE_PARTS; part++)
        {
            const int *own = corners + size * WIDE_LANES * part;
            wide rows[WIDE_LANES];
            for (int lane = 0; lane < WIDE_LANES; lane++)
                rows[lane] = vectors[own[size * lane + k]] - vectors[own[size * lane]];
            wide_transpose(rows);
            UNROLLED for (int i = 0; i < 3; i++) exact[k][i].parts[part] = rows[i];
        }
        UNROLLED for (int i = 0; i < 3; i++) result->at[k].at[i] = lanes_round(exact[k][i]);
    }
    result->at[0] = (triple){0};
    patch_metric metric;
    for (int part = 0; part < LANE_PARTS; part++) {
        metric.first.parts[part] = exact_dot(exact[1], exact[1], part);
        metric.mixed.parts[part] = exact_dot(exact[1], exact[2], part);
        metric.second.parts[part] = exact_dot(exact[2], exact[2], part);
    }
    return metric;
}

// Vertex 0 gets the negative of the others' sum, whatever the patch has for it.
INLINED void patch_add_to(vec3 *vectors, const int *corners, int size, const patch *forces)
{
    UNROLLED for (int part = 0; part < LANE_PARTS; part++)
    {
        const int *own = corners + size * WIDE_LANES * part;
        wide sums[WIDE_LANES];
        UNROLLED for (int k = 1; k < size; k++)
        {
            const lanes *force = forces->at[k].at;
            wide rows[WIDE_LANES] = {lanes_widen(force[0]).parts[part],
                                     lanes_widen(force[1]).parts[part],
                                     lanes_widen(force[2]).parts[part], VEC3_ZERO};
            wide_transpose(rows);
            for (int lane = 0; lane < WIDE_LANES; lane++) {
                vectors[own[size * lane + k]] += rows[lane];
                sums[lane] = k == 1 ? rows[lane] : sums[lane] + rows[lane];
            }
        }
        for (int lane = 0; lane < WIDE_LANES; lane++) vectors[own[size * lane]] -= sums[lane];
    }
}

INLINED lanes exact_difference(exact_lanes a, exact_lanes b)
{
    for (int part = 0; part < LANE_PARTS; part++) a.parts[part] -= b.parts[part];
    return lanes_round(a);
}

INLINED symmetric_pair metric_change(const patch_metric *now, const patch_metric *old)
{
    return (symmetric_pair){exact_difference(now->first, old->first),
                            exact_difference(now->mixed, old->mixed),
                            exact_difference(now->second, old->second)};
}

#endif
