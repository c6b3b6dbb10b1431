// A scatter and a gather are each other's transposes. What remains is how both change with the
// particle's place: each gives the loss the sum of w nodes . field, which is differentiated here
// through the weights.
#ifndef ADJOINT_MPM_STENCIL_H
#define ADJOINT_MPM_STENCIL_H

#include "src/mpm/stencil.h"

// The derivatives of the outer two weights on each axis. The middle one's is minus their sum.
typedef struct {
    lanes of[3][2];
} weight_slopes;

INLINED void weight_slopes_find(const stencils *s, weight_slopes *slopes)
{
    for (int axis = 0; axis < 3; axis++) {
        slopes->of[axis][0] = s->offset.at[axis] - (real)0.5;
        slopes->of[axis][1] = s->offset.at[axis] + (real)0.5;
    }
}

// The sums of w value and of w' value along one axis, from the middle value and the outer ones'
// differences from it.
typedef struct {
    quad mean, slope;
} line_slopes;

INLINED line_slopes line_differentiate(const stencils *s, const weight_slopes *slopes, int axis,
                                       int lane, quad before, quad middle, quad after)
{
    return (line_slopes){
        quad_scale_add(s->weights[axis][2][lane], after,
                       quad_scale_add(s->weights[axis][0][lane], before, middle)),
        quad_scale_add(slopes->of[axis][1][lane], after, slopes->of[axis][0][lane] * before)};
}

// Nodes, and the field that they are multiplied by.
typedef struct {
    const quad *nodes;
    const affine_quads *field;
} paired_nodes;

INLINED quad row_value(const affine_quads *field, int lane, int j, int k)
{
    return quad_step(quad_step(field->constant[lane], k, field->slopes[2][lane]), j,
                     field->slopes[1][lane]);
}

// For one lane and each axis, four numbers whose sum is that of (dw / d offset) nodes . field over
// both pairs. A substep's scatter and gather have the same weights, and so share most of this.
INLINED void stencil_differentiate(const stencils *s, const weight_slopes *slopes, int lane,
                                   paired_nodes a, paired_nodes b, quad terms[3][LANES])
{
    const quad a_step = a.field->slopes[0][lane], b_step = b.field->slopes[0][lane];
    quad planes[3], planes_x[3], planes_y[3];
    UNROLLED
    for (int k = 0; k < 3; k++) {
        quad rows[3], rows_x[3];
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const quad *a_row = a.nodes + TILE_PLANE * k + TILE_ROW * j,
                       a_value = row_value(a.field, lane, j, k);
            const quad *b_row = b.nodes + TILE_PLANE * k + TILE_ROW * j,
                       b_value = row_value(b.field, lane, j, k);
            const quad middle = quad_multiply_add(a_row[1], a_value, b_row[1] * b_value);
            const quad before = quad_multiply_add(
                a_row[0], a_value - a_step, quad_multiply_add(b_row[0], b_value - b_step, -middle));
            const quad after = quad_multiply_add(
                a_row[2], a_value + a_step, quad_multiply_add(b_row[2], b_value + b_step, -middle));
            const line_slopes line = line_differentiate(s, slopes, 0, lane, before, middle, after);
            rows[j] = line.mean, rows_x[j] = line.slope;
        }
        const line_slopes plane =
            line_differentiate(s, slopes, 1, lane, rows[0] - rows[1], rows[1], rows[2] - rows[1]);
        planes[k] = plane.mean, planes_y[k] = plane.slope;
        planes_x[k] = line_mean(s->weights[1], lane, rows_x);
    }
    terms[0][lane] = line_mean(s->weights[2], lane, planes_x);
    terms[1][lane] = line_mean(s->weights[2], lane, planes_y);
    terms[2][lane] = line_differentiate(s, slopes, 2, lane, planes[0] - planes[1], planes[1],
                                        planes[2] - planes[1])
                         .slope;
}

// The offset's whole cotangent. It is in each field too, as value + gradient (d - offset), and
// `through_fields` is the sum of gradient^T times the nodes' mean.
INLINED triple offset_adjoint(quad terms[3][LANES], triple through_fields)
{
    triple offset_bar;
    for (int axis = 0; axis < 3; axis++) {
        lanes rows[4];
        quads_to_lanes(terms[axis], rows);
        offset_bar.at[axis] = (rows[0] + rows[1]) + (rows[2] + rows[3]) - through_fields.at[axis];
    }
    return offset_bar;
}

#endif
