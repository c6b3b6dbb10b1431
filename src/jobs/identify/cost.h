// Residuals, the robust loss, the channels' noise, and the cost that they make.
#ifndef JOBS_IDENTIFY_COST_H
#define JOBS_IDENTIFY_COST_H

#include "src/jobs/identify/fit.h"

// Simulated less measured, in the first lane unless it is an orientation's. False if nothing was
// measured.
static inline bool residual_at(const setting *job, const trial *t, const double *simulated,
                               size_t row, const channel *c, vec3 *residual)
{
    const size_t at = row * job->row_width + c->column;
    if (isnan(t->measured[at])) return false;
    *residual = c->is_turn ? turn_between(simulated + at, t->measured + at)
                           : vec3_make(simulated[at] - t->measured[at], 0, 0);
    return true;
}

// s, the mean square of a residual's coordinates over the noise's.
static inline double scaled_square(const channel *c, vec3 residual)
{
    return vec3_dot(residual, residual) / (c->noise * c->noise * (double)channel_height(c));
}

typedef struct {
    double value;     // rho(s), which is s for least squares
    double weight;    // d rho / d s
    double curvature; // d (weight r) / d r
} robust_terms;

robust_terms robust_at(pb_residual_loss loss, double square);

// The gap from a segment's end to the next one's start, in tangent coordinates.
void gap_after(const setting *job, const segment *part, const attempt *motion, double *gap);

// The terms of the cost that depend on a segment's start: its rows in `motion`, and its gaps to its
// neighbours in `now`. `gap` is room for a tangent vector.
double segment_cost(const setting *job, const segment *part, const attempt *motion, double *gap);

typedef struct {
    double cost, loss;
    double squares; // of the weighted residuals: twice the cost, but outliers count for less
    double count;   // of the measured coordinates
    double signal;  // the sum over those of (spread / noise)^2
} score;

enum { SCORE_LENGTH = 5 };

// Of a weighted residual.
static inline double variance_of(score at)
{
    return at.squares / at.count;
}

// One trial's part. `gap` is room for a tangent vector.
score score_trial(const setting *job, const trial *t, const attempt *motion, double *gap);

// Sums the trials' parts, which start `offsets` or SCORE_LENGTH apart, and adds the priors.
score score_total(const fit *problem, const double *parts, const size_t *offsets,
                  const double *values);

// Of all ranks' `now` or `next`. The cost is infinite if any rank says that it `has_failed`.
pb_status score_all(const fit *problem, bool is_next, bool has_failed, score *total);

// Estimates the noise from `now`, if the fit does so, and weighs the gaps by it.
pb_status update_weights(const fit *problem);

// Takes `next` as `now`.
void accept_next(fit *problem);

#endif
