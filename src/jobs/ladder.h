// Judges one claimed derivative of a function of one variable, over a ladder of step sizes.
#ifndef JOBS_LADDER_H
#define JOBS_LADDER_H

#include "pullback/gradcheck.h"

// The longest step that is taken, to either side.
#define LADDER_REACH 0.1

enum { RUNG_COUNT = 11 };

double rung_step(int k);

typedef struct {
    // Gives f(t) - f(0) for both t, or NaN where f cannot be evaluated.
    pb_status (*evaluate)(void *context, const double t[2], double change[2]);
    void *context;
    bool one_sided; // only t > 0 may be used
    double claim;   // of f'(0)
    double scale;   // the size of the claim's terms, against which errors are measured
    double size;    // of f's terms
    double noise;   // in f, from round-off
} ladder_problem;

typedef struct {
    pb_verdict verdict;
    bool suspect;              // right, yet measurably off: one term of a sum may be far off
    double slope, error, step; // all 0 if f could never be evaluated
} ladder_result;

// Whether round-off has grown so much that f may have slopes which no step can resolve.
bool ladder_is_chaotic(double noise, double size);

pb_status ladder_judge(const ladder_problem *problem, ladder_result *result);

// The claim's relative error on every rung, or NaN where f cannot be evaluated.
pb_status ladder_trace(const ladder_problem *problem, double errors[RUNG_COUNT]);

#endif
