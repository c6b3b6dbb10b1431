#include "adjoint/rigid/contact_rows.h"

#include "adjoint/rigid/material.h"
#include "adjoint/rigid/softness.h"

// Where a contact is, seen from its two bodies.
typedef struct {
    int dofs[2];
    vec3 points[2];
    mat3 axes;
} contact_site;

// The second body's motion relative to the first, at the contact point, in world axes.
static spatial relative_motion(const contact_site *site, const motion *m)
{
    const spatial first = m->value[site->dofs[0]], second = m->value[site->dofs[1]];
    return (spatial){second.angular - first.angular,
                     spatial_velocity_at(second, site->points[1]) -
                         spatial_velocity_at(first, site->points[0])};
}

static void relative_motion_adjoint(const contact_site *site, const motion *m, spatial relative_bar)
{
    for (int side = 0; side < 2; side++)
        spatial_accumulate(
            &m->bar[site->dofs[side]], side ? 1 : -1,
            spatial_force_at(site->points[side], relative_bar.linear, relative_bar.angular));
}

static void to_components(const contact_site *site, spatial relative, double components[6])
{
    vec3_store(components, mat3_apply_transposed(site->axes, relative.linear));
    vec3_store(components + 3, mat3_apply_transposed(site->axes, relative.angular));
}

// Returns the relative motion's cotangent, and adds the axes' and the contact point's.
static spatial to_components_adjoint(const contact_site *site, spatial relative,
                                     const double components_bar[6], contact *c_bar)
{
    const spatial relative_bar = {
        mat3_apply_transposed_adjoint(site->axes, relative.angular, vec3_load(components_bar + 3),
                                      &c_bar->axes),
        mat3_apply_transposed_adjoint(site->axes, relative.linear, vec3_load(components_bar),
                                      &c_bar->axes)};
    c_bar->point.position += vec3_cross(relative_bar.linear, relative.angular);
    return relative_bar;
}

static wide to_edges(const double components[6], const double friction[5], int dimension, int block)
{
    wide edges = components[0] * edge_lanes(dimension, block);
    for (int j = 2 * block; j < 2 * block + 2 && j < dimension - 1; j++)
        edges = wide_scale_add(friction[j] * components[j + 1], edge_signs(j), edges);
    return edges;
}

// Unused lanes of `edges_bar` are zero.
static void to_edges_adjoint(const double components[6], const double friction[5], int dimension,
                             int block, wide edges_bar, double components_bar[6],
                             double friction_bar[5])
{
    components_bar[0] += wide_sum(edges_bar);
    for (int j = 2 * block; j < 2 * block + 2 && j < dimension - 1; j++) {
        const double product_bar = wide_sum(edges_bar * edge_signs(j));
        components_bar[j + 1] += product_bar * friction[j];
        friction_bar[j] += product_bar * components[j + 1];
    }
}

// `weight_work` is the rows' weight times its cotangent.
static void contact_softness_adjoint(const rigid_system *system, const contact *c,
                                     const material *m, int dimension, const contact_softness *soft,
                                     double weight, double weight_work, row_law law_bar,
                                     material *m_bar, contact *c_bar,
                                     const inverse_weights *weights_bar)
{
    law_bar.weight = weight_work / weight * soft->scale;
    softness given_bar = {m_bar->solref, m_bar->solimp, 0, 0};
    softness_law_adjoint(soft->given, least_time_constant(system->model), law_bar, &given_bar);
    c_bar->point.distance += given_bar.violation;
    m_bar->margin -= given_bar.violation;

    double body_weights_bar = given_bar.inverse_weight;
    if (dimension > 1) {
        const double mu = m->friction[0];
        body_weights_bar *= 1 + mu * mu;
        m_bar->friction[0] +=
            2 * (given_bar.inverse_weight * soft->body_weights * mu - weight_work / mu);
    }
    weights_bar->bodies[system->model->scene->geoms[c->geoms.first].body] += body_weights_bar;
    weights_bar->bodies[system->model->scene->geoms[c->geoms.second].body] += body_weights_bar;
}

static contact_site site_of(const rigid_model *model, const kinematics *placed, const contact *c)
{
    const int first = model->scene->geoms[c->geoms.first].body;
    const int second = model->scene->geoms[c->geoms.second].body;
    return (contact_site){{model->bodies[first].dof, model->bodies[second].dof},
                          {c->point.position - body_origin(model, placed, first),
                           c->point.position - body_origin(model, placed, second)},
                          c->axes};
}

bool contact_rows_adjoint(const rigid_system *system, const kinematics *placed, const contact *c,
                          const block_force *solved, const row_motions *motions, contact *c_bar,
                          const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    const int dimension = contact_dimension(model->scene, c->geoms);
    double weight = 0;
    for (int b = 0; b < contact_block_count(dimension); b++)
        for (int lane = 0; lane < WIDE_LANES; lane++)
            weight = larger(weight, solved[b].stiffness[lane]);
    if (weight == 0) return false;

    material m = contact_material(system, c->geoms), m_bar = {0};
    const contact_softness soft = contact_softness_of(system, c, &m, dimension);
    const double damping = softness_damping(soft.given, least_time_constant(model));
    const contact_site site = site_of(model, placed, c);
    const spatial u = relative_motion(&site, &motions->u);
    const spatial velocity = relative_motion(&site, &motions->velocity);
    const spatial y =
        spatial_scale_add(damping, velocity, relative_motion(&site, &motions->acceleration));
    double u_parts[6], y_parts[6], u_parts_bar[6] = {0}, y_parts_bar[6] = {0};
    to_components(&site, u, u_parts);
    to_components(&site, y, y_parts);

    double weight_work = 0;
    for (int b = 0; b < contact_block_count(dimension); b++) {
        const wide force_bar = to_edges(u_parts, m.friction, dimension, b);
        weight_work += wide_sum(force_bar * solved[b].force);
        to_edges_adjoint(u_parts, m.friction, dimension, b, solved[b].force, u_parts_bar,
                         m_bar.friction);
        to_edges_adjoint(y_parts, m.friction, dimension, b, -solved[b].stiffness * force_bar,
                         y_parts_bar, m_bar.friction);
    }
    const spatial y_bar = to_components_adjoint(&site, y, y_parts_bar, c_bar);
    relative_motion_adjoint(&site, &motions->u,
                            to_components_adjoint(&site, u, u_parts_bar, c_bar));
    relative_motion_adjoint(&site, &motions->acceleration, y_bar);
    relative_motion_adjoint(&site, &motions->velocity, spatial_scale(damping, y_bar));

    const row_law law_bar = {.damping = spatial_dot(y_bar, velocity), .spring = y_parts_bar[0]};
    contact_softness_adjoint(system, c, &m, dimension, &soft, weight, weight_work, law_bar, &m_bar,
                             c_bar, &system_bar->weights);
    contact_material_adjoint(system, c->geoms, &m_bar, &system_bar->parameters);
    return true;
}
