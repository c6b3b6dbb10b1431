#include "adjoint/mpm/transfer.h"

// The derivatives of the three weights on each axis.
typedef struct {
    lanes of[3][3];
} weight_slopes;

// The sums of w value and of w' value along x. The weights sum to one, so these follow from the
// middle value and the outer ones' differences from it.
typedef struct {
    quad mean, slope;
} line_slopes;

typedef struct {
    const quad *nodes;
    quad value, step; // of the field: in the row's middle, and along x
} paired_row;

INLINED paired_row row_of(const quad *nodes, const affine_quads *field, int lane, int j, int k)
{
    return (paired_row){nodes + TILE_PLANE * k + TILE_ROW * j,
                        quad_step(quad_step(field->constant[lane], k, field->slopes[2][lane]), j,
                                  field->slopes[1][lane]),
                        field->slopes[0][lane]};
}

INLINED line_slopes row_differentiate(line_weights w, line_weights slopes, paired_row a,
                                      paired_row b)
{
    const quad middle = quad_multiply_add(a.nodes[1], a.value, b.nodes[1] * b.value);
    const quad before = quad_multiply_add(
        a.nodes[0], a.value - a.step, quad_multiply_subtract(b.nodes[0], b.value - b.step, middle));
    const quad after = quad_multiply_add(
        a.nodes[2], a.value + a.step, quad_multiply_subtract(b.nodes[2], b.value + b.step, middle));
    return (line_slopes){
        quad_multiply_add(w.at[2], after, quad_multiply_add(w.at[0], before, middle)),
        quad_multiply_add(slopes.at[2], after, slopes.at[0] * before)};
}

INLINED quad add_weighted(bool is_first, real weight, quad value, quad sum)
{
    return is_first ? weight * value : quad_multiply_add(quad_splat(weight), value, sum);
}

INLINED void lane_differentiate(const stencils *s, const weight_slopes *slopes, int lane,
                                const quad *a_nodes, const affine_quads *a_field,
                                const quad *b_nodes, const affine_quads *b_field,
                                weight_terms *terms)
{
    const line_weights wx = weights_of(s->weights[0], lane),
                       slopes_x = weights_of(slopes->of[0], lane);
    quad along_x = QUAD_ZERO, along_y = QUAD_ZERO, along_z = QUAD_ZERO;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        quad plane = QUAD_ZERO, plane_y = QUAD_ZERO;
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const line_slopes row =
                row_differentiate(wx, slopes_x, row_of(a_nodes, a_field, lane, j, k),
                                  row_of(b_nodes, b_field, lane, j, k));
            along_x = add_weighted(j + k == 0, s->products[k][j][lane], row.slope, along_x);
            plane = add_weighted(j == 0, s->weights[1][j][lane], row.mean, plane);
            plane_y = add_weighted(j == 0, slopes->of[1][j][lane], row.mean, plane_y);
        }
        along_y = add_weighted(k == 0, s->weights[2][k][lane], plane_y, along_y);
        along_z = add_weighted(k == 0, slopes->of[2][k][lane], plane, along_z);
    }
    terms->of[0][lane] = along_x;
    terms->of[1][lane] = along_y;
    terms->of[2][lane] = along_z;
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
    const quad *a_nodes[LANES], *b_nodes[LANES];
    spare_stencil spares[2][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        a_nodes[lane] = a.nodes->tile + s->first[lane];
        b_nodes[lane] = b.nodes->tile + s->first[lane];
    }
    for (int lane = 0; a.nodes->cuts->of_slot && lane < LANES; lane++) {
        a_nodes[lane] = nodes_seen(a.nodes, slot + lane, s->first[lane], &spares[0][lane]);
        b_nodes[lane] = nodes_seen(b.nodes, slot + lane, s->first[lane], &spares[1][lane]);
    }
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        lane_differentiate(s, &slopes, lane, a_nodes[lane], a.field, b_nodes[lane], b.field, terms);
}
