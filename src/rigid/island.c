#include "src/rigid/island.h"

// Union-find, in which the lowest tree of a set leads it.
static int find_leader(int *leaders, int tree)
{
    while (leaders[tree] != tree) tree = leaders[tree] = leaders[leaders[tree]];
    return tree;
}

// Writes each tree's island, numbered by their lowest trees, and counts them.
static int number_islands(const rigid_model *model, const row_block *blocks, int block_count,
                          int *leaders, int *numbers)
{
    for (int t = 0; t < model->tree_count; t++) leaders[t] = t;
    for (int b = 0; b < block_count && model->tree_count > 1; b++)
        for (int k = 1; blocks[b].may_branch && k < blocks[b].count; k++) {
            const int first = find_leader(leaders, model->dofs[blocks[b].dofs[0]].tree);
            const int other = find_leader(leaders, model->dofs[blocks[b].dofs[k]].tree);
            leaders[first > other ? first : other] = first > other ? other : first;
        }
    int count = 0;
    for (int t = 0; t < model->tree_count; t++)
        numbers[t] = leaders[t] == t ? count++ : numbers[find_leader(leaders, t)];
    return count;
}

bool islands_find(const rigid_model *model, const row_block *blocks, int block_count, arena *memory,
                  arena *scratch, island_list *islands)
{
    const int tree_count = model->tree_count;
    int *leaders = ARENA_ARRAY(scratch, int, tree_count),
        *numbers = ARENA_ARRAY(scratch, int, tree_count);
    int *next_dof = ARENA_ARRAY(scratch, int, tree_count);
    int *next_block = ARENA_ARRAY(scratch, int, tree_count);
    island *items = ARENA_ZEROED(memory, island, tree_count);
    int *dofs = ARENA_ARRAY(memory, int, model->dof_count),
        *members = ARENA_ARRAY(memory, int, block_count);
    if (scratch->failed || memory->failed) return false;
    *islands = (island_list){items, number_islands(model, blocks, block_count, leaders, numbers)};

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
    for (int t = 0; t < tree_count; t++) {
        const tree_part own = span_dofs(model, model->trees[t].span);
        memcpy(dofs + next_dof[numbers[t]], own.indices, sizeof *dofs * (size_t)own.count);
        next_dof[numbers[t]] += own.count;
    }
    for (int b = 0; b < block_count; b++)
        members[next_block[numbers[model->dofs[blocks[b].dofs[0]].tree]]++] = b;
    return true;
}

const tree_pattern *hessian_pattern(const rigid_model *model, const row_block *blocks,
                                    int block_count, arena *memory)
{
    int *parent = NULL;
    for (int b = 0; b < block_count; b++) {
        const row_block *block = &blocks[b];
        if (!block->may_branch) continue;
        int last = 0;
        for (int k = 0; k < block->count; k++)
            if (block->dofs[k] > last) last = block->dofs[k];
        for (int k = 0; k < block->count; k++) {
            if (tree_has_entry(&model->pattern, last, block->dofs[k])) continue;
            if (!parent)
                parent = arena_copy(memory, model->pattern.parent,
                                    sizeof *parent * (size_t)model->dof_count);
            if (!parent) return NULL;
            tree_join(parent, last, block->dofs[k]);
        }
    }
    if (!parent) return &model->pattern;
    tree_pattern *joined = ARENA_ARRAY(memory, tree_pattern, 1);
    return joined && tree_pattern_build(joined, parent, model->dof_count, memory) ? joined : NULL;
}
