// Islands: groups of trees that constraint rows tie together, each solved on its own.
#ifndef RIGID_ISLAND_H
#define RIGID_ISLAND_H

#include "src/rigid/block.h"
#include "src/rigid/model.h"

typedef struct {
    tree_part dofs;
    const int *blocks; // in rising order
    int block_count;
} island;

typedef struct {
    island *items; // every tree is in one, with rows or without
    int count;
} island_list;

// The pattern of M + J^T D J: the model's own, unless a block ties two branches together. Trees
// that are tied are ordered by nested dissection. NULL if there is no memory.
const tree_pattern *hessian_pattern(const rigid_model *model, const row_block *blocks,
                                    int block_count, arena *memory, arena *scratch);

// Each island's dofs are in the pattern's order. Returns false if there is no memory.
bool islands_find(const rigid_model *model, const tree_pattern *pattern, const row_block *blocks,
                  int block_count, arena *memory, arena *scratch, island_list *islands);

#endif
