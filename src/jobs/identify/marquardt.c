#include "src/jobs/identify/marquardt.h"

#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/inertias.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/math/box_quadratic.h"

enum { DEFAULT_ITERATIONS = 100, MOST_PENALTY_ROUNDS = 10, MOST_IDLE_ITERATIONS = 3 };

#define FIRST_DAMPING 1e-3
#define LEAST_DAMPING 1e-12
#define FAINT_DAMPING 1e-7 // a small gain under more than this may be the damping's doing
#define MOST_DAMPING 1e12
#define PENALTY 1e6 // on an impossible inertia, relative to its moments' diagonal

// The fit ends when a step would gain less than this, in the residuals' variances. The minimum is
// then within about a seventh of a standard error.
#define NEGLIGIBLE_GAIN 0.01
#define EXACT_LOSS 1e-24

typedef struct {
    fit *problem;
    normal_equations *equations;
    score at; // `now`
    double damping;
    double *matrix, *gradient, *lower, *upper;
    bool *is_penalized; // by triangle and side
    box_quadratic step;
} search;

static double variance_of(score at)
{
    return 2 * at.cost / at.count;
}

// Marquardt's damping by the diagonal would throw a weakly felt unknown far, so each also has some
// in proportion to its own size. No step changes a value by more than a few times.
static void build_model(const search *s)
{
    const fit *problem = s->problem;
    const size_t count = problem->unknown_count;
    numbers_copy(s->matrix, s->equations->matrix, count * count);
    hold_turn_lengths(problem, s->matrix);
    for (size_t i = 0; i < count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double value = problem->values[i], reach = unknown_reach(u, value);
        const double prior = u->prior_weight * unknown_slope(u, value);
        const bool is_idle =
            effect_is_round_off(u, value, s->equations->direct_diagonal[i], s->at.signal);
        const double farthest = is_idle && prior == 0 ? 0 : u->is_log ? 1 : 3 * reach;
        double *diagonal = &s->matrix[i * (count + 1)];
        *diagonal = larger(*diagonal, 0) * (1 + s->damping) + prior * prior +
                    s->damping / FIRST_DAMPING * variance_of(s->at) / (reach * reach);
        s->gradient[i] =
            s->equations->gradient[i] + prior * u->prior_weight * (value - u->prior_mean);
        s->lower[i] = larger(unknown_distance(u, value, u->lower), -farthest);
        s->upper[i] = smaller(unknown_distance(u, value, u->upper), farthest);
    }
}

// If the step would make the side too long, adds weight (slack + slopes . step)^2 / 2 to the model.
static bool penalize_side(const search *s, const triangle *t, int side)
{
    const size_t count = s->problem->unknown_count;
    double slopes[3], moved = 0, stiffness = 0, square = 0;
    const double slack = larger(triangle_slack(s->problem, t, side, s->problem->values, slopes), 0);
    for (int k = 0; k < 3; k++) {
        if (t->unknowns[k] < 0) continue;
        moved += slopes[k] * s->step.x[t->unknowns[k]];
        stiffness += s->equations->direct_diagonal[t->unknowns[k]] +
                     s->damping / FIRST_DAMPING * variance_of(s->at);
        square += slopes[k] * slopes[k];
    }
    if (slack + moved >= 0) return false;
    const double weight = PENALTY * (1 + s->damping) * stiffness / square;
    for (int k = 0; k < 3; k++) {
        if (t->unknowns[k] < 0) continue;
        s->gradient[t->unknowns[k]] += weight * slack * slopes[k];
        for (int m = 0; m < 3; m++)
            if (t->unknowns[m] >= 0)
                s->matrix[(size_t)t->unknowns[k] * count + (size_t)t->unknowns[m]] +=
                    weight * slopes[k] * slopes[m];
    }
    return true;
}

// Finds the step, and what the undamped model gains by it. False if round-off allows none.
static bool solve_step(search *s, double *gain)
{
    const fit *problem = s->problem;
    const size_t count = problem->unknown_count, sides = 3 * problem->triangle_count;
    build_model(s);
    memset(s->step.x, 0, sizeof(double) * count);
    memset(s->is_penalized, 0, sizeof(bool) * sides);
    bool has_changed = true;
    for (int round = 0; has_changed && round < MOST_PENALTY_ROUNDS; round++) {
        if (!box_quadratic_solve(&s->step)) return false;
        has_changed = false;
        for (size_t k = 0; k < sides; k++)
            if (!s->is_penalized[k] && penalize_side(s, &problem->triangles[k / 3], (int)(k % 3)))
                has_changed = s->is_penalized[k] = true;
    }
    *gain = s->equations->start_gain;
    for (size_t i = 0; i < count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double change = s->step.x[i],
                     residual = u->prior_weight * (problem->values[i] - u->prior_mean);
        const double moved = u->prior_weight * unknown_slope(u, problem->values[i]) * change;
        *gain -= change * (s->equations->gradient[i] +
                           dense_dot(s->equations->matrix + i * count, s->step.x, count) / 2) +
                 moved * (residual + moved / 2);
    }
    return true;
}

// A point at which the simulation fails has an infinite cost.
static pb_status try_step(const search *s, score *reached)
{
    const fit *problem = s->problem;
    unknowns_move(problem, problem->values, s->step.x, problem->next_values);
    TRY(normal_move_starts(problem, s->equations, s->step.x));
    const pb_status status = shoot_all(problem, own_segments(problem), true);
    return status == PB_ERROR_MEMORY ? status : score_all(problem, true, status != PB_OK, reached);
}

typedef struct {
    double promised; // the most that any of its steps was to gain, in variances
    double gained;   // likewise; 0 if it took none
} progress;

// Raises the damping until a step helps, or none could gain more than is negligible.
static pb_status iterate(search *s, progress *made)
{
    const double variance = variance_of(s->at),
                 negligible = NEGLIGIBLE_GAIN * variance + 1e-7 * s->at.cost;
    *made = (progress){0};
    for (double growth = 2; s->damping < MOST_DAMPING;) {
        double gain = INFINITY;
        score reached = {.cost = INFINITY};
        TRY(normal_reduce(s->problem, s->equations, s->damping));
        if (solve_step(s, &gain)) {
            made->promised = larger(made->promised, gain / variance);
            if (gain < negligible && (growth > 2 || s->damping <= FAINT_DAMPING)) return PB_OK;
            if (gain < negligible) {
                s->damping /= 100;
                continue;
            }
            TRY(try_step(s, &reached));
        }
        if (reached.cost < s->at.cost) {
            const double share = (s->at.cost - reached.cost) / gain;
            s->damping = larger(s->damping * (share > 0.75   ? 0.1
                                              : share > 0.25 ? 0.5
                                                             : 2),
                                LEAST_DAMPING);
            made->gained = (s->at.cost - reached.cost) / variance;
            s->at = reached;
            accept_next(s->problem);
            return PB_OK;
        }
        growth *= 2;
        s->damping *= growth;
    }
    return PB_OK;
}

static pb_status search_new(fit *problem, normal_equations *equations, search *s)
{
    arena *memory = &equations->memory;
    const size_t count = problem->unknown_count;
    *s = (search){problem,
                  equations,
                  .damping = FIRST_DAMPING,
                  .matrix = ARENA_ARRAY(memory, double, count *count),
                  .gradient = ARENA_ARRAY(memory, double, count),
                  .lower = ARENA_ARRAY(memory, double, count),
                  .upper = ARENA_ARRAY(memory, double, count),
                  .is_penalized = ARENA_ARRAY(memory, bool, 3 * problem->triangle_count)};
    s->step = (box_quadratic){(int)count,
                              s->matrix,
                              s->gradient,
                              s->lower,
                              s->upper,
                              .x = ARENA_ARRAY(memory, double, count),
                              .free = ARENA_ARRAY(memory, int, count),
                              .factor = ARENA_ARRAY(memory, double, count *count),
                              .work = ARENA_ARRAY(memory, double, 2 * count)};
    return memory->failed ? error_no_memory(problem->job->error) : PB_OK;
}

pb_status marquardt_minimize(fit *problem, normal_equations *equations, bool *is_linearized)
{
    const long most =
        problem->job->options.iterations ? problem->job->options.iterations : DEFAULT_ITERATIONS;
    search s;
    TRY(search_new(problem, equations, &s));
    *is_linearized = false;
    for (int idle = 0; problem->iterations < most;) {
        TRY(update_weights(problem));
        TRY(score_all(problem, false, false, &s.at));
        if (!problem->losses) TRY(record_loss(problem, s.at.loss, most));
        problem->ending = PB_FIT_CONVERGED;
        if (s.at.loss < EXACT_LOSS && priors_cost(problem, problem->values) == 0) return PB_OK;
        TRY(normal_linearize(problem, equations));
        progress made;
        TRY(iterate(&s, &made));
        *is_linearized = made.gained < 1;
        if (made.gained > 0) TRY(record_loss(problem, s.at.loss, most));
        idle = made.gained < 10 * NEGLIGIBLE_GAIN ? idle + 1 : 0;
        const bool is_settled = made.promised < 10 * NEGLIGIBLE_GAIN;
        if (made.gained > 0 && !is_settled && idle < MOST_IDLE_ITERATIONS) continue;
        const bool is_near = made.promised < 1 + 1e-4 * s.at.count || s.at.loss < 1e-16;
        problem->ending = is_near ? PB_FIT_CONVERGED : PB_FIT_STALLED;
        return PB_OK;
    }
    problem->ending = PB_FIT_CAPPED;
    return PB_OK;
}
