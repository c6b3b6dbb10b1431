// Puts a finished fit into the result: its values, its trials' errors and its findings.
#ifndef JOBS_IDENTIFY_SUMMARY_H
#define JOBS_IDENTIFY_SUMMARY_H

#include "src/jobs/identify/scatter.h"

// With unknown errors. NULL if there is no memory.
pb_estimate *summarize_estimates(const fit *problem, const bool *is_idle,
                                 pb_identify_result *result);

// Also replays every trial in one rollout.
pb_status summarize_trials(const fit *problem, const fit *held_out, pb_identify_result *result);

// findings.c: adds to the notes, and hands those and the warnings over.
pb_status summarize_findings(const fit *problem, scatter residuals, pb_identify_result *result);

// report.c
pb_status write_report(const fit *problem, const fit *held_out, const pb_identify_result *result);

#endif
