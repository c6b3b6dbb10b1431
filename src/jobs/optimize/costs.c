// A task's costs: which cells each reads, with what weights and against what targets.
#include <math.h>

#include "src/io/decimal.h"
#include "src/jobs/optimize/problem.h"
#include "src/math/cholesky.h"

// One cost, while it is being built.
typedef struct {
    arena *memory;
    problem *p;
    const pb_cost *given;
    cost *made;
    entry_list references;
    row_span window, counted;
    size_t *times; // the rows of `at`
    pb_error *error;
} draft;

#define refuse(d, ...) error_set((d)->error, PB_ERROR_ARGUMENT, __VA_ARGS__)

static bool has_only_inputs(entry_list entries)
{
    for (size_t i = 0; i < entries.count; i++)
        if (entries.items[i].info->role != PB_INPUT) return false;
    return true;
}

static pb_status read_entries(draft *d)
{
    const pb_cost *given = d->given;
    cost *c = d->made;
    TRY(problem_select(d->memory, d->p, given->entries, &c->entries, &c->columns, d->error));
    if (given->relative_to) {
        TRY(problem_select(d->memory, d->p, given->relative_to, &d->references, &c->references,
                           d->error));
        if (d->references.count != c->entries.count)
            return refuse(d, "relative_to names %zu entries, but there are %zu",
                          d->references.count, c->entries.count);
    }
    if (given->derivative < 0 || given->derivative > MOST_DERIVATIVE)
        return refuse(d, "derivative is %d, but must be 0, 1 or 2", given->derivative);
    c->derivative = (size_t)given->derivative;
    if (c->derivative && (!has_only_inputs(c->entries) || given->relative_to || given->keyframe))
        return refuse(d, "derivative is for inputs, with no relative_to or keyframe; velocities "
                         "are in qvel, and in sensors");
    c->starts_turn = ARENA_ZEROED(d->memory, bool, c->entries.count);
    if (!c->starts_turn) return error_no_memory(d->error);
    for (size_t i = 0; i < c->entries.count && !c->derivative; i++) {
        c->starts_turn[i] = entries_have_quaternion(c->entries, i);
        if (given->relative_to && c->starts_turn[i] != entries_have_quaternion(d->references, i))
            return refuse(d, "a quaternion can only be relative to a quaternion");
    }
    return PB_OK;
}

static pb_status read_shape(draft *d)
{
    const pb_cost *given = d->given;
    cost *c = d->made;
    const size_t count = c->entries.count;
    const bool has_band = given->lower.length || given->upper.length;
    TRY(numbers_by_entry(d->memory, "weight", given->weight, count, 1, &c->weights, d->error));
    TRY(numbers_by_entry(d->memory, "lower", given->lower, count, has_band ? -INFINITY : 0,
                         &c->lower, d->error));
    TRY(numbers_by_entry(d->memory, "upper", given->upper, count, has_band ? INFINITY : 0,
                         &c->upper, d->error));
    for (size_t i = 0; i < count; i++) {
        if (c->weights[i] < 0) return refuse(d, "a weight is negative");
        if (c->lower[i] > c->upper[i] || c->lower[i] == INFINITY || c->upper[i] == -INFINITY)
            return refuse(d, "the bounds are crossed: lower is %s, and upper %s",
                          decimal_from(c->lower[i]).text, decimal_from(c->upper[i]).text);
    }
    c->huber = given->huber;
    return c->huber >= 0 && isfinite(c->huber) ? PB_OK : refuse(d, "huber must be above zero");
}

static pb_status nearest_row(const draft *d, const char *name, double time, size_t *row)
{
    const double at = round(time / d->p->timestep);
    if (!(time >= 0 && at <= (double)d->p->steps))
        return refuse(d, "%s is %s s, outside the horizon of %s s", name, decimal_from(time).text,
                      decimal_from((double)d->p->steps * d->p->timestep).text);
    *row = (size_t)at;
    return PB_OK;
}

// A step counts with its inputs, or with the state that it ends in.
static pb_status read_window(draft *d)
{
    const pb_cost *given = d->given;
    d->window = (row_span){0, d->p->steps};
    TRY(nearest_row(d, "start", given->start, &d->window.first));
    if (given->end) TRY(nearest_row(d, "end", given->end, &d->window.last));
    const size_t late = !has_only_inputs(d->made->entries) || !has_only_inputs(d->references);
    const size_t first = d->window.first + late, least = d->made->derivative;
    d->counted = (row_span){first > least ? first : least, d->window.last + late - 1};
    if (d->window.first >= d->window.last || d->counted.first > d->counted.last)
        return refuse(d, "no step lies between start and end");
    for (size_t row = d->counted.first; row <= d->counted.last; row++)
        d->made->row_weights[row] = d->p->timestep;
    return PB_OK;
}

static pb_status read_times(draft *d)
{
    const pb_cost *given = d->given;
    const size_t steps = d->p->steps, count = given->final ? 1 : given->at.length;
    if (given->final + (given->at.length > 0) + (given->start || given->end) > 1)
        return refuse(d, "give only one of final, at, and start or end");
    d->made->row_weights = ARENA_ZEROED(d->memory, double, steps + 1);
    d->times = ARENA_ARRAY(d->memory, size_t, count);
    if (d->memory->failed) return error_no_memory(d->error);
    if (count == 0) return read_window(d);
    if (d->made->derivative) return refuse(d, "a derivative's cost runs: it has no final or at");
    d->times[0] = steps;
    for (size_t i = 0; i < given->at.length; i++) {
        TRY(check_handle(given->at.data, "at", d->error));
        TRY(nearest_row(d, "at", given->at.data[i], &d->times[i]));
        if (i && d->times[i] <= d->times[i - 1])
            return refuse(d, "the times of at must rise by a step or more");
    }
    for (size_t i = 0; i < count; i++) d->made->row_weights[d->times[i]] = 1;
    d->window = d->counted = (row_span){d->times[0], d->times[count - 1]};
    return PB_OK;
}

static pb_status read_at_keyframe(const draft *d, pb_sim *sim, double *values)
{
    const entry_list entries = d->made->entries;
    TRY(pb_sim_reset(sim, d->given->keyframe, d->error));
    for (size_t i = 0; i < entries.count;) {
        const field_entry first = entries.items[i];
        double *whole = ARENA_ARRAY(d->memory, double, first.info->length);
        if (!whole) return error_no_memory(d->error);
        TRY(pb_get(sim, first.field, whole, first.info->length, d->error));
        for (; i < entries.count && entries.items[i].field == first.field; i++)
            values[i] = whole[entries.items[i].index];
    }
    return PB_OK;
}

static pb_status read_constant_target(const draft *d)
{
    cost *c = d->made;
    c->targets = ARENA_ZEROED(d->memory, double, c->entries.count);
    if (!c->targets) return error_no_memory(d->error);
    for (size_t i = 0; i < c->entries.count; i++) c->targets[i] = c->starts_turn[i];
    if (!d->given->keyframe) return PB_OK;
    pb_sim *sim = pb_sim_new(d->p->model, NULL, d->error);
    const pb_status status = sim ? read_at_keyframe(d, sim, c->targets) : d->error->status;
    pb_sim_free(sim);
    return status;
}

static pb_status read_target_numbers(const draft *d, series *target)
{
    const pb_cost *given = d->given;
    TRY(series_from_numbers(d->memory, "target", given->target, d->made->entries.count, d->counted,
                            d->window, target, d->error));
    const size_t count = given->final ? 1 : given->at.length;
    if (count == 0 || target->count == 1) return PB_OK;
    if (target->count != count)
        return refuse(d, "target has %zu rows for %zu %s", target->count, count,
                      count == 1 ? "time" : "times");
    for (size_t i = 0; i < count; i++) target->times[i] = (double)d->times[i];
    return PB_OK;
}

static pb_status read_target_file(const draft *d, series *target)
{
    const double timestep = d->p->timestep;
    TRY(problem_read(d->memory, d->p, d->given->file, d->given->columns, d->made->entries, target,
                     d->error));
    const double first = target->times[0], last = target->times[target->count - 1];
    if (first <= (double)d->counted.first + 1 && last >= (double)d->counted.last - 1) return PB_OK;
    return refuse(d, "%.400s goes from %s to %s s, but the cost from %s to %s s", d->given->file,
                  decimal_from(first * timestep).text, decimal_from(last * timestep).text,
                  decimal_from((double)d->window.first * timestep).text,
                  decimal_from((double)d->window.last * timestep).text);
}

// Gives each quaternion the sign that is nearer to the one before, so that they blend the short
// way.
static pb_status align_turns(const draft *d, const series *target)
{
    for (size_t i = 0; i < target->width; i++) {
        const double *earlier = NULL;
        for (size_t row = 0; d->made->starts_turn[i] && row < target->count; row++) {
            double *q = target->values + row * target->width + i;
            const double square = dense_dot(q, q, 4);
            if (square == 0) return refuse(d, "the target has a quaternion of zero");
            if (isnan(square)) continue;
            const double sign = earlier && dense_dot(q, earlier, 4) < 0 ? -1 : 1;
            for (int k = 0; k < 4; k++) q[k] *= sign / sqrt(square);
            earlier = q;
        }
    }
    return PB_OK;
}

static pb_status read_target(const draft *d)
{
    const pb_cost *given = d->given;
    cost *c = d->made;
    if ((given->target.length > 0) + (given->keyframe != NULL) + (given->file != NULL) > 1)
        return refuse(d, "give only one of target, keyframe and file");
    if (given->columns && !given->file) return refuse(d, "columns needs a file");
    if (given->keyframe && given->relative_to)
        return refuse(d, "a relative cost cannot take its target from a keyframe");
    if (!given->target.length && !given->file) return read_constant_target(d);
    series target;
    TRY(given->file ? read_target_file(d, &target) : read_target_numbers(d, &target));
    TRY(align_turns(d, &target));
    const size_t last = target.count > 1 ? d->p->steps : 0;
    c->target_stride = last ? target.width : 0;
    c->targets = ARENA_ARRAY(d->memory, double, (last + 1) * target.width);
    if (!c->targets) return error_no_memory(d->error);
    for (size_t i = 0; i < target.width; i++)
        series_sample(&target, i, last, c->targets + i, target.width);
    return PB_OK;
}

static void mark_reads(const draft *d, entry_list entries)
{
    for (size_t i = 0; i < entries.count; i++) {
        if (i && entries.items[i].field == entries.items[i - 1].field) continue;
        bool *is_read = d->p->channel_of[entries.items[i].field]->is_read;
        for (size_t row = 0; row <= d->p->steps; row++)
            is_read[row] |= d->made->row_weights[row] > 0;
    }
}

static pb_status build(draft *d)
{
    const pb_cost *given = d->given;
    d->made->name = arena_format(d->memory, "%s", given->name ? given->name : given->entries);
    TRY(read_entries(d));
    TRY(read_shape(d));
    TRY(read_times(d));
    TRY(read_target(d));
    mark_reads(d, d->made->entries);
    mark_reads(d, d->references);
    return PB_OK;
}

pb_status costs_build(arena *memory, const task_description *task, problem *p, pb_error *error)
{
    p->cost_count = task->cost_count;
    p->costs = ARENA_ZEROED(memory, cost, p->cost_count);
    if (!p->costs) return error_no_memory(error);
    for (size_t i = 0; i < p->cost_count; i++) {
        draft d = {memory, p, &task->costs[i].given, &p->costs[i], .error = error};
        TRY(task_blame(task->costs[i].place, build(&d), error));
    }
    return PB_OK;
}
