// Every node has the residual R = K T + A dT - b, which is zero if it is free, and otherwise its
// flow. Its cotangent is that of the flow at a fixed node, and comes from one solve at the others.
#include "adjoint/heat/system.h"
#include "src/base/parallel.h"

typedef struct {
    const heat_pass *pass;
    const double *start, *change;
    double *temperature_bar; // of the new temperature, and then of the old one
    double *change_bar, *residual_bar;
    double *flows_bar; // of each term's flow in this substep
} step_bar;

static load_weights weights_bar(const heat_pass *pass, int term)
{
    return pass->wishes[term].weights ? pass->bar.loads[term] : (load_weights){0};
}

// Sets `change_bar`, and adds to `temperature_bar`.
static void find_flows_adjoint(const step_bar *s)
{
    const heat_system *system = s->pass->system;
    const heat_body *body = system->body;
    double *mean_bar = memset(s->change_bar, 0, sizeof(double) * (size_t)body->node_count);
    for (int t = 0; t < body->description->term_count; t++) {
        const heat_term *term = &body->terms[t];
        if (term->description->kind == HEAT_CONVECTION && s->flows_bar[t] != 0)
            convection_loss_adjoint(term, system->constants.loads[t], s->start, s->change,
                                    body->theta, -s->flows_bar[t], weights_bar(s->pass, t),
                                    mean_bar);
    }
    for (int i = 0; i < body->node_count; i++) {
        const double own = mean_bar[i];
        s->change_bar[i] = s->temperature_bar[i] + body->theta * own;
        s->temperature_bar[i] += own;
    }
    for (int i = 0; i < body->fixed_count; i++) {
        const int node = body->fixed[i].node;
        const double flow_bar = s->flows_bar[body->fixed[i].term];
        for (int entry = body->pattern.starts[node]; entry < body->pattern.starts[node + 1];
             entry++)
            s->change_bar[body->pattern.columns[entry]] +=
                system->constants.matrix[entry] * flow_bar;
    }
}

static pb_status find_change_adjoint(const step_bar *s, const adjoint_context *context,
                                     double share)
{
    const heat_system *system = s->pass->system;
    const heat_body *body = system->body;
    const sparse_request request = {
        .tolerance = context->tolerance, .is_transposed = true, .threads = context->threads};
    TRY(heat_solve(system, &request, s->change_bar, s->residual_bar, context->error));
    for (int i = 0; i < body->node_count; i++) s->residual_bar[i] = -s->residual_bar[i];
    for (int i = 0; i < body->fixed_count; i++) {
        const int node = body->fixed[i].node;
        const double own =
            share * (s->change_bar[node] +
                     column_product(body, system->constants.matrix, node, s->residual_bar));
        context->bar.of[PB_INPUT][body->fixed[i].value] += own;
        s->temperature_bar[node] -= own;
    }
    for (int i = 0; i < body->fixed_count; i++)
        s->residual_bar[body->fixed[i].node] = s->flows_bar[body->fixed[i].term];
    return PB_OK;
}

static void residual_adjoint(const void *context, int first, int end)
{
    const step_bar *s = context;
    const heat_system *system = s->pass->system;
    const heat_body *body = system->body;
    const int *starts = body->pattern.starts, *columns = body->pattern.columns;
    double *conductance_bar = s->pass->bar.conductance, *matrix_bar = s->pass->bar.matrix;
    for (int row = first; row < end; row++) {
        if (body->is_steady)
            s->temperature_bar[row] = 0;
        else
            s->temperature_bar[row] +=
                column_product(body, system->constants.conductance, row, s->residual_bar);
        if (!s->pass->wants_parameters) continue;
        const double own = s->residual_bar[row];
        for (int entry = starts[row]; entry < starts[row + 1]; entry++) {
            conductance_bar[entry] += own * s->start[columns[entry]];
            matrix_bar[entry] += own * s->change[columns[entry]];
        }
    }
}

pb_status heat_step_adjoint(const heat_pass *pass, const adjoint_context *context, step_phase phase,
                            const double *change)
{
    const heat_system *system = pass->system;
    const heat_body *body = system->body;
    double *state_bar = context->bar.of[PB_STATE];
    const step_bar s = {pass,
                        step_start(system, context->values.of[PB_STATE]),
                        change,
                        state_bar + body->temperature,
                        ARENA_ARRAY(context->scratch, double, body->node_count),
                        ARENA_ARRAY(context->scratch, double, body->node_count),
                        ARENA_ARRAY(context->scratch, double, body->description->term_count)};
    if (!s.change_bar || !s.residual_bar || !s.flows_bar) return error_no_memory(context->error);
    for (int t = 0; t < body->description->term_count; t++) {
        s.flows_bar[t] = state_bar[body->terms[t].flow] / phase.count;
        if (!phase.done) state_bar[body->terms[t].flow] = 0;
    }
    find_flows_adjoint(&s);
    TRY(find_change_adjoint(&s, context, fixed_share(body, phase)));
    parallel_for(row_threads(body, context->threads), body->node_count, residual_adjoint, &s);

    double *power_bar = s.change_bar;
    for (int i = 0; i < body->node_count; i++) power_bar[i] = -s.residual_bar[i];
    for (int t = 0; t < body->description->term_count; t++) {
        const heat_term *term = &body->terms[t];
        if (pass->wishes[t].inputs || pass->wishes[t].weights)
            load_apply_adjoint(term, system->constants.loads[t], context->values.of[PB_INPUT],
                               power_bar, s.flows_bar[t], weights_bar(pass, t),
                               context->bar.of[PB_INPUT]);
    }
    return PB_OK;
}
