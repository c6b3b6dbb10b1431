#include "adjoint/spring/step.h"

#include "adjoint/spring/law.h"

typedef struct {
    spring_point point;
    const vec3 *steps; // u
    const vec3 *residuals_bar;
    spring *springs_bar;
    vec3 *places_bar, *motions_bar;
    vec3 *steps_bar; // of an implicit network; it gets A z
} backward_assembly;

static double assemble_chunk_adjoint(const void *context, int chunk, int first, int end)
{
    (void)chunk;
    const backward_assembly job = *(const backward_assembly *)context;
    const spring_point point = job.point;
    const network net = *point.net;
    for (int slot = first; slot < end && slot < net.order.count; slot++) {
        const spring s = point.springs[slot];
        const spring_line line = spring_line_of(slot_difference(&net, point.places, slot));
        const vec3 guess = slot_difference(&net, point.motions, slot);
        const vec3 force_bar = slot_difference(&net, job.residuals_bar, slot);
        spring_ends_bar bar = {0};
        spring_force_adjoint(s, line, point.rate * guess, force_bar, &job.springs_bar[slot], &bar);
        vec3 guess_bar = point.rate * bar.motion;
        if (job.steps_bar) {
            const vec3 change = slot_difference(&net, job.steps, slot) - guess;
            const vec3 change_bar = spring_matrix_adjoint(s, line, point.weights, change, force_bar,
                                                          &job.springs_bar[slot], &bar);
            slot_spread(&net, job.steps_bar, slot, change_bar);
            guess_bar -= change_bar;
        }
        slot_spread(&net, job.places_bar, slot, bar.span);
        slot_spread(&net, job.motions_bar, slot, guess_bar);
    }
    return 0;
}

// Finds z along the free axes, and adds to the steps' cotangent what D and the ties make of it.
static pb_status solve_adjoint(const spring_point *point, sparse_solver *solver,
                               const vertex_balance *balance, const vertex_balance_bar *bar,
                               const adjoint_context *context)
{
    const network *net = point->net;
    const int count = net->body->count;
    vec3 *right_side = ARENA_ZEROED(context->scratch, vec3, count);
    vec3 *solution = ARENA_ARRAY(context->scratch, vec3, count);
    double *matrix = ARENA_ARRAY(context->scratch, double, sparse_length(&net->pattern));
    if (context->scratch->failed) return error_no_memory(context->error);
    assemble_springs(point, balance->diagonal, context->threads, NULL, matrix);
    balance_tie_hessian(balance, balance->steps, &net->pattern, matrix);
    if (net->body->hold_count)
        sparse_multiply(&net->pattern, matrix, false, (const double *)bar->residuals,
                        (double *)right_side);
    for (int i = 0; i < count; i++) right_side[i] += bar->steps[i];

    sparse_solver_load(solver, matrix, context->threads);
    const sparse_outcome outcome =
        sparse_solve(solver, &(sparse_request){context->tolerance, .threads = context->threads},
                     (const double *)right_side, (double *)solution);
    if (outcome == SPARSE_NO_MEMORY) return error_no_memory(context->error);
    if (outcome != SPARSE_SOLVED)
        return error_set(
            context->error, PB_ERROR_GRADIENT,
            "the backward solve of '%s' has not converged: use solver=\"pcg\", or more "
            "substeps",
            vertex_body_name(net->body));
    for (int i = 0; i < count; i++) {
        bar->residuals[i] -= solution[i];
        bar->steps[i] += balance->diagonal[i] * bar->residuals[i];
    }
    for (int k = 0; k < balance->ties.count; k++) {
        const vertex_tie *tie = &balance->ties.items[k];
        const int i = tie->point - net->body->first;
        bar->steps[i] += mat3_apply(tie_hessian(tie, balance->steps[i]), bar->residuals[i]);
    }
    balance_ties_adjoint(balance, bar);
    return PB_OK;
}

// Along a held axis the guess is the step itself.
static void spring_point_adjoint(const backward_assembly *job, const vertex_balance *balance,
                                 const vertex_balance_bar *bar)
{
    const network *net = job->point.net;
    double *velocities_bar = bar->fields.of[PB_STATE] + net->body->velocity;
    for (int i = 0; i < net->body->count; i++) {
        vec3 velocity_bar = job->motions_bar[i];
        if (is_implicit(net)) {
            const wide_mask is_held = held_axes(net->body, i);
            const vec3 guess_bar =
                job->motions_bar[i] + net->description->beta * job->places_bar[i];
            bar->positions[i] += job->places_bar[i];
            bar->steps[i] += wide_select(is_held, guess_bar, VEC3_ZERO);
            velocity_bar = wide_select(is_held, VEC3_ZERO, balance->substep * guess_bar);
        }
        vec3_add_to(velocities_bar + 3 * (size_t)i, velocity_bar);
    }
}

pb_status network_step_adjoint(const network *net, const spring *springs, const network_room *room,
                               const vertex_balance *balance, const vertex_balance_bar *bar,
                               const adjoint_context *context)
{
    const int count = net->body->count;
    const backward_assembly job = {spring_point_of(net, springs, balance, context->scratch),
                                   balance->steps,
                                   bar->residuals,
                                   room->springs,
                                   is_implicit(net) ? ARENA_ZEROED(context->scratch, vec3, count)
                                                    : bar->positions,
                                   ARENA_ZEROED(context->scratch, vec3, count),
                                   is_implicit(net) ? bar->steps : NULL};
    if (context->scratch->failed) return error_no_memory(context->error);
    balance_end_adjoint(balance, bar);
    if (is_implicit(net))
        TRY(solve_adjoint(&job.point, room->solver, balance, bar, context));
    else
        balance_divide_adjoint(balance, bar);
    cell_order_scatter(&net->order, spring_threads(net, context->threads), assemble_chunk_adjoint,
                       &job);
    spring_point_adjoint(&job, balance, bar);
    balance_begin_adjoint(balance, bar);
    return PB_OK;
}
