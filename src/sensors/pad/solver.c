#include "src/sensors/pad/solver.h"

#include "src/rigid/solver.h"
#include "src/sensors/pad/direct.h"

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    const pad_set *set = data;
    const pads_instance made = {set, ARENA_ARRAY(memory, pad_spectra, set->count)};
    for (int i = 0; made.spectra && i < set->count; i++)
        made.spectra[i] = pad_spectra_new(&set->items[i], memory);
    return memory->failed ? NULL : arena_copy(memory, &made, sizeof made);
}

static pb_status prepare(void *instance, const solver_context *context)
{
    const pads_instance *pads = instance;
    for (int i = 0; i < pads->set->count; i++) {
        const pad_model *pad = &pads->set->items[i];
        const pad_material m = pad_material_of(pad, context->values.of[PB_PARAMETER]);
        if (pad->grid.plans && !pad_spectra_prepare(pad, &m, context->scratch, pads->spectra[i]))
            return error_no_memory(context->error);
    }
    return PB_OK;
}

static bool read_pad(const pad_model *pad, pad_spectra spectra, const posed_tree *tree,
                     const solver_context *context, const bool *wanted)
{
    double *values = context->values.of[PB_OUTPUT];
    for (int i = 0; wanted[PAD_MARKERS] && i < pad->marker_count; i++)
        vec3_store(values + pad->outputs[PAD_MARKERS] + 3 * i, pad->markers[i].position);
    if (!wanted[PAD_DISPLACEMENT] && !wanted[PAD_DEPTH]) return true;

    const pad_material m = pad_material_of(pad, context->values.of[PB_PARAMETER]);
    pad_stance stance;
    pad_press press;
    if (!pad_stance_compute(pad, tree, context->scratch, &stance) ||
        !pad_find_dents(&stance, &m, context->scratch, &press))
        return false;
    double *depths = values + pad->outputs[PAD_DEPTH];
    memset(depths, 0, sizeof *depths * (size_t)pad->marker_count);
    for (const pad_dent *dent = press.dents; dent < press.dents + press.dent_count; dent++)
        depths[dent->marker] = -dent->found.distance;
    if (!wanted[PAD_DISPLACEMENT]) return true;

    if (!pad_find_feet(&stance, context->values.of[PB_STATE], context->scratch, &press))
        return false;
    double *displacements = values + pad->outputs[PAD_DISPLACEMENT];
    if (pad->grid.plans)
        return pad_sum_on_grid(pad, &m, spectra, &press, context->scratch, displacements);
    pad_sum_directly(pad, &m, &press, displacements);
    return true;
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const pads_instance *pads = instance;
    posed_tree tree;
    TRY(pose_rigid(context->observed, context->scratch, &tree, context->error));
    const arena_mark mark = arena_position(context->scratch);
    for (int i = 0; i < pads->set->count; i++) {
        const pad_model *pad = &pads->set->items[i];
        if (!read_pad(pad, pads->spectra[i], &tree, context, wanted + pad->field))
            return error_no_memory(context->error);
        arena_rewind(context->scratch, mark);
    }
    return PB_OK;
}

// This finds the feet again, though a reading may just have: a step depends on the state alone.
static pb_status sense(const void *instance, const solver_context *context, void **frame)
{
    (void)frame;
    const pad_set *set = ((const pads_instance *)instance)->set;
    posed_tree tree;
    TRY(pose_rigid(context->observed, context->scratch, &tree, context->error));
    for (const pad_model *pad = set->items; pad < set->items + set->count; pad++) {
        pad_stance stance;
        pad_press press = {0};
        if (!pad_stance_compute(pad, &tree, context->scratch, &stance) ||
            !pad_find_feet(&stance, context->start, context->scratch, &press))
            return error_no_memory(context->error);
        pad_move_anchors(pad, &press, context->start, context->values.of[PB_STATE]);
    }
    return PB_OK;
}

const solver_type pads_solver = {.attach = pad_set_create,
                                 .instance_new = instance_new,
                                 .prepare = prepare,
                                 .outputs = outputs,
                                 .sense = sense,
                                 .observes = &rigid_solver};
