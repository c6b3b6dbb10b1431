// Vectors and 3x3 matrices of lanes: one for each of several particles or elements.
#ifndef MATH_TENSOR_H
#define MATH_TENSOR_H

#include "src/math/lanes.h"

typedef struct {
    lanes at[3];
} triple;

typedef union {
    lanes at[3][3]; // by row and column
    triple rows[3];
    lanes entries[9];
} tensor;

// The two other axes, in cyclic order.
#define NEXT(axis) (((axis) + 1) % 3)
#define LAST(axis) (((axis) + 2) % 3)

INLINED triple triple_add(triple a, triple b)
{
    return (triple){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

INLINED triple triple_subtract(triple a, triple b)
{
    return (triple){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

INLINED triple triple_negate(triple a)
{
    return (triple){{-a.at[0], -a.at[1], -a.at[2]}};
}

INLINED lanes triple_dot(triple a, triple b)
{
    return lanes_multiply_add(a.at[2], b.at[2],
                              lanes_multiply_add(a.at[1], b.at[1], a.at[0] * b.at[0]));
}

INLINED lanes triple_sum(triple a)
{
    return a.at[0] + a.at[1] + a.at[2];
}

INLINED lanes triple_product(triple a)
{
    return a.at[0] * a.at[1] * a.at[2];
}

INLINED triple triple_scale(lanes s, triple a)
{
    return (triple){{s * a.at[0], s * a.at[1], s * a.at[2]}};
}

// s a + b
INLINED triple triple_scale_add(lanes s, triple a, triple b)
{
    for (int i = 0; i < 3; i++) b.at[i] = lanes_multiply_add(s, a.at[i], b.at[i]);
    return b;
}

INLINED triple triple_cross(triple a, triple b)
{
    triple c;
    for (int i = 0; i < 3; i++)
        c.at[i] =
            lanes_multiply_subtract(a.at[NEXT(i)], b.at[LAST(i)], a.at[LAST(i)] * b.at[NEXT(i)]);
    return c;
}

INLINED triple triple_select(lane_mask holds, triple a, triple b)
{
    for (int i = 0; i < 3; i++) a.at[i] = lanes_select(holds, a.at[i], b.at[i]);
    return a;
}

INLINED triple tensor_column(const tensor *a, int j)
{
    return (triple){{a->at[0][j], a->at[1][j], a->at[2][j]}};
}

INLINED lanes tensor_trace(const tensor *a)
{
    return a->at[0][0] + a->at[1][1] + a->at[2][2];
}

INLINED lanes tensor_determinant(const tensor *a)
{
    return triple_dot(a->rows[0], triple_cross(a->rows[1], a->rows[2]));
}

// The sum of the products of like entries.
INLINED lanes tensor_dot(const tensor *a, const tensor *b)
{
    return triple_dot(a->rows[0], b->rows[0]) + triple_dot(a->rows[1], b->rows[1]) +
           triple_dot(a->rows[2], b->rows[2]);
}

// A v
INLINED triple tensor_apply(const tensor *a, triple v)
{
    return (triple){
        {triple_dot(a->rows[0], v), triple_dot(a->rows[1], v), triple_dot(a->rows[2], v)}};
}

// A^T v
INLINED triple tensor_apply_transposed(const tensor *a, triple v)
{
    return triple_scale_add(
        v.at[2], a->rows[2],
        triple_scale_add(v.at[1], a->rows[1], triple_scale(v.at[0], a->rows[0])));
}

// A^T v + b
INLINED triple tensor_apply_transposed_add(const tensor *a, triple v, triple b)
{
    for (int k = 0; k < 3; k++) b = triple_scale_add(v.at[k], a->rows[k], b);
    return b;
}

#endif
