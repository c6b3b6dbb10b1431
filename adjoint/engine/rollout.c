// The backward pass of a batch.
#include "adjoint/tape/tape.h"
#include "src/engine/batch.h"

typedef struct {
    const pb_values *cotangents;
    size_t cotangent_count;
    size_t *row_counts;   // of each cotangent, for one environment
    pb_buffer *gradients; // with room for each environment's own
    size_t gradient_count;
} backward_plan;

// Whether the cotangent is a state's, with a row for an end that falls between the observed rows.
static bool has_end_row(const pb_batch *batch, pb_values rows)
{
    const pb_rollout_options *options = &batch->options;
    const declared_field *f = model_field(batch->model, rows.field, NULL);
    return options->steps % options->every != 0 && f && f->info.role == PB_STATE && rows.data &&
           rows.length == f->info.length * (batch_row_count(options) + 1) * (size_t)options->envs;
}

static pb_status add_row(const pb_batch *batch, const backward_plan *plan, pb_tape *tape, int env,
                         size_t row, pb_error *error)
{
    for (size_t i = 0; i < plan->cotangent_count; i++) {
        const pb_values rows = plan->cotangents[i];
        const size_t length = batch->model->fields[rows.field].info.length;
        const size_t row_count = plan->row_counts[i], first = length * (row_count * env + row);
        if (row == row_count) continue;
        // Most losses read few rows, and an output's adjoint costs a sweep over the scene.
        bool is_zero = true;
        for (size_t k = 0; is_zero && k < length; k++) is_zero = rows.data[first + k] == 0;
        if (!is_zero) TRY(pb_grad_add(tape, rows.field, rows.data + first, length, error));
    }
    return PB_OK;
}

// Reads those of the inputs at one step, or else all the others.
static pb_status read_gradients(const pb_batch *batch, const backward_plan *plan, pb_tape *tape,
                                int env, bool are_inputs, long step, pb_error *error)
{
    for (size_t i = 0; i < plan->gradient_count; i++) {
        const pb_buffer gradient = plan->gradients[i];
        const declared_field *f = &batch->model->fields[gradient.field];
        if ((f->info.role == PB_INPUT) != are_inputs || gradient.length == 0) continue;
        const size_t first = batch_value_length(&batch->options, f) * env + f->info.length * step;
        TRY(pb_grad_get(tape, gradient.field, gradient.data + first, f->info.length, error));
    }
    return PB_OK;
}

static pb_status run_steps_back(batch_run *run, int env, int thread, pb_error *error)
{
    const pb_batch *batch = run->batch;
    const pb_rollout_options *options = &batch->options;
    const backward_plan *plan = run->arguments;
    pb_tape *tape = batch->environments[env].sim->tape;
    pb_tape_rewind(tape);
    long row = options->steps / options->every;
    if (options->steps % options->every) TRY(add_row(batch, plan, tape, env, row + 1, error));
    for (long step = options->steps;; step--) {
        if (step == row * options->every) TRY(add_row(batch, plan, tape, env, row--, error));
        if (step < options->steps) TRY(read_gradients(batch, plan, tape, env, true, step, error));
        if (step == 0) return read_gradients(batch, plan, tape, env, false, 0, error);
        if (batch_should_stop(run, env, thread)) return PB_ERROR_INTERRUPTED;
        TRY(pb_step_back(tape, error));
    }
}

static pb_status run_environment(batch_run *run, int env, int thread, pb_error *error)
{
    pb_sim *sim = run->batch->environments[env].sim;
    sim->poll = batch_poll(&(batch_worker){run, env, thread});
    const pb_status status = run_steps_back(run, env, thread, error);
    sim->poll = (caller_poll){0};
    return status;
}

static pb_status plan_cotangent(const pb_batch *batch, pb_values rows, size_t *row_count,
                                pb_error *error)
{
    const bool has_end = has_end_row(batch, rows);
    if (!has_end && !batch_check_rows(batch, &batch->options, rows, error))
        return PB_ERROR_ARGUMENT;
    *row_count = batch_row_count(&batch->options) + has_end;
    const declared_field *f = &batch->model->fields[rows.field];
    const size_t bad = first_not_finite(rows.data, rows.length);
    if (bad == rows.length) return PB_OK;
    const size_t row = bad / f->info.length;
    (void)field_check_finite(f, rows.data + row * f->info.length, error);
    error_prefix(error, "row %zu: the cotangent of ", row % *row_count);
    if (batch->options.envs > 1) error_prefix(error, "environment %zu: ", row / *row_count);
    return PB_ERROR_ARGUMENT;
}

static pb_status plan_gradient(pb_batch *batch, pb_buffer gradient, pb_buffer *own, pb_error *error)
{
    const pb_values array = {gradient.field, gradient.data, gradient.length};
    const declared_field *f = batch_check_value(batch, &batch->options, array, error);
    if (!f) return PB_ERROR_ARGUMENT;
    TRY(tape_check_wanted(batch->environments[0].sim->tape, gradient.field, error));
    *own = gradient;
    own->length = batch_value_length(&batch->options, f) * (size_t)batch->options.envs;
    if (own->length != gradient.length)
        own->data = ARENA_ARRAY(&batch->memory, double, own->length);
    return own->data || own->length == 0 ? PB_OK : error_no_memory(error);
}

// Zeroes the failed environments' gradients, and sums those of a shared value.
static pb_status collect(const pb_batch *batch, pb_buffer own, pb_buffer gradient, pb_error *error)
{
    const int envs = batch->options.envs;
    const size_t length = own.length / (size_t)envs;
    for (int env = 0; length && env < envs; env++)
        if (pb_batch_failure(batch, env))
            memset(own.data + length * env, 0, sizeof(double) * length);
    if (own.data == gradient.data) return PB_OK;
    numbers_copy(gradient.data, own.data, length);
    for (int env = 1; env < envs; env++)
        for (size_t k = 0; k < length; k++) gradient.data[k] += own.data[length * env + k];
    if (first_not_finite(gradient.data, length) == length) return PB_OK;
    return error_set(error, PB_ERROR_GRADIENT,
                     "the sum of the environments' gradients in %s overflows",
                     batch->model->fields[gradient.field].info.name);
}

pb_status pb_rollout_back(pb_batch *batch, const pb_values *cotangents, size_t cotangent_count,
                          const pb_buffer *gradients, size_t gradient_count, pb_error *error)
{
    if (!batch->is_recorded)
        return error_set(error, PB_ERROR_ORDER,
                         "the batch's last rollout was not recorded, or failed");
    if ((cotangent_count && !cotangents) || (gradient_count && !gradients))
        return error_set(error, PB_ERROR_ARGUMENT, "a list of arrays is NULL");
    arena_clear(&batch->memory);
    const backward_plan plan = {
        cotangents, cotangent_count, ARENA_ARRAY(&batch->memory, size_t, cotangent_count),
        ARENA_ARRAY(&batch->memory, pb_buffer, gradient_count), gradient_count};
    if (!plan.row_counts || !plan.gradients) return error_no_memory(error);
    for (size_t i = 0; i < cotangent_count; i++)
        TRY(plan_cotangent(batch, cotangents[i], &plan.row_counts[i], error));
    for (size_t i = 0; i < gradient_count; i++)
        TRY(plan_gradient(batch, gradients[i], &plan.gradients[i], error));

    for (int env = 0; env < batch->options.envs; env++)
        if (!batch->environments[env].failed_forward)
            batch->environments[env].failure.status = PB_OK;
    TRY(batch_for_each(batch, run_environment, &plan, error));
    for (size_t i = 0; i < gradient_count; i++)
        TRY(collect(batch, plan.gradients[i], gradients[i], error));
    return PB_OK;
}
