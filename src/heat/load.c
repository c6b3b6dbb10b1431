#include "src/heat/load.h"

#include "src/heat/gather.h"

load_weights load_weights_new(const heat_term *term, arena *memory)
{
    const bool is_spot = term->description->kind == HEAT_SPOT;
    return (load_weights){ARENA_ZEROED(memory, double, weight_count(term)),
                          is_spot ? ARENA_ZEROED(memory, vec3, column_count(term)) : NULL};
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

void load_integrate(const heat_body *body, const heat_term *term, const double *parameters,
                    load_weights load)
{
    const heat_term_description *own = term->description;
    const int n = element_nodes(own->patch.kind);
    const double coefficient = own->kind == HEAT_CONVECTION ? parameters[term->coefficient] : 1;
    memset(load.weights, 0, sizeof *load.weights * weight_count(term));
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
    }
}

spot spot_of(const heat_term *term, const double *inputs)
{
    const double width = inputs[term->width];
    const int dimension = element_dimension(term->description->patch.kind);
    return (spot){vec3_load(inputs + term->centre), 1 / (width * width),
                  pow(width * sqrt(2 * PI), -dimension)};
}

double load_apply(const heat_term *term, load_weights load, const double *inputs, double *power)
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

double convection_loss(const heat_term *term, load_weights load, const double *start,
                       const double *change, double theta)
{
    const int n = term->columns, *nodes = term->description->patch.nodes;
    double total = 0;
    for (size_t k = 0; k < column_count(term); k++) {
        double conductance = 0;
        for (int a = 0; a < n; a++) conductance += load.weights[n * k + a];
        total += conductance * (start[nodes[k]] + theta * change[nodes[k]]);
    }
    return total;
}
