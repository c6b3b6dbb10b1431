#include "src/jobs/identify/trials.h"

#include "src/io/trajectory.h"
#include "src/jobs/identify/channels.h"
#include "src/jobs/identify/clouds.h"

#define ON_STEP 1e-3          // [steps] a row this near a step is taken to be at it
#define MOST_STEPS_A_ROW 1e4  // beyond this the time is surely in another unit
#define SHORTEST_SEGMENT 0.25 // [s] by default
enum { FEWEST_SEGMENT_ROWS = 25 };

// A row's time in steps.
static double row_position(const trial *t, size_t row)
{
    return (double)t->row_steps[row] - t->row_lags[row];
}

static pb_status place_rows(setting *job, const recording *log, trial *t)
{
    const double timestep = pb_model_timestep(job->model), duration = t->times[t->row_count - 1];
    const double steps_a_row = duration / timestep / (double)(t->row_count - 1);
    if (!(steps_a_row <= MOST_STEPS_A_ROW) || duration <= timestep * ON_STEP)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "%s: %zu rows take %g s, in steps of %g s; if the time is not in seconds, "
                         "map it with a factor",
                         log_row_place(&log->table, t->row_count - 1).text, t->row_count, duration,
                         timestep);
    t->row_steps = ARENA_ARRAY(&job->memory, long, t->row_count);
    t->row_lags = new_numbers(job, t->row_count);
    TRY(check_memory(job));
    for (size_t row = 0; row < t->row_count; row++) {
        const double position = t->times[row] / timestep, step = ceil(position - ON_STEP);
        t->row_steps[row] = (long)step;
        t->row_lags[row] = step - position > ON_STEP ? step - position : 0;
    }
    t->steps = t->row_steps[t->row_count - 1];
    return PB_OK;
}

// A logged input holds until its next value, and a step gets its mean over the step. The first
// value also holds before it. Returns false if there is none.
static bool resample_input(const trial *t, const double *logged, double *by_step)
{
    size_t row = 0;
    while (row < t->row_count && isnan(logged[row])) row++;
    if (row == t->row_count) return false;
    double held = logged[row];
    for (long step = 0; step <= t->steps; step++) {
        for (; row < t->row_count && row_position(t, row) <= (double)step; row++)
            if (!isnan(logged[row])) held = logged[row];
        double mean = held;
        for (; row < t->row_count && row_position(t, row) < (double)(step + 1); row++) {
            if (isnan(logged[row])) continue;
            mean += (logged[row] - held) * t->row_lags[row];
            held = logged[row];
        }
        by_step[(size_t)step * t->input_count] = mean;
    }
    return true;
}

static pb_status place_inputs(setting *job, const recording *log, trial *t)
{
    for (size_t i = 0; i < log->count; i++)
        t->input_count += log->items[i].entry.info->role == PB_INPUT;
    t->input_places = ARENA_ARRAY(&job->memory, size_t, t->input_count);
    t->inputs = new_numbers(job, ((size_t)t->steps + 1) * t->input_count);
    TRY(check_memory(job));
    for (size_t i = 0, k = 0; i < log->count; i++) {
        const field_entry entry = log->items[i].entry;
        if (entry.info->role != PB_INPUT) continue;
        t->input_places[k] = pack_place(&job->memory, &job->inputs, entry);
        if (resample_input(t, log->items[i].values, t->inputs + k++)) continue;
        const char *name = trajectory_entry_name(&job->memory, entry.info, entry.index);
        TRY(check_memory(job));
        return error_set(job->error, PB_ERROR_ARGUMENT, "%s: the input %s is empty in every row",
                         log_header_place(&log->table).text, name);
    }
    return check_memory(job);
}

// Cuts a trial into segments of equal length, each at the step nearest to a row. Returns how many
// there are, and fills `parts` unless that is NULL.
static size_t cut(const setting *job, trial *t, segment *parts)
{
    const double duration = t->times[t->row_count - 1];
    const double usual =
        larger(SHORTEST_SEGMENT, FEWEST_SEGMENT_ROWS * duration / (double)(t->row_count - 1));
    const double asked = job->options.segment > 0 ? job->options.segment : usual;
    const double pieces = job->has_other_states ? 1 : larger(round(duration / asked), 1);
    const double length = (double)t->steps / pieces; // [steps]
    segment part = {.owner = t, .is_fixed = job->options.start != PB_START_FITTED};
    for (size_t row = 1; row + 1 < t->row_count; row++) {
        const long step = lround(row_position(t, row));
        const double due = (floor(((double)part.first_step + 0.5) / length) + 1) * length;
        if ((double)step + 0.5 < due || step <= part.first_step || step >= t->steps) continue;
        part.end_step = step;
        for (part.end_row = part.first_row; row_position(t, part.end_row) < (double)step;)
            part.end_row++;
        if (parts) parts[part.index] = part;
        part = (segment){
            .owner = t, .index = part.index + 1, .first_step = step, .first_row = part.end_row};
    }
    part.end_step = t->steps;
    part.end_row = t->row_count;
    if (parts) parts[part.index] = part;
    return part.index + 1;
}

attempt attempt_new(setting *job, const trial *owner)
{
    const size_t length = owner->segment_count * job->states.length;
    return (attempt){new_numbers(job, length), new_numbers(job, length),
                     new_numbers(job, owner->row_count * job->row_width)};
}

static pb_status make_trials(fit *problem, const recording *logs, size_t count)
{
    setting *job = problem->job;
    problem->trials = ARENA_ZEROED(&job->memory, trial, count);
    problem->trial_count = count;
    TRY(check_memory(job));
    for (size_t i = 0; i < count; i++) {
        trial *t = &problem->trials[i];
        *t = (trial){.name = logs[i].table.path,
                     .row_count = logs[i].table.row_count,
                     .times = logs[i].times};
        TRY(channels_fill(job, &logs[i], t));
        TRY(place_rows(job, &logs[i], t));
        TRY(place_inputs(job, &logs[i], t));
        problem->segment_count += t->segment_count = cut(job, t, NULL);
        t->now = attempt_new(job, t);
        t->next = attempt_new(job, t);
        t->before = new_numbers(job, t->row_count * job->row_width);
        t->open_loop = new_numbers(job, t->row_count * job->row_width);
        t->state_ranges = new_numbers(job, job->space.size);
        t->gap_weights = new_numbers(job, job->space.size);
    }
    segment *next = problem->segments = ARENA_ARRAY(&job->memory, segment, problem->segment_count);
    TRY(check_memory(job));
    for (trial *t = problem->trials; t < problem->trials + count; t++) {
        t->segments = next;
        next += cut(job, t, next);
    }
    return PB_OK;
}

pb_status trials_read(fit *problem, fit *held_out, pb_sim *sim, const recording **logs)
{
    setting *job = problem->job;
    const pb_identify_options *o = &job->options;
    const size_t fitted_count = fitted_trial_count(o), count = fitted_count + o->holdout_count;
    recording *read = ARENA_ZEROED(&job->memory, recording, count);
    *logs = read;
    TRY(check_memory(job));
    TRY(clouds_read(job, read, count));
    for (size_t i = 0; i < count; i++) {
        const pb_log *source = i >= fitted_count ? &o->holdout[i - fitted_count]
                               : o->data_count   ? &o->data[i]
                                                 : NULL;
        TRY(recording_read(job, source, &read[i]));
    }
    TRY(channels_find(job, read, fitted_count));
    TRY(make_trials(problem, read, fitted_count));
    TRY(make_trials(held_out, read + fitted_count, count - fitted_count));
    job->scene_inputs = new_numbers(job, job->inputs.length);
    TRY(check_memory(job));
    return pack_get(&job->inputs, sim, job->scene_inputs, job->error);
}
