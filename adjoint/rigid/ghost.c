#include "adjoint/rigid/ghost.h"

#include "adjoint/rigid/outputs.h"

static void *create(const void *instance, double *parameters_bar, arena *memory)
{
    const ghost_instance *ghosts = instance;
    ghost_pass *pass = ARENA_ARRAY(memory, ghost_pass, 1);
    rigid_system_bar *bars = ARENA_ARRAY(memory, rigid_system_bar, ghosts->set->count);
    if (memory->failed) return NULL;
    *pass = (ghost_pass){*ghosts, bars};
    for (int g = 0; g < ghosts->set->count; g++) {
        const ghost *own = &ghosts->set->items[g];
        bars[g] =
            rigid_system_bar_new(own->model, parameters_bar + own->offsets[PB_PARAMETER], memory);
    }
    return memory->failed ? NULL : pass;
}

static void restart(void *adjoint, const bool *wanted)
{
    const ghost_pass *pass = adjoint;
    for (int g = 0; g < pass->ghosts.set->count; g++) {
        bool own_wanted[RIGID_FIELD_COUNT];
        (void)ghost_marks(g, wanted, own_wanted);
        rigid_system_bar_restart(pass->ghosts.set->items[g].model, own_wanted, &pass->bars[g]);
        pass->bars[g].wanted.weights = false; // a ghost has no mass matrix
    }
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const ghost_pass *pass = adjoint;
    for (int g = 0; g < pass->ghosts.set->count; g++) {
        const ghost *own = &pass->ghosts.set->items[g];
        bool own_seeded[RIGID_FIELD_COUNT];
        if (!ghost_marks(g, seeded, own_seeded)) continue;
        const double *qpos;
        TRY(ghost_positions(own, &context->values, &qpos, context->error));
        const rigid_outputs view_bar =
            rigid_outputs_view(own->model, context->bar.of[PB_OUTPUT] + own->offsets[PB_OUTPUT]);
        if (!outputs_adjoint(pass->ghosts.systems[g], qpos, NULL, own_seeded, &view_bar,
                             context->scratch, context->bar.of[PB_INPUT] + own->offsets[PB_INPUT],
                             NULL, &pass->bars[g]))
            return error_no_memory(context->error);
    }
    return PB_OK;
}

static pb_status prepare(const void *adjoint, const adjoint_context *context)
{
    const ghost_pass *pass = adjoint;
    for (int g = 0; g < pass->ghosts.set->count; g++) {
        const size_t offset = pass->ghosts.set->items[g].offsets[PB_PARAMETER];
        if (!rigid_system_prepare_adjoint(pass->ghosts.systems[g], &pass->bars[g],
                                          context->bar.of[PB_PARAMETER] + offset, context->scratch))
            return error_no_memory(context->error);
    }
    return PB_OK;
}

const solver_adjoint ghosts_adjoint = {
    .create = create, .restart = restart, .outputs = outputs, .prepare = prepare};
