#include <math.h>

#include "src/io/meshes/meshes.h"
#include "tools/cli/mesh/sources.h"

pb_status mesh_job_scale(const mesh_job *job, double *coordinates, size_t count, pb_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(coordinates[i] *= job->scale) <= MOST_METRES))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "%s: vertex %zu is too far away: lengths are in metres",
                             job->flags->scene, i / 3);
    return PB_OK;
}

pb_status mesh_of_cells(mesh_job *job, pb_error *error)
{
    const asset_file file = mesh_job_file(job);
    const bool fills = argument_text(job->flags, "--fill");
    TRY(cell_mesh_read(&file, fills ? CUT_QUADRILATERALS : KEEP_QUADRILATERALS, &job->mesh));
    return mesh_job_scale(job, job->mesh.vertices, 3 * (size_t)job->mesh.vertex_count, error);
}

static pb_status choose_body(const mesh_job *job, const pb_mesh **body, pb_error *error)
{
    const pb_model *model = job->loaded->model;
    const char *wanted = argument_text(job->flags, "--body"), *names = "";
    for (int i = 0; (*body = pb_model_mesh(model, i)); i++) {
        if (wanted ? strcmp(wanted, (*body)->name) == 0 : !pb_model_mesh(model, 1)) return PB_OK;
        names = arena_format(job->memory, "%.800s%s%s", names, i ? ", " : "", (*body)->name);
        if (!names) return error_no_memory(error);
    }
    if (!*names)
        return error_set(error, PB_ERROR_ARGUMENT, "%s has no body with a mesh", job->flags->scene);
    return error_set(error, PB_ERROR_ARGUMENT, "--body must name one of the meshes of %s: %s",
                     job->flags->scene, names);
}

// A skin has no field of rest positions, but starts as the output of its own name.
static pb_status read_positions(mesh_job *job, const pb_mesh *body, pb_error *error)
{
    const char *rest = arena_format(job->memory, "%s.rest", body->name);
    if (!rest) return error_no_memory(error);
    pb_field field = pb_model_field(job->loaded->model, rest, NULL);
    if (field < 0) field = pb_model_field(job->loaded->model, body->name, error);
    if (field < 0) return PB_ERROR_ARGUMENT;
    return scene_values(job->loaded, field, &job->mesh.vertices, error);
}

pb_status mesh_of_scene(mesh_job *job, pb_error *error)
{
    const pb_mesh *body;
    TRY(scene_open(job->loaded, (pb_override){0}, error));
    TRY(choose_body(job, &body, error));
    cell_mesh *mesh = &job->mesh;
    *mesh = (cell_mesh){
        .type = word_index("point segment triangle quadrilateral tetrahedron", body->type, false),
        .vertex_count = (int)body->vertex_count,
        .cell_count = (int)body->cell_count,
        .cells = (int *)body->cells,
        .groups = ARENA_ARRAY(job->memory, mesh_group, body->part_count),
        .group_count = (int)body->part_count};
    if (!mesh->groups) return error_no_memory(error);
    if (body->cell_width != (size_t)cell_corners(mesh->type))
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "'%s' has quadratic cells, and mesh files are linear: give it a linear basis",
            body->name);
    for (size_t i = 0; i < body->part_count; i++) {
        const pb_mesh_part *part = &body->parts[i];
        mesh->groups[i] = (mesh_group){part->name, (int *)part->vertices, (int)part->vertex_count,
                                       (int *)part->cells, (int)part->cell_count};
    }
    return read_positions(job, body, error);
}
