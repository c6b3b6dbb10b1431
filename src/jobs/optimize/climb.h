// One start of iLQR, and its iterations.
#ifndef JOBS_OPTIMIZE_CLIMB_H
#define JOBS_OPTIMIZE_CLIMB_H

#include "src/jobs/optimize/legs.h"

// What all ranks know of a start.
enum { NEWS_LOSS, NEWS_HAS_ENDED, NEWS_DIVERGED, NEWS_IS_INEXACT, NEWS_HAS_SLOPE, NEWS_WIDTH };

typedef struct {
    double *point, *news;
    course run;
    leg_span window; // the legs that move, and whose costs count
    feedback law;
    bool has_law;
    double damping;
    int idle; // iterations in a row that gained next to nothing
} climb;

// What goes with a worker.
typedef struct {
    leg_room *room;
    double *point, *deviation;
    double loss;
    bool is_exact, has_failed;

    // For the start that it leads.
    leg_model *models;
    riccati_room *riccati;
} bench;

// A start, with the workers that it has for now. The first of them leads.
typedef struct {
    search *s;
    const leg_layout *legs;
    bench *benches; // by the index of any worker
    climb *start;
    worker *workers;
    size_t worker_count;
    size_t first_length; // of the line search's present wave
} attempt;

// Only the caller's loss can make these fail.
typedef pb_status (*climb_move)(attempt *a, pb_error *error);

// Builds a first motion piece by piece, as model-predictive control would.
pb_status climb_look_ahead(attempt *a, pb_error *error);

// Begins a stage.
pb_status climb_enter(attempt *a, pb_error *error);

// One iteration, unless the start has ended.
pb_status climb_improve(attempt *a, pb_error *error);

#endif
