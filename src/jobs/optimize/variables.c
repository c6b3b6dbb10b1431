// A task's variables: their bounds, scales and guess, and the table's cells that they fill.
#include <math.h>

#include "src/io/decimal.h"
#include "src/io/trajectory.h"
#include "src/jobs/optimize/problem.h"
#include "src/math/vec3.h"

static pb_status refuse_entry(arena *memory, field_entry entry, const char *fault, pb_error *error)
{
    const char *name = trajectory_entry_name(memory, entry.info, entry.index);
    if (!name || !fault) return error_no_memory(error);
    return error_set(error, PB_ERROR_ARGUMENT, "%.200s %s", name, fault);
}

static pb_status lay_out(arena *memory, const pb_variable *given, problem *p, bool *is_taken,
                         variable *v, pb_error *error)
{
    TRY(problem_select(memory, p, given->entries, &v->entries, &v->columns, error));
    v->role = v->entries.items[0].info->role;
    for (size_t i = 0; i < v->entries.count; i++) {
        const field_entry entry = v->entries.items[i];
        if (is_taken[v->columns[i]]) return refuse_entry(memory, entry, "is varied twice", error);
        if (entry.info->role != v->role)
            return refuse_entry(memory, entry,
                                "needs a variable of its own: one holds only inputs, only states "
                                "or only parameters",
                                error);
        is_taken[v->columns[i]] = true;
    }
    if (v->role != PB_INPUT && given->knots)
        return refuse_entry(memory, v->entries.items[0], "is no input, so it has no knots", error);
    TRY(spline_make(memory, given->spline, v->role == PB_INPUT ? given->knots : 1, p->steps,
                    &v->curve, error));
    v->first = p->size;
    p->size += v->curve.knots * v->entries.count;
    return PB_OK;
}

// Two numbers for each control, which are both zero where it has no range.
static pb_status read_control_ranges(arena *memory, const problem *p, const double **ranges,
                                     pb_error *error)
{
    const pb_field field = pb_model_field(p->model, "actuator_ctrlrange", error);
    if (field < 0) return PB_ERROR_ARGUMENT;
    if (p->channel_of[field]) {
        *ranges = p->base + p->channel_of[field]->column;
        return PB_OK;
    }
    const size_t length = pb_model_field_info(p->model, field)->length;
    double *values = ARENA_ARRAY(memory, double, length);
    *ranges = values;
    return values ? pb_model_get(p->model, NULL, field, values, length, error)
                  : error_no_memory(error);
}

// These write the first knot's, which the others then copy.
static pb_status read_bounds(arena *memory, const pb_variable *given, const variable *v, problem *p,
                             pb_error *error)
{
    double *lower, *upper;
    const double *ranges = NULL;
    const size_t count = v->entries.count;
    TRY(numbers_by_entry(memory, "lower", given->lower, count, -INFINITY, &lower, error));
    TRY(numbers_by_entry(memory, "upper", given->upper, count, INFINITY, &upper, error));
    for (size_t i = 0; i < count; i++) {
        const field_entry entry = v->entries.items[i];
        const bool is_control = strcmp(entry.info->name, "ctrl") == 0;
        if (is_control && !ranges) TRY(read_control_ranges(memory, p, &ranges, error));
        if (is_control && ranges) {
            const double *range = ranges + 2 * entry.index;
            if (range[0] < range[1] && !given->lower.length) lower[i] = range[0];
            if (range[0] < range[1] && !given->upper.length) upper[i] = range[1];
        }
        const double low = p->lower[v->first + i] = fmax(lower[i], entry.info->lower);
        const double high = p->upper[v->first + i] = fmin(upper[i], entry.info->upper);
        if (low > high || low == INFINITY || high == -INFINITY)
            return refuse_entry(memory, entry,
                                arena_format(memory,
                                             "has crossed bounds: lower is %s, and upper %s",
                                             decimal_from(low).text, decimal_from(high).text),
                                error);
    }
    return PB_OK;
}

static pb_status read_scales(arena *memory, const pb_variable *given, const variable *v, problem *p,
                             pb_error *error)
{
    double *scales;
    TRY(numbers_by_entry(memory, "scale", given->scale, v->entries.count, 1, &scales, error));
    for (size_t i = 0; i < v->entries.count; i++) {
        const size_t at = v->first + i;
        const double half = p->upper[at] / 2 - p->lower[at] / 2, size = fabs(p->guess[at]);
        if (scales[i] <= 0) return error_set(error, PB_ERROR_ARGUMENT, "scale must be above zero");
        if (given->scale.length)
            p->scales[at] = scales[i];
        else if (isfinite(half) && half > 0)
            p->scales[at] = half;
        else
            p->scales[at] = v->role == PB_PARAMETER && size > 0 ? size : 1;
    }
    return PB_OK;
}

static pb_status check_guess(arena *memory, const variable *v, const problem *p,
                             const series *guess, pb_error *error)
{
    for (size_t k = 0; k < guess->count * guess->width; k++) {
        const size_t i = k % guess->width;
        const double value = guess->values[k];
        const double low = p->lower[v->first + i], high = p->upper[v->first + i];
        if (value < low || value > high)
            return refuse_entry(memory, v->entries.items[i],
                                arena_format(memory,
                                             "has the guess %s, outside its bounds %s to %s",
                                             decimal_from(value).text, decimal_from(low).text,
                                             decimal_from(high).text),
                                error);
    }
    return PB_OK;
}

static pb_status fit_entry(arena *memory, const variable *v, size_t i, problem *p, pb_error *error)
{
    const size_t count = v->entries.count, first = v->first + i;
    TRY(spline_fit(memory, &v->curve, p->base + v->columns[i], p->width, p->guess + first, count,
                   error));
    for (size_t at = first; at < v->first + v->curve.knots * count; at += count)
        p->guess[at] = clamp(p->guess[at], p->lower[first], p->upper[first]);
    return PB_OK;
}

static pb_status read_guess(arena *memory, const pb_variable *given, const variable *v, problem *p,
                            pb_error *error)
{
    series guess = {0};
    if (given->file && given->guess.length)
        return error_set(error, PB_ERROR_ARGUMENT, "give a guess or a file, not both");
    if (given->file) TRY(problem_read(memory, p, given->file, NULL, v->entries, &guess, error));
    if (given->guess.length) {
        TRY(problem_series(memory, p, "guess", given->guess, v->entries, &guess, error));
        TRY(check_guess(memory, v, p, &guess, error));
        if (guess.count == v->curve.knots) {
            memcpy(p->guess + v->first, guess.values, sizeof(double) * guess.count * guess.width);
            return PB_OK;
        }
    }
    if (guess.count) TRY(problem_set(memory, p, v->entries, v->columns, &guess, error));
    for (size_t i = 0; i < v->entries.count; i++) TRY(fit_entry(memory, v, i, p, error));
    return PB_OK;
}

static pb_status read_values(arena *memory, const pb_variable *given, const variable *v, problem *p,
                             pb_error *error)
{
    TRY(read_bounds(memory, given, v, p, error));
    TRY(read_guess(memory, given, v, p, error));
    TRY(read_scales(memory, given, v, p, error));
    const size_t count = v->entries.count;
    for (size_t at = v->first + count; at < v->first + v->curve.knots * count; at++) {
        p->lower[at] = p->lower[at - count];
        p->upper[at] = p->upper[at - count];
        p->scales[at] = p->scales[at - count];
    }
    return PB_OK;
}

pb_status variables_build(arena *memory, const task_description *task, problem *p, pb_error *error)
{
    const task_variable *written = task->variables;
    p->variable_count = task->variable_count;
    p->variables = ARENA_ZEROED(memory, variable, p->variable_count);
    bool *is_taken = ARENA_ZEROED(memory, bool, p->width);
    if (memory->failed) return error_no_memory(error);
    for (size_t i = 0; i < p->variable_count; i++)
        TRY(task_blame(written[i].place,
                       lay_out(memory, &written[i].given, p, is_taken, &p->variables[i], error),
                       error));
    p->guess = ARENA_ARRAY(memory, double, p->size);
    p->lower = ARENA_ARRAY(memory, double, p->size);
    p->upper = ARENA_ARRAY(memory, double, p->size);
    p->scales = ARENA_ARRAY(memory, double, p->size);
    if (memory->failed) return error_no_memory(error);
    for (size_t i = 0; i < p->variable_count; i++)
        TRY(task_blame(written[i].place,
                       read_values(memory, &written[i].given, &p->variables[i], p, error), error));
    variables_write(p, p->guess, (row_span){0, p->steps}, p->base);
    return PB_OK;
}

// The clamp only takes off round-off.
static double value_at(const problem *p, const variable *v, const double *point, size_t i,
                       size_t row)
{
    const size_t at = v->first + i;
    return clamp(spline_value(&v->curve, point + at, v->entries.count, row), p->lower[at],
                 p->upper[at]);
}

pb_status variables_refit(arena *memory, problem *p, pb_error *error)
{
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t i = 0; i < v->entries.count; i++) {
            bool is_same = true;
            for (size_t row = 0; is_same && row < (v->role == PB_INPUT ? p->steps : 1); row++)
                is_same =
                    p->base[row * p->width + v->columns[i]] == value_at(p, v, p->guess, i, row);
            if (!is_same) TRY(fit_entry(memory, v, i, p, error));
        }
    return PB_OK;
}

static size_t last_row(const variable *v, size_t last)
{
    return v->role == PB_STATE ? 0 : last;
}

void variables_write(const problem *p, const double *point, row_span rows, double *table)
{
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t row = rows.first; row <= last_row(v, rows.last); row++)
            for (size_t i = 0; i < v->entries.count; i++)
                table[row * p->width + v->columns[i]] = value_at(p, v, point, i, row);
}

void variables_gradient(const problem *p, const double *table_bar, double *gradient)
{
    memset(gradient, 0, sizeof *gradient * p->size);
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t row = 0; row <= last_row(v, p->steps); row++) {
            const blend *mix = &v->curve.blends[row];
            for (size_t k = 0; k < mix->count; k++) {
                double *knot = gradient + v->first + (mix->first + k) * v->entries.count;
                for (size_t i = 0; i < v->entries.count; i++)
                    knot[i] += mix->weights[k] * table_bar[row * p->width + v->columns[i]];
            }
        }
}
