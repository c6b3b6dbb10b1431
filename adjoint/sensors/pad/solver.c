#include "adjoint/sensors/pad/solver.h"

#include "adjoint/sensors/pad/direct.h"
#include "adjoint/sensors/pad/grid.h"
#include "src/sensors/pad/solver.h"

typedef struct {
    const pad_model *pad;
    pad_spectra spectra, spectra_bar;
    bool wants_spectra;
} pad_pass;

typedef struct {
    pad_pass *items;
    int count;
} pad_passes;

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    (void)parameters_bar;
    const pads_instance *pads = instance;
    const pad_passes made = {ARENA_ARRAY(memory, pad_pass, pads->set->count), pads->set->count};
    for (int i = 0; made.items && i < made.count; i++)
        made.items[i] = (pad_pass){&pads->set->items[i], pads->spectra[i],
                                   pad_spectra_new(&pads->set->items[i], memory), false};
    return memory->failed ? NULL : arena_copy(memory, &made, sizeof made);
}

static void restart(void *adjoint, const bool *wanted)
{
    const pad_passes *all = adjoint;
    for (pad_pass *pass = all->items; pass < all->items + all->count; pass++) {
        const pad_model *pad = pass->pad;
        pass->wants_spectra =
            pad->grid.plans && memchr(wanted + pad->field + PAD_OUTPUT_COUNT, true,
                                      pad->layer ? PAD_PROPERTY_COUNT : PAD_THICKNESS);
        for (int k = 0; pass->wants_spectra && k < SPECTRUM_COUNT; k++)
            memset(pass->spectra_bar.of[k], 0, sizeof(phasor) * pad->grid.length);
    }
}

static bool read_pad_adjoint(const pad_pass *pass, const posed_tree *tree,
                             const posed_tree_bar *tree_bar, const adjoint_context *context)
{
    const pad_model *pad = pass->pad;
    arena *scratch = context->scratch;
    const pad_material m = pad_material_of(pad, context->values.of[PB_PARAMETER]);
    const double *state = context->values.of[PB_STATE], *values_bar = context->bar.of[PB_OUTPUT];
    pad_stance stance;
    pad_press press;
    if (!pad_stance_compute(pad, tree, scratch, &stance) ||
        !pad_find_dents(&stance, &m, scratch, &press) ||
        !pad_find_feet(&stance, state, scratch, &press))
        return false;
    pad_stance_bar stance_bar = pad_stance_bar_new(&stance, tree_bar, scratch);
    pad_material m_bar = {0};
    const grid_sum_bar bar = {pad_press_bar_new(&press, scratch), &m_bar,
                              pass->wants_spectra ? &pass->spectra_bar : NULL};
    if (scratch->failed) return false;

    const double *displacements_bar = values_bar + pad->outputs[PAD_DISPLACEMENT];
    if (!pad->grid.plans)
        pad_sum_directly_adjoint(pad, &m, &press, displacements_bar, &bar.press, &m_bar);
    else if (!pad_sum_on_grid_adjoint(pad, &m, pass->spectra, &press, displacements_bar, scratch,
                                      &bar))
        return false;
    pad_feet_adjoint(&stance, state, &press, &bar.press, &stance_bar, context->bar.of[PB_STATE]);
    pad_dents_adjoint(&stance, &m, &press, &bar.press, values_bar + pad->outputs[PAD_DEPTH],
                      &stance_bar, &m_bar);
    pad_stance_adjoint(&stance, &stance_bar, tree_bar);
    pad_material_adjoint(pad, &m_bar, context->bar.of[PB_PARAMETER]);
    return true;
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const pad_passes *all = adjoint;
    posed_tree tree;
    posed_tree_bar tree_bar;
    TRY(pose_rigid_again(context, &tree, &tree_bar));
    const arena_mark mark = arena_position(context->scratch);
    for (const pad_pass *pass = all->items; pass < all->items + all->count; pass++) {
        const bool *own = seeded + pass->pad->field;
        if ((own[PAD_DISPLACEMENT] || own[PAD_DEPTH]) &&
            !read_pad_adjoint(pass, &tree, &tree_bar, context))
            return error_no_memory(context->error);
        arena_rewind(context->scratch, mark);
    }
    pose_rigid_adjoint(context->observed, &tree, &tree_bar);
    return PB_OK;
}

static pb_status sense(void *adjoint, const adjoint_context *context, const void *frame)
{
    (void)frame;
    const pad_passes *all = adjoint;
    const double *start = context->values.of[PB_STATE];
    posed_tree tree;
    posed_tree_bar tree_bar;
    TRY(pose_rigid_again(context, &tree, &tree_bar));
    for (const pad_pass *pass = all->items; pass < all->items + all->count; pass++) {
        pad_stance stance;
        pad_press press = {0};
        if (!pad_stance_compute(pass->pad, &tree, context->scratch, &stance) ||
            !pad_find_feet(&stance, start, context->scratch, &press))
            return error_no_memory(context->error);
        pad_stance_bar stance_bar = pad_stance_bar_new(&stance, &tree_bar, context->scratch);
        const pad_press press_bar = pad_press_bar_new(&press, context->scratch);
        if (context->scratch->failed) return error_no_memory(context->error);
        pad_move_anchors_adjoint(pass->pad, &press, start, &press_bar, context->bar.of[PB_STATE]);
        pad_feet_adjoint(&stance, start, &press, &press_bar, &stance_bar,
                         context->bar.of[PB_STATE]);
        pad_stance_adjoint(&stance, &stance_bar, &tree_bar);
    }
    pose_rigid_adjoint(context->observed, &tree, &tree_bar);
    return PB_OK;
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const pad_passes *all = adjoint;
    for (const pad_pass *pass = all->items; pass < all->items + all->count; pass++) {
        if (!pass->wants_spectra) continue;
        const pad_material m = pad_material_of(pass->pad, context->values.of[PB_PARAMETER]);
        pad_material m_bar = {0};
        if (!pad_spectra_adjoint(pass->pad, &m, pass->spectra_bar, context->scratch, &m_bar))
            return error_no_memory(context->error);
        pad_material_adjoint(pass->pad, &m_bar, context->bar.of[PB_PARAMETER]);
    }
    return PB_OK;
}

const solver_adjoint pads_adjoint = {
    .create = create, .restart = restart, .outputs = outputs, .sense = sense, .prepare = prepare};
