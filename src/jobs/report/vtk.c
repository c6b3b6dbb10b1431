// pb_vtk: a scene over time, for ParaView.
#include <stdlib.h>

#include "src/io/vtk/series.h"
#include "src/jobs/report/tableau.h"

struct pb_vtk {
    arena memory, scratch;
    scenery scenery;
    vtk_series series;
    bool is_open;
    posed_frames last;
};

static pb_status open_series(pb_vtk *vtk, const pb_model *model, const char *path, pb_error *error)
{
    TRY(check_handle(model, "model", error));
    TRY(check_handle(path, "path", error));
    TRY(scenery_open(&vtk->scenery, model, &vtk->memory, error));
    vtk->last.poses = ARENA_ARRAY(&vtk->memory, pose, vtk->scenery.frame_count);
    if (!vtk->last.poses) return error_no_memory(error);
    TRY(vtk_series_open(&vtk->series, path, error));
    vtk->is_open = true;
    return PB_OK;
}

pb_vtk *pb_vtk_new(const pb_model *model, const char *path, pb_error *error)
{
    pb_vtk *vtk = allocate_apart(sizeof *vtk); // its vectors need more alignment than calloc gives
    if ((vtk ? open_series(vtk, model, path, error) : error_no_memory(error)) == PB_OK) return vtk;
    pb_vtk_free(vtk);
    return NULL;
}

void pb_vtk_free(pb_vtk *vtk)
{
    if (!vtk) return;
    vtk_series_discard(&vtk->series);
    arena_free(&vtk->memory);
    arena_free(&vtk->scratch);
    free(vtk);
}

static pb_status check_open(const pb_vtk *vtk, pb_error *error)
{
    TRY(check_handle(vtk, "series", error));
    return vtk->is_open ? PB_OK : error_set(error, PB_ERROR_ORDER, "the series is closed");
}

// Times that are running sums differ by round-off from those that are products.
static bool is_same_time(const pb_vtk *vtk, double time)
{
    const double close = 1e-4 * pb_model_timestep(vtk->scenery.model);
    return vtk->series.count && fabs(time - vtk->last.time) < close;
}

static pb_status add_moment(pb_vtk *vtk, moment now, pb_error *error)
{
    const bool is_first = vtk->series.count == 0;
    if (is_same_time(vtk, now.time)) return PB_OK;
    if (!isfinite(now.time) || (!is_first && now.time < vtk->last.time))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the series has reached %g s, and cannot go to %g s", vtk->last.time,
                         now.time);
    arena_clear(&vtk->scratch);
    vtk_grid grid;
    pose *poses;
    const posed_frames earlier = is_first ? (posed_frames){0} : vtk->last;
    TRY(tableau_compose(&vtk->scenery, now, earlier, &vtk->scratch, &grid, &poses, error));
    TRY(vtk_series_add(&vtk->series, now.time, &grid, error));
    memcpy(vtk->last.poses, poses, vtk->scenery.frame_count * sizeof *poses);
    vtk->last.time = now.time;
    return PB_OK;
}

pb_status pb_vtk_add(pb_vtk *vtk, pb_sim *sim, double time, pb_error *error)
{
    TRY(check_open(vtk, error));
    TRY(check_handle(sim, "simulation", error));
    if (!scenery_shows(&vtk->scenery, sim))
        return error_set(error, PB_ERROR_ARGUMENT, "the simulation is of another model");
    return add_moment(vtk, (moment){.sim = sim, .time = time}, error);
}

static pb_status add_rows(pb_vtk *vtk, pb_sim *sim, const pb_motion *motion, pb_error *error)
{
    const pb_model *model = vtk->scenery.model;
    for (size_t row = 0; row < motion->row_count; row++) {
        const moment now = {sim, motion, row, motion_time(model, motion, row)};
        pb_status status = moment_set(&vtk->scenery, now, row == 0, error);
        if (status == PB_OK) status = add_moment(vtk, now, error);
        if (status != PB_OK) error_prefix(error, "row %zu: ", row);
        TRY(status);
    }
    return PB_OK;
}

pb_status pb_vtk_add_motion(pb_vtk *vtk, const pb_motion *motion, pb_error *error)
{
    pb_motion rows;
    TRY(check_open(vtk, error));
    TRY(options_read(&rows, sizeof rows, motion, error));
    TRY(motion_check(vtk->scenery.model, &rows, error));
    const char *lack = moment_lack(&vtk->scenery, &rows, 0);
    if (lack)
        return error_set(error, PB_ERROR_ARGUMENT, "a series needs %s: observe it in the rollout",
                         lack);
    const pb_sim_options options = {.size = sizeof options, .threads = 1};
    pb_sim *sim = pb_sim_new(vtk->scenery.model, &options, error);
    const pb_status status = sim ? add_rows(vtk, sim, &rows, error) : PB_ERROR_MEMORY;
    pb_sim_free(sim);
    return status;
}

pb_status pb_vtk_close(pb_vtk *vtk, pb_error *error)
{
    TRY(check_open(vtk, error));
    vtk->is_open = false;
    return vtk_series_commit(&vtk->series, error);
}
