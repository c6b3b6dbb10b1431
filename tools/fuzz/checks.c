// What must hold of whatever a reader gives.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/meshes/particles.h"
#include "tools/fuzz/fuzz.h"

enum { MOST_STEP_WORK = 30000, MOST_FINDS = 8 };

void check_that(bool holds, const char *promise, const char *detail)
{
    if (holds) return;
    (void)fprintf(stderr, "SUMMARY: it is not so that %s: %s\n", promise, detail);
    abort();
}

bool succeeded(pb_status status, const pb_error *error)
{
    if (status == PB_OK) return true;
    check_that(error->status != PB_OK && *error->message, "a failure has a message", "");
    return false;
}

static void check_fields(const pb_model *model, pb_sim *sim)
{
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const pb_field_info *info = pb_model_field_info(model, field);
        double *values = malloc(sizeof(double) * (info->length + 1));
        pb_error error = {0};
        if (values && succeeded(pb_get(sim, field, values, info->length, &error), &error))
            for (size_t i = 0; i < info->length; i++)
                check_that(!isnan(values[i]), "no field is NaN", info->name);
        free(values);
    }
}

double step_work(const pb_model *model)
{
    return (double)pb_model_state_length(model) * pb_model_substeps(model);
}

static bool is_impatient(void *context)
{
    (void)context;
    return true;
}

pb_sim *impatient_sim(const pb_model *model)
{
    pb_error error = {0};
    const pb_sim_options options = {sizeof options, .threads = 1, .interrupted = is_impatient};
    pb_sim *sim = pb_sim_new(model, &options, &error);
    return succeeded(sim ? PB_OK : PB_ERROR_SCENE, &error) ? sim : NULL;
}

void exercise_sim(const pb_model *model, pb_sim *sim)
{
    pb_error error = {0};
    if (!sim) return;
    check_fields(model, sim);
    if (step_work(model) <= MOST_STEP_WORK && succeeded(pb_step(sim, &error), &error))
        check_fields(model, sim);
}

static void simulate(const pb_model *model)
{
    pb_error error = {0};
    pb_sim *sim = impatient_sim(model);
    exercise_sim(model, sim);
    const char *keyframe = pb_model_keyframe(model, 0);
    if (sim && step_work(model) <= MOST_STEP_WORK &&
        (!keyframe || succeeded(pb_sim_reset(sim, keyframe, &error), &error)))
        (void)succeeded(pb_step(sim, &error), &error);
    pb_sim_free(sim);
}

void exercise_model(pb_model *model, const pb_error *error)
{
    if (!succeeded(model ? PB_OK : PB_ERROR_SCENE, error)) return;
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const pb_field_info *info = pb_model_field_info(model, field);
        for (size_t i = 0; info->labels && i < info->shape[0]; i++)
            check_that(info->labels[i], "each row has a label", info->name);
    }
    if (pb_model_state_length(model) <= MOST_STEP_WORK) simulate(model);
    pb_model_free(model);
}

static void check_points(point_list list, const char *path)
{
    for (size_t i = 0; i < 3 * (size_t)list.count; i++)
        check_that(isfinite(list.points[i]), "points are finite", path);
}

void exercise_points(const char *path)
{
    static const particle_choice choices[] = {{NULL, -1}, {"water", 0}};
    arena memory = {0};
    pb_error error = {0};
    point_list list;
    if (succeeded(points_read_file(&memory, path, &list, &error), &error)) check_points(list, path);
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        load_report report = {.memory = &memory, .error = &error};
        asset_file file = {&memory, &report, .path = path};
        particle_frame frame;
        if (succeeded(particle_file_read(&file, choices[i], &frame), &error))
            check_points(frame.list, path);
    }
    arena_free(&memory);
}

static void check_table(const log_table *table)
{
    pb_error error = {0};
    check_that(table->row_count > 0, "a table has a row", "");
    for (size_t k = 0; k < table->column_count; k++) {
        const log_column *column = &table->columns[k];
        for (size_t row = 0; !column->fault && row < table->row_count; row++)
            check_that(!isinf(column->values[row]), "no cell is infinite", column->name);
        if (k < MOST_FINDS) (void)log_find(table, column->name, &error);
        (void)log_column_unit(column);
    }
    (void)log_find(table, "angle", &error);
    (void)log_row_place(table, table->row_count - 1);
    double seconds;
    const log_column *time = log_time_column(table, &seconds);
    if (time && !time->fault) (void)succeeded(log_check_times(table, time->values, &error), &error);
}

void exercise_table(const char *path)
{
    arena memory = {0};
    pb_error error = {0};
    log_table table;
    if (succeeded(log_read(&memory, path, &table, &error), &error)) check_table(&table);
    load_report report = {.memory = &memory, .error = &error};
    double *numbers;
    size_t count;
    const number_request wanted = {.column = "x", .unit = "m", .width = 3};
    asset_file file = {&memory, &report, .path = path};
    if (succeeded(numbers_read(&file, wanted, &numbers, &count), &error))
        check_points((point_list){numbers, (int)count, 0}, path);
    arena_free(&memory);
}
