#include "src/jobs/report/motion.h"

#include <math.h>

#include "src/base/error.h"

static pb_status check_values(const pb_model *model, pb_values given, size_t row_count,
                              pb_error *error)
{
    const pb_field_info *info = pb_model_field_info(model, given.field);
    if (!info) return error_set(error, PB_ERROR_ARGUMENT, "there is no field %d", given.field);
    if (given.length && !given.data)
        return error_set(error, PB_ERROR_ARGUMENT, "the values of %s are NULL", info->name);
    const size_t rows = info->length ? given.length / info->length : 1;
    const bool lacks_last = info->role == PB_INPUT && rows + 1 == row_count;
    if (rows * info->length == given.length && (rows == 1 || rows == row_count || lacks_last))
        return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%s has %zu values, but needs %zu, once or for each of %zu rows", info->name,
                     given.length, info->length, row_count);
}

pb_status motion_check(const pb_model *model, const pb_motion *motion, pb_error *error)
{
    if (motion->row_count == 0) return error_set(error, PB_ERROR_ARGUMENT, "a motion has no rows");
    if (motion->value_count) TRY(check_handle(motion->values, "list of values", error));
    for (size_t i = 0; i < motion->value_count; i++)
        TRY(check_values(model, motion->values[i], motion->row_count, error));
    double before = -INFINITY;
    for (size_t row = 0; row < motion->row_count; row++) {
        const double time = motion_time(model, motion, row);
        if (!isfinite(time) || time < before)
            return error_set(error, PB_ERROR_ARGUMENT, "the time of row %zu %s", row,
                             isfinite(time) ? "is before that of the row above" : "is not finite");
        before = time;
    }
    return PB_OK;
}

const pb_values *motion_values(const pb_motion *motion, pb_field field)
{
    for (size_t i = 0; i < motion->value_count; i++)
        if (motion->values[i].field == field) return &motion->values[i];
    return NULL;
}
