#include "src/rigid/hessian.h"

#include <limits.h>

#include "src/rigid/cone.h"

static int group_of(const int *places, int count, int depth)
{
    while (count > 0 && places[count - 1] > depth) count--;
    return count - 1;
}

static block_layout lay_out(const row_block *block, const int *depth, arena *scratch)
{
    int *places = ARENA_ARRAY(scratch, int, block->count + 1), count = 0;
    if (!places) return (block_layout){0};
    for (int k = 0; k < block->count; k++) {
        const int place = depth[block->dofs[k]] & -WIDE_LANES,
                  before = group_of(places, count, place);
        if (before >= 0 && places[before] == place) continue;
        int at = count++;
        for (; at > before + 1; at--) places[at] = places[at - 1];
        places[at] = place;
    }
    places[count] = INT_MAX;
    wide *rows = ARENA_ARRAY(scratch, wide, WIDE_LANES * count);
    if (!rows) return (block_layout){0};
    for (int k = 0; k < WIDE_LANES * count; k++) rows[k] = wide_splat(0);
    for (int k = 0; k < block->count; k++) {
        const int own = depth[block->dofs[k]];
        rows[WIDE_LANES * group_of(places, count, own) + own % WIDE_LANES] += block->jacobian[k];
    }
    for (int group = 0; group < count; group++) wide_transpose(rows + WIDE_LANES * group);
    return (block_layout){rows, places};
}

// A block on one dof adds to the diagonal alone, unless it is part of a cone.
static bool needs_layout(const constraint_problem *problem, const row_block *block)
{
    return block->count > 1 || (problem->model->options.is_elliptic && block->cone_slope > 0);
}

block_layout *block_layouts_new(const constraint_problem *problem, const tree_pattern *pattern,
                                arena *scratch)
{
    block_layout *layouts = ARENA_ARRAY(scratch, block_layout, problem->block_count);
    for (int b = 0; layouts && b < problem->block_count; b++)
        if (needs_layout(problem, &problem->blocks[b]))
            layouts[b] = lay_out(&problem->blocks[b], pattern->depth, scratch);
    return layouts;
}

// Adds the outer product of one dof's stiffened column with the block's rows to that dof's row.
static inline void add_to_row(const tree_pattern *pattern, double *values, int i,
                              block_layout layout, wide scaled)
{
    const wide s0 = wide_splat(scaled[0]), s1 = wide_splat(scaled[1]);
    const wide s2 = wide_splat(scaled[2]), s3 = wide_splat(scaled[3]);
    const int depth = pattern->depth[i];
    double *row = values + pattern->offset[i];
    const wide *rows = layout.rows;
    for (const int *at = layout.places; *at <= depth; at++, rows += WIDE_LANES) {
        const wide even = wide_multiply_add(s2, rows[2], s0 * rows[0]);
        const wide odd = wide_multiply_add(s3, rows[3], s1 * rows[1]);
        wide_store(row + *at, wide_load(row + *at) + (even + odd));
    }
}

static void add_cone(const tree_pattern *pattern, double *values, const row_block *cone,
                     const block_layout *layouts, const block_force *responses)
{
    for (int k = 0; k < cone->count; k++) {
        wide scaled[MOST_CONE_BLOCKS] = {0};
        for (int b = 0; b < cone->cone_length; b++) scaled[b] = cone[b].jacobian[k];
        cone_stiffen(responses, cone->cone_length, cone->cone_slope, scaled);
        for (int b = 0; b < cone->cone_length; b++)
            add_to_row(pattern, values, cone->dofs[k], layouts[b], scaled[b]);
    }
}

void hessian_assemble(const constraint_problem *problem, const island *group,
                      const block_layout *layouts, const constraint_solution *solution)
{
    const tree_pattern *pattern = solution->pattern;
    double *values = solution->factor;
    tree_copy(pattern, values, &problem->model->pattern, problem->mass, group->dofs);
    for (int k = 0; k < group->block_count;) {
        const int b = group->blocks[k];
        const row_block *block = &problem->blocks[b];
        const wide stiffness = solution->forces[b].stiffness;
        k += block_group_length(block);
        if (!wide_any(stiffness != 0)) continue;
        if (block->cone_length)
            add_cone(pattern, values, block, &layouts[b], &solution->forces[b]);
        else if (needs_layout(problem, block))
            for (int n = 0; n < block->count; n++)
                add_to_row(pattern, values, block->dofs[n], layouts[b],
                           stiffness * block->jacobian[n]);
        else
            values[tree_entry(pattern, *block->dofs, *block->dofs)] +=
                wide_sum(stiffness * *block->jacobian * *block->jacobian);
    }
}
