#include "src/rigid/weights.h"

#include "src/rigid/mass.h"

bool reference_pose_compute(const rigid_system *system, arena *scratch, reference_pose *reference)
{
    const rigid_model *model = system->model;
    if (!kinematics_compute(system, system->parameters.qpos0, NULL, scratch, &reference->placed) ||
        !(reference->tendons =
              tendons_compute(system, system->parameters.qpos0, &reference->placed, scratch)) ||
        !(reference->mass = mass_matrix(system, &reference->placed, scratch, scratch)))
        return false;
    reference->factor = arena_copy(
        scratch, reference->mass, sizeof(double) * (size_t)model->pattern.offset[model->dof_count]);
    reference->response = ARENA_ARRAY(scratch, double, model->dof_count);
    if (scratch->failed) return false;
    tree_factor(&model->pattern, reference->factor, span_dofs(model, model->whole));
    return true;
}

double probe_row(const rigid_model *model, const reference_pose *reference, rigid_span span,
                 sparse_row row)
{
    for (int i = span.first_dof; i < span.dof_end; i++) reference->response[i] = 0;
    row_accumulate(reference->response, 1, row);
    tree_solve(&model->pattern, reference->factor, span_dofs(model, span), reference->response);
    return row_dot(row, reference->response);
}

double probe_body(const rigid_model *model, const reference_pose *reference, int body, int axis)
{
    const rigid_span span = model->trees[model->bodies[body].tree].span;
    const spatial *axes = reference->placed.axes;
    const spatial force = unit_load(reference, body, axis);
    for (int i = span.first_dof; i < span.dof_end; i++) reference->response[i] = 0;
    for (int i = model->bodies[body].dof; i >= 0; i = model->pattern.parent[i])
        reference->response[i] = spatial_dot(axes[i], force);
    tree_solve(&model->pattern, reference->factor, span_dofs(model, span), reference->response);
    double weight = 0;
    for (int i = model->bodies[body].dof; i >= 0; i = model->pattern.parent[i])
        weight += spatial_dot(axes[i], force) * reference->response[i];
    return weight;
}

rigid_span row_span(const rigid_model *model, sparse_row row)
{
    if (row.count == 0) return (rigid_span){0};
    int first = model->tree_count, last = 0;
    for (int k = 0; k < row.count; k++) {
        const int tree = model->dofs[row.indices[k]].tree;
        if (tree < first) first = tree;
        if (tree > last) last = tree;
    }
    const rigid_span from = model->trees[first].span, to = model->trees[last].span;
    return (rigid_span){from.first_body, to.body_end, from.first_dof, to.dof_end};
}

static pb_status refuse_massless(rigid_system *system, int dof, pb_error *error)
{
    const rigid_model *model = system->model;
    system->faulty_body = model->joints[model->dofs[dof].joint].body;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "body '%s' has no mass or inertia that '%s' alone moves",
                     dof_body_name(model, dof), model->fields[FIELD_qvel].info.labels[dof]);
}

// Pivots are taken from the leaves, so the last bad one is the cause of any before it.
static pb_status check_pivots(rigid_system *system, const reference_pose *reference,
                              pb_error *error)
{
    const rigid_model *model = system->model;
    for (int i = model->dof_count - 1; i >= 0; i--) {
        const int diagonal = tree_entry(&model->pattern, i, i);
        const double pivot = 1 / reference->factor[diagonal];
        if (!(pivot > TINY * reference->mass[diagonal]) || !isfinite(pivot))
            return refuse_massless(system, i, error);
    }
    return PB_OK;
}

static pb_status weigh_tree(rigid_system *system, const reference_pose *reference,
                            const rigid_tree *tree, pb_error *error)
{
    const rigid_model *model = system->model;
    const inverse_weights *weights = &system->weights;
    const rigid_span span = tree->span;
    if (tree->is_lone_slider) {
        const double weight = 1 / system->parameters.body_mass[span.first_body];
        if (!isfinite(weight)) return refuse_massless(system, span.first_dof, error);
        weights->bodies[span.first_body] = weight;
        for (int i = span.first_dof; i < span.dof_end; i++) weights->dofs[i] = weight;
        return PB_OK;
    }
    const double least = least_body_weight(system, span);
    for (int b = span.first_body; b < span.body_end; b++) {
        weights->bodies[b] = weights->turns[b] = 0;
        for (int axis = 0; axis < (model->has_welds ? 6 : 3); axis++)
            (axis < 3 ? weights->bodies : weights->turns)[b] +=
                probe_body(model, reference, b, axis) / 3;
        weights->bodies[b] = larger(weights->bodies[b], least);
    }
    for (int i = span.first_dof; i < span.dof_end; i++) weights->dofs[i] = 0;
    for (int i = span.first_dof; i < span.dof_end; i++) {
        const tree_part group = weight_group(model, i);
        const double share = probe_row(model, reference, span, dof_row(model, i)) / group.count;
        for (int k = 0; k < group.count; k++) weights->dofs[group.indices[k]] += share;
    }
    return PB_OK;
}

pb_status inverse_weights_compute(rigid_system *system, arena *scratch, pb_error *error)
{
    const rigid_model *model = system->model;
    reference_pose reference;
    if (!reference_pose_compute(system, scratch, &reference)) return error_no_memory(error);
    TRY(check_pivots(system, &reference, error));
    for (int t = 0; t < model->tree_count; t++)
        TRY(weigh_tree(system, &reference, &model->trees[t], error));
    for (int t = 0; t < model->scene->tendon_count; t++) {
        const sparse_row row = reference.tendons[t].row;
        system->weights.tendon_lengths[t] = reference.tendons[t].length;
        system->weights.tendons[t] = probe_row(model, &reference, row_span(model, row), row);
    }
    return PB_OK;
}
