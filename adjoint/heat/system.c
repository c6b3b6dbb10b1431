#include "adjoint/heat/system.h"

#include "adjoint/heat/gather.h"

static void add_element_adjoint(const heat_body *body, const double *parameters, int index,
                                double rate, const heat_constants *bar, double *parameters_bar)
{
    heat_element e, e_bar = {0};
    element_matrices m_bar;
    element_gather(body, parameters, body->elements, index, &e);
    const int n = element_nodes(e.kind), *nodes = nodes_of(body->elements, index);
    const bool is_diagonal = body->description->is_lumped;
    for (int b = 0; b < n; b++) {
        m_bar.volumes[b] = bar->volumes[nodes[b]];
        const int diagonal = is_diagonal ? sparse_entry(&body->pattern, nodes[b], nodes[b]) : 0;
        for (int a = 0; a < n; a++) {
            const int entry = sparse_entry(&body->pattern, nodes[a], nodes[b]);
            m_bar.conductance[a][b] = bar->conductance[entry] + bar->streams[nodes[b]];
            m_bar.capacity[a][b] =
                rate * bar->matrix[is_diagonal ? diagonal : entry] + bar->capacities[nodes[b]];
        }
    }
    element_integrate_adjoint(&e, body->rule, &m_bar, &e_bar);
    element_gather_adjoint(body, body->elements, index, &e, &e_bar, parameters_bar);
}

bool heat_assemble_adjoint(const heat_body *body, const double *parameters, double substep,
                           heat_constants bar, arena *scratch, double *parameters_bar)
{
    const size_t entries = sparse_length(&body->pattern);
    bar.conductance = arena_copy(scratch, bar.conductance, sizeof(double) * entries);
    if (!bar.conductance) return false;
    for (size_t entry = 0; entry < entries; entry++)
        bar.conductance[entry] += body->theta * bar.matrix[entry];
    for (int t = 0; t < body->description->term_count; t++)
        load_integrate_adjoint(body, &body->terms[t], parameters, bar.loads[t], bar.conductance,
                               parameters_bar);
    for (int index = 0; index < body->elements->count; index++)
        add_element_adjoint(body, parameters, index, capacity_rate(body, substep), &bar,
                            parameters_bar);
    return true;
}
