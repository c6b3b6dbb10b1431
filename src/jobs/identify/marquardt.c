// An iteration either linearizes anew, or keeps the matrix and only refreshes the gradient, which
// is several times cheaper. The matrix is kept while its steps gain about what it promises, and
// ever less.
#include "src/jobs/identify/marquardt.h"

#include "src/jobs/identify/hops.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/identify/workers.h"

enum { DEFAULT_ITERATIONS = 200, MOST_IDLE_ITERATIONS = 3, MOST_FAILURES = 40 };

#define LEAST_DAMPING 1e-12
#define FAINT_DAMPING 1e-7 // a small gain under more than this may be the damping's doing

// The fit ends when a step would gain less than this, in the residuals' variances. The minimum is
// then within about a third of a standard error.
#define NEGLIGIBLE_GAIN 0.05
#define STALE_SHARE 0.01 // of the cost, that may be gained before the errors need a new matrix
#define NEAR_SHARE 0.15  // of the cost, that must be left for the matrix to serve another step
#define EXACT_LOSS 1e-24
#define ROUND_OFF_LOSS 1e-16

typedef struct {
    stepper s;
    long most;
    bool is_fresh;          // the matrix is that of `now`
    double linearized_cost; // where it was made
    double last_promise;
    int misses, pause; // of tries with an old matrix, and iterations until the next
} search;

typedef struct {
    double promised; // the most that any of its steps was to gain, in variances
    double gained;   // likewise; 0 if it took none
    double share;    // what the step that it took gained, over what that was to
} progress;

// Raises the damping and halves the step until a step helps, or none could gain more than is
// negligible. A matrix that is not trusted gets one try.
static pb_status iterate(stepper *s, bool is_trusted, progress *made)
{
    const double variance = variance_of(s->at),
                 negligible = NEGLIGIBLE_GAIN * variance + 1e-7 * s->at.cost;
    *made = (progress){0};
    for (int failures = 0; failures < MOST_FAILURES;) {
        const double fraction = ldexp(1, -failures);
        double gain = INFINITY;
        score reached = {.cost = INFINITY};
        TRY(normal_reduce(s->problem, s->equations, s->damping));
        if (step_solve(s, &gain)) {
            made->promised = larger(made->promised, gain / variance);
            gain *= fraction * (2 - fraction);
            if (gain < negligible && (failures > 0 || s->damping <= FAINT_DAMPING)) return PB_OK;
            if (gain < negligible) {
                s->damping /= 100;
                continue;
            }
            TRY(step_try(s, fraction, &reached));
        }
        if (reached.cost < s->at.cost) {
            made->gained = (s->at.cost - reached.cost) / variance;
            made->share = (s->at.cost - reached.cost) / gain;
            const double factor = failures             ? 1
                                  : made->share > 0.75 ? 0.1
                                  : made->share > 0.25 ? 0.5
                                                       : 2;
            if (is_trusted) s->damping = larger(s->damping * factor, LEAST_DAMPING);
            s->at = reached;
            accept_next(s->problem);
            return PB_OK;
        }
        if (!is_trusted) return PB_OK;
        failures++;
        s->damping *= 4;
    }
    return PB_OK;
}

static pb_status linearize(search *all)
{
    fit *problem = all->s.problem;
    TRY(update_weights(problem));
    TRY(score_all(problem, false, false, &all->s.at));
    if (!problem->losses) TRY(record_loss(problem, all->s.at.loss, all->most));
    all->linearized_cost = all->s.at.cost;
    return normal_linearize(problem, all->s.equations);
}

// Since the matrix was made, the point has gained so little that the weights would hardly change.
static bool is_matrix_near(const search *all)
{
    return all->linearized_cost - all->s.at.cost <= STALE_SHARE * all->s.at.squares / 2;
}

// It has also moved by no more than a few standard errors.
static bool is_matrix_exact(const search *all)
{
    return is_matrix_near(all) &&
           all->linearized_cost - all->s.at.cost <= 5 * variance_of(all->s.at);
}

// Whether the next iteration can do with the same matrix, after one that made this progress. Where
// that has failed, it is not tried again at once.
static bool keeps_matrix(search *all, progress made)
{
    const double promise = made.promised * variance_of(all->s.at), last = all->last_promise;
    all->last_promise = promise;
    if (is_matrix_exact(all)) return true;
    if (!all->is_fresh && made.gained == 0) all->pause = ++all->misses - 1;
    if (all->is_fresh && all->pause-- > 0) return false;
    return made.share > 0.5 && all->s.at.cost > NEAR_SHARE * all->linearized_cost &&
           (all->is_fresh || promise < last / 2);
}

// Steps until no more is to be gained, and sets the ending.
static pb_status descend(search *all)
{
    stepper *s = &all->s;
    fit *problem = s->problem;
    const double little = NEGLIGIBLE_GAIN * (2 + (double)problem->unknown_count / 2);
    for (int idle = 0; problem->iterations < all->most;) {
        TRY(all->is_fresh ? linearize(all) : normal_refresh(problem, s->equations));
        const bool is_trusted = is_matrix_exact(all);
        progress made = {0};
        if (s->at.loss >= EXACT_LOSS || priors_cost(problem, problem->values) > 0)
            TRY(iterate(s, is_trusted, &made));
        if (made.gained > 0) TRY(record_loss(problem, s->at.loss, all->most));
        idle = made.gained < little ? idle + is_trusted : 0;
        const bool is_settled = made.promised < 2 * NEGLIGIBLE_GAIN && is_matrix_near(all);
        if (is_settled || (is_trusted && (made.gained == 0 || idle == MOST_IDLE_ITERATIONS))) {
            const bool is_near =
                made.promised < 1 + little + 1e-3 * s->at.count || s->at.loss < ROUND_OFF_LOSS;
            problem->ending = is_near ? PB_ENDING_CONVERGED : PB_ENDING_STALLED;
            return PB_OK;
        }
        all->is_fresh = !keeps_matrix(all, made);
    }
    problem->ending = PB_ENDING_CAPPED;
    return PB_OK;
}

pb_status marquardt_minimize(fit *problem, normal_equations *equations, bool *is_linearized)
{
    const long asked = problem->job->options.iterations;
    search all = {.most = asked ? asked : DEFAULT_ITERATIONS, .is_fresh = true};
    TRY(stepper_new(problem, equations, &all.s));
    for (bool has_hopped = true; has_hopped; all.is_fresh = false) {
        TRY(descend(&all));
        if (problem->iterations >= all.most || all.s.at.loss < ROUND_OFF_LOSS) break;
        TRY(hop(&all.s, &has_hopped));
        if (has_hopped) TRY(record_loss(problem, all.s.at.loss, all.most));
    }
    *is_linearized = is_matrix_near(&all);
    return PB_OK;
}
