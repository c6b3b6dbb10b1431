// Four numbers of one particle or node side by side, such as a momentum and a mass.
//
// A whole vector holds a *stack* of quads: one in double precision, and two in single. The quads of
// all lanes make four stacks, and stack n has those of the lanes n, n + 4.
#ifndef MATH_QUAD_H
#define MATH_QUAD_H

#include "src/math/lanes.h"

typedef real quad __attribute__((vector_size(4 * sizeof(real))));

#define QUAD_ZERO ((quad){0})

enum { STACKS = 4 };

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

INLINED quad quad_round(wide a)
{
    return __builtin_convertvector(a, quad);
}

INLINED wide quad_widen(quad a)
{
#if SINGLE_PRECISION
    return half_lanes_widen(a);
#else
    return a;
#endif
}

// From four numbers in lanes to their stacks, or back.
INLINED void stacks_transpose(lanes rows[STACKS])
{
#if SINGLE_PRECISION
    const lanes low = __builtin_shufflevector(rows[0], rows[1], 0, 8, 1, 9, 4, 12, 5, 13);
    const lanes high = __builtin_shufflevector(rows[0], rows[1], 2, 10, 3, 11, 6, 14, 7, 15);
    const lanes next_low = __builtin_shufflevector(rows[2], rows[3], 0, 8, 1, 9, 4, 12, 5, 13);
    const lanes next_high = __builtin_shufflevector(rows[2], rows[3], 2, 10, 3, 11, 6, 14, 7, 15);
    rows[0] = __builtin_shufflevector(low, next_low, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[1] = __builtin_shufflevector(low, next_low, 2, 3, 10, 11, 6, 7, 14, 15);
    rows[2] = __builtin_shufflevector(high, next_high, 0, 1, 8, 9, 4, 5, 12, 13);
    rows[3] = __builtin_shufflevector(high, next_high, 2, 3, 10, 11, 6, 7, 14, 15);
#else
    wide_transpose(rows);
#endif
}

INLINED void stacks_from_lanes(lanes x, lanes y, lanes z, lanes w, lanes stacks[STACKS])
{
    lanes rows[STACKS] = {x, y, z, w};
    stacks_transpose(rows);
    for (int n = 0; n < STACKS; n++) stacks[n] = rows[n];
}

INLINED void stacks_to_lanes(const lanes stacks[STACKS], lanes rows[4])
{
    for (int n = 0; n < STACKS; n++) rows[n] = stacks[n];
    stacks_transpose(rows);
}

// The sum of each quad, in its lane.
INLINED lanes stacks_sum(const lanes stacks[STACKS])
{
#if SINGLE_PRECISION
    lanes rows[4];
    stacks_to_lanes(stacks, rows);
    return (rows[0] + rows[1]) + (rows[2] + rows[3]);
#else
    return wide_sums(stacks[0], stacks[1], stacks[2], stacks[3]);
#endif
}

// One of a stack's quads.
INLINED quad stack_part(const lanes *stack, int part)
{
    quad own;
    memcpy(&own, (const char *)stack + sizeof own * (size_t)part, sizeof own);
    return own;
}

INLINED lanes stack_join(const quad parts[LANE_PARTS])
{
#if SINGLE_PRECISION
    return lanes_join(parts[0], parts[1]);
#else
    return parts[0];
#endif
}

// Stack n, with each lane's value in all four places of its quad.
INLINED lanes stack_spread(const lanes *values, int n)
{
#if !SINGLE_PRECISION
    return lanes_splat((*values)[n]);
#elif defined(__AVX__)
    return __builtin_ia32_vpermilvarps256(*values, n + (lane_mask){0});
#else
    const real low = (*values)[n], high = (*values)[n + STACKS];
    return (lanes){low, low, low, low, high, high, high, high};
#endif
}

#endif
