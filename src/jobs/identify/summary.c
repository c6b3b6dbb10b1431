#include "src/jobs/identify/summary.h"

#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"

// The fitted fields, and the parameters that the options gave.
static void list_values(const fit *problem, pb_identify_result *result)
{
    setting *job = problem->job;
    unknowns_apply(problem, problem->values);
    const pb_values *fitted = pack_values(&job->memory, &job->parameters, problem->parameters);
    pb_values *all =
        ARENA_ARRAY(&job->memory, pb_values, job->parameters.count + job->options.value_count);
    if (job->memory.failed) return;
    result->values = all;
    for (size_t i = 0; i < job->parameters.count; i++) all[result->value_count++] = fitted[i];
    for (size_t i = 0; i < job->options.value_count; i++) {
        pb_values given = job->options.values[i];
        if (pb_model_field_info(job->model, given.field)->role != PB_PARAMETER ||
            pack_find(&job->parameters, given.field))
            continue;
        given.data = arena_copy(&job->memory, given.data, sizeof(double) * given.length);
        all[result->value_count++] = given;
    }
}

pb_estimate *summarize_estimates(const fit *problem, const bool *is_idle,
                                 pb_identify_result *result)
{
    arena *memory = &problem->job->memory;
    pb_estimate *estimates = ARENA_ARRAY(memory, pb_estimate, problem->unknown_count);
    const pb_estimate **pointers = ARENA_ARRAY(memory, const pb_estimate *, problem->unknown_count);
    list_values(problem, result);
    if (memory->failed) return NULL;
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        const double value = problem->values[i];
        estimates[i] = (pb_estimate){u->name,
                                     u->entries.items->info->unit,
                                     value,
                                     u->start,
                                     NAN,
                                     u->lower,
                                     u->upper,
                                     .on_bound = value == u->lower || value == u->upper,
                                     .no_effect = is_idle[i]};
        pointers[i] = &estimates[i];
    }
    result->estimates = pointers;
    result->estimate_count = problem->unknown_count;
    return estimates;
}

// Rows after a rollout has diverged are NaN.
static pb_status replay_trial(const fit *problem, worker *w, size_t item, void *unused)
{
    (void)unused;
    const setting *job = problem->job;
    trial *t = &problem->trials[item];
    const size_t length = t->row_count * job->row_width;
    for (size_t i = 0; i < length; i++)
        t->open_loop[i] = t->segment_count == 1 ? t->now.simulated[i] : NAN;
    if (t->segment_count == 1) return PB_OK;
    const segment whole = whole_trial(t);
    const pb_status status =
        shoot(problem, w, &whole, &(attempt){t->now.starts, t->next.ends, t->open_loop}, NULL);
    return status == PB_ERROR_MEMORY ? status : PB_OK;
}

typedef struct {
    double squares, count;
} mean_square;

static double root_of(mean_square sum)
{
    return sum.count > 0 ? sqrt(sum.squares / sum.count) : NAN;
}

// Adds a trial's part to `total`, and gives its own root mean square.
static double add_errors(const setting *job, const trial *t, const double *simulated,
                         const channel *c, mean_square *total)
{
    mean_square own = {0};
    vec3 residual;
    for (size_t row = 0; row < t->row_count; row++) {
        if (!residual_at(job, t, simulated, row, c, &residual)) continue;
        own.squares += isnan(residual[0]) ? INFINITY : vec3_dot(residual, residual);
        own.count++;
    }
    *total = (mean_square){total->squares + own.squares, total->count + own.count};
    return root_of(own);
}

typedef struct {
    mean_square before, fitted, open_loop;
} channel_sums;

static const pb_trial *describe_trial(setting *job, const trial *t, bool is_held_out,
                                      channel_sums *sums)
{
    pb_trial *made = ARENA_ARRAY(&job->memory, pb_trial, 1);
    double *errors = new_numbers(job, job->channel_count),
           *open_loop_errors = new_numbers(job, job->channel_count);
    const pb_values *start = pack_values(&job->memory, &job->states, t->now.starts);
    if (job->memory.failed) return NULL;
    for (size_t k = 0; k < job->channel_count; k++) {
        (void)add_errors(job, t, t->before, &job->channels[k], &sums[k].before);
        errors[k] = add_errors(job, t, t->now.simulated, &job->channels[k], &sums[k].fitted);
        open_loop_errors[k] =
            add_errors(job, t, t->open_loop, &job->channels[k], &sums[k].open_loop);
    }
    *made =
        (pb_trial){t->name,     is_held_out,      t->row_count, t->segment_count, t->times,
                   t->measured, t->now.simulated, t->open_loop, errors,           open_loop_errors,
                   start,       job->states.count};
    return made;
}

pb_status summarize_trials(const fit *problem, const fit *held_out, pb_identify_result *result)
{
    setting *job = problem->job;
    const size_t count = job->channel_count;
    const pb_trial **trials =
        ARENA_ARRAY(&job->memory, const pb_trial *, problem->trial_count + held_out->trial_count);
    const pb_channel **pointers = ARENA_ARRAY(&job->memory, const pb_channel *, count);
    pb_channel *channels = ARENA_ARRAY(&job->memory, pb_channel, count);
    channel_sums *fitted = ARENA_ZEROED(&job->memory, channel_sums, 2 * count);
    TRY(check_memory(job));
    channel_sums *held = fitted + count;
    for (int is_held_out = 0; is_held_out < 2; is_held_out++) {
        const fit *own = is_held_out ? held_out : problem;
        TRY(workers_run(own, (team_share){0, own->trial_count}, replay_trial, NULL, NULL));
        for (size_t i = 0; i < own->trial_count; i++)
            trials[result->trial_count++] =
                describe_trial(job, &own->trials[i], is_held_out, is_held_out ? held : fitted);
    }
    for (size_t k = 0; k < count; k++) {
        const channel *c = &job->channels[k];
        channels[k] = (pb_channel){c->name,
                                   channel_unit(job, c),
                                   c->column,
                                   channel_width(c),
                                   c->noise,
                                   root_of(fitted[k].before),
                                   root_of(fitted[k].fitted),
                                   root_of(held[k].fitted),
                                   root_of(fitted[k].open_loop),
                                   root_of(held[k].open_loop)};
        pointers[k] = &channels[k];
    }
    result->trials = trials;
    result->channels = pointers;
    result->channel_count = count;
    result->row_width = job->row_width;
    return check_memory(job);
}
