// The forward pass of a batch.
#include <stdlib.h>

#include "src/base/parallel.h"
#include "src/engine/batch.h"

// Where no budget is given, each environment of a large batch still gets this much.
static const size_t LEAST_DEFAULT_SHARE = (size_t)4 << 20;

typedef struct {
    pb_rollout_options options;
    pb_tape_options tape; // for one environment
} rollout_plan;

static void write_values(pb_sim *sim, const pb_rollout_options *options, int env, pb_role role,
                         long step)
{
    for (size_t i = 0; i < options->value_count; i++) {
        const pb_values value = options->values[i];
        const declared_field *f = &sim->model->fields[value.field];
        if (f->info.role != role || value.length == 0) continue;
        const size_t first = batch_offset(value.length, batch_value_length(options, f), env);
        parallel_copy(sim->threads, field_data(f, &sim->values),
                      value.data + first + f->info.length * step, f->info.length);
    }
    sim->has_outputs = 0;
}

static void write_start(pb_sim *sim, const pb_rollout_options *options, int env)
{
    const pb_model *model = sim->model;
    const size_t length = model->lengths[PB_STATE];
    field_values start = model->initial;
    if (options->start)
        start.of[PB_STATE] =
            (double *)options->start + batch_offset(options->start_length, length, env);
    sim->threads = options->envs > 1 ? 1 : options->threads;
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        parallel_copy(sim->threads, sim->values.of[role], start.of[role], model->lengths[role]);
    write_values(sim, options, env, PB_STATE, 0);
    write_values(sim, options, env, PB_PARAMETER, 0);
    sim->parameters_were_set = true;
    sim->step_count = 0;

    memset(sim->wanted_outputs, 0, sizeof(bool) * (size_t)model->field_count);
    for (size_t i = 0; i < options->observe_count; i++)
        sim->wanted_outputs[options->observe[i].field] = true;
}

static double *observed_row(const pb_rollout_options *options, size_t i, size_t length, int env,
                            size_t row)
{
    return options->observe[i].data + length * (batch_row_count(options) * env + row);
}

static pb_status observe(pb_sim *sim, const pb_rollout_options *options, int env, size_t row,
                         pb_error *error)
{
    for (size_t i = 0; i < options->observe_count; i++) {
        const pb_field number = options->observe[i].field;
        const size_t length = sim->model->fields[number].info.length;
        if (length)
            TRY(pb_get(sim, number, observed_row(options, i, length, env, row), length, error));
    }
    return PB_OK;
}

// A failed environment repeats its last row. If it has none, it repeats what it was given, with
// zeros for outputs.
static void fill_rest(const pb_sim *sim, const pb_rollout_options *options, int env,
                      size_t row_count)
{
    for (size_t i = 0; i < options->observe_count; i++) {
        const declared_field *f = &sim->model->fields[options->observe[i].field];
        const size_t length = f->info.length;
        const double *last =
            field_data(f, f->info.role == PB_OUTPUT ? &sim->model->initial : &sim->values);
        if (length && row_count) last = observed_row(options, i, length, env, row_count - 1);
        for (size_t row = row_count; length && row < batch_row_count(options); row++)
            numbers_copy(observed_row(options, i, length, env, row), last, length);
    }
}

static pb_status run_steps(batch_run *run, pb_sim *sim, int env, int thread, size_t *row_count,
                           pb_error *error)
{
    const pb_rollout_options *options = &((const rollout_plan *)run->arguments)->options;
    TRY(sim_prepare(sim, error));
    for (long step = 0, next_row = 0;; step++) {
        if (step < options->steps) write_values(sim, options, env, PB_INPUT, step);
        if (step == next_row) {
            TRY(observe(sim, options, env, *row_count, error));
            ++*row_count;
            next_row += options->every;
        }
        if (step == options->steps) return PB_OK;
        if (batch_should_stop(run, env, thread)) return PB_ERROR_INTERRUPTED;
        TRY(pb_step(sim, error));
    }
}

static pb_status attach_tape(pb_sim *sim, const pb_tape_options *options, pb_error *error)
{
    if (sim->tape) return sim->tape_calls->configure(sim->tape, options, error);
    return pb_tape_new(sim, options, error) ? PB_OK : error->status;
}

static pb_status run_environment(batch_run *run, int env, int thread, pb_error *error)
{
    const rollout_plan *plan = run->arguments;
    const pb_rollout_options *options = &plan->options;
    pb_batch *batch = run->batch;
    pb_sim **slot = options->tape ? &batch->environments[env].sim : &batch->sims[thread];
    if (!*slot && !(*slot = pb_sim_new(batch->model, NULL, error))) return PB_ERROR_MEMORY;
    pb_sim *sim = *slot;
    if (options->tape) TRY(attach_tape(sim, &plan->tape, error));

    write_start(sim, options, env);
    size_t row_count = 0;
    sim->poll = batch_poll(&(batch_worker){run, env, thread});
    const pb_status status = run_steps(run, sim, env, thread, &row_count, error);
    sim->poll = (caller_poll){0};
    batch->environments[env].failed_forward = status != PB_OK;
    if (status != PB_OK && status != PB_ERROR_INTERRUPTED && options->mask_errors)
        fill_rest(sim, options, env, row_count);
    const size_t length = batch->model->lengths[PB_STATE];
    if (options->end)
        parallel_copy(sim->threads, options->end + length * env, sim->values.of[PB_STATE], length);
    return status;
}

// Grows an array to `wanted` items; the new ones are zero.
static void *grown(void *items, int count, int wanted, size_t size)
{
    char *moved = realloc(items, size * (size_t)wanted);
    if (moved) memset(moved + size * (size_t)count, 0, size * (size_t)(wanted - count));
    return moved;
}

static bool make_room(pb_batch *batch, int envs, int threads)
{
    if (envs > batch->environment_capacity) {
        environment *moved =
            grown(batch->environments, batch->environment_capacity, envs, sizeof *moved);
        if (!moved) return false;
        batch->environments = moved;
        batch->environment_capacity = envs;
    }
    if (threads > batch->sim_count) {
        pb_sim **moved = grown(batch->sims, batch->sim_count, threads, sizeof(pb_sim *));
        if (!moved) return false;
        batch->sims = moved;
        batch->sim_count = threads;
    }
    return true;
}

static pb_status plan_tapes(const pb_model *model, rollout_plan *plan, pb_error *error)
{
    pb_tape_options *tape = &plan->tape;
    TRY(options_read(tape, sizeof *tape, plan->options.tape, error));
    tape->size = sizeof *tape;
    tape->steps = plan->options.steps;
    TRY(check_tape_options(model, tape, error));
    const size_t share = (tape->memory ? tape->memory : DEFAULT_TAPE_MEMORY) / plan->options.envs;
    const size_t least = tape->memory ? 1 : LEAST_DEFAULT_SHARE;
    tape->memory = share > least ? share : least;
    return PB_OK;
}

pb_status pb_rollout(pb_batch *batch, const pb_rollout_options *options, pb_error *error)
{
    rollout_plan plan = {0};
    const pb_rollout_options *chosen = &plan.options;
    TRY(options_read(&plan.options, sizeof plan.options, options, error));
    TRY(batch_check_options(batch, &plan.options, error));
    if (chosen->tape) TRY(plan_tapes(batch->model, &plan, error));
    if (!make_room(batch, chosen->envs, batch_thread_count(chosen))) return error_no_memory(error);

    batch->options = (pb_rollout_options){.steps = chosen->steps,
                                          .every = chosen->every,
                                          .envs = chosen->envs,
                                          .threads = chosen->threads,
                                          .mask_errors = chosen->mask_errors,
                                          .interrupted = chosen->interrupted,
                                          .context = chosen->context};
    for (int env = 0; env < chosen->envs; env++) batch->environments[env].failure.status = PB_OK;
    const pb_status status = batch_for_each(batch, run_environment, &plan, error);
    batch->is_recorded = status == PB_OK && chosen->tape;
    return status;
}
