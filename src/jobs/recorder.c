// pb_recorder: a listener that writes a row before each step that is due.
#include <math.h>
#include <stdlib.h>

#include "pullback/listener.h"
#include "src/jobs/trajectory_file.h"

struct pb_recorder {
    arena memory;
    pb_listener *listener; // NULL once it is closed
    trajectory_file out;
    trajectory_layout layout;
    pb_field *fields;
    double *row;
    double rate, timestep; // [Hz], [s]
    double last_time;      // [s] of the last step that began
    long row_count;
    pb_error failure; // of a write, after which the file cannot go on
};

// A period that ends within round-off of a step ends there.
static double period_at(const pb_recorder *recorder, double time)
{
    return floor((time + 1e-6 * recorder->timestep) * recorder->rate);
}

// Time that goes back starts a new run. So does time that stands, unless the same step is being
// tried again.
static bool is_due(const pb_recorder *recorder, double time)
{
    if (recorder->row_count == 0 || time < recorder->last_time) return true;
    if (time == recorder->last_time) return pb_listener_changes(recorder->listener);
    return recorder->rate == 0 ||
           period_at(recorder, time) > period_at(recorder, recorder->last_time);
}

static pb_status write_row(pb_recorder *recorder, pb_sim *sim, double time, pb_error *error)
{
    double *next = recorder->row;
    for (size_t i = 0; i < recorder->layout.field_count; i++) {
        TRY(pb_get(sim, recorder->fields[i], next, recorder->layout.fields[i]->length, error));
        next += recorder->layout.fields[i]->length;
    }
    const pb_status status = trajectory_file_write(&recorder->out, time, recorder->row, error);
    // A series is as it was after a failure, but a file may have half a row.
    if (status != PB_OK && !recorder->out.vtk) recorder->failure = *error;
    recorder->row_count += status == PB_OK;
    return status;
}

static pb_status before_step(void *context, pb_sim *sim, pb_error *error)
{
    pb_recorder *recorder = context;
    if (recorder->failure.status != PB_OK) return (*error = recorder->failure).status;
    double time = pb_sim_time(sim);
    if (time_is_on_step(pb_sim_model(sim), time))
        time = round(time / recorder->timestep) * recorder->timestep;
    if (is_due(recorder, time)) TRY(write_row(recorder, sim, time, error));
    recorder->last_time = time;
    pb_listener_clear(recorder->listener);
    return PB_OK;
}

static pb_status choose_fields(pb_recorder *recorder, const pb_model *model,
                               const pb_recorder_options *o, pb_error *error)
{
    if (o->observe_count) TRY(check_handle(o->observe, "list of fields", error));
    const pb_field_info **infos =
        ARENA_ARRAY(&recorder->memory, const pb_field_info *, o->observe_count);
    recorder->fields =
        arena_copy(&recorder->memory, o->observe, sizeof(pb_field) * o->observe_count);
    if (recorder->memory.failed) return error_no_memory(error);
    size_t width = 0;
    for (size_t i = 0; i < o->observe_count; i++) {
        if (!(infos[i] = pb_model_field_info(model, o->observe[i])))
            return error_set(error, PB_ERROR_ARGUMENT, "there is no field number %d",
                             o->observe[i]);
        for (size_t k = 0; k < i; k++)
            if (infos[k] == infos[i])
                return error_set(error, PB_ERROR_ARGUMENT, "%s is to be recorded twice",
                                 infos[i]->name);
        width += infos[i]->length;
    }
    recorder->layout = (trajectory_layout){infos, o->observe_count};
    recorder->row = ARENA_ARRAY(&recorder->memory, double, width);
    return recorder->row ? PB_OK : error_no_memory(error);
}

static pb_status open_recorder(pb_recorder *recorder, pb_sim *sim, const char *path,
                               const pb_recorder_options *options, pb_error *error)
{
    pb_recorder_options chosen;
    TRY(check_handle(sim, "simulation", error));
    TRY(check_handle(path, "path", error));
    TRY(options_read(&chosen, sizeof chosen, options, error));
    if (!(chosen.rate >= 0 && chosen.rate < INFINITY))
        return error_set(error, PB_ERROR_ARGUMENT, "a recorder's rate must be a positive number");
    recorder->timestep = pb_model_timestep(pb_sim_model(sim));
    recorder->rate = chosen.rate * recorder->timestep < 1 ? chosen.rate : 0;
    TRY(choose_fields(recorder, pb_sim_model(sim), &chosen, error));
    TRY(trajectory_file_open(&recorder->out, sim, path, recorder->layout, error));
    const pb_listener_options listening = {sizeof listening, before_step, true,
                                           PB_CHANGE_GEOMETRY | PB_CHANGE_VELOCITY,
                                           .context = recorder};
    recorder->listener = pb_listener_new(sim, &listening, error);
    return recorder->listener ? PB_OK : error->status;
}

pb_recorder *pb_recorder_new(pb_sim *sim, const char *path, const pb_recorder_options *options,
                             pb_error *error)
{
    pb_error unread;
    if (!error) error = &unread;
    pb_recorder *recorder = calloc(1, sizeof *recorder);
    if ((recorder ? open_recorder(recorder, sim, path, options, error) : error_no_memory(error)) ==
        PB_OK)
        return recorder;
    pb_recorder_free(recorder);
    return NULL;
}

long pb_recorder_row_count(const pb_recorder *recorder)
{
    return recorder->row_count;
}

pb_status pb_recorder_close(pb_recorder *recorder, pb_error *error)
{
    TRY(check_handle(recorder, "recorder", error));
    if (!recorder->listener) return error_set(error, PB_ERROR_ORDER, "the recorder is closed");
    pb_listener_free(recorder->listener);
    recorder->listener = NULL;
    if (recorder->failure.status == PB_OK)
        return trajectory_file_commit(&recorder->out, NULL, error);
    trajectory_file_discard(&recorder->out);
    return error_set(error, recorder->failure.status, "%s", recorder->failure.message);
}

void pb_recorder_free(pb_recorder *recorder)
{
    if (!recorder) return;
    pb_listener_free(recorder->listener);
    trajectory_file_discard(&recorder->out);
    arena_free(&recorder->memory);
    free(recorder);
}
