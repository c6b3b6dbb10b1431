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

// For one lane and each axis, four numbers whose sum is that of (dw / d offset) nodes . field.
INLINED void stencil_differentiate(const stencils *s, const weight_slopes *slopes, int lane,
                                   const quad *nodes, const affine_quads *field,
                                   quad terms[3][LANES])
{
    const quad along_x = field->slopes[0][lane];
    quad planes[3], planes_x[3], planes_y[3];
    for (int k = 0; k < 3; k++) {
        quad rows[3], rows_x[3];
        for (int j = 0; j < 3; j++) {
            const quad *row = nodes + TILE_PLANE * k + TILE_ROW * j;
            const quad value =
                quad_step(quad_step(field->constant[lane], k, field->slopes[2][lane]), j,
                          field->slopes[1][lane]);
            const quad middle = row[1] * value;
            const line_slopes line = line_differentiate(
                s, slopes, 0, lane, quad_multiply_add(row[0], value - along_x, -middle), middle,
                quad_multiply_add(row[2], value + along_x, -middle));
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

// The sum of w nodes alone.
INLINED quad stencil_mean(const stencils *s, int lane, const quad *nodes)
{
    quad planes[3];
    for (int k = 0; k < 3; k++) {
        quad rows[3];
        for (int j = 0; j < 3; j++)
            rows[j] = line_mean(s->weights[0], lane, nodes + TILE_PLANE * k + TILE_ROW * j);
        planes[k] = line_mean(s->weights[1], lane, rows);
    }
    return line_mean(s->weights[2], lane, planes);
}

// The offset's whole cotangent. It is in the field too, as value + gradient (d - offset), which
// gives minus gradient^T times the nodes' mean.
INLINED triple offset_adjoint(quad terms[3][LANES], const tensor *gradient, triple mean)
{
    triple offset_bar = tensor_apply_transposed(gradient, mean);
    for (int axis = 0; axis < 3; axis++) {
        lanes rows[4];
        quads_to_lanes(terms[axis], rows);
        offset_bar.at[axis] = (rows[0] + rows[1]) + (rows[2] + rows[3]) - offset_bar.at[axis];
    }
    return offset_bar;
}

#endif
