#include "adjoint/coupling/attachments/mobility.h"

#include "adjoint/coupling/instant.h"
#include "adjoint/coupling/link_motions.h"
#include "adjoint/rigid/implicit.h"
#include "src/rigid/motion.h"

vec3 mobility_at_adjoint(const link_mobility *mobility, int link, vec3 arm, mat3 at_bar,
                         double *columns_bar)
{
    const vec3 velocities_bar[3] = {at_bar.x, at_bar.y, at_bar.z};
    vec3 arm_bar = VEC3_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        const spatial load = spatial_force_at(arm, vec3_unit(axis), VEC3_ZERO);
        const spatial motion_bar = spatial_force_at(arm, velocities_bar[axis], VEC3_ZERO);
        double numbers[LOAD_LENGTH], numbers_bar[LOAD_LENGTH];
        load_store(numbers, load);
        for (int k = 0; k < LOAD_LENGTH; k++) {
            const size_t place = mobility_place(mobility, link, k);
            numbers_bar[k] = spatial_dot(motion_bar, load_read_from(mobility->columns + place));
            load_add_to(columns_bar + place, spatial_scale(numbers[k], motion_bar));
        }
        arm_bar += vec3_cross(velocities_bar[axis], mobility_apply(mobility, link, load).angular) +
                   vec3_cross(load.linear, load_read_from(numbers_bar).angular);
    }
    return arm_bar;
}

// A column is J x, where A x = J^T e. With y = A^-T J^T column_bar it has the cotangents of
// column_bar . J x + e . J y - y . A x. The second solve's adjoint gives those of the last term, if
// it is told that the first acceleration was zero and its own was x. No term joins two trees, so
// this takes the same column of all at once.
static bool column_adjoint(const meeting_bar *met, const link_mobility *mobility, int column,
                           const double *columns_bar, const dynamics_bar *d_bar)
{
    const rigid_system *system = met->scene->rigid;
    const rigid_model *model = system->model;
    arena *scratch = met->own.context->scratch;
    const kinematics_bar *placed_bar = &met->coupled_bar->instant.placed;
    link_jacobian jacobian = mobility->jacobian;
    dynamics still = mobility->rigid->stages[0];
    implicit_solution solution = mobility->rigid->implicit;
    jacobian.spread = dof_spatials_new(model, scratch);
    still.solution.acceleration = ARENA_ZEROED(scratch, double, model->dof_count);
    solution.acceleration = ARENA_ARRAY(scratch, double, model->dof_count);
    spatial *loads = ARENA_ARRAY(scratch, spatial, jacobian.count);
    double *unit = ARENA_ARRAY(scratch, double, LOAD_LENGTH *jacobian.count);
    double *column_bar = ARENA_ARRAY(scratch, double, LOAD_LENGTH *jacobian.count);
    double *y = ARENA_ZEROED(scratch, double, model->dof_count);
    if (scratch->failed) return false;
    blocks_read_column(&mobility->blocks, column, columns_bar, column_bar);
    mobility_column_rates(mobility, &jacobian, column, loads, solution.acceleration);
    if (!link_motions_spread_adjoint(&jacobian, solution.acceleration, column_bar, scratch,
                                     placed_bar, y))
        return false;
    numbers_copy(d_bar->acceleration, y, (size_t)model->dof_count);
    implicit_respond_transposed(model, &solution, y);
    for (int l = 0; l < jacobian.count; l++) load_store(unit + LOAD_LENGTH * l, loads[l]);
    return link_motions_spread_adjoint(&jacobian, y, unit, scratch, placed_bar, NULL) &&
           implicit_solve_adjoint(system, &still, rigid_inputs_view(model, mobility->inputs).ctrl,
                                  &solution, d_bar, scratch);
}

// From the cotangent of the acceleration that the substep would take.
static bool solve_alone_adjoint(const meeting_bar *met, const link_mobility *mobility,
                                const adjoint_context *loaded, const dynamics_bar *d_bar)
{
    const rigid_system *system = met->scene->rigid;
    const dynamics *d = &mobility->rigid->stages[0];
    const rigid_inputs inputs = rigid_inputs_view(system->model, mobility->inputs);
    return implicit_solve_adjoint(system, d, inputs.ctrl, &mobility->rigid->implicit, d_bar,
                                  loaded->scratch) &&
           dynamics_adjoint(system, &inputs, d, d_bar, loaded) &&
           inputs_with_fields_adjoint(met->scene, &met->coupled->instant, loaded->bar.of[PB_INPUT],
                                      loaded->scratch, &met->coupled_bar->instant, met->bar);
}

bool mobility_find_adjoint(const meeting_bar *met, const link_mobility *mobility,
                           const double *changes_bar, const double *columns_bar)
{
    const rigid_system *system = met->scene->rigid;
    const rigid_model *model = system->model;
    const size_t size = LOAD_LENGTH * (size_t)mobility->jacobian.count;
    adjoint_context loaded = *met->of[MATTER_RIGID].context;
    arena *scratch = loaded.scratch;
    loaded.values.of[PB_INPUT] = mobility->inputs;
    loaded.bar.of[PB_INPUT] = ARENA_ZEROED(scratch, double, model->input_count);
    double *motions_bar = ARENA_ARRAY(scratch, double, size);
    if (scratch->failed) return false;
    const rigid_state start_bar = coupled_rigid_state_bar(met->bar);
    const dynamics_bar d_bar = dynamics_bar_new(system, &mobility->rigid->stages[0], &start_bar,
                                                &loaded.bar, &met->bar->rigid->bar, scratch);
    if (scratch->failed) return false;
    const arena_mark mark = arena_position(scratch);
    for (int j = 0; j < mobility->blocks.width; j++) {
        if (!column_adjoint(met, mobility, j, columns_bar, &d_bar)) return false;
        arena_rewind(scratch, mark);
    }
    for (size_t j = 0; j < size; j++) motions_bar[j] = model->substep * changes_bar[j];
    memset(d_bar.acceleration, 0, sizeof(double) * (size_t)model->dof_count);
    return link_motions_spread_adjoint(&mobility->jacobian, mobility->rigid->implicit.acceleration,
                                       motions_bar, scratch, &met->coupled_bar->instant.placed,
                                       d_bar.acceleration) &&
           solve_alone_adjoint(met, mobility, &loaded, &d_bar);
}
