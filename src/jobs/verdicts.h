// Words and counts for a gradient check's report, shared by its table, its JSON and its page.
#ifndef JOBS_VERDICTS_H
#define JOBS_VERDICTS_H

#include "pullback/gradcheck.h"

enum { VERDICT_COUNT = PB_VERDICT_WRONG + 1 };

static inline const char *verdict_name(pb_verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {[PB_VERDICT_NO_EFFECT] = "no effect",
                                                     [PB_VERDICT_RIGHT] = "right",
                                                     [PB_VERDICT_NON_SMOOTH] = "non-smooth",
                                                     [PB_VERDICT_WRONG] = "wrong"};
    return names[verdict];
}

static inline size_t rows_with_verdict(const pb_gradcheck_result *report, pb_verdict verdict)
{
    size_t count = 0;
    for (size_t i = 0; i < report->row_count; i++) count += report->rows[i]->verdict == verdict;
    return count;
}

static inline size_t row_value_count(const pb_gradcheck_row *row)
{
    size_t count = row->unchecked;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) count += row->counts[verdict];
    return count;
}

static inline bool row_has_slope(const pb_gradcheck_row *row)
{
    return row->verdict != PB_VERDICT_NO_EFFECT && row->step_size > 0;
}

#endif
