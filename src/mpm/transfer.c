#include "src/mpm/transfer.h"

INLINED void lane_scatter(const stencils *s, int lane, const affine_quads *field, quad *nodes)
{
    const line_weights across[3] = {weights_of(s->products[0], lane),
                                    weights_of(s->products[1], lane),
                                    weights_of(s->products[2], lane)};
    KEEP_POINTER(nodes);
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const real weight = s->weights[0][i][lane];
        const quad middle = weight * quad_step(field->constant[lane], i, field->slopes[0][lane]);
        const quad along_y = weight * field->slopes[1][lane],
                   along_z = weight * field->slopes[2][lane];
        // The middle goes last on each axis, and so needs no copy.
        UNROLLED
        for (int n = 0; n < 9; n++) {
            const int k = LAST(n / 3), j = LAST(n);
            quad *node = nodes + TILE_PLANE * k + TILE_ROW * j + i;
            *node = quad_multiply_add(across[k].at[j],
                                      quad_step(quad_step(middle, k, along_z), j, along_y), *node);
        }
    }
}

static void scatter_with_cuts(const reached_nodes *nodes, int slot, int count, const stencils *s,
                              const affine_quads *field)
{
    spare_stencil spare;
    NOT_UNROLLED
    for (int lane = 0; lane < count; lane++) {
        const int k = nodes->cuts->of_slot[slot + lane];
        quad *first = nodes->tile + s->first[lane];
        if (k >= 0) spare_clear(&spare);
        lane_scatter(s, lane, field, k >= 0 ? spare.nodes : first);
        if (k >= 0) nodes->privates[k] = cut_spread(&nodes->cuts->items[k], &spare, first);
    }
}

void group_scatter(const reached_nodes *nodes, int slot, int count, const stencils *s,
                   const affine_quads *field)
{
    if (nodes->cuts->of_slot) {
        scatter_with_cuts(nodes, slot, count, s, field);
        return;
    }
    quad *tile = nodes->tile;
    NOT_UNROLLED
    for (int lane = 0; lane < count; lane++) lane_scatter(s, lane, field, tile + s->first[lane]);
}

// The sums of w value and of w d value along one axis.
typedef struct {
    quad mean, moment;
} line_sums;

INLINED line_sums line_gather(line_weights w, quad before, quad middle, quad after)
{
    before *= w.at[0], after *= w.at[2];
    return (line_sums){quad_multiply_add(w.at[1], middle, before + after), after - before};
}

// Along x for each row, and then across the rows.
INLINED void lane_gather(const stencils *s, int lane, const quad *nodes, affine_quads *moments)
{
    const line_weights wx = weights_of(s->weights[0], lane), wy = weights_of(s->weights[1], lane);
    quad whole = QUAD_ZERO, along_x = QUAD_ZERO, along_y = QUAD_ZERO, along_z = QUAD_ZERO;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        quad rows[3], rows_x[3];
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const quad *row = nodes + TILE_PLANE * k + TILE_ROW * j;
            const line_sums line = line_gather(wx, row[0], row[1], row[2]);
            rows[j] = line.mean, rows_x[j] = line.moment;
        }
        const line_sums plane = line_gather(wy, rows[0], rows[1], rows[2]);
        const quad weight = quad_splat(s->weights[2][k][lane]), plane_x = line_mean(wy, rows_x);
        along_z = k == 0   ? weight * plane.mean
                  : k == 1 ? along_z
                           : quad_multiply_add(weight, plane.mean, -along_z);
        whole = k == 0 ? along_z : quad_multiply_add(weight, plane.mean, whole);
        along_x = k == 0 ? weight * plane_x : quad_multiply_add(weight, plane_x, along_x);
        along_y = k == 0 ? weight * plane.moment : quad_multiply_add(weight, plane.moment, along_y);
    }
    moments->constant[lane] = whole;
    moments->slopes[0][lane] = along_x;
    moments->slopes[1][lane] = along_y;
    moments->slopes[2][lane] = along_z;
}

static void gather_with_cuts(const reached_nodes *nodes, int slot, const stencils *s,
                             affine_quads *moments)
{
    spare_stencil spare;
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        lane_gather(s, lane, nodes_seen(nodes, slot + lane, s->first[lane], &spare), moments);
}

void group_gather(const reached_nodes *nodes, int slot, const stencils *s, affine_quads *moments)
{
    if (nodes->cuts->of_slot) {
        gather_with_cuts(nodes, slot, s, moments);
        return;
    }
    const quad *tile = nodes->tile;
    NOT_UNROLLED
    for (int lane = 0; lane < LANES; lane++) lane_gather(s, lane, tile + s->first[lane], moments);
}
