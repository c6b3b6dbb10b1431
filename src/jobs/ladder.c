// Each rung gives a slope, with an error of O(h^2) + noise / h, and a gap between its two secants.
// The gap is O(h) where f is smooth, constant at a kink and O(1 / h) at a jump. Two neighbouring
// rungs therefore measure the slope, how far it can be trusted, and the kink.
#include "src/jobs/ladder.h"

#include <float.h>
#include <math.h>

#include "src/base/error.h"

enum { RUNG_RATIO = 10, PAIR_COUNT = RUNG_COUNT - 1 };

// Relative to the claim's scale.
#define EXACT 1e-6       // agreement that ends the search
#define CLOSE 1e-4       // the smallest error that is called wrong
#define RESOLVED 1e-3    // the largest doubt and error that are called right
#define MARGIN 20        // a wrong claim is off by this many doubts
#define KINK_MARGIN 1000 // and by this many kinks, since several kinks can nearly cancel

typedef struct {
    bool tried;
    double slope, gap; // NaN if the rung failed
} rung;

// Rungs k and k + 1, read together.
typedef struct {
    bool valid;
    double slope, step; // of the rung that is nearer the claim
    double miss;        // |slope - claim|
    double largest;     // of both slopes and the claim's scale
    double kink;        // the gap, extrapolated to h = 0
    double noise;       // in the finer slope
    double doubt;       // the largest of the kink, the noise and the distance between the slopes
} pair;

typedef struct {
    const ladder_problem *problem;
    rung rungs[RUNG_COUNT];
    pair pairs[PAIR_COUNT];
} ladder;

double rung_step(int k)
{
    double divisor = 1;
    for (int i = 0; i < k; i++) divisor *= RUNG_RATIO;
    return LADDER_REACH / divisor;
}

// One side: f'(0) = (4 f(h / 2) - f(h)) / h + O(h^2). Both: f'(0) = (f(h) - f(-h)) / 2 h + O(h^2).
static pb_status try_rung(const ladder_problem *problem, int k, rung *result)
{
    if (result->tried) return PB_OK;
    const double h = rung_step(k), t[2] = {h, problem->one_sided ? h / 2 : -h};
    double f[2];
    TRY(problem->evaluate(problem->context, t, f));
    if (problem->one_sided)
        *result = (rung){true, (4 * f[1] - f[0]) / h, 2 * (f[0] - 2 * f[1]) / h};
    else
        *result = (rung){true, (f[0] - f[1]) / (2 * h), (f[0] + f[1]) / h};
    return PB_OK;
}

static double slope_noise(const ladder_problem *problem, int k)
{
    return (problem->one_sided ? 4 : 1) * problem->noise / rung_step(k);
}

static pb_status try_pair(ladder *steps, int k)
{
    const ladder_problem *problem = steps->problem;
    TRY(try_rung(problem, k, &steps->rungs[k]));
    TRY(try_rung(problem, k + 1, &steps->rungs[k + 1]));
    const rung coarse = steps->rungs[k], fine = steps->rungs[k + 1];
    if (!isfinite(coarse.slope) || !isfinite(fine.slope)) return PB_OK;

    const int best = k + (fabs(fine.slope - problem->claim) < fabs(coarse.slope - problem->claim));
    pair *both = &steps->pairs[k];
    both->valid = true;
    both->slope = steps->rungs[best].slope;
    both->step = rung_step(best);
    both->miss = fabs(both->slope - problem->claim);
    both->largest = fmax(problem->scale, fmax(fabs(coarse.slope), fabs(fine.slope)));
    both->kink = fabs(RUNG_RATIO * fine.gap - coarse.gap) / (RUNG_RATIO - 1);
    both->noise = slope_noise(problem, k + 1);
    both->doubt = fmax(fabs(coarse.slope - fine.slope), fmax(both->kink, both->noise));
    return PB_OK;
}

bool ladder_is_chaotic(double noise, double size)
{
    return noise > 1e-10 * size;
}

// The slope below which a step as long as the variable itself is lost in the noise of a usable
// rung. Chaos must not raise it far.
static double negligible_slope(const ladder_problem *problem)
{
    return fmin(1e7 * problem->noise, 1e-7 * problem->size);
}

static bool is_exact(const ladder_problem *problem, const pair *both)
{
    return both->valid && both->miss <= EXACT * problem->scale &&
           both->doubt <= CLOSE * problem->scale;
}

// Nothing but noise, on steps that are long enough to show a small slope.
static bool is_flat(const ladder_problem *problem, const pair *both)
{
    const double limit = fmin(10 * both->noise, 1e-2 * negligible_slope(problem));
    return both->valid && fmax(both->largest, both->kink) <= limit;
}

// Whether finer rungs, as far as their noise lets them speak, leave the slope of pair k.
static bool is_contradicted(const ladder *steps, int k)
{
    const pair *both = &steps->pairs[k];
    for (int finer = k + 2; finer < RUNG_COUNT; finer++) {
        const double allowed = 0.3 * both->miss + 100 * slope_noise(steps->problem, finer);
        if (fabs(steps->rungs[finer].slope - both->slope) > allowed) return true;
    }
    return false;
}

// Whether pair k shows, beyond doubt, a slope that is not the claim.
static bool refutes(const ladder *steps, int k)
{
    const ladder_problem *problem = steps->problem;
    const pair *both = &steps->pairs[k];
    if (!both->valid || both->miss <= MARGIN * both->doubt) return false;
    if (both->kink > 10 * both->noise && both->miss <= KINK_MARGIN * both->kink) return false;

    // Far from a huge claim is not enough: the rungs must agree with each other, or both be zero.
    if (MARGIN * both->doubt > fabs(both->slope) &&
        fmax(both->doubt, fabs(both->slope)) > negligible_slope(problem))
        return false;

    // A small chaotic part of f has a huge true slope, and looks like noise at every step.
    if (ladder_is_chaotic(problem->noise, problem->size) && both->miss > 10 * fabs(both->slope))
        return false;
    return !is_contradicted(steps, k);
}

static bool is_right(const ladder_problem *problem, const pair *both)
{
    return both->valid && fmax(both->miss, both->doubt) <= RESOLVED * problem->scale;
}

static bool is_negligible(const ladder_problem *problem, const pair *both)
{
    return both->valid && fmax(both->largest, both->doubt) <= negligible_slope(problem);
}

static ladder_result result_from(const ladder_problem *problem, const pair *both,
                                 pb_verdict verdict)
{
    if (!both) return (ladder_result){.verdict = verdict};
    const double scale = fmax(problem->scale, fabs(both->slope));
    return (ladder_result){.verdict = verdict,
                           .slope = both->slope,
                           .error = scale > 0 ? both->miss / scale : 0,
                           .step = both->step};
}

static const pair *surer(const pair *best, const pair *other)
{
    return !best || other->doubt < best->doubt ? other : best;
}

// The verdict of a whole ladder on which no pair was exact or flat.
static ladder_result weigh(const ladder *steps)
{
    const ladder_problem *problem = steps->problem;
    const pair *surest = NULL, *refuting = NULL, *right = NULL, *negligible = NULL;
    for (int k = 0; k < PAIR_COUNT; k++) {
        const pair *both = &steps->pairs[k];
        if (both->valid) surest = surer(surest, both);
        if (refutes(steps, k)) refuting = surer(refuting, both);
        if (is_right(problem, both)) right = surer(right, both);
        if (is_negligible(problem, both)) negligible = surer(negligible, both);
    }
    if (refuting && refuting->miss > CLOSE * problem->scale)
        return result_from(problem, refuting, PB_VERDICT_WRONG);
    if (right) {
        ladder_result result = result_from(problem, right, PB_VERDICT_RIGHT);
        result.suspect = right->miss > EXACT * problem->scale && right->miss > 3 * right->noise;
        return result;
    }
    if (negligible) return result_from(problem, negligible, PB_VERDICT_NO_EFFECT);
    return result_from(problem, surest, PB_VERDICT_NON_SMOOTH);
}

// The finest pair, down to steps of 1e-5 and 1e-6, on which noise lets the claim be exact.
static int first_pair(const ladder_problem *problem)
{
    int k = 4;
    while (k > 2 && slope_noise(problem, k) > 0.1 * EXACT * problem->scale) k--;
    return k;
}

pb_status ladder_judge(const ladder_problem *problem, ladder_result *result)
{
    ladder steps = {.problem = problem};
    const int first = first_pair(problem);
    for (int turn = 0; turn < 2 * PAIR_COUNT; turn++) {
        const int k = turn % 2 ? first + (turn + 1) / 2 : first - turn / 2;
        if (k < 0 || k >= PAIR_COUNT) continue;
        TRY(try_pair(&steps, k));
        const pair *both = &steps.pairs[k];
        const bool exact = is_exact(problem, both);
        if (exact || is_flat(problem, both)) {
            *result = result_from(problem, both, exact ? PB_VERDICT_RIGHT : PB_VERDICT_NO_EFFECT);
            return PB_OK;
        }
    }
    *result = weigh(&steps);
    return PB_OK;
}

pb_status ladder_trace(const ladder_problem *problem, double errors[RUNG_COUNT])
{
    for (int k = 0; k < RUNG_COUNT; k++) {
        rung tried = {0};
        TRY(try_rung(problem, k, &tried));
        const double miss = fabs(tried.slope - problem->claim);
        const double scale = problem->scale > 0 ? problem->scale : fabs(tried.slope);
        errors[k] = miss == 0 ? DBL_EPSILON / 2 : miss / scale;
    }
    return PB_OK;
}
