// A trial's replay: with the start values, as measured, and as fitted.
#ifndef JOBS_IDENTIFY_REPLAYS_H
#define JOBS_IDENTIFY_REPLAYS_H

#include "src/jobs/identify/fit.h"
#include "src/jobs/report/page.h"

// Check the job's arena afterwards.
void replays_add(page *p, const fit *problem, trial *t, const pb_identify_result *result);

#endif
