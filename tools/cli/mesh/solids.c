#include "src/geometry/meshing/lattice.h"
#include "src/geometry/meshing/tetrahedra.h"
#include "src/io/asset/mesh.h"
#include "src/io/path.h"
#include "tools/cli/mesh/sources.h"

static pb_status fill(mesh_job *job, region_part *part, pb_error *error)
{
    const char *path = job->flags->scene, *warning;
    part->form.shape.axes = MAT3_IDENTITY;
    region_part_bound(part);
    const region whole = {part, 1};
    const double spacing = job->spacing ? job->spacing : cbrt(region_volume(whole) / USUAL_BLOCKS);
    if (tetrahedra_fill(whole, spacing, job->memory, &job->mesh, &warning, error) != PB_OK) {
        if (path) error_prefix(error, "%s: ", path);
        return error->status;
    }
    if (!warning) return PB_OK;
    return report_warning(&job->report, (origin){.file = path ? path : "--shape"}, "%s", warning);
}

pb_status mesh_of_shape(mesh_job *job, pb_error *error)
{
    static const char *const meanings[] = {
        "its radius", "its radius and half the length between its ends' centres", "its three radii",
        "its radius and half its length", "its three half widths"};
    int choice = 0;
    TRY(argument_choice(job->flags, "--shape", "sphere capsule ellipsoid cylinder box", &choice,
                        error));
    region_part part = {.form.type = SHAPE_SPHERE + choice};
    const char *text = argument_text(job->flags, "--size");
    pb_numbers size = {0};
    if (text && read_number_list(job->memory, text, &size, error) != PB_OK) {
        error_prefix(error, "--size: ");
        return error->status;
    }
    bool is_sound = size.length == (size_t)shape_size_count(part.form.type);
    for (size_t i = 0; i < size.length && is_sound; i++) {
        part.form.shape.size[i] = size.data[i];
        is_sound = size.data[i] >= 1 / MOST_METRES && size.data[i] <= MOST_METRES;
    }
    if (!is_sound)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "this %s needs --size with %s, in metres above 0",
                         shape_name(part.form.type), meanings[choice]);
    part.volume = shape_measure(part.form.type, part.form.shape.size, false);
    return fill(job, &part, error);
}

// Of a file of tetrahedra, their boundary.
static pb_status read_surface(mesh_job *job, triangle_mesh *surface, pb_error *error)
{
    asset_file file = mesh_job_file(job);
    const char *extension = path_extension(file.path);
    if (word_index(SURFACE_EXTENSIONS, extension, true) >= 0) {
        TRY(mesh_read(&file, word_index(MESH_EXTENSIONS, extension, true), surface));
        return mesh_job_scale(job, surface->points, 3 * (size_t)surface->point_count, error);
    }
    TRY(mesh_of_cells(job, error));
    mesh_boundary boundary = {.facets = job->mesh};
    if (job->mesh.type == CELL_TETRAHEDRON &&
        !cell_mesh_boundary(&job->mesh, job->memory, &boundary))
        return error_no_memory(error);
    if (boundary.facets.type != CELL_TRIANGLE)
        return asset_error(&file, "%s", "has no surface to fill");
    *surface = (triangle_mesh){.points = job->mesh.vertices,
                               .triangles = boundary.facets.cells,
                               .point_count = job->mesh.vertex_count,
                               .triangle_count = boundary.facets.cell_count};
    return PB_OK;
}

pb_status mesh_of_surface(mesh_job *job, pb_error *error)
{
    const asset_file file = mesh_job_file(job);
    triangle_mesh surface;
    solid_mesh solid;
    TRY(read_surface(job, &surface, error));
    const solid_mesh_status status =
        solid_mesh_build(surface.points, surface.point_count, surface.triangles,
                         surface.triangle_count, job->memory, &solid);
    if (status == SOLID_MESH_NO_MEMORY) return error_no_memory(error);
    if (status != SOLID_MESH_OK)
        return asset_error(&file, "%s", "has no inside to fill: it is flat, or mostly open");
    if (solid.gap_count)
        TRY(report_warning(&job->report, (origin){.file = file.path},
                           "it has %d open edges, and is filled as if its holes were closed",
                           solid.gap_count));
    region_part part = {
        .form = {.shape.size = vec3_make(1, 1, 1), .type = SHAPE_MESH, .solid = &solid},
        .vertices = surface.points,
        .vertex_count = surface.point_count,
        .volume = solid.volume};
    return fill(job, &part, error);
}
