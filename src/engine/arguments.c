// Checks of what a rollout is given, all before any environment runs.
#include "src/base/threads.h"
#include "src/engine/batch.h"

static pb_status check_array(pb_values array, const declared_field *f, pb_error *error)
{
    if (array.data || array.length == 0) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "the array for %s is NULL", f->info.name);
}

const declared_field *batch_check_value(const pb_batch *batch, const pb_rollout_options *options,
                                        pb_values array, pb_error *error)
{
    const declared_field *f = model_field(batch->model, array.field, error);
    if (!f || field_check_settable(f, error) != PB_OK || check_array(array, f, error) != PB_OK)
        return NULL;
    const size_t length = batch_value_length(options, f);
    if (array.length == length || array.length == length * (size_t)options->envs) return f;
    error_write(error, PB_ERROR_ARGUMENT, "%s needs %zu entries%s%s, not %zu", f->info.name, length,
                f->info.role == PB_INPUT ? " over all steps" : "",
                options->envs > 1 ? ", for all environments or for each" : "", array.length);
    return NULL;
}

const declared_field *batch_check_rows(const pb_batch *batch, const pb_rollout_options *options,
                                       pb_values array, pb_error *error)
{
    const declared_field *f = model_field(batch->model, array.field, error);
    if (!f || check_array(array, f, error) != PB_OK) return NULL;
    const size_t length = f->info.length * batch_row_count(options) * (size_t)options->envs;
    if (array.length == length) return f;
    error_write(error, PB_ERROR_ARGUMENT, "the rows of %s have %zu entries in all, not %zu",
                f->info.name, length, array.length);
    return NULL;
}

static pb_status check_value(const pb_batch *batch, const pb_rollout_options *options, size_t index,
                             pb_error *error)
{
    const pb_values value = options->values[index];
    const declared_field *f = batch_check_value(batch, options, value, error);
    if (!f) return PB_ERROR_ARGUMENT;
    for (size_t i = 0; i < index; i++)
        if (options->values[i].field == value.field)
            return error_set(error, PB_ERROR_ARGUMENT, "%s is given twice", f->info.name);
    const size_t length = batch_value_length(options, f);
    for (size_t at = 0; length && at < value.length; at += f->info.length) {
        if (field_check_bounds(f, value.data + at, error) == PB_OK) continue;
        if (f->info.role == PB_INPUT)
            error_prefix(error, "step %zu: ", at % length / f->info.length);
        if (value.length > length) error_prefix(error, "environment %zu: ", at / length);
        return PB_ERROR_ARGUMENT;
    }
    return PB_OK;
}

static pb_status check_states(const pb_model *model, const pb_rollout_options *options,
                              pb_error *error)
{
    const size_t length = model->lengths[PB_STATE], all = length * (size_t)options->envs;
    if (options->end && options->end_length != all)
        return error_set(error, PB_ERROR_ARGUMENT, "the final states have %zu entries, not %zu",
                         all, options->end_length);
    if (!options->start) return PB_OK;
    if (options->start_length != all)
        return model_check_state(model, options->start, options->start_length, error);
    for (size_t at = 0; at < all; at += length)
        TRY(model_check_state(model, options->start + at, length, error));
    return PB_OK;
}

static pb_status check_counts(const pb_model *model, pb_rollout_options *options, pb_error *error)
{
    if (options->steps < 0 || options->every < 0 || options->envs < 0)
        return error_set(error, PB_ERROR_ARGUMENT, "steps, every and envs cannot be negative");
    if (options->every == 0) options->every = 1;
    if (options->envs == 0) options->envs = 1;

    // Then no product of a count and a length can overflow.
    double numbers = model->scene.substeps;
    for (int role = 0; role < ROLE_COUNT; role++) numbers += (double)model->lengths[role];
    if (numbers * ((double)options->steps + 1) * options->envs > 0x1p59)
        return error_set(error, PB_ERROR_ARGUMENT, "%ld steps of %d environments are too many",
                         options->steps, options->envs);
    if ((options->value_count && !options->values) || (options->observe_count && !options->observe))
        return error_set(error, PB_ERROR_ARGUMENT, "a list of arrays is NULL");
    return choose_threads(options->threads, &options->threads, error);
}

pb_status batch_check_options(const pb_batch *batch, pb_rollout_options *options, pb_error *error)
{
    TRY(check_counts(batch->model, options, error));
    for (size_t i = 0; i < options->value_count; i++) TRY(check_value(batch, options, i, error));
    for (size_t i = 0; i < options->observe_count; i++) {
        const pb_buffer rows = options->observe[i];
        if (!batch_check_rows(batch, options, (pb_values){rows.field, rows.data, rows.length},
                              error))
            return PB_ERROR_ARGUMENT;
    }
    return check_states(batch->model, options, error);
}
