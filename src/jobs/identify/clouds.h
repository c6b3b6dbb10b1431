// Point clouds as measurements. A field of particles gets one channel: its distance to each cloud.
#ifndef JOBS_IDENTIFY_CLOUDS_H
#define JOBS_IDENTIFY_CLOUDS_H

#include "src/jobs/identify/columns.h"

// That of the data, or with none the most series of clouds that any field has.
size_t fitted_trial_count(const pb_identify_options *options);

// Gives the trials' recordings their tracks.
pb_status clouds_read(setting *job, recording *logs, size_t count);

pb_status clouds_add_channels(setting *job, const recording *logs, size_t fitted_count);

// NULL if no cloud measures the field.
channel *clouds_channel(const setting *job, pb_field field);

// Writes the channel's column of the trial's measurements, and its clouds.
pb_status clouds_fill(setting *job, const recording *log, const channel *c, trial *filled,
                      bool *has_any);

// Writes a row's distances from what the worker has observed. With a tape it keeps their slopes.
pb_status clouds_sample(const setting *job, worker *w, const trial *t, size_t row, double *cells);

#endif
