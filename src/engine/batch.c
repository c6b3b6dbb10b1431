#include "src/engine/batch.h"

#include <omp.h>
#include <stdlib.h>

pb_batch *pb_batch_new(const pb_model *model, pb_error *error)
{
    if (check_handle(model, "model", error) != PB_OK) return NULL;
    pb_batch *batch = calloc(1, sizeof *batch);
    if (batch)
        batch->model = model;
    else
        (void)error_no_memory(error);
    return batch;
}

void pb_batch_free(pb_batch *batch)
{
    if (!batch) return;
    for (int i = 0; i < batch->sim_count; i++) pb_sim_free(batch->sims[i]);
    for (int env = 0; env < batch->environment_capacity; env++) {
        pb_sim *sim = batch->environments[env].sim;
        if (sim) pb_tape_free(sim->tape);
        pb_sim_free(sim);
    }
    free(batch->sims);
    free(batch->environments);
    arena_free(&batch->memory);
    free(batch);
}

const pb_error *pb_batch_failure(const pb_batch *batch, int env)
{
    if (env < 0 || env >= batch->options.envs) return NULL;
    const pb_error *failure = &batch->environments[env].failure;
    return failure->status == PB_OK ? NULL : failure;
}

pb_tape *pb_batch_tape(pb_batch *batch, int env)
{
    if (!batch->is_recorded || env < 0 || env >= batch->options.envs) return NULL;
    const pb_sim *sim = batch->environments[env].sim;
    return sim ? sim->tape : NULL;
}

static void poll_caller(batch_run *run)
{
    if (!run->is_interrupted && poll_says_stop(&run->poll)) run->is_interrupted = true;
}

bool batch_should_stop(batch_run *run, int env, int thread)
{
    if (thread == 0) poll_caller(run);
    return run->is_interrupted || env >= run->stop_from;
}

static bool stops_work(void *context)
{
    const batch_worker *worker = context;
    return batch_should_stop(worker->run, worker->env, worker->thread);
}

caller_poll batch_poll(batch_worker *worker)
{
    return (caller_poll){.interrupted = stops_work, .context = worker};
}

// Only the calling thread may ask the caller, so it keeps asking until the others are done. A
// sleeping core is slow to wake, so it sleeps only once the wait is long.
static void wait_for_others(batch_run *run)
{
    const struct timespec nap = {.tv_nsec = 500000};
    const double spin_until = omp_get_wtime() + POLL_PERIOD;
    while (run->finished < run->batch->options.envs) {
        poll_caller(run);
        if (omp_get_wtime() > spin_until) nanosleep(&nap, NULL);
    }
}

static void work(batch_run *run, environment_task task, int thread)
{
    const pb_rollout_options *options = &run->batch->options;
    for (int env = run->next++; env < options->envs; env = run->next++) {
        pb_error *failure = &run->batch->environments[env].failure;
        if (failure->status == PB_OK && !batch_should_stop(run, env, thread))
            failure->status = task(run, env, thread, failure);
        if (failure->status == PB_ERROR_INTERRUPTED) failure->status = PB_OK;
        if (failure->status != PB_OK && !options->mask_errors) {
            int lowest = run->stop_from;
            while (env < lowest && !atomic_compare_exchange_weak(&run->stop_from, &lowest, env)) {
            }
        }
        run->finished++;
    }
    if (thread == 0 && options->interrupted) wait_for_others(run);
}

pb_status batch_for_each(pb_batch *batch, environment_task task, const void *arguments,
                         pb_error *error)
{
    const pb_rollout_options *options = &batch->options;
    batch_run run = {.batch = batch,
                     .arguments = arguments,
                     .stop_from = options->envs,
                     .poll = poll_new(options->interrupted, options->context)};
    if (batch_thread_count(options) > 1) {
#pragma omp parallel num_threads(batch_thread_count(options))
        work(&run, task, omp_get_thread_num());
    } else {
        work(&run, task, 0);
    }
    if (run.is_interrupted) return error_set(error, PB_ERROR_INTERRUPTED, "interrupted");
    for (int env = 0; env < options->envs; env++) {
        const pb_error *failure = &batch->environments[env].failure;
        if (failure->status == PB_OK ||
            (options->mask_errors && failure->status != PB_ERROR_MEMORY))
            continue;
        if (error) *error = *failure;
        if (options->envs > 1) error_prefix(error, "environment %d: ", env);
        if (error && env > 0 && failure->status == PB_ERROR_MEMORY)
            error_write(error, PB_ERROR_MEMORY,
                        "environment %d: %.900s; fewer environments may fit", env,
                        failure->message);
        return failure->status;
    }
    return PB_OK;
}
