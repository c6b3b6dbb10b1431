// Four numbers of one particle or node in one vector, such as a momentum and a mass.
#ifndef MATH_QUAD_H
#define MATH_QUAD_H

#include "src/math/lanes.h"

typedef real quad __attribute__((vector_size(4 * sizeof(real))));

#define QUAD_ZERO ((quad){0})

INLINED quad quad_splat(real x)
{
    return (quad){x, x, x, x};
}

// a b + c
INLINED quad quad_multiply_add(quad a, quad b, quad c)
{
#if !SINGLE_PRECISION
    return wide_multiply_add(a, b, c);
#elif defined(__FMA__)
    return __builtin_ia32_vfmaddps(a, b, c);
#else
    return a * b + c;
#endif
}

// a b - c
INLINED quad quad_multiply_subtract(quad a, quad b, quad c)
{
#if !defined(__FMA__) || defined(__clang__)
    return quad_multiply_add(a, b, -c);
#elif SINGLE_PRECISION
    return __builtin_ia32_vfmsubps(a, b, c);
#else
    return __builtin_ia32_vfmsubpd256(a, b, c);
#endif
}

#if SINGLE_PRECISION

// Swaps index and lane within each half of four vectors.
INLINED void transpose_halves(lanes rows[4])
{
    const lanes low = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    const lanes high = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    const lanes next_low = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    const lanes next_high = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    rows[0] = __builtin_shufflevector(low, next_low, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[1] = __builtin_shufflevector(low, next_low, 2, 3, 10, 11, 6, 7, 14, 15);
    rows[2] = __builtin_shufflevector(high, next_high, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[3] = __builtin_shufflevector(high, next_high, 2, 3, 10, 11, 6, 7, 14, 15);
}

#endif

// One quad for each lane.
INLINED void quads_from_lanes(lanes x, lanes y, lanes z, lanes w, quad quads[LANES])
{
    lanes rows[4] = {x, y, z, w};
#if SINGLE_PRECISION
    transpose_halves(rows);
    for (int k = 0; k < 4; k++) {
        quads[k] = __builtin_shufflevector(rows[k], rows[k], 0, 1, 2, 3);
        quads[k + 4] = __builtin_shufflevector(rows[k], rows[k], 4, 5, 6, 7);
    }
#else
    wide_transpose(rows);
    for (int k = 0; k < 4; k++) quads[k] = rows[k];
#endif
}

INLINED void quads_to_lanes(const quad quads[LANES], lanes rows[4])
{
#if SINGLE_PRECISION
    for (int k = 0; k < 4; k++)
        rows[k] = __builtin_shufflevector(quads[k], quads[k + 4], 0, 1, 2, 3, 4, 5, 6, 7);
    transpose_halves(rows);
#else
    for (int k = 0; k < 4; k++) rows[k] = quads[k];
    wide_transpose(rows);
#endif
}

// The sum of each quad, in its lane.
INLINED lanes quads_sum(const quad quads[LANES])
{
#if SINGLE_PRECISION
    lanes rows[4];
    quads_to_lanes(quads, rows);
    return (rows[0] + rows[1]) + (rows[2] + rows[3]);
#else
    return wide_sums(quads[0], quads[1], quads[2], quads[3]);
#endif
}

INLINED quad quad_round(wide a)
{
    return __builtin_convertvector(a, quad);
}

INLINED wide quad_widen(quad a)
{
    return __builtin_convertvector(a, wide);
}

#endif
