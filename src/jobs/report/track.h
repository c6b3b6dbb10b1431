// The poses of a scene's frames, or other numbers, over time and in bounded memory: once it is
// full, every other moment is dropped.
#ifndef JOBS_REPORT_TRACK_H
#define JOBS_REPORT_TRACK_H

#include <stdio.h>

#include "src/base/error.h"
#include "src/jobs/report/levels.h"

// The poses that all tracks of a page may hold together.
enum { POSE_BUDGET = 200000 };

typedef struct {
    size_t frame_count;
    size_t length;        // of a moment
    size_t count, limit;  // of moments
    size_t stride, given; // one moment in `stride` is kept, of those given so far
    double *times;        // [s]
    float *poses;         // by moment and frame
} track;

enum { POSE_LENGTH = 7 }; // a position [m] and a quaternion

// Free the track whether or not this fails.
pb_status track_open(track *motion, size_t frame_count, pb_error *error);

// Numbers of particles or vertices. It keeps `wished` moments, within limits. If the number of rows
// to come is not 0, they are chosen evenly from the start.
enum { FEWEST_BULK_MOMENTS = 16 };
pb_status track_open_bulk(track *motion, size_t length, double wished, size_t row_count,
                          pb_error *error);
void track_free(track *motion);

// Asked once for each moment in turn. Whether to add it; the last is always wanted.
bool track_wants(track *motion, bool is_last);

// Room for the numbers of a new moment.
float *track_append(track *motion, double time);

static inline float *track_moment(const track *motion, size_t at)
{
    return motion->poses + at * motion->length;
}

static inline number_series track_series(const track *motion, size_t start, size_t count)
{
    return (number_series){motion->poses + start, count, motion->count, motion->length};
}

// After the last moment: drops those that no screen could show, and any beyond `limit`.
void track_thin(track *motion, size_t limit);
void track_thin_bulk(track *motion);

void track_write_times(const track *motion, FILE *stream);
void track_write(const track *motion, FILE *stream);

#endif
