// The measured channels of all trials together, and each trial's rows of measurements.
#ifndef JOBS_IDENTIFY_CHANNELS_H
#define JOBS_IDENTIFY_CHANNELS_H

#include "src/jobs/identify/columns.h"

// The first `fitted_count` of the logs decide the channels and their spreads.
pb_status channels_find(setting *job, const recording *logs, size_t fitted_count);

pb_status channels_fill(setting *job, const recording *log, trial *filled);

#endif
