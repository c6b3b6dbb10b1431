#include <string.h>

#include "tests/memory/scenarios.h"

void write_snapshot(attempt *a)
{
    const size_t length = pb_model_state_length(a->model);
    pb_sim *sim;
    PERSIST(sim = pb_sim_new(a->model, NULL, &a->error));
    PERSIST(pb_snapshot_save(sim, "start.snapshot", &a->error) == PB_OK);
    PERSIST(pb_step(sim, &a->error) == PB_OK);
    PERSIST(pb_snapshot_load(sim, "start.snapshot", NULL, &a->error) == PB_OK);
    PERSIST(pb_sim_save(sim, a->row, length, &a->error) == PB_OK);
    digest_numbers(a, a->row, length);
    pb_sim_free(sim);
}

// A recorder that has failed stays so, and is only freed.
static void record_to(attempt *a, const char *path)
{
    const pb_field qpos = pb_model_field(a->model, "qpos", NULL);
    const pb_recorder_options options = {sizeof options, &qpos, 1, 0};
    pb_sim *sim;
    pb_recorder *recorder;
    PERSIST(sim = pb_sim_new(a->model, NULL, &a->error));
    PERSIST(recorder = pb_recorder_new(sim, path, &options, &a->error));
    const bool is_whole =
        pb_step(sim, &a->error) == PB_OK && pb_recorder_close(recorder, &a->error) == PB_OK;
    (void)is_abandoned(a, is_whole ? recorder : NULL);
    pb_recorder_free(recorder);
    pb_sim_free(sim);
}

void record_steps(attempt *a)
{
    record_to(a, "rows.csv");
    if (!a->is_abandoned) record_to(a, "rows.npz");
    if (!a->is_abandoned) record_to(a, "rows.pvd");
}

enum { MOST_STATES = 64 };

// Every state at its start, in each row.
static pb_motion still_motion(attempt *a, size_t rows, pb_values states[MOST_STATES])
{
    pb_motion motion = {sizeof motion, .row_count = rows, .values = states};
    double *room = a->row;
    const pb_field_info *info;
    for (pb_field f = 0; (info = pb_model_field_info(a->model, f)); f++) {
        if (info->role != PB_STATE || motion.value_count == MOST_STATES) continue;
        states[motion.value_count++] = (pb_values){f, room, rows * info->length};
        for (size_t row = 0; row < rows; row++, room += info->length)
            PERSIST(pb_model_get(a->model, NULL, f, room, info->length, &a->error) == PB_OK);
    }
    return motion;
}

void write_replay(attempt *a)
{
    pb_values states[MOST_STATES];
    const pb_motion motion = still_motion(a, 2, states), motions[] = {motion, motion};
    const pb_replay_options options = {sizeof options, "two", motions, 2};
    pb_replay *replay;
    PERSIST(replay = pb_replay_new(a->model, &options, &a->error));
    digest_numbers(a, &(double){(double)strlen(pb_replay_html(replay))}, 1);
    PERSIST(pb_replay_save(replay, "replay.html", &a->error) == PB_OK);
    pb_replay_free(replay);
}

static void fill_series(attempt *a, pb_vtk *series)
{
    pb_values states[MOST_STATES];
    const pb_motion motion = still_motion(a, 1, states);
    PERSIST(pb_vtk_add_motion(series, &motion, &a->error) == PB_OK);
    PERSIST(pb_vtk_close(series, &a->error) == PB_OK);
    pb_vtk_free(series);
}

void write_series(attempt *a)
{
    pb_vtk *series;
    PERSIST(series = pb_vtk_new(a->model, "scene.pvd", &a->error));
    fill_series(a, series);
}

static const double CLOUD[] = {0, 0, 0, 0.01, 0, 0, 0, 0.01, 0, 0, 0, 0.01, 0.01, 0.01, 0.012};

void write_surfaces(attempt *a)
{
    const pb_surface_options options = {.size = sizeof options, .threads = 1, .cell = 0.01};
    pb_vtk *series;
    PERSIST(series = pb_vtk_new_surfaces(a->model, "liquid.pvd", &options, &a->error));
    fill_series(a, series);
    pb_surface *surface;
    PERSIST(surface = pb_surface_new((pb_points){CLOUD, 5}, &options, &a->error));
    const char *const paths[] = {"drop.obj", "drop.ply", "drop.vtk"};
    for (int i = 0; i < 3; i++) PERSIST(pb_surface_save(surface, paths[i], &a->error) == PB_OK);
    pb_surface_free(surface);
}

void measure_distances(attempt *a)
{
    for (int kind = PB_DISTANCE_CHAMFER; kind <= PB_DISTANCE_DENSITY; kind++) {
        const pb_distance_options options = {sizeof options, (pb_distance_kind)kind,
                                             .spacing = 0.01, .threads = 1,
                                             .particles_gradient = a->row + 1};
        PERSIST(pb_distance((pb_points){CLOUD, 4}, (pb_points){CLOUD + 6, 3}, &options, a->row,
                            &a->error) == PB_OK);
        digest_numbers(a, a->row, 1 + 3 * 4);
    }
}
