#include "adjoint/fem/solid/material.h"
#include "adjoint/fem/solid/stresses.h"

typedef struct {
    solid_return to;
    const vec3 *gradient_bar;
    double potential_bar;
} evaluation_bar;

static double gradient_chunk_adjoint(const void *context, int chunk, int first, int end)
{
    const evaluation_bar *job = context;
    const solid_pass *pass = job->to.pass;
    const bool wants_moduli = solid_wants_moduli(&job->to);
    const bool has_damping = job->to.source.state->previous &&
                             (pass->instance->is_damped || pass->is_wanted[SOLID_BETA]);
    solid_batch batch;
    solid_batch_bar bar;
    bar.law_rows = pass->law_rows;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_batch_read(&batch, job->to.source, slot, end);
        if (has_damping) solid_batch_read_change(&batch);
        solid_rotate(&batch);
        if (pass->wants.rest) solid_respond(&batch);
        if (pass->wants.rest && solid_batch_is_damped(&batch)) solid_damp(&batch);

        solid_batch_gather(&batch, job->gradient_bar, bar.stress);
        solid_respond_adjoint(&batch, wants_moduli, &bar);
        if (has_damping) solid_damp_adjoint(&batch, wants_moduli, &bar);
        solid_batch_return(&job->to, OF_GRADIENT, chunk, &batch, &bar);
    }
    return 0;
}

static void gradient_adjoint(void *made, const element_state *state, const vec3 *gradient_bar,
                             const element_state_bar *bar)
{
    solid_pass *pass = made;
    const evaluation_bar job = {{pass, {pass->instance, state}, bar}, gradient_bar, 0};
    solid_return_all(&job.to, gradient_chunk_adjoint, &job);
}

static double potential_chunk_adjoint(const void *context, int chunk, int first, int end)
{
    const evaluation_bar *job = context;
    solid_batch batch;
    solid_batch_bar bar;
    bar.law_rows = job->to.pass->law_rows;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_batch_read(&batch, job->to.source, slot, end);
        // The potential is linear in the volume, which can therefore carry its cotangent.
        for (int k = 0; k < batch.count; k++) {
            batch.extent[k] *= lanes_splat(job->potential_bar);
            batch.weight[k] *= lanes_splat(job->potential_bar);
        }
        solid_rotate(&batch);
        solid_respond(&batch);
        solid_potential_adjoint(&batch, &bar);
        solid_batch_return(&job->to, OF_POTENTIAL, chunk, &batch, &bar);
    }
    return 0;
}

static void potential_adjoint(void *made, const element_state *state, double potential_bar,
                              const element_state_bar *bar)
{
    solid_pass *pass = made;
    const evaluation_bar job = {{pass, {pass->instance, state}, bar}, NULL, potential_bar};
    solid_return_all(&job.to, potential_chunk_adjoint, &job);
}

const element_adjoint solid_adjoint = {.create = solid_pass_new,
                                       .restart = solid_pass_restart,
                                       .gradient = gradient_adjoint,
                                       .potential = potential_adjoint,
                                       .stresses = solid_stresses_adjoint,
                                       .prepare = solid_prepare_adjoint};
