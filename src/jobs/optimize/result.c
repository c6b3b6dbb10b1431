#include "src/jobs/optimize/result.h"

#include <math.h>

#include "src/io/trajectory.h"
#include "src/jobs/clock.h"
#include "src/jobs/optimize/terms.h"

// Leaves the rollout in the first worker, and each cost's value in `values`.
static pb_status replay(search *s, const double *point, double *values, pb_error *error)
{
    const problem *p = s->p;
    worker *hand = s->own.workers;
    const pb_status status = trial_run(s, hand, point);
    if (status != PB_OK) *error = hand->error;
    TRY(status);
    for (size_t i = 0; i < p->cost_count; i++)
        values[i] = cost_total(p, &p->costs[i], hand->run.table, NULL);
    values[p->cost_count] = 0;
    return s->settings.loss ? trial_callers_loss(s, &hand->run, values + p->cost_count, error)
                            : PB_OK;
}

// Trials keep their failures to themselves, so the guess runs again for its message.
static pb_status explain_failure(search *s, double *values, pb_error *error)
{
    const problem *p = s->p;
    worker *hand = s->own.workers;
    pb_status status = replay(s, p->guess, values, error);
    for (size_t i = 0; status == PB_OK && i <= p->cost_count; i++)
        if (!isfinite(values[i]))
            status = error_set(error, PB_ERROR_DIVERGED, "\"%.200s\" is not finite",
                               i < p->cost_count ? p->costs[i].name : "loss");
    if (status == PB_OK && hand->tape) {
        if (!s->settings.loss) memset(hand->run.table_bar, 0, sizeof(double) * problem_cells(p));
        for (size_t i = 0; i < p->cost_count; i++)
            (void)cost_total(p, &p->costs[i], hand->run.table, hand->run.table_bar);
        status = trial_gradient(s, hand, s->points);
        if (status != PB_OK) *error = hand->error;
    }
    if (status == PB_OK)
        status = error_set(error, PB_ERROR_GRADIENT, "no trial gave a finite gradient");
    return task_blame("the starting guess", status, error);
}

static pb_status fill_costs(search *s, const double *best, outcome *made, pb_error *error)
{
    const problem *p = s->p;
    const size_t count = p->cost_count + (s->settings.loss != NULL);
    const size_t bytes = sizeof(double) * problem_cells(p);
    double *before = ARENA_ARRAY(s->memory, double, p->cost_count + 1);
    double *after = ARENA_ARRAY(s->memory, double, p->cost_count + 1);
    pb_comparison *costs = ARENA_ARRAY(&made->memory, pb_comparison, count);
    if (!before || !after || !costs) return error_no_memory(error);
    if (!isfinite(made->shown.loss) || !(s->has_slope || s->group->is_stopped))
        return explain_failure(s, before, error);
    if (isfinite(s->initial_loss)) {
        TRY(replay(s, p->guess, before, error));
        made->table_before = arena_copy(s->memory, s->own.workers->run.table, bytes);
    }
    TRY(replay(s, best, after, error));
    made->table = s->own.workers->run.table;
    for (size_t i = 0; i < count; i++)
        costs[i] = (pb_comparison){
            arena_format(&made->memory, "%s", i < p->cost_count ? p->costs[i].name : "loss"),
            made->table_before ? before[i] : INFINITY, after[i]};
    made->shown.costs = costs;
    made->shown.cost_count = count;
    return PB_OK;
}

static void fill_rows(const problem *p, outcome *made)
{
    double *split = ARENA_ARRAY(&made->memory, double, problem_cells(p));
    pb_values *rows = ARENA_ARRAY(&made->memory, pb_values, p->channel_count);
    pb_values *values = ARENA_ARRAY(&made->memory, pb_values, p->channel_count);
    if (made->memory.failed) return;
    table_split(p, made->table, split);
    pb_optimize_result *shown = &made->shown;
    EACH_CHANNEL (c, p) {
        const double *data = split + (p->steps + 1) * c->column;
        const size_t length = c->info->length, given = c->info->role == PB_INPUT ? p->steps : 1;
        rows[shown->field_count++] = (pb_values){c->field, data, (p->steps + 1) * length};
        if (c->is_given) values[shown->value_count++] = (pb_values){c->field, data, given * length};
    }
    shown->rows = rows;
    shown->values = values;
}

static void fill_constants(const problem *p, const double *best, outcome *made)
{
    pb_comparison *constants = NULL;
    size_t count = 0;
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t i = 0; v->role != PB_INPUT && i < v->entries.count; i++) {
            const field_entry entry = v->entries.items[i];
            constants = arena_extend(&made->memory, constants, count, sizeof *constants);
            if (!constants) return;
            constants[count++] =
                (pb_comparison){trajectory_entry_name(&made->memory, entry.info, entry.index),
                                p->guess[v->first + i], best[v->first + i]};
        }
    made->shown.constants = constants;
    made->shown.constant_count = count;
}

static void fill_warnings(const search *s, outcome *made)
{
    enum { OWN_WARNINGS = 3 };
    pb_optimize_result *shown = &made->shown;
    int count = 0;
    while (made->loaded && pb_model_warning(made->loaded, count)) count++;
    const char **warnings =
        ARENA_ARRAY(&made->memory, const char *, count + s->p->notice_count + OWN_WARNINGS);
    if (!warnings) return;
    for (int i = 0; i < count; i++) warnings[i] = pb_model_warning(made->loaded, i);
    for (size_t i = 0; i < s->p->notice_count; i++)
        warnings[count++] = arena_format(&made->memory, "%s", s->p->notices[i]);
    if (s->is_inexact)
        warnings[count++] = "some gradients were not exact, because a constraint solve stopped on "
                            "its cap: raise the scene's `iterations`";
    if (s->diverged && isfinite(pb_model_stable_substep(s->p->model)))
        warnings[count++] = arena_format(
            &made->memory,
            "%ld trials diverged, which may have held the search back. If it makes a material "
            "stiffer or faster, the scene needs more than its %d substeps",
            s->diverged, pb_model_substeps(s->p->model));
    if (shown->loss >= shown->initial_loss && shown->loss > 0 && !s->group->is_stopped &&
        !s->settings.resume)
        warnings[count++] = "nothing was better than the starting guess. If that is no optimum, "
                            "its gradient may be zero, as before bodies touch: try several starts, "
                            "samples, or a cost on their distance";
    shown->warnings = warnings;
    shown->warning_count = (size_t)count;
}

static const double *copy_losses(const search *s, arena *memory)
{
    double *losses = ARENA_ARRAY(memory, double, (size_t)s->iterations + 1);
    for (long i = 0; losses && i <= s->iterations; i++)
        losses[i] = i ? s->history[i - 1] : s->initial_loss;
    return losses;
}

pb_status result_fill(search *s, const task_description *task, outcome *made, pb_error *error)
{
    const problem *p = s->p;
    arena *memory = &made->memory;
    size_t winner = 0;
    for (size_t start = 1; start < s->starts; start++)
        if (s->best_losses[start] < s->best_losses[winner]) winner = start;
    made->shown = (pb_optimize_result){
        .model = p->model,
        .name = arena_format(memory, "%s", task->name ? task->name : pb_model_name(p->model)),
        .steps = (long)p->steps,
        .loss = s->best_losses[winner],
        .initial_loss = s->initial_loss,
        .start_losses = arena_copy(memory, s->best_losses, sizeof(double) * s->starts),
        .start_count = s->starts,
        .losses = copy_losses(s, memory),
        .iterations = s->iterations,
        .method = s->settings.method,
        .ending = s->group->is_stopped ? PB_ENDING_INTERRUPTED
                  : s->has_converged   ? PB_ENDING_CONVERGED
                                       : PB_ENDING_CAPPED,
        .failed_rollouts = s->diverged};
    EACH_CHANNEL (c, p) memset(c->is_read, true, p->steps + 1);
    const double *best = s->best + winner * p->size;
    TRY(fill_costs(s, best, made, error));
    fill_rows(p, made);
    fill_constants(p, best, made);
    fill_warnings(s, made);
    made->shown.seconds = clock_seconds() - s->began;
    return memory->failed || s->memory->failed ? error_no_memory(error) : PB_OK;
}
