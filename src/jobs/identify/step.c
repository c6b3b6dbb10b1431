#include "src/jobs/identify/step.h"

#include "src/jobs/identify/inertias.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

#define PENALTY 1e6 // on an impossible inertia, relative to its moments' diagonal
enum { MOST_PENALTY_ROUNDS = 10 };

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

// If the step would make the side too long, adds weight (slack + slopes . step)^2 / 2 to the model.
static bool penalize_side(const stepper *s, const triangle *t, int side)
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

bool step_solve(stepper *s, double *gain)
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

pb_status step_try(const stepper *s, score *reached)
{
    const fit *problem = s->problem;
    unknowns_move(problem, problem->values, s->step.x, problem->next_values);
    TRY(normal_move_starts(problem, s->equations, s->step.x));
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
