#include "src/rigid/dynamics.h"

#include "src/rigid/bias.h"
#include "src/rigid/contact_rows.h"
#include "src/rigid/mass.h"
#include "src/rigid/passive.h"

static double *smooth_force(const rigid_system *system, const rigid_inputs *inputs,
                            const solver_context *context, dynamics *d)
{
    double *force = arena_copy(context->scratch, inputs->qfrc_applied,
                               sizeof *force * (size_t)system->model->dof_count);
    if (!force) return NULL;
    passive_force(system, &d->state, force);
    const bool is_summed =
        actuation_compute(system, &d->state, inputs->ctrl, context->frame, &d->actuators, force) &&
        bias_force(system, &d->placed, d->state.qvel, inputs->xfrc_applied, context->scratch,
                   force);
    return is_summed ? force : NULL;
}

static bool list_joint_rows(const rigid_system *system, const solver_context *context, dynamics *d)
{
    joint_row *rows = ARENA_ARRAY(context->scratch, joint_row, joint_rows_most(system->model));
    if (!rows) return false;
    d->row_count = joint_rows_list(system, d->state.qpos, rows);
    d->rows = arena_copy(context->frame, rows, sizeof *rows * (size_t)d->row_count);
    return d->rows;
}

static int blocks_of(const rigid_model *model, const contact *c)
{
    return contact_block_count(contact_dimension(model->scene, c->geoms));
}

static bool build_blocks(const rigid_system *system, arena *memory, dynamics *d)
{
    int count = d->row_count;
    for (int k = 0; k < d->contacts.count; k++)
        count += blocks_of(system->model, &d->contacts.items[k]);
    row_block *block = ARENA_ARRAY(memory, row_block, count);
    if (!block) return false;
    d->problem.blocks = block;
    d->problem.block_count = count;
    for (int k = 0; k < d->row_count; k++)
        if (!joint_row_block(system, &d->state, d->rows[k], memory, block++)) return false;
    for (int k = 0; k < d->contacts.count; k++) {
        const contact *c = &d->contacts.items[k];
        if (!contact_blocks(system, &d->placed, d->state.qvel, c, memory, block)) return false;
        block += blocks_of(system->model, c);
    }
    return true;
}

pb_status dynamics_compute(const rigid_system *system, const rigid_inputs *inputs,
                           const double *warm_start, const solver_context *context,
                           dynamics *result)
{
    arena *frame = context->frame, *scratch = context->scratch;
    arena *memory = problem_memory(system->model, frame, scratch);
    if (!kinematics_compute(system, result->state.qpos, frame, &result->placed))
        return error_no_memory(context->error);
    TRY(collision_find(system, &result->placed, frame, scratch, &result->contacts, context->error));
    result->problem = (constraint_problem){.model = system->model, .warm_start = warm_start};
    result->problem.mass = mass_matrix(system, &result->placed, memory, scratch);
    result->problem.force = smooth_force(system, inputs, context, result);
    const bool is_solved =
        result->problem.mass && result->problem.force && list_joint_rows(system, context, result) &&
        build_blocks(system, memory, result) &&
        constraint_solve(&result->problem, context->threads, frame, scratch, &result->solution);
    return is_solved ? PB_OK : error_no_memory(context->error);
}
