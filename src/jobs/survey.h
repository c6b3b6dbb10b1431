// Judges all the values of a field, or of one entry, with few directions.
#ifndef JOBS_SURVEY_H
#define JOBS_SURVEY_H

#include "src/jobs/experiment.h"
#include "src/jobs/ladder.h"

typedef struct survey_value survey_value;

// One variable's random direction, and room to arrange its values.
typedef struct {
    experiment *test;
    const variable *checked;
    double *direction;
    bool *on_bound;
    size_t *indices;
    survey_value *sorted;
    const size_t *shown; // the values of the comparison that the last row shows
    size_t shown_count;
} survey;

// Takes its arrays from the experiment's arena.
pb_status survey_prepare(survey *field, experiment *test, const variable *checked);

// Judges one entry, or the whole field if `entry` is -1.
pb_status survey_judge(survey *field, long entry, pb_gradcheck_row *row);

// Repeats the last row's comparison on every rung.
pb_status survey_trace(const survey *field, double errors[RUNG_COUNT]);

#endif
