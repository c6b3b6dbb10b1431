// Long steps in unknowns of which the gradient says nothing, such as a yield stress that is never
// reached. They also lead out of a shallow minimum.
#ifndef JOBS_IDENTIFY_LEAPS_H
#define JOBS_IDENTIFY_LEAPS_H

#include "src/jobs/identify/cost.h"

// `at` is the score of `now`, and `slopes` the cost's gradient in the unknowns' coordinates there.
// Takes the first point that is better, and gives its score. Tries none with many unknowns.
pb_status leap(fit *problem, const double *slopes, score *at, bool *has_leapt);

#endif
