#include "src/mpm/transfer.h"

INLINED void lane_scatter(const stencils *s, int lane, const affine_quads *field, quad *nodes)
{
    quad across[3][3];
    for (int n = 0; n < 9; n++) across[n / 3][n % 3] = quad_splat(s->products[n / 3][n % 3][lane]);
    KEEP_POINTER(nodes);
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const real weight = s->weights[0][i][lane];
        const quad middle = weight * STEPPED(stacks_quad(field->constant, lane), i,
                                             stacks_quad(field->slopes[0], lane));
        const quad along_y = weight * stacks_quad(field->slopes[1], lane);
        const quad along_z = weight * stacks_quad(field->slopes[2], lane);
        // The middle goes last on each axis, and so needs no copy.
        UNROLLED
        for (int n = 0; n < 9; n++) {
            const int k = LAST(n / 3), j = LAST(n);
            const quad line = STEPPED(middle, k, along_z);
            quad *node = nodes + TILE_PLANE * k + TILE_ROW * j + i;
            *node = quad_multiply_add(across[k][j], STEPPED(line, j, along_y), *node);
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
    lanes mean, moment;
} line_sums;

INLINED line_sums line_gather(triple w, triple values)
{
    const lanes before = w.at[0] * values.at[0], after = w.at[2] * values.at[2];
    return (line_sums){lanes_multiply_add(w.at[1], values.at[1], before + after), after - before};
}

// Along x, then y, then z.
INLINED void stack_gather(const stencils *s, int n, const quad *const *starts,
                          affine_quads *moments)
{
    const triple wx = weights_of(s->weights[0], n), wy = weights_of(s->weights[1], n);
    lanes whole = LANES_ZERO, along_x = LANES_ZERO, along_y = LANES_ZERO, along_z = LANES_ZERO;
    UNROLLED
    for (int k = 0; k < 3; k++) {
        triple rows, rows_x;
        UNROLLED
        for (int j = 0; j < 3; j++) {
            const line_sums line = line_gather(wx, row_load(starts, j, k));
            rows.at[j] = line.mean, rows_x.at[j] = line.moment;
        }
        const line_sums plane = line_gather(wy, rows);
        const lanes weight = stack_spread(&s->weights[2][k], n);
        if (k == 2) along_z = lanes_multiply_subtract(weight, plane.mean, along_z);
        whole = add_weighted(k == 0, weight, plane.mean, whole);
        if (k == 0) along_z = whole;
        along_x = add_weighted(k == 0, weight, triple_dot(wy, rows_x), along_x);
        along_y = add_weighted(k == 0, weight, plane.moment, along_y);
    }
    moments->constant[n] = whole;
    moments->slopes[0][n] = along_x;
    moments->slopes[1][n] = along_y;
    moments->slopes[2][n] = along_z;
}

void group_gather(const reached_nodes *nodes, int slot, const stencils *s, affine_quads *moments)
{
    spare_stencil spares[LANES];
    const quad *starts[LANES];
    stencils_locate(nodes, slot, s, spares, starts);
    NOT_UNROLLED
    for (int n = 0; n < STACKS; n++) stack_gather(s, n, starts + n, moments);
}
