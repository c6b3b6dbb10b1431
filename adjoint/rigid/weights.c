// For w = j . M^-1 j and x = M^-1 j:  dw = 2 x . dj - x . dM x.
#include "adjoint/rigid/weights.h"

#include "adjoint/rigid/mass.h"
#include "adjoint/rigid/tendon.h"
#include "src/rigid/weights.h"

const int weight_fields[WEIGHT_FIELD_COUNT] = {
    FIELD_qpos0,      FIELD_body_mass,    FIELD_body_inertia, FIELD_body_ipos,
    FIELD_body_iquat, FIELD_body_pos,     FIELD_body_quat,    FIELD_jnt_pos,
    FIELD_jnt_axis,   FIELD_dof_armature, FIELD_site_pos,     FIELD_wrap_prm};

typedef struct {
    const rigid_model *model;
    reference_pose reference;
    motion response;
    kinematics_bar placed_bar;
    const rigid_system_bar *bar;
} probe_adjoint;

// Spreads the last probe's response, and starts its cotangents with the mass matrix's part.
static void begin_response(const probe_adjoint *p, rigid_span span, double weight_bar)
{
    const motion *x = &p->response;
    motion_spread(p->model, span, p->reference.placed.axes, x->rates, x->value);
    for (int i = span.first_dof; i < span.dof_end; i++) x->bar[i] = SPATIAL_ZERO;
    mass_matrix_adjoint(p->model, span, &p->reference.placed, -weight_bar, x, x, &p->placed_bar,
                        p->bar->parameters.dof_armature);
}

static void end_response(const probe_adjoint *p, rigid_span span)
{
    motion_spread_adjoint(p->model, span, p->reference.placed.axes, &p->response,
                          p->placed_bar.axes, NULL);
}

static void probe_row_adjoint(const probe_adjoint *p, rigid_span span, sparse_row row,
                              double weight_bar, double *row_bar)
{
    if (weight_bar == 0) return;
    (void)probe_row(p->model, &p->reference, span, row);
    begin_response(p, span, weight_bar);
    if (row_bar) row_values_adjoint(row, 2 * weight_bar, p->response.rates, row_bar);
    end_response(p, span);
}

static void probe_body_adjoint(const probe_adjoint *p, rigid_span span, int body, int axis,
                               double weight_bar)
{
    if (weight_bar == 0) return;
    (void)probe_body(p->model, &p->reference, body, axis);
    begin_response(p, span, weight_bar);
    const int i = p->model->bodies[body].dof;
    const spatial load = spatial_scale(2 * weight_bar, unit_load(&p->reference, body, axis));
    p->response.bar[i] = spatial_add(p->response.bar[i], load);
    p->placed_bar.inertias[body].center += vec3_cross(load.linear, p->response.value[i].angular);
    end_response(p, span);
}

static void weigh_tree_adjoint(const rigid_system *system, const probe_adjoint *p,
                               const rigid_tree *tree)
{
    const inverse_weights *weights_bar = &p->bar->weights;
    const rigid_span span = tree->span;
    if (tree->is_lone_slider) {
        const double weight = system->weights.bodies[span.first_body];
        double weight_bar = weights_bar->bodies[span.first_body];
        for (int i = span.first_dof; i < span.dof_end; i++) weight_bar += weights_bar->dofs[i];
        p->bar->parameters.body_mass[span.first_body] -= weight_bar * weight * weight;
        return;
    }
    const double least = least_body_weight(system, span);
    double least_bar = 0;
    for (int b = span.first_body; b < span.body_end; b++) {
        const bool is_least = system->weights.bodies[b] == least;
        if (is_least) least_bar += weights_bar->bodies[b];
        for (int axis = is_least ? 3 : 0; axis < 6; axis++)
            probe_body_adjoint(p, span, b, axis,
                               (axis < 3 ? weights_bar->bodies : weights_bar->turns)[b] / 3);
    }
    for (int b = span.first_body; b < span.body_end; b++)
        p->bar->parameters.body_mass[b] -= least_bar * least * least / LEAST_WEIGHT_SHARE;
    for (int i = span.first_dof; i < span.dof_end; i++) {
        const tree_part group = weight_group(p->model, i);
        double share_bar = 0;
        for (int k = 0; k < group.count; k++) share_bar += weights_bar->dofs[group.indices[k]];
        probe_row_adjoint(p, span, dof_row(p->model, i), share_bar / group.count, NULL);
    }
}

bool inverse_weights_adjoint(const rigid_system *system, arena *scratch,
                             const rigid_system_bar *bar)
{
    const rigid_model *model = system->model;
    probe_adjoint p = {.model = model, .bar = bar};
    if (!reference_pose_compute(system, scratch, &p.reference)) return false;
    p.response = (motion){p.reference.response, dof_spatials_new(model, scratch),
                          dof_spatials_zeroed(model, scratch)};
    p.placed_bar = kinematics_bar_new(model, scratch);
    linkage_bar *tendons_bar = linkages_bar_new(
        system, p.reference.tendons, model->scene->tendon_count, &bar->parameters, scratch);
    if (!p.response.value || !p.response.bar || scratch->failed) return false;

    for (int t = 0; t < model->tree_count; t++) weigh_tree_adjoint(system, &p, &model->trees[t]);
    for (int t = 0; t < model->scene->tendon_count; t++) {
        const sparse_row row = p.reference.tendons[t].row;
        tendons_bar[t].length = bar->weights.tendon_lengths[t];
        probe_row_adjoint(&p, row_span(model, row), row, bar->weights.tendons[t],
                          tendons_bar[t].row);
    }
    const double *qpos0 = system->parameters.qpos0;
    tendons_adjoint(system, qpos0, &p.reference.placed, tendons_bar, &p.placed_bar,
                    bar->parameters.qpos0, &bar->parameters);
    kinematics_adjoint(system, qpos0, NULL, &p.reference.placed, &p.placed_bar,
                       bar->parameters.qpos0, NULL, bar);
    return true;
}
