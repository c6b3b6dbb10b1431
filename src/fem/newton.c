#include "src/fem/newton.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/fem/direction.h"

static const double ARMIJO = 1e-4;

// The loosest relative tolerance of a linear solve.
static const double LOOSEST_SOLVE = 1e-2;

// What is within this many times its estimated round-off counts as that.
static const double NOISE_MARGIN = 100;

// Of the mean edge: pins that move farther take the body with them in the first guess.
static const double CARRIED_BEYOND = 0.1;

enum { MOST_CUTS = 40 };

typedef struct {
    const step_problem *problem;
    const vertex_body *body;
    direction_finder finder;
    vec3 *momenta, *right_side, *direction;
    iterate at, trial;
} newton;

static void accept_trial(newton *n)
{
    const iterate left = n->at;
    n->at = n->trial;
    n->trial = left;
}

// A guess in which the pins jump would turn the elements beside them inside out.
static sparse_outcome follow_pins(newton *n)
{
    vec3 *gaps = n->trial.steps, *steps = n->at.steps, most = VEC3_ZERO;
    memcpy(gaps, steps, sizeof(vec3) * (size_t)n->body->count);
    balance_hold(&n->problem->balance, gaps);
    for (int i = 0; i < n->body->count; i++) {
        gaps[i] -= steps[i];
        most = wide_select(wide_absolute(gaps[i]) > most, wide_absolute(gaps[i]), most);
    }
    if (wide_sum(most) <= CARRIED_BEYOND * n->body->edge) return SPARSE_SOLVED;
    problem_evaluate(n->problem, n->momenta, &n->at);
    const sparse_outcome outcome =
        direction_find(&n->finder, &n->at, 1e-4, gaps, n->right_side, n->direction);
    for (int i = 0; outcome == SPARSE_SOLVED && i < n->body->count; i++)
        steps[i] += n->direction[i];
    return outcome;
}

// The body goes on as it moves, or falls freely, whichever has the lower potential.
static bool guess(newton *n)
{
    const vertex_balance *balance = &n->problem->balance;
    for (int i = 0; i < n->body->count; i++)
        n->at.steps[i] = balance->substep * balance->velocities[i];
    if (follow_pins(n) == SPARSE_NO_MEMORY) return false;
    balance_hold(balance, n->at.steps);
    problem_evaluate(n->problem, n->momenta, &n->at);
    if (n->body->hold_count || n->at.touches) return true;
    for (int i = 0; i < n->body->count; i++)
        n->trial.steps[i] = -n->momenta[i] / balance->diagonal[i];
    balance_hold(balance, n->trial.steps);
    problem_evaluate(n->problem, n->momenta, &n->trial);
    if (n->trial.value < n->at.value) accept_trial(n);
    return true;
}

static double slope_at(const newton *n, const iterate *at)
{
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < n->body->count; i++) sum += at->residuals[i] * n->direction[i];
    return wide_sum(sum);
}

static void try_length(newton *n, double length)
{
    for (int i = 0; i < n->body->count; i++)
        n->trial.steps[i] = n->at.steps[i] + length * n->direction[i];
    problem_evaluate(n->problem, n->momenta, &n->trial);
}

static bool is_at_round_off(const newton *n, const iterate *at)
{
    return at->norm <= NOISE_MARGIN * n->finder.residual_noise;
}

// Leaves the trial at the length that it returns, which is 0 if nothing is lower. Where round-off
// hides the fall, the slopes tell it (Hager and Zhang, 2005).
static double search_line(newton *n)
{
    const double slope = slope_at(n, &n->at), floor = n->finder.energy_noise;
    const double noise =
        NOISE_MARGIN * (DBL_EPSILON * n->at.size + floor + sqrt(floor * fabs(n->at.potential)));
    double length = 1;
    for (int k = 0; k < MOST_CUTS; k++) {
        try_length(n, length);
        double change = n->trial.value - n->at.value;
        if (fabs(change) <= noise) change = length * (slope + slope_at(n, &n->trial)) / 2;
        if (change <= ARMIJO * length * slope || is_at_round_off(n, &n->trial)) return length;
        const double least = -slope * length / (2 * (change - slope * length)); // of a parabola
        length *= least > 0.1 ? smaller(least, 0.5) : 0.1;
    }
    return 0;
}

// Slack cloth and bars have no stiffness across themselves. This much of the masses keeps a step
// within the body's extent, and vanishes with the residual, so convergence stays quadratic.
static double slack_shift(const newton *n)
{
    const fem_body *body = n->problem->system->body;
    if (!n->body->is_static || body->description->kind == FEM_SOLID) return 0;
    double squares = 0, mass = 0;
    for (int i = 0; i < n->body->count; i++) {
        squares += vec3_dot(n->right_side[i], n->right_side[i]) / n->problem->balance.masses[i];
        mass += n->problem->balance.masses[i];
    }
    return sqrt(squares / mass) / body->extent;
}

static pb_status refuse(const newton *n, int iterations, double scale, pb_error *error)
{
    int worst = 0;
    double most = 0;
    for (int i = 0; i < n->body->count; i++) {
        const double force =
            vec3_norm(wide_select(held_axes(n->body, i), VEC3_ZERO, n->at.residuals[i]));
        if (!(force <= most) && !isnan(most)) most = force, worst = i;
    }
    if (!isfinite(n->at.norm))
        return error_set(error, PB_ERROR_DIVERGED,
                         "the forces on vertex %d of '%s' overflow: check its state and its loads",
                         worst, vertex_body_name(n->body));
    return error_set(error, PB_ERROR_DIVERGED,
                     "Newton's method did not converge for '%s' in %d iteration%s: the residual is "
                     "%.2g of the forces, and greatest at vertex %d (%.2g N). %s, or raise "
                     "`iterations`",
                     vertex_body_name(n->body), iterations, iterations == 1 ? "" : "s",
                     n->at.norm / scale, worst, most,
                     n->body->is_static ? "Apply the loads and move the pins over more steps"
                                        : "Use more substeps");
}

// [N] of gravity and the force fields. A body in free fall has no other force to go by.
static double weight_norm(const newton *n)
{
    const vertex_balance *balance = &n->problem->balance;
    vec3 squares = VEC3_ZERO;
    for (int i = 0; i < n->body->count; i++) {
        const vec3 impulse = balance->masses[i] * (balance->results[i] - balance->velocities[i]);
        squares += impulse * impulse;
    }
    return sqrt(wide_sum(squares)) / balance->substep;
}

static pb_status minimise(newton *n, const solver_context *context)
{
    const fem_body *body = n->problem->system->body;
    const double weight = weight_norm(n);
    for (int k = 0;; k++) {
        const double scale = larger(n->at.forces, weight);
        const double wanted = context->tolerance * scale, norm = n->at.norm;
        if (norm <= wanted) return PB_OK;
        if (k == context->iterations || !isfinite(norm)) return refuse(n, k, scale, context->error);
        for (int i = 0; i < n->body->count; i++)
            n->right_side[i] = wide_select(held_axes(n->body, i), VEC3_ZERO, -n->at.residuals[i]);
        const bool is_linear = body->kind->is_linear(body->layout) && !n->at.touches;
        const double loosest = is_linear ? 0 : smaller(LOOSEST_SOLVE, norm / scale);
        n->finder.shift = slack_shift(n);
        const sparse_outcome outcome =
            direction_find(&n->finder, &n->at, larger(loosest, 0.3 * wanted / norm), NULL,
                           n->right_side, n->direction);
        if (outcome == SPARSE_NO_MEMORY || context->scratch->failed)
            return error_no_memory(context->error);
        const double length = outcome == SPARSE_INDEFINITE ? 0 : search_line(n);
        if (getenv("PB_TRACE"))
            fprintf(stderr,
                    "t %.4f k %d r %.2e scale %.2e noise %.1e blend %g shift %.1e length %g pcg "
                    "%ld fact %ld\n",
                    context->time, k, norm, scale, n->finder.residual_noise, n->finder.blend,
                    n->finder.shift, length,
                    sparse_solver_work(n->problem->system->space->solver).iterations,
                    sparse_solver_work(n->problem->system->space->solver).factorisations);
        if (length > 0) accept_trial(n);
        if (is_at_round_off(n, &n->at) && n->at.norm > norm / 2) return PB_OK;
        if (length == 0) return refuse(n, k + 1, scale, context->error);
        if (length == 1) direction_trust(&n->finder);
    }
}

pb_status newton_solve(const step_problem *problem, const solver_context *context)
{
    const vertex_balance *balance = &problem->balance;
    newton n = {problem, balance->body, .finder = {.problem = problem}};
    vec3 **arrays[] = {&n.momenta,      &n.right_side,  &n.direction,      &n.at.steps,
                       &n.at.residuals, &n.trial.steps, &n.trial.residuals};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        if (!(*arrays[k] = ARENA_ARRAY(context->scratch, vec3, n.body->count)))
            return error_no_memory(context->error);
    balance_begin(balance, context->threads, n.momenta);
    if (!guess(&n)) return error_no_memory(context->error);
    TRY(minimise(&n, context));
    memcpy(balance->steps, n.at.steps, sizeof(vec3) * (size_t)n.body->count);
    balance_end(balance, n.at.residuals, context->values.of[PB_STATE]);
    if (n.at.touches) problem_load_carriers(problem, balance->steps);
    return PB_OK;
}
