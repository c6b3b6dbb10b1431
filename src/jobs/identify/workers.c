#include "src/jobs/identify/workers.h"

#include <omp.h>

#include "src/base/threads.h"
#include "src/jobs/clock.h"
#include "src/jobs/identify/clouds.h"

static pb_status start_worker(const setting *job, worker *w)
{
    const pb_sim_options options = {.size = sizeof options, .threads = job->scene_threads};
    w->sim = pb_sim_new(job->model, &options, job->error);
    if (!w->sim) return PB_ERROR_MEMORY;
    TRY(pb_sim_reset(w->sim, job->options.keyframe, job->error));
    for (size_t i = 0; i < job->options.value_count; i++) {
        const pb_values given = job->options.values[i];
        TRY(pb_set(w->sim, given.field, given.data, given.length, job->error));
    }
    return PB_OK;
}

pb_status workers_new(setting *job)
{
    int count;
    TRY(choose_threads(job->options.threads, &count, job->error));
    // Threads go across segments where there are several, and otherwise into the scene.
    const size_t trials = fitted_trial_count(&job->options);
    job->scene_threads = job->has_other_states && trials == 1 ? count : 1;
    if (job->has_other_states && trials < (size_t)count) count = (int)trials;
    job->workers = ARENA_ZEROED(&job->memory, worker, count);
    TRY(check_memory(job));
    job->worker_count = count;
    for (int i = 0; i < count; i++) TRY(start_worker(job, &job->workers[i]));
    return PB_OK;
}

void workers_free(setting *job)
{
    for (int i = 0; i < job->worker_count; i++) {
        pb_tape_free(job->workers[i].tape);
        pb_sim_free(job->workers[i].sim);
        arena_free(&job->workers[i].memory);
    }
    job->worker_count = 0;
}

bool worker_should_stop(setting *job, const worker *w)
{
    if (job->is_finishing) return false;
    if (w == job->workers && job->options.progress && !job->wants_stop &&
        job->options.progress(job->options.context, &job->progress))
        job->wants_stop = true;
    return job->wants_stop;
}

// A worker meets its items in rising order, so it keeps its first failure and does no more.
static bool try_item(const fit *problem, worker *w, size_t item, item_task task, void *context)
{
    if (w->status != PB_OK) return false;
    w->failed_item = item;
    w->status = task(problem, w, item, context);
    return w->status == PB_OK;
}

static bool begin_item(const fit *problem, worker *w, size_t item, item_task task, void *context)
{
    arena_clear(&w->memory);
    return !worker_should_stop(problem->job, w) && try_item(problem, w, item, task, context);
}

pb_status workers_run(const fit *problem, team_share items, item_task task, item_task in_order,
                      void *context)
{
    const setting *job = problem->job;
    for (int i = 0; i < job->worker_count; i++) job->workers[i].status = PB_OK;
#pragma omp parallel num_threads(job->worker_count) if (items.end - items.first > 1)
    {
        worker *w = &job->workers[omp_get_thread_num()];
        if (in_order) {
#pragma omp for schedule(dynamic) ordered
            for (size_t item = items.first; item < items.end; item++) {
                const bool is_done = begin_item(problem, w, item, task, context);
#pragma omp ordered
                if (is_done) try_item(problem, w, item, in_order, context);
            }
        } else {
#pragma omp for schedule(dynamic)
            for (size_t item = items.first; item < items.end; item++)
                begin_item(problem, w, item, task, context);
        }
    }
    const worker *first = NULL;
    for (const worker *w = job->workers; w < job->workers + job->worker_count; w++)
        if (w->status != PB_OK && w->status != PB_ERROR_INTERRUPTED &&
            (!first || w->failed_item < first->failed_item))
            first = w;
    return first ? error_set(job->error, first->status, "%s", first->error.message) : PB_OK;
}

team_share own_trials(const fit *problem)
{
    return team_share_of(&problem->job->group, problem->trial_count);
}

static size_t segments_before(const fit *problem, size_t index)
{
    return index < problem->trial_count
               ? (size_t)(problem->trials[index].segments - problem->segments)
               : problem->segment_count;
}

team_share own_segments(const fit *problem)
{
    const team_share trials = own_trials(problem);
    return (team_share){segments_before(problem, trials.first),
                        segments_before(problem, trials.end)};
}

pb_status gather_trials(const fit *problem, double *items, size_t width, const size_t *offsets)
{
    setting *job = problem->job;
    TRY(team_gather(&job->group, items, problem->trial_count, width, offsets, job->wants_stop,
                    job->error));
    return job->group.is_stopped && !job->is_finishing
               ? error_set(job->error, PB_ERROR_INTERRUPTED, "interrupted")
               : PB_OK;
}

pb_status record_loss(fit *problem, double loss, long most_iterations)
{
    setting *job = problem->job;
    const size_t count = problem->losses ? (size_t)problem->iterations + 1 : 0;
    double *losses = arena_extend(&job->memory, problem->losses, count, sizeof loss);
    TRY(check_memory(job));
    losses[count] = loss;
    problem->losses = losses;
    problem->iterations = (long)count;
    if (problem->unknown_count == 0) return PB_OK;
    const double done = smaller((double)count / (double)most_iterations, 1);
    const double seconds = clock_seconds() - job->start_time;
    job->progress =
        (pb_progress){problem->iterations, loss, done, count ? seconds * (1 - done) / done : NAN};
    return PB_OK;
}
