// NLopt's search gives up at a kink, and knows no point without a value. So it is started again
// from the best point, with ever shorter first steps, until that gains nothing.
//
// It also ends each step at the first bound in its way, and would need a step for each bound that
// the answer lies on. So a round tells it only of the bounds that the point is on already, and
// projects its trials onto the others. It ends when what was pushed beyond those wants to return.
#include "src/jobs/lbfgs.h"

#include <limits.h>
#include <math.h>
#include <nlopt.h>

#include "src/base/arena.h"
#include "src/math/cholesky.h"
#include "src/math/vec3.h"

enum { REMEMBERED_STEPS = 30, MOST_IDLE_ROUNDS = 4 };
static const double STEP_SHRINKAGE = 0.03;

typedef struct {
    const lbfgs_problem *problem;
    lbfgs_outcome *outcome;
    double *best, *best_gradient, *trial, *gradient;
    double *lower, *upper; // as NLopt knows them

    double scale; // of the function that NLopt sees, whose first step is minus its gradient
    nlopt_opt solver;
    pb_status status;
    pb_error *error;
} search;

static bool has_ended(const search *s)
{
    return s->status != PB_OK || s->outcome->was_stopped ||
           s->outcome->evaluations >= s->problem->most_evaluations;
}

// The value at `x`, with its gradient in the search; infinite if there is none.
static double try_point(search *s, const double *x)
{
    const lbfgs_problem *p = s->problem;
    lbfgs_answer answer = {0};
    s->status = p->evaluate(p->context, x, s->gradient, &answer, s->error);
    if (s->status != PB_OK) return INFINITY;
    s->outcome->evaluations++;
    s->outcome->was_stopped = answer.wants_stop;
    if (answer.has_diverged || !isfinite(answer.value) ||
        !isfinite(dense_dot(s->gradient, s->gradient, p->count))) {
        s->outcome->diverged += !answer.wants_stop;
        return INFINITY;
    }
    if (answer.value < s->outcome->value) {
        s->outcome->value = answer.value;
        memmove(s->best, x, sizeof *x * p->count);
        memcpy(s->best_gradient, s->gradient, sizeof *x * p->count);
    }
    return answer.value;
}

// Stands in for a point without a value: the parabola that leaves the best point with its slope,
// and is least a tenth of the way here.
static double parabola(search *s, const double *x)
{
    const size_t count = s->problem->count;
    double slope = 0, square = 0;
    for (size_t i = 0; i < count; i++) {
        const double move = x[i] - s->best[i];
        slope += s->best_gradient[i] * move;
        square += move * move;
    }
    const double rise = 5 * fabs(slope);
    for (size_t i = 0; i < count; i++) {
        s->gradient[i] = s->best_gradient[i];
        if (square > 0) s->gradient[i] += 2 * rise * (x[i] - s->best[i]) / square;
    }
    return s->outcome->value + slope + rise;
}

// Writes the gradient of the projected function, and returns whether most of the way down is
// hidden.
static bool project(const search *s, const double *x, const double *within, const double *slopes,
                    double *gradient)
{
    double seen = 0, hidden = 0;
    for (size_t i = 0; i < s->problem->count; i++) {
        const double square = slopes[i] * slopes[i];
        gradient[i] = x[i] == within[i] ? s->scale * slopes[i] : 0;
        if (x[i] != within[i])
            hidden += (x[i] - within[i]) * slopes[i] > 0 ? square : 0;
        else if (slopes[i] > 0 ? x[i] > s->lower[i] : x[i] < s->upper[i])
            seen += square;
    }
    return hidden > 4 * seen;
}

static double objective(unsigned count, const double *x, double *gradient, void *context)
{
    search *s = context;
    double *within = s->trial + count;
    bool is_finite = true;
    for (size_t i = 0; i < count; i++) {
        is_finite &= isfinite(x[i]) != 0;
        within[i] = clamp(x[i], s->problem->lower[i], s->problem->upper[i]);
    }
    double value = s->outcome->value;
    const double *slopes = s->best_gradient;
    if (is_finite && !has_ended(s) && memcmp(within, s->best, sizeof *x * count) != 0) {
        value = try_point(s, within);
        if (isinf(value)) value = parabola(s, within);
        slopes = s->gradient;
    }
    const bool is_blind =
        gradient && project(s, x, within, slopes, gradient) && value == s->outcome->value;
    if (!is_finite || is_blind || has_ended(s)) (void)nlopt_force_stop(s->solver);
    return s->scale * value;
}

// Without the entries that push against their bounds.
static double free_gradient_norm(const search *s)
{
    double sum = 0;
    for (size_t i = 0; i < s->problem->count; i++) {
        const double slope = s->best_gradient[i];
        if (slope > 0 ? s->best[i] > s->problem->lower[i] : s->best[i] < s->problem->upper[i])
            sum += slope * slope;
    }
    return sqrt(sum);
}

static bool tell_bounds(const search *s)
{
    const lbfgs_problem *p = s->problem;
    for (size_t i = 0; i < p->count; i++) {
        s->lower[i] = s->best[i] == p->lower[i] ? p->lower[i] : -INFINITY;
        s->upper[i] = s->best[i] == p->upper[i] ? p->upper[i] : INFINITY;
    }
    return nlopt_set_lower_bounds(s->solver, s->lower) > 0 &&
           nlopt_set_upper_bounds(s->solver, s->upper) > 0;
}

static pb_status run_rounds(search *s)
{
    const lbfgs_problem *p = s->problem;
    const double as_zero = p->tolerance * fabs(s->outcome->value); // or a least of 0 has no end
    double step = p->first_step;
    for (int idle = 0; !has_ended(s);) {
        s->scale = step / free_gradient_norm(s);
        if (idle == MOST_IDLE_ROUNDS || !isfinite(s->scale * s->outcome->value)) {
            s->outcome->has_converged = true;
            break;
        }
        const double before = s->outcome->value;
        double reached;
        (void)nlopt_set_ftol_abs(s->solver, s->scale * p->tolerance * as_zero);
        memcpy(s->trial, s->best, sizeof *s->best * p->count);
        if (!tell_bounds(s) || nlopt_optimize(s->solver, s->trial, &reached) == NLOPT_OUT_OF_MEMORY)
            return error_no_memory(s->error);
        const bool has_gained =
            before - s->outcome->value > p->tolerance * (fabs(before) + as_zero);
        idle = has_gained ? 0 : idle + 1;
        step = has_gained ? p->first_step : step * STEP_SHRINKAGE;
    }
    return s->status;
}

static bool configure(search *s)
{
    const lbfgs_problem *p = s->problem;
    return s->solver && nlopt_set_min_objective(s->solver, objective, s) > 0 &&

           nlopt_set_ftol_rel(s->solver, p->tolerance) > 0 &&
           nlopt_set_vector_storage(s->solver, REMEMBERED_STEPS) > 0;
}

pb_status lbfgs_minimize(const lbfgs_problem *problem, double *x, lbfgs_outcome *outcome,
                         pb_error *error)
{
    const size_t count = problem->count;
    *outcome = (lbfgs_outcome){.value = INFINITY};
    if (count > INT_MAX / REMEMBERED_STEPS)
        return error_set(error, PB_ERROR_ARGUMENT, "%zu unknowns are too many for L-BFGS", count);
    for (size_t i = 0; i < count; i++) x[i] = clamp(x[i], problem->lower[i], problem->upper[i]);
    arena memory = {0};
    search s = {.problem = problem,
                .outcome = outcome,
                .best = x,
                .best_gradient = ARENA_ZEROED(&memory, double, count),
                .trial = ARENA_ARRAY(&memory, double, 2 * count), // NLopt's, and that within bounds
                .gradient = ARENA_ZEROED(&memory, double, count),
                .lower = ARENA_ARRAY(&memory, double, count),
                .upper = ARENA_ARRAY(&memory, double, count),
                .solver = nlopt_create(NLOPT_LD_LBFGS, (unsigned)count),
                .error = error};
    if (memory.failed || !configure(&s))
        s.status = error_no_memory(error);
    else if (isfinite(try_point(&s, x)))
        s.status = run_rounds(&s);
    nlopt_destroy(s.solver);
    arena_free(&memory);
    return s.status;
}
