#include "src/coupling/attachments/mobility.h"

#include "src/coupling/instant.h"
#include "src/rigid/motion.h"

void mobility_column_rates(const link_mobility *mobility, const link_jacobian *jacobian, int column,
                           spatial *loads, double *rates)
{
    double unit[LOAD_LENGTH] = {0};
    unit[column % LOAD_LENGTH] = 1;
    for (int l = 0; l < jacobian->count; l++)
        loads[l] = l - mobility->blocks.of[l].first == column / LOAD_LENGTH ? load_read_from(unit)
                                                                            : SPATIAL_ZERO;
    memset(rates, 0, sizeof *rates * (size_t)jacobian->model->dof_count);
    link_loads_gather(jacobian, loads, rates);
    implicit_respond(jacobian->model, &mobility->rigid->implicit, rates);
}

// A is factored even where the solver needs no second solve.
static pb_status solve_alone(const rigid_system *system, const solver_context *context,
                             link_mobility *mobility)
{
    solver_context loaded = *context;
    loaded.values.of[PB_INPUT] = mobility->inputs;
    TRY(substep_assemble(system, &loaded, &mobility->rigid));
    rigid_frame *rigid = mobility->rigid;
    TRY(substep_solve_first(system, &loaded, rigid));
    const double *ctrl = rigid_inputs_view(system->model, mobility->inputs).ctrl;
    return system->is_implicit ||
                   implicit_solve(system, &rigid->stages[0], ctrl, context->frame, &rigid->implicit)
               ? PB_OK
               : error_no_memory(context->error);
}

pb_status mobility_find(const coupled_scene *scene, const coupled_instant *instant,
                        const solver_context *context, link_mobility *mobility)
{
    const rigid_model *model = scene->rigid->model;
    const arena_mark mark = arena_position(context->scratch);
    link_jacobian *jacobian = &mobility->jacobian;
    const size_t size = LOAD_LENGTH * (size_t)jacobian->count;
    mobility->inputs = inputs_with_fields(scene, instant, context->frame);
    mobility->changes = ARENA_ARRAY(context->frame, double, size);
    mobility->columns = ARENA_ARRAY(context->frame, double, LOAD_LENGTH * mobility->blocks.length);
    jacobian->spread = dof_spatials_new(model, context->scratch);
    spatial *loads = ARENA_ARRAY(context->scratch, spatial, jacobian->count);
    double *motions = ARENA_ARRAY(context->scratch, double, size);
    double *rates = ARENA_ARRAY(context->scratch, double, model->dof_count);
    if (context->frame->failed || context->scratch->failed) return error_no_memory(context->error);
    TRY(solve_alone(scene->rigid, context, mobility));
    link_motions_spread(jacobian, mobility->rigid->implicit.acceleration, mobility->changes);
    for (size_t j = 0; j < size; j++) mobility->changes[j] *= model->substep;
    for (int j = 0; j < mobility->blocks.width; j++) {
        mobility_column_rates(mobility, jacobian, j, loads, rates);
        link_motions_spread(jacobian, rates, motions);
        blocks_write_column(&mobility->blocks, j, motions, mobility->columns);
    }
    arena_rewind(context->scratch, mark);
    return PB_OK;
}

mat3 mobility_at(const link_mobility *mobility, int link, vec3 arm)
{
    vec3 columns[3];
    for (int axis = 0; axis < 3; axis++) {
        const spatial load = spatial_force_at(arm, vec3_unit(axis), VEC3_ZERO);
        columns[axis] = 0.5 * spatial_velocity_at(mobility_apply(mobility, link, load), arm);
    }
    const mat3 half = {columns[0], columns[1], columns[2]};
    return mat3_add(half, mat3_transpose(half));
}
