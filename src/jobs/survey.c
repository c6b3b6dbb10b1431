// One direction through all values would hide a small term behind the large ones. So the values
// are sorted by the term that the gradient claims for them, and each band of like terms gets a
// direction of its own: a gradient that is silently zero lands in the band of zeros. A band that
// does not come out clean is halved until the values to blame stand alone.
#include "src/jobs/survey.h"

#include <math.h>
#include <stdlib.h>

#include "src/jobs/random.h"

// A band's smallest term over its norm: 1% of that term is still ten times the ladder's tolerance.
#define BAND_DEPTH 1e-3

// The halvings that one row may spend on values that are not wrong.
enum { SPLIT_BUDGET = 24 };

struct survey_value {
    size_t index;
    bool on_bound;
    double term; // |gradient * direction|
};

typedef struct {
    survey *field;
    pb_gradcheck_row *row;
    int splits_left;
    bool has_comparison;
    double shown_scale; // of the comparison that the row shows
} search;

static double root_mean_square(const variable *checked)
{
    double squares = 0;
    for (size_t i = 0; i < checked->length; i++) squares += checked->values[i] * checked->values[i];
    return sqrt(squares / (double)checked->length);
}

// What cannot be negative moves in proportion, so that a mass of a gram is checked like one of a
// tonne. Zeros, and values of either sign, move by at least what is usual in their field.
static double value_scale(const pb_field_info *info, double value, double usual)
{
    if (info->lower >= 0 && value > 0) return value;
    if (info->lower >= 0 && usual > 0) return usual;
    return fmax(fabs(value), fmin(fmax(usual, 0.1), 1));
}

pb_status survey_prepare(survey *field, experiment *test, const variable *checked)
{
    arena *memory = &test->memory;
    *field = (survey){test,
                      checked,
                      ARENA_ARRAY(memory, double, checked->length),
                      ARENA_ARRAY(memory, bool, checked->length),
                      ARENA_ARRAY(memory, size_t, checked->length),
                      .sorted = ARENA_ARRAY(memory, survey_value, checked->length)};
    if (memory->failed) return error_no_memory(test->error);

    const pb_field_info *info = checked->info;
    const double usual = root_mean_square(checked);
    random_stream stream = random_start(test->options.seed, PURPOSE_DIRECTION, info->name);
    for (size_t i = 0; i < checked->length; i++) {
        const double value = checked->values[i], weight = random_weight(&stream);
        const double scale = value_scale(info, value, usual);
        const double below = value - info->lower, above = info->upper - value;
        field->on_bound[i] = fmin(below, above) < 1e-6 * scale;
        if (field->on_bound[i])
            field->direction[i] = copysign(weight * fmin(scale, fmax(below, above)), above - below);
        else
            field->direction[i] = weight * fmin(scale, fmin(below, above));
    }
    return PB_OK;
}

static ladder_problem problem_along(const survey *field, line *path)
{
    ladder_problem problem = {.evaluate = experiment_evaluate,
                              .context = path,
                              .one_sided = field->on_bound[path->indices[0]],
                              .size = field->test->size,
                              .noise = field->test->noise};
    for (const size_t *at = path->indices; at < path->indices + path->count; at++) {
        const double term = field->checked->gradient[*at] * field->direction[*at];
        problem.claim += term;
        problem.scale = hypot(problem.scale, term);
    }
    return problem;
}

// The row shows the comparison with the highest verdict, and among those the largest.
static void record(search *hunt, const size_t *indices, size_t count, const ladder_problem *problem,
                   const ladder_result *result)
{
    pb_gradcheck_row *row = hunt->row;
    row->counts[result->verdict] += count;
    row->unchecked -= count;
    if (hunt->has_comparison &&
        (result->verdict < row->verdict ||
         (result->verdict == row->verdict && problem->scale <= hunt->shown_scale)))
        return;
    hunt->has_comparison = true;
    hunt->shown_scale = problem->scale;
    hunt->field->shown = indices;
    hunt->field->shown_count = count;

    const pb_field_info *info = hunt->field->checked->info;
    const bool alone = count == 1 && hunt->field->direction[indices[0]] != 0;
    const double unit = alone ? hunt->field->direction[indices[0]] : 1;
    row->verdict = result->verdict;
    row->entry = alone ? (long)(indices[0] % info->length) : -1;
    row->step = alone && info->role == PB_INPUT ? (long)(indices[0] / info->length) : -1;
    row->gradient = alone ? hunt->field->checked->gradient[indices[0]] : problem->claim;
    row->difference = result->slope / unit + 0.0; // never -0
    row->error = result->error;
    row->step_size = result->step;
    row->one_sided = problem->one_sided;
}

static bool should_split(search *hunt, const ladder_result *result)
{
    // Only one value alone is called wrong: where several tie, a sum can be off with no term off.
    if (result->verdict == PB_VERDICT_WRONG) return true;
    if (result->verdict != PB_VERDICT_NON_SMOOTH && !result->suspect) return false;
    return hunt->splits_left-- > 0;
}

static pb_status examine(search *hunt, const size_t *indices, size_t count)
{
    if (hunt->row->verdict == PB_VERDICT_WRONG) return PB_OK;
    const survey *field = hunt->field;
    line path = {field->test, field->checked, field->direction, indices, count};
    const ladder_problem problem = problem_along(field, &path);
    ladder_result result;
    TRY(ladder_judge(&problem, &result));
    if (count == 1 || !should_split(hunt, &result)) {
        record(hunt, indices, count, &problem, &result);
        return PB_OK;
    }
    TRY(examine(hunt, indices, count / 2));
    return examine(hunt, indices + count / 2, count - count / 2);
}

// Values inside their bounds first, since only they can have central differences; then by term.
static int compare_values(const void *first, const void *second)
{
    const survey_value *a = first, *b = second;
    if (a->on_bound != b->on_bound) return a->on_bound - b->on_bound;
    if (a->term != b->term) return a->term > b->term ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static size_t sort_values(survey *field, long entry)
{
    const variable *checked = field->checked;
    const size_t stride = entry < 0 ? 1 : checked->info->length;
    size_t count = 0;
    for (size_t i = entry < 0 ? 0 : (size_t)entry; i < checked->length; i += stride)
        field->sorted[count++] =
            (survey_value){i, field->on_bound[i], fabs(checked->gradient[i] * field->direction[i])};
    qsort(field->sorted, count, sizeof *field->sorted, compare_values);
    for (size_t i = 0; i < count; i++) field->indices[i] = field->sorted[i].index;
    return count;
}

// The length of the band that starts at `values`. Terms that noise hides are all one band.
static size_t band_length(const survey_value *values, size_t count, double noise)
{
    const bool hidden = values[0].term <= 1e3 * noise;
    double norm = values[0].term;
    size_t length = 1;
    for (; length < count && values[length].on_bound == values[0].on_bound; length++) {
        if (!hidden && values[length].term < BAND_DEPTH * norm) break;
        norm = hypot(norm, values[length].term);
    }
    return length;
}

pb_status survey_judge(survey *field, long entry, pb_gradcheck_row *row)
{
    const experiment *test = field->test;
    const size_t count = sort_values(field, entry);
    *row = (pb_gradcheck_row){.field = field->checked->field, .unchecked = count};

    // In chaos nearly every value is non-smooth, and no halving would tell them apart.
    search hunt = {.field = field,
                   .row = row,
                   .splits_left = ladder_is_chaotic(test->noise, test->size) ? 0 : SPLIT_BUDGET};
    for (size_t first = 0; first < count;) {
        const size_t length = band_length(field->sorted + first, count - first, test->noise);
        TRY(examine(&hunt, field->indices + first, length));
        first += length;
    }
    if (entry >= 0) row->entry = entry;
    return PB_OK;
}

pb_status survey_trace(const survey *field, double errors[RUNG_COUNT])
{
    line path = {field->test, field->checked, field->direction, field->shown, field->shown_count};
    const ladder_problem problem = problem_along(field, &path);
    return ladder_trace(&problem, errors);
}
