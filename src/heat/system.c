#include "src/heat/system.h"

#include "src/heat/gather.h"

heat_constants heat_constants_new(const heat_body *body, arena *memory)
{
    const size_t entries = sparse_length(&body->pattern);
    const heat_constants made = {ARENA_ZEROED(memory, double, entries),
                                 ARENA_ZEROED(memory, double, entries),
                                 ARENA_ARRAY(memory, load_weights, body->description->term_count),
                                 ARENA_ZEROED(memory, double, body->node_count),
                                 ARENA_ZEROED(memory, double, body->node_count),
                                 ARENA_ZEROED(memory, double, body->node_count)};
    for (int t = 0; made.loads && t < body->description->term_count; t++)
        made.loads[t] = load_weights_new(&body->terms[t], memory);
    return made;
}

heat_system heat_system_new(const heat_body *body, arena *memory)
{
    const heat_memo memo = {.inputs = ARENA_ARRAY(memory, double, body->input_count),
                            .power = ARENA_ARRAY(memory, double, body->node_count),
                            .supplied = ARENA_ARRAY(memory, double, body->description->term_count),
                            .solution = ARENA_ARRAY(memory, double, body->node_count)};
    return (heat_system){
        body, heat_constants_new(body, memory), sparse_solver_new(body->plan, memory),
        arena_copy(memory, &memo, sizeof memo), ARENA_ZEROED(memory, double, body->node_count)};
}

void heat_constants_clear(const heat_body *body, const heat_constants *constants)
{
    const size_t entries = sparse_length(&body->pattern), nodes = (size_t)body->node_count;
    memset(constants->conductance, 0, sizeof(double) * entries);
    memset(constants->matrix, 0, sizeof(double) * entries);
    memset(constants->volumes, 0, sizeof(double) * nodes);
    memset(constants->capacities, 0, sizeof(double) * nodes);
    memset(constants->streams, 0, sizeof(double) * nodes);
    for (int t = 0; t < body->description->term_count; t++)
        load_weights_clear(&body->terms[t], constants->loads[t]);
}

// The test functions sum to 1, so the sums of columns are the integrals that the outputs need.
static void add_element(const heat_body *body, const double *parameters, int index, double rate,
                        const heat_constants *constants)
{
    heat_element e;
    element_matrices m;
    element_gather(body, parameters, body->elements, index, &e);
    element_integrate(&e, body->rule, &m);
    const int n = element_nodes(e.kind), *nodes = nodes_of(body->elements, index);
    for (int b = 0; b < n; b++) {
        double stored = 0, carried = 0;
        for (int a = 0; a < n; a++) {
            stored += m.capacity[a][b];
            carried += m.conductance[a][b];
        }
        constants->volumes[nodes[b]] += m.volumes[b];
        constants->capacities[nodes[b]] += stored;
        constants->streams[nodes[b]] += carried;
        for (int a = 0; a < n; a++) {
            const int entry = sparse_entry(&body->pattern, nodes[a], nodes[b]);
            constants->conductance[entry] += m.conductance[a][b];
            constants->matrix[entry] +=
                rate * (body->description->is_lumped ? (a == b) * stored : m.capacity[a][b]);
        }
    }
}

static void add_convection(const heat_body *body, const heat_term *term, const double *weights,
                           double *conductance)
{
    const element_list *patch = &term->description->patch;
    for (int index = 0; index < patch->count; index++) {
        const int *nodes = nodes_of(patch, index);
        for (int b = 0; b < term->columns; b++)
            for (int a = 0; a < term->columns; a++)
                conductance[sparse_entry(&body->pattern, nodes[a], nodes[b])] += *weights++;
    }
}

void heat_assemble(const heat_body *body, const double *parameters, double substep,
                   const heat_constants *constants)
{
    heat_constants_clear(body, constants);
    for (int index = 0; index < body->elements->count; index++)
        add_element(body, parameters, index, capacity_rate(body, substep), constants);
    for (int t = 0; t < body->description->term_count; t++) {
        const heat_term *term = &body->terms[t];
        load_integrate(body, term, parameters, constants->loads[t]);
        if (term->description->kind == HEAT_CONVECTION)
            add_convection(body, term, constants->loads[t].weights, constants->conductance);
    }
    for (size_t entry = 0; entry < sparse_length(&body->pattern); entry++)
        constants->matrix[entry] += body->theta * constants->conductance[entry];
}

pb_status heat_system_prepare(const heat_system *system, const solver_context *context)
{
    const heat_body *body = system->body;
    const sparse_pattern *pattern = &body->pattern;
    const double *parameters = context->values.of[PB_PARAMETER], *matrix = system->constants.matrix;
    system->memo->has_loads = false;
    TRY(heat_check_body(body, parameters, context->scratch, context->error));
    heat_assemble(body, parameters, context->substep, &system->constants);
    double *solved = ARENA_ARRAY(context->scratch, double, sparse_length(&body->solved));
    if (!solved) return error_no_memory(context->error);
    for (int row = 0, count = 0; row < body->node_count; row++)
        for (int entry = pattern->starts[row]; entry < pattern->starts[row + 1]; entry++) {
            if (!isfinite(matrix[entry]))
                return error_set(context->error, PB_ERROR_ARGUMENT,
                                 "the conductance of '%s' overflows at node %d: check the units "
                                 "of its values",
                                 heat_name(body), row);
            if (body->is_advected || pattern->columns[entry] >= row)
                solved[count++] = matrix[entry];
        }
    sparse_solver_load(system->solver, solved, context->threads);
    return PB_OK;
}
