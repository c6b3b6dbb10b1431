// Four doubles in one value. The compiler maps its operators to the target's vector instructions,
// or to scalar ones where it has none.
#ifndef MATH_WIDE_H
#define MATH_WIDE_H

#include <string.h>

#ifdef __FMA__
#include <immintrin.h>
#endif

enum { WIDE_LANES = 4 };

typedef double wide __attribute__((vector_size(WIDE_LANES * sizeof(double))));
typedef long long wide_mask __attribute__((vector_size(WIDE_LANES * sizeof(double))));

#define wide_permute(a, i, j, k, l) __builtin_shufflevector(a, a, i, j, k, l)

static inline wide wide_splat(double x)
{
    return (wide){x, x, x, x};
}

static inline wide wide_load(const double *from)
{
    wide a;
    memcpy(&a, from, sizeof a);
    return a;
}

static inline void wide_store(double *to, wide a)
{
    memcpy(to, &a, sizeof a);
}

// a b + c. Fusing is written out, and never left to the compiler, so that a formula gives the
// same bits wherever it is inlined.
static inline wide wide_multiply_add(wide a, wide b, wide c)
{
#ifdef __FMA__
    return _mm256_fmadd_pd(a, b, c);
#else
    return a * b + c;
#endif
}

// s a + b
static inline wide wide_scale_add(double s, wide a, wide b)
{
    return wide_multiply_add(wide_splat(s), a, b);
}

static inline double wide_sum(wide a)
{
    typedef double half __attribute__((vector_size(2 * sizeof(double))));
    const half sum = __builtin_shufflevector(a, a, 0, 1) + __builtin_shufflevector(a, a, 2, 3);
    return sum[0] + sum[1];
}

// The sums of four values, one in each lane.
static inline wide wide_sums(wide a, wide b, wide c, wide d)
{
    const wide ab =
        __builtin_shufflevector(a, b, 0, 4, 2, 6) + __builtin_shufflevector(a, b, 1, 5, 3, 7);
    const wide cd =
        __builtin_shufflevector(c, d, 0, 4, 2, 6) + __builtin_shufflevector(c, d, 1, 5, 3, 7);
    return __builtin_shufflevector(ab, cd, 0, 1, 4, 5) +
           __builtin_shufflevector(ab, cd, 2, 3, 6, 7);
}

// The least multiple of the lane count that holds `count`.
static inline int wide_padded(int count)
{
    return (count + WIDE_LANES - 1) & -WIDE_LANES;
}

#endif
