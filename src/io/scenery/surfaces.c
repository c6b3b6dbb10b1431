// The meshes and hulls of a scenery, each read once.
#include "src/io/mjcf/late_mesh.h"
#include "src/io/scenery/builder.h"
#include "src/io/sources.h"

static pb_status read_mesh(builder *job, const late_mesh *mesh, triangle_mesh *surface)
{
    pb_error failure;
    load_report report = sources_late_report(job->made->model, job->memory, &failure);
    const pb_status status = late_mesh_read(mesh, &report, surface);
    if (status == PB_OK) return PB_OK;
    if (status == PB_ERROR_MEMORY) return error_no_memory(job->error);
    *surface = (triangle_mesh){0};
    const char *warning = arena_format(job->memory, "%s", failure.message);
    ADD(job, job->made->warnings, job->made->warning_count, warning);
    return PB_OK;
}

static pb_status read_hull(builder *job, const mesh_description *mesh, triangle_mesh *surface)
{
    const hull *solid = mesh->hull;
    const int count = solid->first_corners[solid->face_count] - 2 * solid->face_count;
    *surface = (triangle_mesh){.points = ARENA_ARRAY(job->memory, double, 3 * solid->vertex_count),
                               .triangles = ARENA_ARRAY(job->memory, int, 3 * count),
                               .point_count = solid->vertex_count};
    if (!surface->points || !surface->triangles) return error_no_memory(job->error);
    for (int v = 0; v < solid->vertex_count; v++)
        vec3_store(surface->points + 3 * v, solid->center + solid->vertices[v]);
    for (int face = 0; face < solid->face_count; face++)
        for (int k = 0; k < hull_fan_count(solid, face); k++)
            hull_fan_triangle(solid, face, k, surface->triangles + 3 * surface->triangle_count++);
    return PB_OK;
}

pb_status find_surface(builder *job, const late_mesh *mesh, const mesh_description *solid,
                       int *index)
{
    known_surface found = {mesh ? (const void *)mesh : solid, NONE};
    for (size_t i = 0; i < job->known_count; i++) {
        if (job->known[i].source != found.source) continue;
        *index = job->known[i].surface;
        return PB_OK;
    }
    triangle_mesh surface;
    TRY(mesh ? read_mesh(job, mesh, &surface) : read_hull(job, solid, &surface));
    if (surface.triangle_count) {
        found.surface = (int)job->made->surface_count;
        ADD(job, job->made->surfaces, job->made->surface_count, surface);
    }
    ADD(job, job->known, job->known_count, found);
    *index = found.surface;
    return PB_OK;
}
