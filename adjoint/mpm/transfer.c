#include "adjoint/mpm/transfer.h"

// The derivatives of the three weights on each axis.
typedef struct {
    lanes of[3][3];
} weight_slopes;

// One of the two pairs, for the stack in hand.
typedef struct {
    const quad *const *starts;
    const affine_quads *field;
} located_pair;

typedef struct {
    triple nodes;
    lanes value, step; // of the field: in the row's middle, and along x
} paired_row;

INLINED paired_row row_of(located_pair pair, int n, int j, int k)
{
    const lanes plane = STEPPED(pair.field->constant[n], k, pair.field->slopes[2][n]);
    return (paired_row){row_load(pair.starts + n, j, k),
                        STEPPED(plane, j, pair.field->slopes[1][n]), pair.field->slopes[0][n]};
}

// nodes . field in the middle of a row, and the outer two's differences from that. The weights
// along x sum to one, and their slopes to zero, so both sums follow from these.
INLINED triple row_products(paired_row a, paired_row b)
{
    const lanes middle = lanes_multiply_add(a.nodes.at[1], a.value, b.nodes.at[1] * b.value);
    return (triple){
        {lanes_multiply_add(a.nodes.at[0], a.value - a.step,
                            lanes_multiply_subtract(b.nodes.at[0], b.value - b.step, middle)),
         middle,
         lanes_multiply_add(a.nodes.at[2], a.value + a.step,
                            lanes_multiply_subtract(b.nodes.at[2], b.value + b.step, middle))}};
}

INLINED void stack_differentiate(const stencils *s, const weight_slopes *slopes, int n,
                                 located_pair a, located_pair b, weight_terms *terms)
{
    const triple wx = weights_of(s->weights[0], n);
    lanes before = LANES_ZERO, after = LANES_ZERO, along_y = LANES_ZERO, along_z = LANES_ZERO;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        lanes plane = LANES_ZERO, plane_y = LANES_ZERO;
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const triple row = row_products(row_of(a, n, j, k), row_of(b, n, j, k));
            const lanes mean = lanes_multiply_add(
                wx.at[2], row.at[2], lanes_multiply_add(wx.at[0], row.at[0], row.at[1]));
            const lanes across = stack_spread(&s->products[k][j], n);
            before = add_weighted(j + k == 0, across, row.at[0], before);
            after = add_weighted(j + k == 0, across, row.at[2], after);
            plane = add_weighted(j == 0, stack_spread(&s->weights[1][j], n), mean, plane);
            plane_y = add_weighted(j == 0, stack_spread(&slopes->of[1][j], n), mean, plane_y);
        }
        along_y = add_weighted(k == 0, stack_spread(&s->weights[2][k], n), plane_y, along_y);
        along_z = add_weighted(k == 0, stack_spread(&slopes->of[2][k], n), plane, along_z);
    }
    terms->of[0][n] = lanes_multiply_add(stack_spread(&slopes->of[0][2], n), after,
                                         stack_spread(&slopes->of[0][0], n) * before);
    terms->of[1][n] = along_y;
    terms->of[2][n] = along_z;
}

void group_differentiate(paired_nodes a, paired_nodes b, int slot, const stencils *s,
                         weight_terms *terms)
{
    weight_slopes slopes;
    for (int axis = 0; axis < 3; axis++) {
        slopes.of[axis][0] = s->offset.at[axis] - (real)0.5;
        slopes.of[axis][1] = -2 * s->offset.at[axis];
        slopes.of[axis][2] = s->offset.at[axis] + (real)0.5;
    }
    spare_stencil spares[2][LANES];
    const quad *starts[2][LANES];
    stencils_locate(a.nodes, slot, s, spares[0], starts[0]);
    stencils_locate(b.nodes, slot, s, spares[1], starts[1]);
    NOT_UNROLLED
    for (int n = 0; n < STACKS; n++)
        stack_differentiate(s, &slopes, n, (located_pair){starts[0], a.field},
                            (located_pair){starts[1], b.field}, terms);
}
