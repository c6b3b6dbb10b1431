// Saying in plain words when an exact gradient is not to be trusted, and what helps.
#ifndef JOBS_CAUTIONS_H
#define JOBS_CAUTIONS_H

#include "src/jobs/trust.h"

// Beyond these a gradient gets a caution: its change with half the substep, that of one field, and
// the adjoint's growth.
#define TRUSTED_CHANGE 0.25
#define TRUSTED_FIELD_CHANGE 0.5
#define TRUSTED_GROWTH 1e3

// Fills in the report from `cautions` on, once its rows are there.
pb_status cautions_weigh(experiment *test, const refinement finer[REFINEMENT_COUNT], arena *memory,
                         pb_gradcheck_result *report);

#endif
