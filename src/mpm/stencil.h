// A particle and its 3 x 3 x 3 nodes, with quadratic B-spline weights. Lengths are in cells: the
// nodes lie at d = -1, 0, 1 on each axis, and the particle at `offset`, within half a cell of 0.
#ifndef MPM_STENCIL_H
#define MPM_STENCIL_H

#include "src/math/lanes_rows.h"
#include "src/math/quad.h"
#include "src/math/tensor.h"
#include "src/mpm/lattice.h"

// A tile holds the nodes that one block's particles reach.
enum {
    TILE_SIDE = BLOCK_SIDE + 2,
    TILE_ROW = TILE_SIDE,
    TILE_PLANE = TILE_SIDE * TILE_SIDE,
    TILE_NODES = TILE_PLANE * TILE_SIDE
};

// Those of one group of particles.
typedef struct {
    triple offset;
    lanes weights[3][3]; // by axis and node
    int first[LANES];    // the place in the tile of the node at (-1, -1, -1)
} stencils;

// The field constant + sum of d_axis slopes_axis over a stencil, for each lane. The same struct
// holds a field's moments: the sums of w value, and of w d_axis value.
typedef struct {
    quad constant[LANES], slopes[3][LANES];
} affine_quads;

INLINED void stencils_find(const lattice *grid, const exact_lanes position[3], stencils *s)
{
    for (int part = 0; part < LANE_PARTS; part++)
        memset(s->first + WIDE_LANES * part, 0, sizeof(four_ints));
    for (int axis = 0, stride = 1; axis < 3; axis++, stride *= TILE_SIDE) {
        exact_lanes offset;
        for (int part = 0; part < LANE_PARTS; part++) {
            const wide place =
                lattice_place(grid, position[axis].parts[part], wide_splat(grid->lower[axis]));
            const four_ints whole = __builtin_convertvector(place, four_ints);
            offset.parts[part] = place - __builtin_convertvector(whole, wide) - 0.5;
            four_ints first;
            memcpy(&first, s->first + WIDE_LANES * part, sizeof first);
            first += (whole & (BLOCK_SIDE - 1)) * stride;
            memcpy(s->first + WIDE_LANES * part, &first, sizeof first);
        }
        const lanes o = s->offset.at[axis] = lanes_round(offset), half = lanes_splat(0.5);
        s->weights[axis][0] = half * (half - o) * (half - o);
        s->weights[axis][1] = lanes_multiply_add(-o, o, lanes_splat(0.75));
        s->weights[axis][2] = half * (half + o) * (half + o);
    }
}

// The field value + gradient (d - offset), whose fourth number is `extra` everywhere.
INLINED void affine_from_lanes(const stencils *s, triple value, lanes extra, const tensor *gradient,
                               affine_quads *field)
{
    const triple shift = tensor_apply(gradient, s->offset);
    quads_from_lanes(value.at[0] - shift.at[0], value.at[1] - shift.at[1],
                     value.at[2] - shift.at[2], extra, field->constant);
    for (int axis = 0; axis < 3; axis++)
        quads_from_lanes(gradient->at[0][axis], gradient->at[1][axis], gradient->at[2][axis],
                         LANES_ZERO, field->slopes[axis]);
}

// The transpose: from moments to the sums of w value and of w value (d - offset)^T.
INLINED void affine_to_lanes(const stencils *s, const affine_quads *moments, triple *value,
                             lanes *extra, tensor *gradient)
{
    lanes rows[4];
    quads_to_lanes(moments->constant, rows);
    const triple mean = *value = (triple){{rows[0], rows[1], rows[2]}};
    *extra = rows[3];
    for (int axis = 0; axis < 3; axis++) {
        quads_to_lanes(moments->slopes[axis], rows);
        for (int i = 0; i < 3; i++)
            gradient->at[i][axis] = lanes_multiply_add(-mean.at[i], s->offset.at[axis], rows[i]);
    }
}

// base + d step, for d = node - 1.
INLINED quad quad_step(quad base, int node, quad step)
{
    return node == 0 ? base - step : node == 1 ? base : base + step;
}

// Adds the weighted field to one lane's nodes, which start at `nodes` and lie as in a tile.
INLINED void stencil_scatter(const stencils *s, int lane, const affine_quads *field,
                             quad *restrict nodes)
{
    const quad constant = field->constant[lane], along_x = field->slopes[0][lane];
    const quad along_y = field->slopes[1][lane], along_z = field->slopes[2][lane];
    const real wx[3] = {s->weights[0][0][lane], s->weights[0][1][lane], s->weights[0][2][lane]};
    const quad before = -wx[0] * along_x, after = wx[2] * along_x;
    for (int k = 0; k < 3; k++)
        for (int j = 0; j < 3; j++) {
            const quad middle = quad_step(quad_step(constant, k, along_z), j, along_y);
            const real weight = s->weights[1][j][lane] * s->weights[2][k][lane];
            quad *row = nodes + TILE_PLANE * k + TILE_ROW * j;
            row[0] = quad_scale_add(weight, quad_scale_add(wx[0], middle, before), row[0]);
            row[1] = quad_scale_add(weight, wx[1] * middle, row[1]);
            row[2] = quad_scale_add(weight, quad_scale_add(wx[2], middle, after), row[2]);
        }
}

// The sums of w value and of w d value along one axis.
typedef struct {
    quad mean, moment;
} line_sums;

INLINED line_sums line_gather(const lanes weights[3], int lane, const quad values[3])
{
    const quad before = weights[0][lane] * values[0], after = weights[2][lane] * values[2];
    return (line_sums){quad_scale_add(weights[1][lane], values[1], before + after), after - before};
}

INLINED quad line_mean(const lanes weights[3], int lane, const quad values[3])
{
    return quad_scale_add(
        weights[2][lane], values[2],
        quad_scale_add(weights[1][lane], values[1], weights[0][lane] * values[0]));
}

// The moments of one lane's nodes, one axis after another.
INLINED void stencil_gather(const stencils *s, int lane, const quad *nodes, affine_quads *moments)
{
    quad planes[3], planes_x[3], planes_y[3];
    for (int k = 0; k < 3; k++) {
        quad rows[3], rows_x[3];
        for (int j = 0; j < 3; j++) {
            const line_sums row =
                line_gather(s->weights[0], lane, nodes + TILE_PLANE * k + TILE_ROW * j);
            rows[j] = row.mean, rows_x[j] = row.moment;
        }
        const line_sums plane = line_gather(s->weights[1], lane, rows);
        planes[k] = plane.mean, planes_y[k] = plane.moment;
        planes_x[k] = line_mean(s->weights[1], lane, rows_x);
    }
    const line_sums whole = line_gather(s->weights[2], lane, planes);
    moments->constant[lane] = whole.mean;
    moments->slopes[0][lane] = line_mean(s->weights[2], lane, planes_x);
    moments->slopes[1][lane] = line_mean(s->weights[2], lane, planes_y);
    moments->slopes[2][lane] = whole.moment;
}

#endif
