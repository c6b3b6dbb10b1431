// A scatter and a gather are each other's transposes. What remains is how both change with the
// particle's place: each gives the loss a sum of w nodes . field.
#ifndef ADJOINT_MPM_TRANSFER_H
#define ADJOINT_MPM_TRANSFER_H

#include "src/mpm/transfer.h"

typedef struct {
    stack_nodes nodes;
    const affine_stack *field;
    const lanes *mean; // of the nodes, as a gather gives it
} paired_nodes;

typedef struct {
    triple nodes;
    lanes value, step; // of the field: in the row's middle, and along x
} paired_row;

INLINED paired_row row_of(paired_nodes pair, int j, int k)
{
    const lanes plane = STEPPED(pair.field->constant, k, pair.field->slopes[2]);
    return (paired_row){row_load(pair.nodes, j, k), STEPPED(plane, j, pair.field->slopes[1]),
                        pair.field->slopes[0]};
}

// nodes . field in the middle of a row, and the outer two's differences from that. The weights
// along an axis sum to one, and their slopes to zero, so both sums follow from such differences.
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

INLINED triple differences_of(triple values)
{
    return (triple){{values.at[0] - values.at[1], values.at[1], values.at[2] - values.at[1]}};
}

INLINED lanes line_mean(const lanes weights[3][BATCH], int n, triple differences)
{
    return lanes_multiply_add(
        batch_spread(weights[2], n), differences.at[2],
        lanes_multiply_add(batch_spread(weights[0], n), differences.at[0], differences.at[1]));
}

// For each axis, a stack whose quads sum to the cotangents of the offsets. It takes two pairs at
// once: a substep's scatter and gather have the same weights, and so share most of the work.
INLINED triple stack_differentiate(const stencils *s, int n, paired_nodes a, paired_nodes b)
{
    lanes before[3] = {0}, after[3] = {0}; // the differences along each axis, averaged across it
    triple planes;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        triple rows;
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const triple row = row_products(row_of(a, j, k), row_of(b, j, k));
            const lanes across = batch_spread(s->products[k][j], n);
            rows.at[j] = line_mean(s->weights[0], n, row);
            before[0] = add_weighted(j + k == 0, across, row.at[0], before[0]);
            after[0] = add_weighted(j + k == 0, across, row.at[2], after[0]);
            SETTLE(before[0]);
            SETTLE(after[0]);
            SETTLE(rows.at[j]);
        }
        rows = differences_of(rows);
        const lanes weight = batch_spread(s->weights[2][k], n);
        planes.at[k] = line_mean(s->weights[1], n, rows);
        before[1] = add_weighted(k == 0, weight, rows.at[0], before[1]);
        after[1] = add_weighted(k == 0, weight, rows.at[2], after[1]);
    }
    planes = differences_of(planes);
    before[2] = planes.at[0], after[2] = planes.at[2];

    // The outer weights' slopes are offset -+ 1/2. The offset is in each field too, as
    // value + gradient (d - offset).
    triple terms;
    for (int axis = 0; axis < 3; axis++) {
        const lanes offset = batch_spread(s->offsets[axis], n);
        const lanes through_fields =
            lanes_multiply_add(a.field->slopes[axis], *a.mean, b.field->slopes[axis] * *b.mean);
        terms.at[axis] = lanes_multiply_add(
            offset + (real)0.5, after[axis],
            lanes_multiply_subtract(offset - (real)0.5, before[axis], through_fields));
    }
    return terms;
}

#endif
