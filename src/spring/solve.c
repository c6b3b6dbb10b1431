#include "src/spring/solve.h"

// Below this share of the forces, a residual that no longer falls is round-off.
static const double STALLED_BELOW = 1e-7;

// A line search ends where the slope is down to this share.
static const double SLOPE_SHARE = 0.1;

enum { MOST_HALVINGS = 50 };

typedef struct {
    const network *net;
    sparse_solver *solver;
    const vertex_balance *balance;
    const solver_context *context;
    const double *matrix;
    vec3 *residuals; // without the ties
    vec3 *excess;    // what a whole step takes from the steps
    vec3 *product;   // and from the residuals
} network_problem;

static pb_status refuse_solve(const network *net, sparse_outcome outcome, long iterations,
                              pb_error *error)
{
    const char *name = vertex_body_name(net->body);
    if (outcome == SPARSE_NO_MEMORY) return error_no_memory(error);
    if (outcome == SPARSE_INDEFINITE)
        return error_set(error, PB_ERROR_DIVERGED,
                         "the springs of '%s' are so stiff that its masses are lost in round-off: "
                         "use more substeps, or less stiffness",
                         name);
    return error_set(error, PB_ERROR_DIVERGED,
                     "the linear solve of '%s' has not converged in %ld iterations: use %smore "
                     "substeps, or a looser tolerance",
                     name, iterations,
                     net->description->solver == SPARSE_PCG ? "" : "solver=\"pcg\", ");
}

static pb_status find_excess(const network_problem *p, const double *matrix, const vec3 *residuals)
{
    const solver_context *context = p->context;
    sparse_solver_load(p->solver, matrix, context->threads);
    const long before = sparse_solver_work(p->solver).iterations;
    const sparse_outcome outcome =
        sparse_solve(p->solver, &(sparse_request){context->tolerance, .threads = context->threads},
                     (const double *)residuals, (double *)p->excess);
    if (outcome != SPARSE_SOLVED)
        return refuse_solve(p->net, outcome, sparse_solver_work(p->solver).iterations - before,
                            context->error);
    if (p->net->body->hold_count || p->balance->ties.count)
        sparse_multiply(&p->net->pattern, p->matrix, false, (const double *)p->excess,
                        (double *)p->product);
    return PB_OK;
}

// The slope of the ties' potential, after a step of this length.
static double ties_slope(const network_problem *p, double length)
{
    const tie_list ties = p->balance->ties;
    double slope = 0;
    for (int k = 0; k < ties.count; k++) {
        const int i = ties.items[k].point - p->net->body->first;
        const vec3 step = p->balance->steps[i] - length * p->excess[i];
        slope += vec3_dot(p->excess[i], tie_state_at(&ties.items[k], step).force);
    }
    return slope;
}

// The whole potential is convex, so its slope rises.
static double search_line(const network_problem *p)
{
    double start = 0, rise = 0;
    for (int i = 0; i < p->net->body->count; i++) {
        start -= vec3_dot(p->excess[i], p->residuals[i]);
        rise += vec3_dot(p->excess[i], p->product[i]);
    }
    const double allowed = -SLOPE_SHARE * (start + ties_slope(p, 0));
    double low = 0, high = 1, length = 1;
    for (int k = 0; k < MOST_HALVINGS && allowed > 0; k++) {
        const double slope = start + length * rise + ties_slope(p, length);
        if (slope <= allowed && (k == 0 || slope >= -allowed)) break;
        *(slope > 0 ? &high : &low) = length;
        length = (low + high) / 2;
    }
    return length;
}

// Writes the whole residuals, and returns their share of the forces that must balance.
static double measure_error(const network_problem *p, vec3 *whole)
{
    const vertex_balance *balance = p->balance;
    memcpy(whole, p->residuals, sizeof(vec3) * (size_t)balance->body->count);
    (void)balance_tie_forces(balance, balance->steps, whole);
    vec3 squares = VEC3_ZERO, forces = VEC3_ZERO;
    for (int i = 0; i < balance->body->count; i++) {
        const vec3 residual = free_part(balance->body, i, whole[i]);
        const vec3 inertia = balance->diagonal[i] * balance->steps[i];
        const vec3 momentum = balance->masses[i] / balance->substep * balance->results[i];
        squares += residual * residual;
        forces += p->residuals[i] * p->residuals[i] + inertia * inertia + momentum * momentum;
    }
    return wide_sum(squares) == 0 ? 0 : sqrt(wide_sum(squares) / wide_sum(forces + squares));
}

static pb_status solve_with_ties(const network_problem *p)
{
    const solver_context *context = p->context;
    const size_t count = (size_t)p->net->body->count, length = sparse_length(&p->net->pattern);
    vec3 *steps = p->balance->steps, *whole = ARENA_ARRAY(context->scratch, vec3, count);
    double *hessian = ARENA_ARRAY(context->scratch, double, length), earlier = INFINITY;
    if (context->scratch->failed) return error_no_memory(context->error);
    for (int k = 0;; k++) {
        const double error = measure_error(p, whole);
        if (error <= context->tolerance || (error < STALLED_BELOW && error > earlier / 2)) break;
        if (k == context->iterations || !isfinite(error))
            return error_set(context->error, PB_ERROR_DIVERGED,
                             "the contact of '%s' with moving bodies has not converged: the "
                             "residual is %.2g of the forces. Use more substeps or `iterations`",
                             vertex_body_name(p->net->body), error);
        earlier = error;
        numbers_copy(hessian, p->matrix, length);
        balance_tie_hessian(p->balance, steps, &p->net->pattern, hessian);
        TRY(find_excess(p, hessian, whole));
        const double share = search_line(p);
        for (size_t i = 0; i < count; i++) {
            steps[i] -= share * p->excess[i];
            p->residuals[i] -= share * p->product[i];
        }
    }
    memcpy(p->residuals, whole, sizeof(vec3) * count);
    return PB_OK;
}

pb_status network_solve(const network *net, sparse_solver *solver, const vertex_balance *balance,
                        const vec3 *guess, const double *matrix, vec3 *residuals,
                        const solver_context *context)
{
    const int count = net->body->count;
    const network_problem p = {net,
                               solver,
                               balance,
                               context,
                               matrix,
                               residuals,
                               ARENA_ARRAY(context->scratch, vec3, count),
                               ARENA_ARRAY(context->scratch, vec3, count)};
    if (!p.excess || !p.product) return error_no_memory(context->error);
    memcpy(balance->steps, guess, sizeof(vec3) * (size_t)count);
    if (balance->ties.count) return solve_with_ties(&p);
    TRY(find_excess(&p, matrix, residuals));
    for (int i = 0; i < count; i++) balance->steps[i] -= p.excess[i];
    for (int i = 0; net->body->hold_count && i < count; i++) residuals[i] -= p.product[i];
    return PB_OK;
}
