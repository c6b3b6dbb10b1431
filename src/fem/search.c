#include "src/fem/search.h"

#include <float.h>

static const double ARMIJO = 1e-4;

// What is within this many times its estimated round-off counts as that.
static const double NOISE_MARGIN = 100;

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

void descent_take_trial(descent *d)
{
    const iterate left = d->at;
    d->at = d->trial;
    d->trial = left;
}

static bool is_at_round_off(const descent *d, const iterate *at)
{
    return !d->strikes && at->norm <= NOISE_MARGIN * d->finder.residual_noise;
}

static double slope_at(const descent *d, const iterate *at)
{
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < d->body->count; i++) sum += at->residuals[i] * d->direction[i];
    return wide_sum(sum);
}

static void try_length(descent *d, double length)
{
    for (int i = 0; i < d->body->count; i++)
        d->trial.steps[i] = d->at.steps[i] + length * d->direction[i];
    problem_evaluate(d->problem, d->momenta, &d->trial);
}

// Leaves the trial at the length that it returns, which is 0 if nothing is lower. Where round-off
// hides the fall, the slopes tell it (Hager and Zhang, 2005).
static double search_line(descent *d)
{
    const double slope = slope_at(d, &d->at), least_noise = d->finder.energy_noise;
    const double noise = NOISE_MARGIN * (DBL_EPSILON * d->at.size + least_noise +
                                         sqrt(least_noise * fabs(d->at.potential)));
    double length = 1;
    for (int k = 0; k < MOST_CUTS; k++) {
        try_length(d, length);
        double change = d->trial.value - d->at.value;
        if (fabs(change) <= noise) change = length * (slope + slope_at(d, &d->trial)) / 2;
        if (change <= ARMIJO * length * slope || is_at_round_off(d, &d->trial)) return length;
        const double least = -slope * length / (2 * (change - slope * length)); // of a parabola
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
    if (has_direction) direction_follow(&d->finder, &d->at, d->direction);
    if (d->strikes) {
        try_whole_step(d, has_direction);
    } else {
        const double length = has_direction ? search_line(d) : 0;
        if (length == 0) return false;
        if (length == 1) direction_trust(&d->finder);
        if (length < 1 && d->caution-- <= 0) {
            memcpy(d->fallback, d->trial.steps, sizeof(vec3) * (size_t)d->body->count);
            d->fallback_value = d->trial.value;
            try_whole_step(d, true);
        }
    }
    descent_take_trial(d);
    return true;
}

bool descent_has_stalled(const descent *d, double earlier_norm)
{
    return is_at_round_off(d, &d->at) && d->at.norm > earlier_norm / 2 &&
           is_within(d, LONGEST_STALLED_STEP * d->body->edge);
}
