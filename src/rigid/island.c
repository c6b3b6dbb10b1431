#include "src/rigid/island.h"

#include "src/base/disjoint_sets.h"
#include "src/math/dissection.h"

// The pairs of trees that blocks tie together. A tie that repeats the one before is left out.
static int find_ties(const rigid_model *model, const row_block *blocks, int block_count,
                     arena *scratch, graph_edge **ties)
{
    int count = 0;
    graph_edge last = {{-1, -1}};
    for (int b = 0; b < block_count && model->tree_count > 1; b++)
        for (int k = 1; blocks[b].may_branch && k < blocks[b].count; k++) {
            const graph_edge tie = {
                {model->dofs[blocks[b].dofs[k - 1]].tree, model->dofs[blocks[b].dofs[k]].tree}};
            if (tie.ends[0] == tie.ends[1] ||
                (tie.ends[0] == last.ends[0] && tie.ends[1] == last.ends[1]))
                continue;
            if (!(*ties = arena_extend(scratch, *ties, count, sizeof tie))) return 0;
            last = (*ties)[count++] = tie;
        }
    return count;
}

// Writes each tree's island, numbered by their lowest trees, and counts them.
static int number_islands(const rigid_model *model, const graph_edge *ties, int tie_count,
                          int *leaders, int *numbers)
{
    for (int t = 0; t < model->tree_count; t++) leaders[t] = t;
    for (int k = 0; k < tie_count; k++) sets_join(leaders, ties[k].ends[0], ties[k].ends[1]);
    int count = 0;
    for (int t = 0; t < model->tree_count; t++)
        numbers[t] = leaders[t] == t ? count++ : numbers[set_leader(leaders, t)];
    return count;
}

bool islands_find(const rigid_model *model, const tree_pattern *pattern, const row_block *blocks,
                  int block_count, arena *memory, arena *scratch, island_list *islands)
{
    graph_edge *ties = NULL;
    const int tree_count = model->tree_count,
              tie_count = find_ties(model, blocks, block_count, scratch, &ties);
    int *leaders = ARENA_ARRAY(scratch, int, tree_count),
        *numbers = ARENA_ARRAY(scratch, int, tree_count);
    int *next_dof = ARENA_ARRAY(scratch, int, tree_count);
    int *next_block = ARENA_ARRAY(scratch, int, tree_count);
    island *items = ARENA_ZEROED(memory, island, tree_count);
    int *dofs = ARENA_ARRAY(memory, int, model->dof_count),
        *members = ARENA_ARRAY(memory, int, block_count);
    if (scratch->failed || memory->failed) return false;
    *islands = (island_list){items, number_islands(model, ties, tie_count, leaders, numbers)};

    for (int t = 0; t < tree_count; t++)
        items[numbers[t]].dofs.count += span_dofs(model, model->trees[t].span).count;
    for (int b = 0; b < block_count; b++)
        items[numbers[model->dofs[blocks[b].dofs[0]].tree]].block_count++;
    for (int n = 0, dof = 0, block = 0; n < islands->count; n++) {
        items[n].dofs.indices = dofs + (next_dof[n] = dof);
        items[n].blocks = members + (next_block[n] = block);
        dof += items[n].dofs.count;
        block += items[n].block_count;
    }
    for (int k = 0; k < model->dof_count;) {
        const int t = model->dofs[pattern->order[k]].tree;
        const tree_part own = span_dofs(model, model->trees[t].span);
        memcpy(dofs + next_dof[numbers[t]], own.indices, sizeof *dofs * (size_t)own.count);
        next_dof[numbers[t]] += own.count;
        k += own.count;
    }
    for (int b = 0; b < block_count; b++)
        members[next_block[numbers[model->dofs[blocks[b].dofs[0]].tree]]++] = b;
    return true;
}

static int last_dof(const row_block *block, const int *ranks)
{
    int last = block->dofs[0];
    for (int k = 1; k < block->count; k++)
        if (ranks[block->dofs[k]] > ranks[last]) last = block->dofs[k];
    return last;
}

static bool fits_model(const rigid_model *model, const row_block *block)
{
    if (!block->may_branch) return true;
    const int last = last_dof(block, model->counting);
    for (int k = 0; k < block->count; k++)
        if (!tree_has_entry(&model->pattern, last, block->dofs[k])) return false;
    return true;
}

// Whether a block has the dofs of the one before it, as the points of one pair of geoms have.
static bool block_repeats(const row_block *block)
{
    return block->count == block[-1].count &&
           !memcmp(block->dofs, block[-1].dofs, sizeof(int) * (size_t)block->count);
}

// Each tree's dofs stay together, in their own order.
static bool order_dofs(const rigid_model *model, const row_block *blocks, int block_count,
                       arena *scratch, int *order, int *ranks)
{
    graph_edge *ties = NULL;
    const int tie_count = find_ties(model, blocks, block_count, scratch, &ties);
    int *trees = arena_copy(scratch, model->counting, sizeof *trees * (size_t)model->tree_count);
    if (scratch->failed ||
        (tie_count && !dissection_order(model->tree_count, ties, tie_count, scratch, trees)))
        return false;
    for (int k = 0, rank = 0; k < model->tree_count; k++) {
        const rigid_span span = model->trees[trees[k]].span;
        for (int i = span.first_dof; i < span.dof_end; i++) order[ranks[i] = rank++] = i;
    }
    return true;
}

const tree_pattern *hessian_pattern(const rigid_model *model, const row_block *blocks,
                                    int block_count, arena *memory, arena *scratch)
{
    int first = 0;
    while (first < block_count && fits_model(model, &blocks[first])) first++;
    if (first == block_count) return &model->pattern;

    const int n = model->dof_count;
    tree_pattern *joined = ARENA_ARRAY(memory, tree_pattern, 1);
    int *parent = arena_copy(memory, model->pattern.parent, sizeof *parent * (size_t)n);
    int *order = ARENA_ARRAY(memory, int, n), *ranks = ARENA_ARRAY(scratch, int, n);
    if (!joined || !parent || !order || !ranks ||
        !order_dofs(model, blocks, block_count, scratch, order, ranks))
        return NULL;
    for (const row_block *block = blocks + first; block < blocks + block_count; block++) {
        if (!block->may_branch || (block > blocks + first && block_repeats(block))) continue;
        // Joining a dof's path joins its ancestors', so only the ends of paths matter.
        const int last = last_dof(block, ranks);
        for (int k = 0; k < block->count; k++)
            if (k + 1 == block->count ||
                model->pattern.parent[block->dofs[k + 1]] != block->dofs[k])
                tree_join(parent, ranks, last, block->dofs[k]);
    }
    return tree_pattern_build(joined, parent, order, n, memory) ? joined : NULL;
}
