// The dofs fall into groups whose forces depend on their own group alone: one for all joints that
// a tendon or an equality ties to others, and one for each other joint. So one pass of the adjoints
// gives a row of every group.
#include "adjoint/rigid/jacobian_joints.h"

#include "adjoint/rigid/actuation.h"
#include "adjoint/rigid/coupling_rows.h"
#include "adjoint/rigid/joint_rows.h"
#include "adjoint/rigid/passive.h"
#include "adjoint/rigid/tangent.h"
#include "adjoint/rigid/tendon.h"
#include "adjoint/rigid/transmission.h"

// Writes each column's group. That of a joint is its number, and that of the tied ones the next.
static void group_columns(const rigid_model *model, const dynamics *d, int *groups)
{
    const rigid_description *scene = model->scene;
    const int n = model->dof_count, tied = model->joint_count;
    for (int i = 0; i < n; i++) groups[i] = model->dofs[i].joint;
    for (int k = 0; k < scene->term_count; k++) groups[model->term_dofs[k]] = tied;
    for (int k = 0; k < model->active_equality_count; k++) {
        const equality_description *equality = &scene->equalities[model->active_equalities[k]];
        for (int side = 0; side < 2 && equality->type == EQUALITY_JOINT; side++)
            if (equality->objects[side] >= 0)
                groups[model->joints[equality->objects[side]].dof] = tied;
    }
    memcpy(groups + n, groups, sizeof *groups * (size_t)n);
    for (int a = 0; a < scene->actuator_count; a++) {
        const sparse_row arms = d->transmissions[a].row;
        const int group = arms.count ? groups[arms.indices[0]] : tied;
        groups[tangent_length(model) + a] = group;
        if (model->actuators[a].act >= 0) groups[2 * n + model->actuators[a].act] = group;
    }
}

// Writes to `rows` each group's first dof that is not yet done, or -1, and puts a one in `u` for
// each. Returns whether there was any.
static bool choose_rows(const rigid_model *model, const int *groups, bool *done, int *rows,
                        double *u)
{
    bool is_any = false;
    for (int group = 0; group <= model->joint_count; group++) rows[group] = -1;
    for (int i = 0; i < model->dof_count; i++) {
        const bool is_chosen = !done[i] && rows[groups[i]] < 0;
        u[i] = is_chosen;
        if (!is_chosen) continue;
        rows[groups[i]] = i;
        is_any = done[i] = true;
    }
    return is_any;
}

// Returns the gradient of u . forces, or NULL if there is no memory.
static const double *pull_back(const rigid_system *system, const double *ctrl, const dynamics *d,
                               const row_motions *motions, const rigid_system_bar *unread,
                               arena *scratch)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p_bar = &unread->parameters;
    const int n = model->dof_count, actuator_count = model->scene->actuator_count;
    double *gradient = ARENA_ZEROED(scratch, double, tangent_length(model) + actuator_count);
    double *qpos_bar = ARENA_ZEROED(scratch, double, model->position_count);
    const actuation_bar actuators_bar = actuation_bar_new(model, scratch);
    linkage_bar *tendons_bar =
        linkages_bar_new(system, d->tendons, model->scene->tendon_count, p_bar, scratch);
    linkage_bar *transmissions_bar =
        linkages_bar_new(system, d->transmissions, actuator_count, p_bar, scratch);
    if (scratch->failed) return NULL;
    const rigid_state state_bar = {qpos_bar, gradient + n, gradient + 2 * n};

    numbers_copy(actuators_bar.joint_forces, motions->u.rates, n);
    passive_force_adjoint(system, &d->state, d->tendons, motions->u.rates, &state_bar, tendons_bar,
                          p_bar);
    actuation_adjoint(system, &d->state, ctrl, d->transmissions, &d->actuators, &actuators_bar,
                      &state_bar, gradient + tangent_length(model), transmissions_bar, p_bar);
    const block_force *solved = d->solution.forces;
    for (int k = 0; k < model->active_equality_count; k++)
        coupling_row_adjoint(system, &d->state, d->tendons, model->active_equalities[k],
                             (solved_rows){solved++, NULL}, motions, &state_bar, tendons_bar,
                             unread);
    for (int k = 0; k < d->row_count; k++)
        joint_row_adjoint(system, &d->state, d->tendons, d->rows[k], (solved_rows){solved++, NULL},
                          motions, &state_bar, tendons_bar, unread);
    transmissions_adjoint(system, d->state.qpos, &d->placed, d->tendons, transmissions_bar, NULL,
                          tendons_bar, qpos_bar, p_bar);
    tendons_adjoint(system, d->state.qpos, &d->placed, tendons_bar, NULL, qpos_bar, p_bar);
    displacement_adjoint(model, d->state.qpos, qpos_bar, gradient);
    return gradient;
}

bool joint_forces_linearize(const rigid_system *system, const double *ctrl, const dynamics *d,
                            row_motions motions, const rigid_system_bar *unread, arena *scratch,
                            size_t stride, double *matrix)
{
    const rigid_model *model = system->model;
    const int width = tangent_length(model) + model->scene->actuator_count;
    int *groups = ARENA_ARRAY(scratch, int, width);
    int *rows = ARENA_ARRAY(scratch, int, model->joint_count + 1);
    bool *done = ARENA_ZEROED(scratch, bool, model->dof_count);
    double *u = ARENA_ARRAY(scratch, double, model->dof_count);
    if (scratch->failed) return false;
    motions.u.rates = u;
    group_columns(model, d, groups);
    const arena_mark mark = arena_position(scratch);
    while (choose_rows(model, groups, done, rows, u)) {
        const double *gradient = pull_back(system, ctrl, d, &motions, unread, scratch);
        if (!gradient) return false;
        for (int c = 0; c < width; c++)
            if (rows[groups[c]] >= 0) matrix[rows[groups[c]] * stride + c] = gradient[c];
        arena_rewind(scratch, mark);
    }
    return true;
}
