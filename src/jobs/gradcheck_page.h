// A gradient check as an HTML page.
#ifndef JOBS_GRADCHECK_PAGE_H
#define JOBS_GRADCHECK_PAGE_H

#include "src/jobs/ladder.h"
#include "src/jobs/trust.h"

// The row of a field that is plotted, with its error on each rung.
typedef struct {
    const pb_gradcheck_row *row; // NULL if the field has no effect
    double errors[RUNG_COUNT];
} error_curve;

// There is a curve for each checked field.
pb_status gradcheck_page_save(experiment *test, const refinement *finer,
                              const pb_gradcheck_result *report, const error_curve *curves);

#endif
