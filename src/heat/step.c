// A substep. The free nodes' equations hold, and what the fixed nodes' lack is their flow.
#include "src/base/parallel.h"
#include "src/heat/system.h"

#define HOTTEST 1e10 // [K]

double row_product(const heat_body *body, const double *matrix, int row, const double *x)
{
    double sum = 0;
    for (int entry = body->pattern.starts[row]; entry < body->pattern.starts[row + 1]; entry++)
        sum += matrix[entry] * x[body->pattern.columns[entry]];
    return sum;
}

double column_product(const heat_body *body, const double *matrix, int column, const double *x)
{
    double sum = 0;
    for (int entry = body->pattern.starts[column]; entry < body->pattern.starts[column + 1];
         entry++)
        sum += matrix[body->mirrors[entry]] * x[body->pattern.columns[entry]];
    return sum;
}

pb_status heat_solve(const heat_system *system, const sparse_request *request,
                     const double *right_side, double *solution, pb_error *error)
{
    const sparse_outcome outcome = sparse_solve(system->solver, request, right_side, solution);
    if (outcome == SPARSE_SOLVED) return PB_OK;
    if (outcome == SPARSE_NO_MEMORY) return error_no_memory(error);
    const heat_body *body = system->body;
    return error_set(error, request->is_transposed ? PB_ERROR_GRADIENT : PB_ERROR_DIVERGED,
                     "the %s of '%s' %s: %s",
                     request->is_transposed ? "backward solve" : "solve for the temperature",
                     heat_name(body),
                     outcome == SPARSE_INDEFINITE ? "is singular" : "does not converge",
                     body->is_advected
                         ? "fix the temperature where the flow enters, and keep it stabilised"
                         : "look for conductivities or elements that differ by many powers of ten");
}

static pb_status update_loads(const heat_system *system, const solver_context *context)
{
    const heat_body *body = system->body;
    heat_memo *memo = system->memo;
    const double *inputs = context->values.of[PB_INPUT];
    if (memo->has_loads &&
        !memcmp(memo->inputs, inputs + body->first_input, sizeof *inputs * body->input_count))
        return PB_OK;
    memo->has_loads = memo->has_solution = false;
    memset(memo->power, 0, sizeof *memo->power * (size_t)body->node_count);
    for (int t = 0; t < body->description->term_count; t++) {
        const heat_term *term = &body->terms[t];
        if (term->description->kind == HEAT_SPOT && !(inputs[term->width] > 0))
            return error_set(context->error, PB_ERROR_ARGUMENT, "the spot '%s' has no width",
                             term->description->origin.name);
        memo->supplied[t] = load_apply(term, system->constants.loads[t], inputs, memo->power);
    }
    numbers_copy(memo->inputs, inputs + body->first_input, body->input_count);
    memo->has_loads = true;
    return PB_OK;
}

typedef struct {
    const heat_system *system;
    const double *start;
    double *surplus; // b - K T [W]
} surplus_pass;

static void find_surplus(const void *context, int first, int end)
{
    const surplus_pass *pass = context;
    const heat_system *system = pass->system;
    for (int row = first; row < end; row++)
        pass->surplus[row] =
            system->memo->power[row] -
            row_product(system->body, system->constants.conductance, row, pass->start);
}

static pb_status find_change(const heat_system *system, const solver_context *context,
                             const double *start, double share, double *change)
{
    const heat_body *body = system->body;
    const double *inputs = context->values.of[PB_INPUT];
    double *surplus = ARENA_ARRAY(context->scratch, double, body->node_count);
    if (!surplus) return error_no_memory(context->error);
    parallel_for(row_threads(body, context->threads), body->node_count, find_surplus,
                 &(surplus_pass){system, start, surplus});
    for (int i = 0; i < body->fixed_count; i++) {
        const int node = body->fixed[i].node;
        const double own = share * (inputs[body->fixed[i].value] - start[node]);
        for (int entry = body->pattern.starts[node]; entry < body->pattern.starts[node + 1];
             entry++)
            surplus[body->pattern.columns[entry]] -=
                system->constants.matrix[body->mirrors[entry]] * own;
    }
    const sparse_request request = {.tolerance = context->tolerance, .threads = context->threads};
    TRY(heat_solve(system, &request, surplus, change, context->error));
    for (int i = 0; i < body->fixed_count; i++)
        change[body->fixed[i].node] =
            share * (inputs[body->fixed[i].value] - start[body->fixed[i].node]);
    return PB_OK;
}

static void find_flows(const heat_system *system, const double *start, const double *change,
                       step_phase phase, double *state)
{
    const heat_body *body = system->body;
    const heat_constants *constants = &system->constants;
    for (int t = 0; t < body->description->term_count; t++) {
        const heat_term *term = &body->terms[t];
        double flow = system->memo->supplied[t];
        if (term->description->kind == HEAT_CONVECTION)
            flow -= convection_loss(term, constants->loads[t], start, change, body->theta);
        state[term->flow] = (phase.done ? state[term->flow] : 0) + flow / phase.count;
    }
    for (int i = 0; i < body->fixed_count; i++) {
        const int node = body->fixed[i].node;
        const double flow = row_product(body, constants->matrix, node, change) +
                            row_product(body, constants->conductance, node, start) -
                            system->memo->power[node];
        state[body->terms[body->fixed[i].term].flow] += flow / phase.count;
    }
}

pb_status heat_step(const heat_system *system, const solver_context *context, step_phase phase,
                    double *change)
{
    const heat_body *body = system->body;
    heat_memo *memo = system->memo;
    const double *start = step_start(system, context->start);
    const size_t count = (size_t)body->node_count;
    TRY(update_loads(system, context));
    if (memo->has_solution)
        numbers_copy(change, memo->solution, count);
    else
        TRY(find_change(system, context, start, fixed_share(body, phase), change));
    if (body->is_steady) numbers_copy(memo->solution, change, count);
    memo->has_solution = body->is_steady;

    double *state = context->values.of[PB_STATE], *temperature = state + body->temperature;
    for (int i = 0; i < body->node_count; i++) {
        temperature[i] = start[i] + change[i];
        if (!(fabs(temperature[i]) <= HOTTEST))
            return error_set(context->error, PB_ERROR_DIVERGED,
                             "the temperature of '%s' diverged at node %d: check the units of its "
                             "sources, and that it is fixed where a flow enters",
                             heat_name(body), i);
    }
    for (int i = 0; fixed_share(body, phase) == 1 && i < body->fixed_count; i++)
        temperature[body->fixed[i].node] = context->values.of[PB_INPUT][body->fixed[i].value];
    find_flows(system, start, change, phase, state);
    return PB_OK;
}
