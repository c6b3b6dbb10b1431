#include "src/jobs/identify/leaps.h"

#include "src/jobs/identify/shooting.h"

enum { MOST_LEAPING_UNKNOWNS = 12, MOST_LEAPS = 4 };

#define LEAP_FACTOR 2.0
#define FLAT_SHARE 0.01 // of the cost: a change by less than this is none

static pb_status try_value(fit *problem, size_t index, double value, score *reached)
{
    numbers_copy(problem->next_values, problem->values, problem->unknown_count);
    problem->next_values[index] = value;
    for (trial *t = problem->trials; t < problem->trials + problem->trial_count; t++)
        numbers_copy(t->next.starts, t->now.starts, t->segment_count * problem->job->states.length);
    const pb_status status = shoot_all(problem, own_segments(problem), true);
    return status == PB_ERROR_MEMORY ? status : score_all(problem, true, status != PB_OK, reached);
}

// Goes on by one factor for as long as the cost stays level.
static pb_status cross_plateau(fit *problem, size_t index, double factor, score *at,
                               bool *has_leapt)
{
    const unknown *u = &problem->unknowns[index];
    double value = problem->values[index];
    for (int k = 0; k < MOST_LEAPS && value != (factor < 1 ? u->lower : u->upper); k++) {
        value = clamp(value * factor, u->lower, u->upper);
        score reached;
        TRY(try_value(problem, index, value, &reached));
        if (reached.cost > (1 + FLAT_SHARE) * at->cost) break;
        if (reached.cost >= (1 - FLAT_SHARE) * at->cost) continue;
        accept_next(problem);
        *at = reached;
        *has_leapt = true;
        break;
    }
    return PB_OK;
}

pb_status leap(fit *problem, const double *slopes, score *at, bool *has_leapt)
{
    *has_leapt = false;
    if (problem->unknown_count > MOST_LEAPING_UNKNOWNS) return PB_OK;
    for (size_t k = 0; k < 2 * problem->unknown_count && !*has_leapt; k++) {
        const size_t i = k / 2;
        if (problem->unknowns[i].is_log && fabs(slopes[i]) <= FLAT_SHARE * at->cost)
            TRY(cross_plateau(problem, i, k % 2 ? LEAP_FACTOR : 1 / LEAP_FACTOR, at, has_leapt));
    }
    return PB_OK;
}
