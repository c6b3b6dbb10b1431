// pullback mesh, for the surface of a liquid's particles.
#include <limits.h>

#include "src/io/meshes/surfaces.h"
#include "src/math/vec3.h"
#include "tools/cli/json.h"
#include "tools/cli/mesh/output.h"
#include "tools/cli/table.h"

static pb_status read_particles(mesh_job *job, particle_frame *read, pb_error *error)
{
    particle_choice choice = {argument_text(job->flags, "--field"), -1};
    asset_file file = mesh_job_file(job);
    TRY(argument_integer(job->flags, "--frame", -INT_MAX, INT_MAX, &choice.frame, error));
    TRY(particle_file_read(&file, choice, read));
    if (read->has_unit && job->scale != 1)
        return asset_error(&file, "%s", "gives the unit of its columns: leave --scale out");
    if (read->list.hole_count)
        TRY(report_warning(&job->report, (origin){.file = file.path},
                           "particles that lack a finite number are left out: %d of them",
                           read->list.hole_count));
    return mesh_job_scale(job, read->list.points, 3 * (size_t)read->list.count, error);
}

static pb_status read_settings(const mesh_job *job, liquid_surface_settings *settings,
                               pb_error *error)
{
    *settings = (liquid_surface_settings){
        job->spacing, .is_isotropic = argument_text(job->flags, "--isotropic") != NULL};
    TRY(argument_positive(job->flags, "--cell", &settings->cell, error));
    TRY(argument_positive(job->flags, "--radius", &settings->radius, error));
    TRY(argument_positive(job->flags, "--level", &settings->level, error));
    return argument_threads(job->flags, &settings->threads, error);
}

pb_status mesh_of_particles(mesh_job *job, pb_error *error)
{
    liquid_job *liquid = &job->liquid;
    const point_list *list = &liquid->particles.list;
    liquid_surface_settings settings;
    TRY(read_settings(job, &settings, error));
    TRY(read_particles(job, &liquid->particles, error));
    if (!settings.spacing) settings.spacing = job->scale * liquid->particles.spacing;
    liquid->is_estimated = !settings.spacing;
    arena scratch = {0};
    const pb_status status = liquid_surface_make(list->points, 3, list->count, settings,
                                                 job->memory, &scratch, &liquid->surface, error);
    arena_free(&scratch);
    if (status != PB_OK) error_prefix(error, "%s: ", job->flags->scene);
    TRY(status);
    job->mesh = liquid->surface.mesh;
    if (job->mesh.cell_count) return PB_OK;
    return report_warning(&job->report, (origin){.file = job->flags->scene}, "%s",
                          list->count ? "the surface is empty: try a smaller --cell or --level"
                                      : "there are no particles, so the surface is empty");
}

bool holds_particles(mesh_job *job)
{
    load_report quiet = {.memory = job->memory, .error = &(pb_error){0}};
    asset_file file = {job->memory, &quiet, .path = job->flags->scene};
    particle_frame read;
    return particle_file_read(&file, (particle_choice){NULL, -1}, &read) == PB_OK &&
           read.list.count > 0;
}

typedef struct {
    int pieces;
    double area, volume;
    double lower[3], upper[3];
} liquid_survey;

// Each piece's volume is summed about one of its own vertices, since it may be far from the rest.
static bool survey_surface(const cell_mesh *mesh, arena *memory, liquid_survey *found)
{
    const int *pieces = cell_mesh_pieces(mesh, memory);
    if (!pieces) return false;
    *found = (liquid_survey){0};
    for (int v = 0; v < mesh->vertex_count; v++) {
        const double *at = mesh->vertices + 3 * (size_t)v;
        for (int i = 0; i < 3; i++) {
            found->lower[i] = v ? smaller(found->lower[i], at[i]) : at[i];
            found->upper[i] = v ? larger(found->upper[i], at[i]) : at[i];
        }
        found->pieces += pieces[v] == v;
    }
    for (int t = 0; t < mesh->cell_count; t++) {
        const int *corners = mesh->cells + 3 * (size_t)t;
        const vec3 apex = vec3_load(mesh->vertices + 3 * (size_t)pieces[corners[0]]);
        vec3 arms[3];
        for (int i = 0; i < 3; i++)
            arms[i] = vec3_load(mesh->vertices + 3 * (size_t)corners[i]) - apex;
        found->area += cell_measure(mesh, t);
        found->volume += vec3_dot(arms[0], vec3_cross(arms[1], arms[2])) / 6;
    }
    return true;
}

static void print_json(const mesh_job *job, const liquid_survey *found, const char *output)
{
    const particle_frame *read = &job->liquid.particles;
    const liquid_surface_settings *settings = &job->liquid.surface.settings;
    json out = json_begin();
    json_text(&out, "type", "triangle");
    json_number(&out, "vertex_count", job->mesh.vertex_count);
    json_number(&out, "cell_count", job->mesh.cell_count);
    json_number(&out, "piece_count", found->pieces);
    json_numbers(&out, "lower", found->lower, 3);
    json_numbers(&out, "upper", found->upper, 3);
    json_number(&out, "area", found->area);
    json_number(&out, "volume", found->volume);
    json_number(&out, "particle_count", read->list.count);
    json_text(&out, "field", read->field);
    json_number(&out, "frame", (double)read->frame);
    json_number(&out, "frame_count", (double)read->frame_count);
    json_number(&out, "spacing", settings->spacing);
    json_number(&out, "radius", settings->radius);
    json_number(&out, "cell", settings->cell);
    json_number(&out, "level", settings->level);
    json_texts(&out, "warnings", job->report.warnings, job->report.warning_count);
    json_text(&out, "output", output);
    json_end(&out);
}

static void print_text(const mesh_job *job, const liquid_survey *found, const char *output)
{
    const particle_frame *read = &job->liquid.particles;
    const liquid_surface_settings *settings = &job->liquid.surface.settings;
    printf("particles  %d", read->list.count);
    if (read->field) printf(" of %s", printable(job->memory, read->field));
    if (read->frame_count > 1)
        printf(", in frame %ld of 0 to %ld", read->frame, read->frame_count - 1);
    putchar('\n');
    if (read->list.count) {
        printf("spacing    %.4g m%s\n", settings->spacing,
               job->liquid.is_estimated ? ", estimated" : "");
        printf("kernels    %s, of radius %.4g m; level %g, on cells of %.4g m\n",
               settings->is_isotropic ? "isotropic" : "anisotropic", settings->radius,
               settings->level, settings->cell);
    }
    printf("cells      %d triangles", job->mesh.cell_count);
    if (found->pieces > 1) printf(", in %d pieces", found->pieces);
    printf("\nvertices   %d\n", job->mesh.vertex_count);
    if (job->mesh.cell_count) {
        mesh_print_bounds(found->lower, found->upper);
        printf("area       %g m^2\n", found->area);
        printf("volume     %g m^3, which is %.1f%% of the particles'\n", found->volume,
               100 * found->volume / (read->list.count * pow(settings->spacing, 3)));
    }
    if (output) printf("output     %s\n", printable(job->memory, output));
}

pb_status liquid_finish(const mesh_job *job, const char *output, pb_error *error)
{
    liquid_survey found;
    if (!survey_surface(&job->mesh, job->memory, &found)) return error_no_memory(error);
    if (output) TRY(surface_file_write(&job->mesh, job->liquid.surface.normals, output, error));
    (argument_text(job->flags, "--json") ? print_json : print_text)(job, &found, output);
    return PB_OK;
}
