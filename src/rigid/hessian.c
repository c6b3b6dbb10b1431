#include "src/rigid/hessian.h"

#include <limits.h>

static block_layout lay_out(const row_block *block, const int *depth, arena *scratch)
{
    int first = INT_MAX, last = 0;
    for (int k = 0; k < block->count; k++) {
        const int place = depth[block->dofs[k]];
        if (place < first) first = place;
        if (place > last) last = place;
    }
    first &= -WIDE_LANES;
    wide *rows = ARENA_ZEROED(scratch, wide, wide_padded(last + 1) - first);
    if (!rows) return (block_layout){0};
    for (int k = 0; k < block->count; k++)
        rows[depth[block->dofs[k]] - first] += block->jacobian[k];
    for (int at = 0; at <= last - first; at += WIDE_LANES) wide_transpose(rows + at);
    return (block_layout){rows, first};
}

block_layout *block_layouts_new(const constraint_problem *problem, const tree_pattern *pattern,
                                arena *scratch)
{
    block_layout *layouts = ARENA_ARRAY(scratch, block_layout, problem->block_count);
    for (int b = 0; layouts && b < problem->block_count; b++)
        if (problem->blocks[b].count > 1)
            layouts[b] = lay_out(&problem->blocks[b], pattern->depth, scratch);
    return layouts;
}

static void add_block(const tree_pattern *pattern, double *values, const row_block *block,
                      block_layout layout, wide stiffness)
{
    for (int k = 0; k < block->count; k++) {
        const int i = block->dofs[k], depth = pattern->depth[i];
        const wide scaled = stiffness * block->jacobian[k];
        const wide s0 = wide_splat(scaled[0]), s1 = wide_splat(scaled[1]);
        const wide s2 = wide_splat(scaled[2]), s3 = wide_splat(scaled[3]);
        double *row = values + pattern->offset[i];
        const wide *rows = layout.rows;
        for (int at = layout.first; at <= depth; at += WIDE_LANES, rows += WIDE_LANES) {
            const wide even = wide_multiply_add(s2, rows[2], s0 * rows[0]);
            const wide odd = wide_multiply_add(s3, rows[3], s1 * rows[1]);
            wide_store(row + at, wide_load(row + at) + (even + odd));
        }
    }
}

void hessian_assemble(const constraint_problem *problem, const island *group,
                      const block_layout *layouts, const constraint_solution *solution)
{
    const tree_pattern *pattern = solution->pattern;
    tree_copy(pattern, solution->factor, &problem->model->pattern, problem->mass, group->dofs);
    for (int k = 0; k < group->block_count; k++) {
        const int b = group->blocks[k];
        const row_block *block = &problem->blocks[b];
        const wide stiffness = solution->forces[b].stiffness;
        if (!wide_any(stiffness != 0)) continue;
        if (block->count > 1)
            add_block(pattern, solution->factor, block, layouts[b], stiffness);
        else
            solution->factor[tree_entry(pattern, *block->dofs, *block->dofs)] +=
                wide_sum(stiffness * *block->jacobian * *block->jacobian);
    }
}
