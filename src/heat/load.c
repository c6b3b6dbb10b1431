#include "src/heat/load.h"

#include "src/heat/gather.h"

load_weights load_weights_new(const heat_term *term, arena *memory)
{
    const heat_term_description *own = term->description;
    load_weights load = {.weights = ARENA_ZEROED(memory, double, weight_count(term))};
    if (own->kind == HEAT_SPOT)
        load.points = ARENA_ZEROED(memory, vec3, column_count(term));
    else if (own->kind != HEAT_FIXED && own->value.spread == HEAT_UNIFORM)
        load.totals = ARENA_ZEROED(memory, double, own->node_count);
    if (own->kind == HEAT_CONVECTION) load.drains = ARENA_ZEROED(memory, double, own->node_count);
    return load;
}

void load_weights_clear(const heat_term *term, load_weights load)
{
    const size_t nodes = (size_t)term->description->node_count;
    memset(load.weights, 0, sizeof *load.weights * weight_count(term));
    if (load.points) memset(load.points, 0, sizeof *load.points * column_count(term));
    if (load.totals) memset(load.totals, 0, sizeof *load.totals * nodes);
    if (load.drains) memset(load.drains, 0, sizeof *load.drains * nodes);
}

random_stream term_stream(const heat_term *term, int element)
{
    random_stream branch = random_branch((random_stream){term->description->rule.seed}, element);
    return (random_stream){random_bits(&branch)};
}

quadrature_point term_point(const heat_term *term, int p, random_stream *stream)
{
    const heat_term_description *own = term->description;
    return own->rule.family == QUADRATURE_MONTE_CARLO
               ? quadrature_draw(element_domain(own->patch.kind), term->rule.count, stream)
               : term->rule.points[p];
}

static void sum_weights(const heat_term *term, int index, const double *weights, load_weights load)
{
    const int n = element_nodes(term->description->patch.kind);
    const int *slots = term->slots + (size_t)n * (size_t)index;
    for (int column = 0; column < term->columns; column++)
        for (int a = 0; a < n; a++) {
            if (load.totals) load.totals[slots[a]] += weights[n * column + a];
            if (load.drains) load.drains[slots[column]] += weights[n * column + a];
        }
}

void load_integrate(const heat_body *body, const heat_term *term, const double *parameters,
                    load_weights load)
{
    const heat_term_description *own = term->description;
    const int n = element_nodes(own->patch.kind);
    const double coefficient = own->kind == HEAT_CONVECTION ? parameters[term->coefficient] : 1;
    for (int index = 0; index < own->patch.count; index++) {
        heat_element e;
        sample s;
        weighting w;
        element_gather(body, parameters, &own->patch, index, &e);
        const size_t first = (size_t)index * (size_t)term->columns;
        double *weights = load.weights + n * first;
        random_stream stream = term_stream(term, index);
        for (int p = 0; p < term->rule.count; p++) {
            const quadrature_point point = term_point(term, p, &stream);
            (p ? sample_move : sample_at)(e.kind, e.rest, point.at, &s);
            weighting_at(&e, &s, &w);
            const double size = point.weight * s.measure * term_extent(own, &e) * coefficient;
            if (load.points) load.points[first + p] = sample_blend(&s, e.rest);
            for (int a = 0; load.points && a < s.count; a++) weights[n * p + a] = size * w.tests[a];
            for (int column = 0; !load.points && column < term->columns; column++)
                for (int a = 0; a < s.count; a++)
                    weights[n * column + (is_lumped(body, term) ? column : a)] +=
                        size * column_share(term, &s, column) * w.tests[a];
        }
        sum_weights(term, index, weights, load);
    }
}

spot spot_of(const heat_term *term, const double *inputs)
{
    const double width = inputs[term->width];
    const int dimension = element_dimension(term->description->patch.kind);
    return (spot){vec3_load(inputs + term->centre), 1 / (width * width),
                  pow(width * sqrt(2 * PI), -dimension)};
}

static double apply_columns(const heat_term *term, load_weights load, const double *inputs,
                            double *power)
{
    const element_list *patch = &term->description->patch;
    const int n = element_nodes(patch->kind);
    const spot s = load.points ? spot_of(term, inputs) : (spot){0};
    double total = 0;
    size_t k = 0;
    for (int index = 0; index < patch->count; index++) {
        const int *nodes = nodes_of(patch, index);
        for (int column = 0; column < term->columns; column++, k++) {
            const double value = load.points
                                     ? inputs[term->value] * spot_density(&s, load.points[k])
                                     : inputs[column_input(term, index, column)];
            for (int a = 0; value != 0 && a < n; a++) {
                power[nodes[a]] += value * load.weights[n * k + a];
                total += value * load.weights[n * k + a];
            }
        }
    }
    return total;
}

double load_apply(const heat_term *term, load_weights load, const double *inputs, double *power)
{
    const heat_term_description *own = term->description;
    if (own->value.spread == HEAT_UNIFORM && inputs[term->value] == 0) return 0;
    if (!load.totals) return apply_columns(term, load, inputs, power);
    double total = 0;
    for (int i = 0; i < own->node_count; i++) {
        power[own->nodes[i]] += inputs[term->value] * load.totals[i];
        total += inputs[term->value] * load.totals[i];
    }
    return total;
}

double convection_loss(const heat_term *term, load_weights load, const double *start,
                       const double *change, double theta)
{
    const int *nodes = term->description->nodes;
    double total = 0;
    for (int i = 0; i < term->description->node_count; i++)
        total += load.drains[i] * (start[nodes[i]] + theta * change[nodes[i]]);
    return total;
}
