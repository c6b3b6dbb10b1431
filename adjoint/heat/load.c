#include "adjoint/heat/load.h"

#include "adjoint/heat/gather.h"

enum { MOST_PAIRS = MOST_ELEMENT_NODES * MOST_ELEMENT_NODES };

// The cotangents of an element's weights before any lumping, with those of their sums and of K.
static void gather_weights(const heat_body *body, const heat_term *term, int index,
                           load_weights bar, const double *conductance_bar, double *gathered)
{
    const element_list *patch = &term->description->patch;
    const int n = element_nodes(patch->kind), *nodes = nodes_of(patch, index);
    const int *slots = term->slots + (size_t)n * (size_t)index;
    const double *weights_bar = bar.weights + (size_t)(n * term->columns) * (size_t)index;
    for (int b = 0; b < term->columns; b++)
        for (int a = 0; a < n; a++) {
            const int row = is_lumped(body, term) ? b : a;
            double sum = weights_bar[n * b + row] + (bar.totals ? bar.totals[slots[row]] : 0);
            if (bar.drains)
                sum += bar.drains[slots[b]] +
                       conductance_bar[sparse_entry(&body->pattern, nodes[row], nodes[b])];
            gathered[n * b + a] = sum;
        }
}

// Returns the coefficient's cotangent. A spot has `points_bar`.
static double element_weights_adjoint(const heat_term *term, int index, const heat_element *e,
                                      double coefficient, const double *weights_bar,
                                      const vec3 *points_bar, heat_element *e_bar)
{
    const double extent = term_extent(term->description, e);
    double scale_bar = 0; // of the extent times the coefficient
    random_stream stream = term_stream(term, index);
    sample s;
    weighting w;
    for (int p = 0; p < term->rule.count; p++) {
        const quadrature_point point = term_point(term, p, &stream);
        (p ? sample_move : sample_at)(e->kind, e->rest, point.at, &s);
        weighting_at(e, &s, &w);
        const double size = point.weight * s.measure * extent * coefficient;
        weighting w_bar = {0};
        double size_bar = 0;
        for (int a = 0; a < s.count; a++) {
            double share_bar = points_bar ? weights_bar[s.count * p + a] : 0;
            for (int column = 0; !points_bar && column < term->columns; column++)
                share_bar += column_share(term, &s, column) * weights_bar[s.count * column + a];
            size_bar += share_bar * w.tests[a];
            w_bar.tests[a] = share_bar * size;
        }
        if (points_bar) sample_blend_adjoint(&s, points_bar[p], e_bar->rest);
        scale_bar += size_bar * point.weight * s.measure;
        sample_bar s_bar = {.measure = size_bar * point.weight * extent * coefficient};
        weighting_adjoint(e, &s, &w, &w_bar, &s_bar, e_bar);
        sample_adjoint(&s, &s_bar, e_bar->rest);
    }
    if (has_section(term->description)) e_bar->section += scale_bar * coefficient;
    return scale_bar * extent;
}

void load_integrate_adjoint(const heat_body *body, const heat_term *term, const double *parameters,
                            load_weights load_bar, const double *conductance_bar,
                            double *parameters_bar)
{
    const element_list *patch = &term->description->patch;
    const bool is_convection = term->description->kind == HEAT_CONVECTION;
    for (int index = 0; index < patch->count; index++) {
        const size_t first = (size_t)index * (size_t)term->columns;
        double gathered[MOST_PAIRS] = {0};
        if (!load_bar.points)
            gather_weights(body, term, index, load_bar, conductance_bar, gathered);
        heat_element e, e_bar = {0};
        element_gather(body, parameters, patch, index, &e);
        const double coefficient_bar = element_weights_adjoint(
            term, index, &e, is_convection ? parameters[term->coefficient] : 1,
            load_bar.points ? load_bar.weights + element_nodes(patch->kind) * first : gathered,
            load_bar.points ? load_bar.points + first : NULL, &e_bar);
        if (is_convection) parameters_bar[term->coefficient] += coefficient_bar;
        element_gather_adjoint(body, patch, index, &e, &e_bar, parameters_bar);
    }
}

// Returns the cotangent of the point.
static vec3 spot_adjoint(const heat_term *term, const spot *s, const double *inputs, vec3 point,
                         double density, double value_bar, double *inputs_bar)
{
    const int dimension = element_dimension(term->description->patch.kind);
    const vec3 offset = point - s->centre;
    const double exponent_bar = value_bar * inputs[term->value] * density;
    const vec3 centre_bar = exponent_bar * s->sharpness * offset;
    inputs_bar[term->value] += value_bar * density;
    inputs_bar[term->width] +=
        (vec3_dot(centre_bar, offset) - dimension * exponent_bar) / inputs[term->width];
    vec3_add_to(inputs_bar + term->centre, centre_bar);
    return -centre_bar;
}

static void apply_columns_adjoint(const heat_term *term, load_weights load, const double *inputs,
                                  const double *power_bar, double total_bar, load_weights load_bar,
                                  double *inputs_bar)
{
    const element_list *patch = &term->description->patch;
    const int n = element_nodes(patch->kind);
    const spot s = load.points ? spot_of(term, inputs) : (spot){0};
    size_t k = 0;
    for (int index = 0; index < patch->count; index++) {
        const int *nodes = nodes_of(patch, index);
        for (int column = 0; column < term->columns; column++, k++) {
            const double density = load.points ? spot_density(&s, load.points[k]) : 1;
            if (density == 0) continue;
            const size_t input = column_input(term, index, column);
            double value_bar = 0;
            for (int a = 0; a < n; a++) {
                const double given_bar = power_bar[nodes[a]] + total_bar;
                value_bar += given_bar * load.weights[n * k + a];
                if (load_bar.weights)
                    load_bar.weights[n * k + a] += given_bar * inputs[input] * density;
            }
            if (!load.points) {
                inputs_bar[input] += value_bar;
                continue;
            }
            const vec3 point_bar =
                spot_adjoint(term, &s, inputs, load.points[k], density, value_bar, inputs_bar);
            if (load_bar.points) load_bar.points[k] += point_bar;
        }
    }
}

void load_apply_adjoint(const heat_term *term, load_weights load, const double *inputs,
                        const double *power_bar, double total_bar, load_weights load_bar,
                        double *inputs_bar)
{
    if (!load.totals) {
        apply_columns_adjoint(term, load, inputs, power_bar, total_bar, load_bar, inputs_bar);
        return;
    }
    double value_bar = 0;
    for (int i = 0; i < term->description->node_count; i++) {
        const double given_bar = power_bar[term->description->nodes[i]] + total_bar;
        value_bar += given_bar * load.totals[i];
        if (load_bar.totals) load_bar.totals[i] += given_bar * inputs[term->value];
    }
    inputs_bar[term->value] += value_bar;
}

void convection_loss_adjoint(const heat_term *term, load_weights load, const double *start,
                             const double *change, double theta, double loss_bar,
                             load_weights load_bar, double *mean_bar)
{
    const int *nodes = term->description->nodes;
    for (int i = 0; i < term->description->node_count; i++) {
        mean_bar[nodes[i]] += loss_bar * load.drains[i];
        if (load_bar.drains)
            load_bar.drains[i] += loss_bar * (start[nodes[i]] + theta * change[nodes[i]]);
    }
}
