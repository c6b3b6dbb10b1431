// pb_vtk: a scene, or the surfaces of its liquids, as files over time.
#include "src/jobs/report/vtk.h"

#include <stdlib.h>
#include <strings.h>

#include "src/io/meshes/surfaces.h"
#include "src/io/names.h"
#include "src/io/path.h"
#include "src/io/vtk/series.h"
#include "src/jobs/report/tableau.h"
#include "src/jobs/surface.h"

struct pb_vtk {
    arena memory, scratch;
    scenery scenery;
    vtk_series series;
    bool is_open;
    posed_frames last;
    trajectory_layout included;

    // In a series of surfaces, which has a part for each liquid.
    const cloud **liquids;
    pb_surface_options surfaces;
    arena spare;

    moment now; // that is being written
    pose *poses;
};

static bool is_listing(const char *path)
{
    return strcasecmp(path_extension(path), "pvd") == 0;
}

static pb_status open_scene(pb_vtk *vtk, const char *path, pb_error *error)
{
    const scenery *all = &vtk->scenery;
    if (!is_listing(path))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a VTK series needs a name that ends in .pvd, not '%s'", path);
    vtk->last.poses = ARENA_ARRAY(&vtk->memory, pose, all->frame_count);
    series_part *parts = ARENA_ARRAY(&vtk->memory, series_part, 1 + all->plume_count);
    if (vtk->memory.failed) return error_no_memory(error);
    parts[0] = (series_part){NULL, "vtu"};
    for (size_t i = 0; i < all->plume_count; i++)
        parts[1 + i] = (series_part){all->plumes[i].name, "vti"};
    return vtk_series_open(&vtk->series, path, parts, 1 + all->plume_count, error);
}

static pb_status open_surfaces(pb_vtk *vtk, const char *path, const pb_surface_options *options,
                               pb_error *error)
{
    const scenery *all = &vtk->scenery;
    TRY(options_read(&vtk->surfaces, sizeof vtk->surfaces, options, error));
    const char *extension = is_listing(path) ? "vtu" : path_extension(path);
    if (word_index(WRITTEN_SURFACE_EXTENSIONS, extension, true) < 0)
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "surfaces need a name that ends in .obj, .ply, .vtk, .vtu or .pvd, not '%s'", path);
    vtk->liquids = ARENA_ARRAY(&vtk->memory, const cloud *, all->cloud_count);
    series_part *parts = ARENA_ARRAY(&vtk->memory, series_part, all->cloud_count);
    if (vtk->memory.failed) return error_no_memory(error);
    size_t count = 0;
    for (const cloud *of = all->clouds; of < all->clouds + all->cloud_count; of++) {
        if (!of->is_liquid) continue;
        vtk->liquids[count] = of;
        parts[count++] = (series_part){of->name, extension};
    }
    if (!count)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "%s: the scene has no liquid: surfaces are of <sph> bodies, and of <mpm> "
                         "and <pbd> with material=\"liquid\"",
                         path);
    return vtk_series_open(&vtk->series, path, parts, count, error);
}

// With no options it is a series of the scene.
static pb_status open_series(pb_vtk *vtk, const pb_model *model, const char *path,
                             const pb_surface_options *options, pb_error *error)
{
    TRY(check_handle(model, "model", error));
    TRY(check_handle(path, "path", error));
    TRY(scenery_open(&vtk->scenery, model, &vtk->memory, error));
    TRY(options ? open_surfaces(vtk, path, options, error) : open_scene(vtk, path, error));
    vtk->is_open = true;
    return PB_OK;
}

static pb_vtk *new_series(const pb_model *model, const char *path,
                          const pb_surface_options *options, pb_error *error)
{
    pb_vtk *vtk = allocate_apart(sizeof *vtk); // its vectors need more alignment than calloc gives
    if ((vtk ? open_series(vtk, model, path, options, error) : error_no_memory(error)) == PB_OK)
        return vtk;
    pb_vtk_free(vtk);
    return NULL;
}

pb_vtk *pb_vtk_new(const pb_model *model, const char *path, pb_error *error)
{
    return new_series(model, path, NULL, error);
}

pb_vtk *pb_vtk_new_surfaces(const pb_model *model, const char *path,
                            const pb_surface_options *options, pb_error *error)
{
    const pb_surface_options usual = {.size = sizeof usual};
    return new_series(model, path, options ? options : &usual, error);
}

void pb_vtk_free(pb_vtk *vtk)
{
    if (!vtk) return;
    vtk_series_discard(&vtk->series);
    arena_free(&vtk->memory);
    arena_free(&vtk->scratch);
    arena_free(&vtk->spare);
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

static pb_status write_surface(void *context, size_t part, const char *path, pb_error *error)
{
    pb_vtk *vtk = context;
    const cloud *of = vtk->liquids[part];
    arena_clear(&vtk->scratch);
    cloud_state state;
    TRY(moment_cloud(&vtk->scenery, of, vtk->now, &vtk->scratch, &state, error));
    liquid_surface_settings settings = surface_settings_of(&vtk->surfaces);
    if (settings.spacing == 0) settings.spacing = of->spacing;
    liquid_surface surface;
    const pb_status status =
        liquid_surface_make(state.fields[CLOUD_POS], 3, (int)state.count, settings, &vtk->scratch,
                            &vtk->spare, &surface, error);
    if (status != PB_OK)
        error_prefix(error, "the surface of %s at %g s: ", of->name, vtk->now.time);
    TRY(status);
    return surface_file_write(&surface.mesh, surface.normals, path, error);
}

void vtk_include_fields(pb_vtk *vtk, trajectory_layout layout)
{
    vtk->included = layout;
}

// A value of an array is a row of its field.
static pb_status add_included(pb_vtk *vtk, vtk_grid *grid, pb_error *error)
{
    vtk_array *all =
        ARENA_ARRAY(&vtk->scratch, vtk_array, grid->global_array_count + vtk->included.field_count);
    if (!all) return error_no_memory(error);
    for (size_t i = 0; i < grid->global_array_count; i++) all[i] = grid->global_arrays[i];
    grid->global_arrays = all;
    for (size_t i = 0; i < vtk->included.field_count; i++) {
        const pb_field_info *info = vtk->included.fields[i];
        if (info->length == 0) continue;
        const double *values;
        TRY(moment_field(&vtk->scenery, vtk->now,
                         pb_model_field(vtk->scenery.model, info->name, NULL), &vtk->scratch,
                         &values, error));
        all[grid->global_array_count++] = (vtk_array){
            info->name, VTK_FLOAT64, (int)(info->length / info->shape[0]), values, info->shape[0]};
    }
    return PB_OK;
}

// The first part is the scene's grid, and the others are its smoke.
static pb_status write_scene(void *context, size_t part, const char *path, pb_error *error)
{
    pb_vtk *vtk = context;
    const scenery *all = &vtk->scenery;
    const posed_frames earlier = vtk->series.count ? vtk->last : (posed_frames){0};
    vtk_grid grid;
    vtk_image image;
    TRY(part ? tableau_compose_smoke(all, &all->plumes[part - 1], vtk->now, &vtk->scratch, &image,
                                     error)
             : tableau_compose(all, vtk->now, earlier, &vtk->scratch, &grid, &vtk->poses, error));
    if (!part) TRY(add_included(vtk, &grid, error));
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    if (part)
        vtk_write_image(file.stream, &image);
    else
        vtk_write_grid(file.stream, &grid);
    return staged_file_commit(&file, error);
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
    vtk->now = now;
    TRY(vtk_series_add(&vtk->series, now.time, vtk->liquids ? write_surface : write_scene, vtk,
                       error));
    if (!vtk->liquids) memcpy(vtk->last.poses, vtk->poses, vtk->scenery.frame_count * sizeof(pose));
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

static const char *first_lack(const pb_vtk *vtk, const pb_motion *motion)
{
    if (!vtk->liquids) return moment_lack(&vtk->scenery, motion, 0);
    for (size_t i = 0; i < vtk->series.part_count; i++)
        if (!cloud_is_known(vtk->liquids[i], motion, CLOUD_POS))
            return pb_model_field_info(vtk->scenery.model, vtk->liquids[i]->fields[CLOUD_POS])
                ->name;
    return NULL;
}

pb_status pb_vtk_add_motion(pb_vtk *vtk, const pb_motion *motion, pb_error *error)
{
    pb_motion rows;
    TRY(check_open(vtk, error));
    TRY(options_read(&rows, sizeof rows, motion, error));
    TRY(motion_check(vtk->scenery.model, &rows, error));
    const char *lack = first_lack(vtk, &rows);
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
