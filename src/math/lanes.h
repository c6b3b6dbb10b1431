// One number for each of several particles or elements, in one vector. Their kernels are written
// on these types, in double or in single precision as the build says. No lane depends on another,
// so a result is the same whichever particles share a vector.
#ifndef MATH_LANES_H
#define MATH_LANES_H

#include <float.h>
#include <math.h>
#include <stdint.h>

#include "src/math/inlining.h"
#include "src/math/precision.h"
#include "src/math/wide.h"

#define UNROLLED UNROLLED_UP_TO(27)
#define NOT_UNROLLED UNROLLED_UP_TO(1)

// Hides where a pointer came from, so that the compiler adds constants to it and does not work out
// each address anew.
#define KEEP_POINTER(pointer) __asm__("" : "+r"(pointer))

#if SINGLE_PRECISION
typedef float real;
typedef int32_t real_bits;
#define REAL_EPSILON FLT_EPSILON
#define REAL_TINY 1e-30F // what is smaller counts as zero, well before its inverse overflows
#define X86_LANES(name) __builtin_ia32_##name##ps256
#else
typedef double real;
typedef long long real_bits;
#define REAL_EPSILON DBL_EPSILON
#define REAL_TINY 1e-150
#define X86_LANES(name) __builtin_ia32_##name##pd256
#endif

enum { LANES = sizeof(wide) / sizeof(real), LANE_PARTS = LANES / WIDE_LANES };

typedef real lanes __attribute__((vector_size(sizeof(wide))));
typedef real_bits lane_mask __attribute__((vector_size(sizeof(wide))));

// GCC makes poor code of some plain vector expressions, and has built-ins for them that Clang
// lacks.
#if defined(__AVX__) && !defined(__clang__)
#define HAS_GCC_AVX 1
#else
#define HAS_GCC_AVX 0
#endif

// The first has a vector worked out here: GCC would put that off until its use, and run out of
// registers. The second hides where it came from, or GCC would do arithmetic before a broadcast.
#if HAS_GCC_AVX
#define SETTLE(vector) __asm__ volatile("" : "+x"(vector))
#define KEEP_VECTOR(vector) __asm__("" : "+x"(vector))
#else
#define SETTLE(vector)
#define KEEP_VECTOR(vector)
#endif

#define LANES_ZERO ((lanes){0})

#if SINGLE_PRECISION
typedef float half_lanes __attribute__((vector_size(sizeof(lanes) / 2)));

INLINED lanes lanes_join(half_lanes low, half_lanes high)
{
#if HAS_GCC_AVX
    return __builtin_ia32_vinsertf128_ps256(__builtin_ia32_ps256_ps(low), high, 1);
#else
    return __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
#endif
}

INLINED wide half_lanes_widen(half_lanes a)
{
#if HAS_GCC_AVX
    return __builtin_ia32_cvtps2pd256(a);
#else
    return __builtin_convertvector(a, wide);
#endif
}
#endif

INLINED lanes lanes_splat(double x)
{
    return (real)x - LANES_ZERO;
}

// a b + c
INLINED lanes lanes_multiply_add(lanes a, lanes b, lanes c)
{
#ifdef __FMA__
    return X86_LANES(vfmadd)(a, b, c);
#else
    return a * b + c;
#endif
}

// a b - c
INLINED lanes lanes_multiply_subtract(lanes a, lanes b, lanes c)
{
#if HAS_GCC_AVX && defined(__FMA__)
    return X86_LANES(vfmsub)(a, b, c);
#else
    return lanes_multiply_add(a, b, -c);
#endif
}

// `a` in the lanes where a comparison held, and `b` in the others.
INLINED lanes lanes_select(lane_mask holds, lanes a, lanes b)
{
#ifdef __AVX__
    return X86_LANES(blendv)(b, a, (lanes)holds);
#else
    return (lanes)((holds & (lane_mask)a) | (~holds & (lane_mask)b));
#endif
}

// `a` where a comparison held, and zero elsewhere.
INLINED lanes lanes_where(lane_mask holds, lanes a)
{
    return (lanes)(holds & (lane_mask)a);
}

INLINED bool lanes_any(lane_mask holds)
{
#ifdef __AVX__
    return X86_LANES(movmsk)((lanes)holds) != 0;
#else
    real_bits any = 0;
    for (int lane = 0; lane < LANES; lane++) any |= holds[lane];
    return any != 0;
#endif
}

// Holds in the first `count` lanes.
INLINED lane_mask lanes_first(int count)
{
    lanes numbers;
    for (int lane = 0; lane < LANES; lane++) numbers[lane] = (real)lane;
    return numbers < (real)count;
}

// Both give `a` at a tie, and where it is not a number.
INLINED lanes lanes_at_least(lanes a, lanes least)
{
    return lanes_select(a < least, least, a);
}

INLINED lanes lanes_at_most(lanes a, lanes most)
{
    return lanes_select(a > most, most, a);
}

INLINED lanes lanes_absolute(lanes a)
{
    return (lanes)((lane_mask)a & ~(lane_mask)lanes_splat(-0.0));
}

// `a` with its sign changed where that of `b` is negative.
INLINED lanes lanes_times_sign(lanes a, lanes b)
{
    return (lanes)((lane_mask)a ^ ((lane_mask)b & (lane_mask)lanes_splat(-0.0)));
}

INLINED lanes lanes_root(lanes a)
{
#ifdef __AVX__
    return X86_LANES(sqrt)(a);
#else
    for (int lane = 0; lane < LANES; lane++) a[lane] = (real)sqrt(a[lane]);
    return a;
#endif
}

// 1 / a, or zero where `a`, which is not negative, counts as zero.
INLINED lanes lanes_inverse_or_zero(lanes a)
{
    return lanes_where(a > REAL_TINY, 1 / lanes_at_least(a, lanes_splat(REAL_TINY)));
}

// Writes to memory past the caches, for what will not be read soon. Other threads see it after
// lanes_end_streaming.
INLINED void lanes_stream(lanes *to, lanes a)
{
#if HAS_GCC_AVX
    X86_LANES(movnt)((real *)to, a);
#else
    *to = a;
#endif
}

INLINED void lanes_end_streaming(void)
{
#ifdef __AVX__
    __builtin_ia32_sfence();
#endif
}

INLINED double lanes_sum(lanes a)
{
    double sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += a[lane];
    return sum;
}

// c[0] + c[1] x + ... + c[count - 1] x^(count - 1), for an even count. The even and the odd terms
// are summed side by side, which halves the wait.
INLINED lanes lanes_polynomial(lanes x, const double *c, int count)
{
    const lanes square = x * x;
    lanes even = lanes_splat(c[count - 2]), odd = lanes_splat(c[count - 1]);
    for (int k = count - 4; k >= 0; k -= 2) {
        even = lanes_multiply_add(even, square, lanes_splat(c[k]));
        odd = lanes_multiply_add(odd, square, lanes_splat(c[k + 1]));
    }
    return lanes_multiply_add(odd, x, even);
}

#endif
