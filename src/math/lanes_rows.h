// Between rows of doubles, as fields hold them, and lanes: lane k is row index.of[k]. A row may
// come more than once; it is then written with the last lane's value.
#ifndef MATH_LANES_ROWS_H
#define MATH_LANES_ROWS_H

#include "src/math/lanes.h"

// Lanes that stay in double precision, as positions must.
typedef struct {
    wide parts[LANE_PARTS];
} exact_lanes;

typedef struct {
    size_t of[LANES];
} lane_rows;

INLINED lane_rows lane_rows_at(const int *numbers)
{
    lane_rows index;
    for (int lane = 0; lane < LANES; lane++) index.of[lane] = (unsigned)numbers[lane];
    return index;
}

typedef double two_doubles __attribute__((vector_size(2 * sizeof(double))));

INLINED lanes lanes_round(exact_lanes a)
{
#if SINGLE_PRECISION
    return lanes_join(__builtin_convertvector(a.parts[0], half_lanes),
                      __builtin_convertvector(a.parts[1], half_lanes));
#else
    return a.parts[0];
#endif
}

INLINED exact_lanes lanes_widen(lanes a)
{
#if SINGLE_PRECISION
    return (exact_lanes){{half_lanes_widen(__builtin_shufflevector(a, a, 0, 1, 2, 3)),
                          half_lanes_widen(__builtin_shufflevector(a, a, 4, 5, 6, 7))}};
#else
    return (exact_lanes){{a}};
#endif
}

INLINED wide wide_from_pairs(const double *low, const double *high)
{
    two_doubles a, b;
    memcpy(&a, low, sizeof a);
    memcpy(&b, high, sizeof b);
    return __builtin_shufflevector(a, b, 0, 1, 2, 3);
}

INLINED void wide_to_pairs(double *low, double *high, wide pairs)
{
    const two_doubles a = __builtin_shufflevector(pairs, pairs, 0, 1);
#ifdef __AVX__ // GCC would shuffle first, where the store can take the upper half itself
    const two_doubles b = __builtin_ia32_vextractf128_pd256(pairs, 1);
#else
    const two_doubles b = __builtin_shufflevector(pairs, pairs, 2, 3);
#endif
    memcpy(low, &a, sizeof a);
    memcpy(high, &b, sizeof b);
}

// Columns go two at a time, which takes the fewest shuffles.
INLINED void exact_lanes_read(const double *rows, size_t width, lane_rows index,
                              exact_lanes *columns)
{
    for (int part = 0; part < LANE_PARTS; part++) {
        const size_t *row = index.of + WIDE_LANES * part;
        const double *a = rows + width * row[0], *b = rows + width * row[1];
        const double *c = rows + width * row[2], *d = rows + width * row[3];
        size_t k = 0;
        for (; k + 1 < width; k += 2) {
            const wide even = wide_from_pairs(a + k, c + k), odd = wide_from_pairs(b + k, d + k);
            columns[k].parts[part] = __builtin_shufflevector(even, odd, 0, 4, 2, 6);
            columns[k + 1].parts[part] = __builtin_shufflevector(even, odd, 1, 5, 3, 7);
        }
        if (k < width) columns[k].parts[part] = (wide){a[k], b[k], c[k], d[k]};
    }
}

INLINED void exact_lanes_write(double *rows, size_t width, lane_rows index,
                               const exact_lanes *columns)
{
    for (int part = 0; part < LANE_PARTS; part++) {
        const size_t *row = index.of + WIDE_LANES * part;
        double *a = rows + width * row[0], *b = rows + width * row[1];
        double *c = rows + width * row[2], *d = rows + width * row[3];
        size_t k = 0;
        for (; k + 1 < width; k += 2) {
            const wide left = columns[k].parts[part], right = columns[k + 1].parts[part];
            wide_to_pairs(a + k, c + k, __builtin_shufflevector(left, right, 0, 4, 2, 6));
            wide_to_pairs(b + k, d + k, __builtin_shufflevector(left, right, 1, 5, 3, 7));
        }
        if (k == width) continue;
        const wide last = columns[k].parts[part];
        a[k] = last[0], b[k] = last[1], c[k] = last[2], d[k] = last[3];
    }
}

enum { WIDEST_ROW = 9 };

INLINED void lanes_read(const double *rows, size_t width, lane_rows index, lanes *columns)
{
    exact_lanes exact[WIDEST_ROW];
    exact_lanes_read(rows, width, index, exact);
    for (size_t k = 0; k < width; k++) columns[k] = lanes_round(exact[k]);
}

INLINED void lanes_write(double *rows, size_t width, lane_rows index, const lanes *columns)
{
    exact_lanes exact[WIDEST_ROW];
    for (size_t k = 0; k < width; k++) exact[k] = lanes_widen(columns[k]);
    exact_lanes_write(rows, width, index, exact);
}

// A row that comes more than once gains one lane's value, and not their sum.
INLINED void lanes_add_to(double *rows, size_t width, lane_rows index, const lanes *columns)
{
    exact_lanes sums[WIDEST_ROW];
    exact_lanes_read(rows, width, index, sums);
    for (size_t k = 0; k < width; k++)
        for (int part = 0; part < LANE_PARTS; part++)
            sums[k].parts[part] += lanes_widen(columns[k]).parts[part];
    exact_lanes_write(rows, width, index, sums);
}

#endif
