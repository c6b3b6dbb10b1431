// Between a particle and the nodes of its tile. These two loops are most of a substep. They are
// inlined, so that the loads and stores about them go on while their arithmetic does.
#ifndef MPM_TRANSFER_H
#define MPM_TRANSFER_H

#include "src/mpm/cut.h"

// Where the particles of a block scatter one quantity.
typedef struct {
    quad *tile, *privates;
    const cut_list *cuts;
} scatter_target;

// Where they gather one. After the tile comes a copy of the stencil of each particle of a batch
// that is cut.
typedef struct {
    quad nodes[TILE_NODES + BATCH_LANES * SPARE_NODES];
    const quad *privates;
} gather_source;

// Makes those copies in each source, and points the stencils at them.
void stencils_divert(const cut_list *cuts, int first_slot, int group_count, stencils *s,
                     gather_source *sources, int source_count);

// base + d step, for d = node - 1.
#define STEPPED(base, node, step) \
    ((node) == 0 ? (base) - (step) : (node) == 1 ? (base) : (base) + (step))

INLINED void stencil_add(const stencils *s, int p, affine_quad field, quad *nodes)
{
    quad middle[3], along_y[3], along_z[3]; // of each plane across x, with its weight
    for (int i = 0; i < 3; i++) {
        const real weight = batch_lane(s->weights[0][i], p);
        middle[i] = weight * STEPPED(field.constant, i, field.slopes[0]);
        along_y[i] = weight * field.slopes[1], along_z[i] = weight * field.slopes[2];
    }
    KEEP_POINTER(nodes);
    UNROLLED
    for (int row = 0; row < 9; row++) {
        const int k = row / 3, j = row % 3;
        const quad across = quad_splat(batch_lane(s->products[k][j], p));
        UNROLLED
        for (int i = 0; i < 3; i++) {
            const quad line = STEPPED(middle[i], k, along_z[i]);
            quad *node = nodes + TILE_PLANE * k + TILE_ROW * j + i;
            *node = quad_multiply_add(across, STEPPED(line, j, along_y[i]), *node);
        }
    }
}

void scatter_with_cut(const scatter_target *target, int number, const stencils *s, int p,
                      const affine_quad *field);

// Adds w field to the nodes of a batch's particle p. `cut_numbers` are the batch's, or NULL.
INLINED void particle_scatter(const scatter_target *target, const int *cut_numbers,
                              const stencils *s, int p, affine_quad field)
{
    if (__builtin_expect(!cut_numbers || cut_numbers[p] < 0, true)) {
        stencil_add(s, p, field, target->tile + s->first[p]);
        return;
    }
    const affine_quad copy = field; // only this branch needs it in memory
    scatter_with_cut(target, cut_numbers[p], s, p, &copy);
}

// The first node of the stencil of each particle in a stack.
typedef struct {
    const quad *of[LANE_PARTS];
} stack_nodes;

INLINED stack_nodes stack_locate(const gather_source *source, const stencils *s, int n)
{
    stack_nodes starts;
    for (int part = 0; part < LANE_PARTS; part++) {
        starts.of[part] = source->nodes + s->first[stack_particle(n, part)];
        KEEP_POINTER(starts.of[part]);
    }
    return starts;
}

// The three weights along one axis, for stack n.
INLINED triple weights_of(const lanes weights[3][BATCH], int n)
{
    return (triple){
        {batch_spread(weights[0], n), batch_spread(weights[1], n), batch_spread(weights[2], n)}};
}

// A row of three nodes along x.
INLINED triple row_load(stack_nodes starts, int j, int k)
{
    triple row;
    for (int i = 0; i < 3; i++) {
        quad parts[LANE_PARTS];
        for (int part = 0; part < LANE_PARTS; part++)
            parts[part] = starts.of[part][TILE_PLANE * k + TILE_ROW * j + i];
        row.at[i] = stack_join(parts);
    }
    return row;
}

// A sum that starts with its first term, and not with a zero.
INLINED lanes add_weighted(bool is_first, lanes weight, lanes value, lanes sum)
{
    return is_first ? weight * value : lanes_multiply_add(weight, value, sum);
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

// The transpose of the scatter, for stack n: along x, then y, then z.
INLINED stack_sums stack_gather(const stencils *s, int n, stack_nodes starts)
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
            SETTLE(rows_x.at[j]);
        }
        const line_sums plane = line_gather(wy, rows);
        const lanes weight = batch_spread(s->weights[2][k], n);
        if (k == 2) along_z = lanes_multiply_subtract(weight, plane.mean, along_z);
        whole = add_weighted(k == 0, weight, plane.mean, whole);
        if (k == 0) along_z = whole;
        along_x = add_weighted(k == 0, weight, triple_dot(wy, rows_x), along_x);
        along_y = add_weighted(k == 0, weight, plane.moment, along_y);
        SETTLE(along_x);
        SETTLE(along_y);
    }
    stack_sums sums = {whole, {along_x, along_y, along_z}};
    for (int axis = 0; axis < 3; axis++)
        sums.moments[axis] =
            lanes_multiply_add(-whole, batch_spread(s->offsets[axis], n), sums.moments[axis]);
    return sums;
}

#endif
