#include "src/fem/search.h"

// Of the mean edge. A load may be lost in a stiff body's round-off, and still swing it far.
static const double LONGEST_STALLED_STEP = 1e-3;

enum { MOST_CUTS = 40, MOST_STRIKES = 4, CAUTIOUS_STEPS = 3 };

bool descent_make(const step_problem *problem, descent *d)
{
    *d = (descent){problem, .body = problem->balance.body};
    vec3 **arrays[] = {&d->momenta,      &d->right_side,  &d->direction,       &d->at.steps,
                       &d->at.residuals, &d->trial.steps, &d->trial.residuals, &d->fallback};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++)
        *arrays[k] = ARENA_ARRAY(problem->elements.scratch, vec3, d->body->count);
    return direction_begin(&d->finder, problem) && !problem->elements.scratch->failed;
}

static bool is_at_round_off(const descent *d, const iterate *at)
{
    return !d->strikes && at->norm <= NOISE_MARGIN * d->finder.residual_noise;
}

static void try_length(descent *d, double length)
{
    for (int i = 0; i < d->body->count; i++)
        d->trial.steps[i] = d->at.steps[i] + length * d->direction[i];
    problem_evaluate(d->problem, d->momenta, &d->trial);
}

// Leaves the trial at the length that it returns, which is 0 if nothing is lower.
static double find_length(descent *d)
{
    const search_line line =
        line_from(&d->at, d->direction, d->body->count, d->finder.energy_noise);
    double length = 1;
    for (int k = 0; k < MOST_CUTS; k++) {
        try_length(d, length);
        const double change = line_change(&line, &d->trial, length), linear = line.slope * length;
        if (line_has_fallen(&line, change, length) || is_at_round_off(d, &d->trial)) return length;
        const double least = -linear / (2 * (change - linear)); // of a parabola
        length *= least > 0.1 ? smaller(least, 0.5) : 0.1;
    }
    return 0;
}

static bool is_within(const descent *d, double length)
{
    for (int i = 0; i < d->body->count; i++)
        if (wide_any(~(wide_absolute(d->direction[i]) <= length))) return false;
    return true;
}

// Leaves the trial at the whole step, or back at the fallback.
static void try_whole_step(descent *d, bool has_direction)
{
    if (has_direction && is_within(d, d->problem->system->body->extent)) {
        try_length(d, 1);
        d->strikes = d->trial.value <= d->fallback_value ? 0 : d->strikes + 1;
        if (d->strikes <= MOST_STRIKES && isfinite(d->trial.norm)) {
            direction_trust(&d->finder);
            return;
        }
    }
    memcpy(d->trial.steps, d->fallback, sizeof(vec3) * (size_t)d->body->count);
    problem_evaluate(d->problem, d->momenta, &d->trial);
    d->caution = d->strikes ? CAUTIOUS_STEPS : 0;
    d->strikes = 0;
}

bool descent_advance(descent *d, bool has_direction)
{
    if (has_direction) {
        direction_settle_ties(d->problem, &d->at, d->direction);
        direction_follow(&d->finder, &d->at, d->direction);
    }
    if (d->strikes) {
        try_whole_step(d, has_direction);
    } else {
        const double length = has_direction ? find_length(d) : 0;
        if (length == 0) return false;
        if (length == 1) direction_trust(&d->finder);
        if (length < 1 && d->caution-- <= 0) {
            memcpy(d->fallback, d->trial.steps, sizeof(vec3) * (size_t)d->body->count);
            d->fallback_value = d->trial.value;
            try_whole_step(d, true);
        }
    }
    iterates_exchange(&d->at, &d->trial);
    return true;
}

bool descent_has_stalled(const descent *d, double earlier_norm)
{
    return is_at_round_off(d, &d->at) && d->at.norm > earlier_norm / 2 &&
           is_within(d, LONGEST_STALLED_STEP * d->body->edge);
}
