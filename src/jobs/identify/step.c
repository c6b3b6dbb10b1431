#include "src/jobs/identify/step.h"

#include "src/jobs/identify/inertias.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

#define PENALTY 1e6 // on an impossible inertia, relative to its moments' diagonal
enum { MOST_PENALTY_ROUNDS = 16 };

// Marquardt's damping by the diagonal would throw a weakly felt unknown far, so each also has some
// in proportion to its own size. No step changes a value by more than a few times.
static void build_model(const stepper *s)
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

// A side's slack after the step, to first order.
static double slack_after(const stepper *s, size_t side, double *slack, double slopes[3])
{
    const triangle *t = &s->problem->triangles[side / 3];
    double after = *slack =
        larger(triangle_slack(s->problem, t, (int)(side % 3), s->problem->values, slopes), 0);
    for (int k = 0; k < 3; k++)
        if (t->unknowns[k] >= 0) after += slopes[k] * s->step.x[t->unknowns[k]];
    return after;
}

// Adds weight (slack + slopes . step)^2 / 2 to the model.
static void penalize_side(const stepper *s, const triangle *t, double slack, const double slopes[3])
{
    const size_t count = s->problem->unknown_count;
    double stiffness = 0, square = 0;
    for (int k = 0; k < 3; k++) {
        if (t->unknowns[k] < 0) continue;
        stiffness += s->equations->direct_diagonal[t->unknowns[k]] +
                     s->damping / FIRST_DAMPING * variance_of(s->at);
        square += slopes[k] * slopes[k];
    }
    const double weight = PENALTY * (1 + s->damping) * stiffness / square;
    for (int k = 0; k < 3; k++) {
        if (t->unknowns[k] < 0) continue;
        s->gradient[t->unknowns[k]] += weight * slack * slopes[k];
        for (int m = 0; m < 3; m++)
            if (t->unknowns[m] >= 0)
                s->matrix[(size_t)t->unknowns[k] * count + (size_t)t->unknowns[m]] +=
                    weight * slopes[k] * slopes[m];
    }
}

// Each round penalizes the sides that the last one's step made too long, until those stay the same.
static bool solve_model(stepper *s)
{
    memset(s->step.x, 0, sizeof(double) * s->problem->unknown_count);
    for (int round = 0; round < MOST_PENALTY_ROUNDS; round++) {
        bool has_changed = round == 0;
        for (size_t side = 0; side < 3 * s->problem->triangle_count; side++) {
            double slack, slopes[3];
            const bool is_too_long = slack_after(s, side, &slack, slopes) < 0;
            const bool is_kept =
                round > MOST_PENALTY_ROUNDS / 2 && s->is_penalized[side]; // against cycles
            has_changed = has_changed || s->is_penalized[side] != (is_too_long || is_kept);
            s->is_penalized[side] = is_too_long || is_kept;
        }
        if (!has_changed) break;
        build_model(s);
        for (size_t side = 0; side < 3 * s->problem->triangle_count; side++) {
            double slack, slopes[3];
            (void)slack_after(s, side, &slack, slopes);
            if (s->is_penalized[side])
                penalize_side(s, &s->problem->triangles[side / 3], slack, slopes);
        }
        if (!box_quadratic_solve(&s->step)) return false;
    }
    return true;
}

bool step_solve(stepper *s, double *gain)
{
    const fit *problem = s->problem;
    const size_t count = problem->unknown_count;
    if (!solve_model(s)) return false;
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
    return *gain >= -1e-9 * s->at.cost;
}

pb_status step_try(const stepper *s, double fraction, score *reached)
{
    const fit *problem = s->problem;
    for (size_t i = 0; i < problem->unknown_count; i++) s->step.x[i] *= fraction;
    unknowns_move(problem, problem->values, s->step.x, problem->next_values);
    TRY(normal_move_starts(problem, s->equations, s->step.x, fraction));
    const pb_status status = shoot_all(problem, own_segments(problem), true);
    return status == PB_ERROR_MEMORY ? status : score_all(problem, true, status != PB_OK, reached);
}

pb_status stepper_new(fit *problem, normal_equations *equations, stepper *s)
{
    arena *memory = &equations->memory;
    const size_t count = problem->unknown_count;
    *s = (stepper){problem,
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
