#include "src/jobs/trajectory_file.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#include "src/io/csv.h"
#include "src/io/path.h"
#include "src/jobs/report/vtk.h"

output_format output_format_of(const char *path)
{
    static const char *const extensions[] = {"csv", "npz", "pvd"};
    output_format format = OUTPUT_CSV;
    while (path && format < OUTPUT_UNKNOWN &&
           strcasecmp(path_extension(path), extensions[format]) != 0)
        format++;
    return format;
}

static bool is_observed(trajectory_layout layout, const pb_mesh *mesh)
{
    for (size_t i = 0; i < layout.field_count; i++)
        if (field_belongs_to(layout.fields[i], mesh->name) ||
            strcmp(layout.fields[i]->name, mesh->name) == 0)
            return true;
    return false;
}

// With its cells and rest positions, the file is enough to plot a body. A skin has no such field.
static pb_status add_mesh(trajectory_file *out, const pb_mesh *mesh, arena *scratch,
                          pb_error *error)
{
    TRY(npz_add_table(out->npz, "cells", mesh->name, mesh->cells, true,
                      (size_t[]){mesh->cell_count, mesh->cell_width}, error));
    const pb_field field =
        pb_model_field(pb_sim_model(out->sim), arena_format(scratch, "%s.rest", mesh->name), NULL);
    double *rest = ARENA_ARRAY(scratch, double, 3 * mesh->vertex_count);
    if (scratch->failed) return error_no_memory(error);
    if (field < 0) return PB_OK;
    TRY(pb_get(out->sim, field, rest, 3 * mesh->vertex_count, error));
    return npz_add_table(out->npz, "rest", mesh->name, rest, false,
                         (size_t[]){mesh->vertex_count, 3}, error);
}

static pb_status open_npz(trajectory_file *out, trajectory_layout layout, pb_error *error)
{
    out->npz = npz_new(&out->file, layout, error);
    if (!out->npz) return error->status;
    arena scratch = {0};
    pb_status status = PB_OK;
    const pb_mesh *mesh;
    for (int i = 0; status == PB_OK && (mesh = pb_model_mesh(pb_sim_model(out->sim), i)); i++)
        if (is_observed(layout, mesh)) status = add_mesh(out, mesh, &scratch, error);
    arena_free(&scratch);
    return status;
}

pb_status trajectory_file_open(trajectory_file *out, pb_sim *sim, const char *path,
                               trajectory_layout layout, pb_error *error)
{
    *out = (trajectory_file){.sim = sim};
    for (size_t i = 0; i < layout.field_count; i++) out->width += layout.fields[i]->length;
    const output_format format = output_format_of(path);
    if (format == OUTPUT_UNKNOWN)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a trajectory needs a name that ends in .csv, .npz or .pvd, not '%s'",
                         path);
    if (format == OUTPUT_VTK) {
        if (!(out->vtk = pb_vtk_new(pb_sim_model(sim), path, error))) return error->status;
        vtk_include_fields(out->vtk, layout);
        return PB_OK;
    }
    TRY(staged_file_open(&out->file, path, error));
    const pb_status status = format == OUTPUT_NPZ
                                 ? open_npz(out, layout, error)
                                 : csv_write_header(out->file.stream, path, layout, error);
    if (status != PB_OK) trajectory_file_discard(out);
    return status;
}

pb_status trajectory_file_write(trajectory_file *out, double time, const double *values,
                                pb_error *error)
{
    if (out->vtk) return pb_vtk_add(out->vtk, out->sim, time, error);
    if (out->npz) return npz_write_row(out->npz, time, values, error);
    return csv_write_row(out->file.stream, out->file.path, time, values, out->width, error);
}

pb_status trajectory_file_commit(trajectory_file *out, bool (*interrupted)(void *context),
                                 pb_error *error)
{
    pb_status status = out->vtk   ? pb_vtk_close(out->vtk, error)
                       : out->npz ? npz_finish(out->npz, interrupted, NULL, error)
                                  : PB_OK;
    if (status == PB_OK && !out->vtk) status = staged_file_commit(&out->file, error);
    trajectory_file_discard(out);
    return status;
}

void trajectory_file_discard(trajectory_file *out)
{
    pb_vtk_free(out->vtk);
    npz_free(out->npz);
    staged_file_discard(&out->file);
    *out = (trajectory_file){0};
}

bool time_is_on_step(const pb_model *model, double time)
{
    const double timestep = pb_model_timestep(model), steps = round(time / timestep);
    const double additions = fabs(steps) * pb_model_substeps(model) + 4;
    return fabs(time - steps * timestep) <= additions * DBL_EPSILON * fabs(time);
}
