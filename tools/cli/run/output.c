#include "tools/cli/run/output.h"

#include "src/io/csv.h"
#include "src/io/path.h"
#include "tools/cli/console.h"

static pb_status open_surfaces(run_output *output, const scene *loaded, pb_error *error)
{
    pb_surface_options options = {sizeof options,
                                  .isotropic = argument_text(&loaded->flags, "--isotropic")};
    TRY(argument_positive(&loaded->flags, "--cell", &options.cell, error));
    if (!output->surface)
        return options.isotropic || options.cell > 0
                   ? error_set(error, PB_ERROR_ARGUMENT, "--isotropic and --cell go with --surface")
                   : PB_OK;
    arena scratch = {0};
    const char *own = path_tidy(&scratch, output->surface),
               *other = path_tidy(&scratch, output->path);
    const bool is_taken = own && other && strcmp(own, other) == 0;
    arena_free(&scratch);
    if (is_taken)
        return error_set(error, PB_ERROR_ARGUMENT, "--surface and --output both name '%s'",
                         output->path);
    output->surfaces = pb_vtk_new_surfaces(loaded->model, output->surface, &options, error);
    return output->surfaces ? PB_OK : as_bad_input(error->status);
}

// A series holds the whole scene, and only such fields as were asked for.
static pb_status open_file(run_output *output, const scene *loaded, pb_error *error)
{
    const output_format format = output_format_of(output->path);
    if (format == OUTPUT_UNKNOWN)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "--output needs a name that ends in .csv, .npz or .pvd, not '%s'",
                         output->path);
    const bool has_fields = format != OUTPUT_VTK || argument_text(&loaded->flags, "--observe");
    return as_bad_input(trajectory_file_open(&output->file, output->sim, output->path,
                                             has_fields ? output->layout : (trajectory_layout){0},
                                             error));
}

static void begin_json(run_output *output, const pb_model *model)
{
    json *out = &output->document;
    *out = json_begin();
    json_text(out, "name", pb_model_name(model));
    json_model_texts(out, "warnings", model, pb_model_warning);
    json_open(out, "fields", '[');
    for (size_t i = 0; i < output->layout.field_count; i++) {
        json_open(out, NULL, '{');
        json_describe_field(out, output->layout.fields[i]);
        json_close(out, '}');
    }
    json_close(out, ']');
    if (run_output_prints_rows(output)) json_open(out, "rows", '[');
}

pb_status run_output_open(run_output *output, const scene *loaded, trajectory_layout layout,
                          pb_error *error)
{
    *output = (run_output){.sim = loaded->sim,
                           .layout = layout,
                           .path = argument_text(&loaded->flags, "--output"),
                           .report = argument_text(&loaded->flags, "--report"),
                           .surface = argument_text(&loaded->flags, "--surface"),
                           .wants_json = argument_text(&loaded->flags, "--json")};
    for (size_t i = 0; i < layout.field_count; i++) output->width += layout.fields[i]->length;
    TRY(open_surfaces(output, loaded, error));
    const pb_status status = output->path ? open_file(output, loaded, error) : PB_OK;
    if (status != PB_OK) pb_vtk_free(output->surfaces);
    TRY(status);
    if (output->wants_json)
        begin_json(output, loaded->model);
    else if (run_output_prints_rows(output))
        return csv_write_header(stdout, STANDARD_OUTPUT, layout, error);
    return PB_OK;
}

static pb_status write_json_row(run_output *output, double time, const double *values,
                                pb_error *error)
{
    json *out = &output->document;
    json_open(out, NULL, '{');
    json_number(out, "time", time);
    for (size_t i = 0; i < output->layout.field_count; i++) {
        const pb_field_info *info = output->layout.fields[i];
        json_values(out, info->name, info, values);
        values += info->length;
    }
    json_close(out, '}');
    return ferror(stdout) ? write_failure(STANDARD_OUTPUT, error) : PB_OK;
}

pb_status run_output_write(run_output *output, double time, const double *values, pb_error *error)
{
    output->row_count++;
    if (output->surfaces) TRY(pb_vtk_add(output->surfaces, output->sim, time, error));
    if (output->path) return trajectory_file_write(&output->file, time, values, error);
    if (!run_output_prints_rows(output)) return PB_OK;
    if (output->wants_json) return write_json_row(output, time, values, error);
    return csv_write_row(stdout, STANDARD_OUTPUT, time, values, output->width, error);
}

static bool keeps_series(pb_status status)
{
    return status == PB_ERROR_DIVERGED || status == PB_ERROR_INTERRUPTED;
}

static pb_status close_file(trajectory_file *file, pb_status status, pb_error *error)
{
    if (status == PB_OK) return trajectory_file_commit(file, console_interrupted, error);
    if (file->vtk && keeps_series(status)) (void)trajectory_file_commit(file, NULL, NULL);
    trajectory_file_discard(file);
    return status;
}

static pb_status close_series(pb_vtk *series, pb_status status, pb_error *error)
{
    if (status == PB_OK)
        status = pb_vtk_close(series, error);
    else if (keeps_series(status))
        (void)pb_vtk_close(series, NULL);
    pb_vtk_free(series);
    return status;
}

pb_status run_output_close(run_output *output, pb_status status, pb_error *error)
{
    if (output->path) status = close_file(&output->file, status, error);
    if (output->surfaces) status = close_series(output->surfaces, status, error);
    if (!output->wants_json) return status;

    // The document is ended after a failure too, so that its rows can still be parsed.
    json *out = &output->document;
    if (run_output_prints_rows(output)) json_close(out, ']');
    if (status != PB_OK) {
        json_text(out, "error", error->message);
    } else {
        json_number(out, "row_count", (double)output->row_count);
        if (output->path) json_text(out, "output", output->path);
        if (output->surface) json_text(out, "surface", output->surface);
    }
    json_end(out);
    return status;
}
