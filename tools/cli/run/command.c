// pullback run: steps a scene and writes rows as it goes, so that memory does not grow.
#include <limits.h>
#include <math.h>
#include <unistd.h>

#include "tools/cli/command.h"
#include "tools/cli/console.h"
#include "tools/cli/run/choice.h"
#include "tools/cli/run/output.h"
#include "tools/cli/run/report.h"

#define DEFAULT_DURATION 1.0 // [s]

typedef struct {
    pb_sim *sim;
    double start, timestep; // [s]
    double steps_before;    // a start that is a whole number of steps is counted here instead
    long steps, every;
    const char *snapshot; // its path, or NULL
    long snapshot_every;
    field_list observed;
    run_output output;
    run_report report;
    double *row;
} run;

static pb_status write_row(run *job, double time, pb_error *error)
{
    double *next = job->row;
    for (size_t i = 0; i < job->observed.count; i++) {
        const size_t length = job->output.layout.fields[i]->length;
        TRY(pb_get(job->sim, job->observed.items[i], next, length, error));
        next += length;
    }
    return run_output_write(&job->output, time, job->row, error);
}

static pb_status take_steps(run *job, pb_error *error)
{
    const bool rows_on_screen = run_output_prints_rows(&job->output) && isatty(STDOUT_FILENO);
    for (long step = 0;; step++) {
        // A running sum would drift.
        const double time = job->start + (job->steps_before + (double)step) * job->timestep;
        const bool is_kept = step % job->every == 0;
        if (is_kept) TRY(write_row(job, time, error));
        TRY(run_report_see(&job->report, step, time, is_kept ? job->row : NULL, error));
        if (console_interrupted(NULL)) return error_set(error, PB_ERROR_INTERRUPTED, "interrupted");
        if (step == job->steps) return PB_OK;
        if (job->snapshot && step && step % job->snapshot_every == 0)
            TRY(pb_snapshot_save(job->sim, job->snapshot, error));
        if (!rows_on_screen) console_progress((double)step / (double)job->steps);
        TRY(pb_step(job->sim, error));
    }
}

// A snapshot's folder is tried before the run, which may be long.
static pb_status plan_snapshots(run *job, const arguments *flags, pb_error *error)
{
    job->snapshot = argument_text(flags, "--snapshot");
    job->snapshot_every = LONG_MAX;
    TRY(argument_integer(flags, "--snapshot-every", 1, LONG_MAX, &job->snapshot_every, error));
    if (!job->snapshot)
        return job->snapshot_every == LONG_MAX
                   ? PB_OK
                   : error_set(error, PB_ERROR_ARGUMENT, "--snapshot-every goes with --snapshot");
    staged_file trial;
    const pb_status status = staged_file_open(&trial, job->snapshot, error);
    staged_file_discard(&trial);
    return as_bad_input(status);
}

// A step that is interrupted is undone, so the simulation is whole then too.
static pb_status save_at_end(const run *job, pb_status status, pb_error *error)
{
    if (job->snapshot && (status == PB_OK || status == PB_ERROR_INTERRUPTED))
        TRY(pb_snapshot_save(job->sim, job->snapshot, error));
    return status;
}

static pb_status simulate(scene *loaded, pb_error *error)
{
    const double timestep = pb_model_timestep(loaded->model);
    run job = {.sim = loaded->sim,
               .start = pb_sim_time(loaded->sim),
               .timestep = timestep,
               .steps = lround(fmin(fmax(DEFAULT_DURATION / timestep, 1), INT_MAX)),
               .every = 1};
    if (time_is_on_step(loaded->model, job.start)) {
        job.steps_before = round(job.start / timestep);
        job.start = 0;
    }
    TRY(plan_snapshots(&job, &loaded->flags, error));
    TRY(argument_steps(&loaded->flags, timestep, 0, &job.steps, error));
    TRY(argument_integer(&loaded->flags, "--every", 1, LONG_MAX, &job.every, error));
    TRY(run_choose_fields(loaded, &job.observed, error));

    const pb_field_info **fields =
        ARENA_ARRAY(&loaded->memory, const pb_field_info *, job.observed.count);
    if (!fields) return error_no_memory(error);
    for (size_t i = 0; i < job.observed.count; i++)
        fields[i] = pb_model_field_info(loaded->model, job.observed.items[i]);
    const trajectory_layout layout = {fields, job.observed.count};
    pb_status status = run_report_open(&job.report, loaded, layout, error);
    if (status == PB_OK) status = run_output_open(&job.output, loaded, layout, error);
    if (status != PB_OK) return run_report_close(&job.report, status, error);
    run_warn_of_size(loaded, job.observed, job.steps / job.every + 1);
    job.row = ARENA_ARRAY(&loaded->memory, double, job.output.width);
    status = job.row ? take_steps(&job, error) : error_no_memory(error);
    console_end_progress();
    status = run_output_close(&job.output, save_at_end(&job, status, error), error);
    return run_report_close(&job.report, status, error);
}

const command run_command = {
    .name = "run",
    .summary = "simulate a scene, and write its trajectory as CSV, NPZ or VTK",
    .description = "Simulates a scene, and writes a row for its start and for each step: as CSV\n"
                   "on standard output, or to a file. Inputs are held at their values. By\n"
                   "default CSV and plots have sums, such as centres of mass, energies and\n"
                   "probes, in place of particles and vertices.",
    .flags =
        (const flag[]){
            {"--steps", "N", "take this many steps"},
            {"--duration", "SECONDS", "or run for this long (default: 1)"},
            {"--observe", "FIELD,...",
             "write these fields: 'qpos,site_xpos' (default: every state)"},
            {"--every", "N", "keep only rows 0, N, 2N, ..."},
            {"--output", "FILE", "write to a file: .csv, .npz, or .pvd for ParaView"},
            {"--report", "FILE", "write a replay and plots as HTML, and print no rows"},
            {"--surface", "FILE",
             "write liquids' surfaces for each row, and print none: .obj, .ply, .vtk, .pvd"},
            {"--isotropic", NULL, "make those with round kernels"},
            {"--cell", "METRES", "and on a grid of this cell (default: half a spacing)"},
            {"--snapshot", "FILE", "save the whole simulation at the end, or at Ctrl-C"},
            {"--snapshot-every", "N", "and after every N steps"},
            {"--resume", "FILE", "start from such a snapshot"},
            COMMON_FLAGS},
    .run = simulate,
};
