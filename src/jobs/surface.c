#include "src/jobs/surface.h"

#include <limits.h>
#include <stdlib.h>

#include "src/io/meshes/surfaces.h"

typedef struct {
    pb_surface shown; // first, so that the two have one address
    arena memory;
} owned_surface;

static pb_status fill_surface(pb_points particles, const pb_surface_options *given,
                              owned_surface *own, pb_error *error)
{
    pb_surface_options options;
    TRY(options_read(&options, sizeof options, given, error));
    if (particles.count) TRY(check_handle(particles.points, "array of particles", error));
    if (particles.count > INT_MAX / 3)
        return error_set(error, PB_ERROR_ARGUMENT, "there are %zu particles, and at most %d may be",
                         particles.count, INT_MAX / 3);
    arena scratch = {0};
    liquid_surface made;
    const pb_status status =
        liquid_surface_make(particles.points, 3, (int)particles.count,
                            surface_settings_of(&options), &own->memory, &scratch, &made, error);
    arena_free(&scratch);
    TRY(status);
    own->shown = (pb_surface){sizeof own->shown,
                              made.mesh.vertices,
                              made.normals,
                              made.mesh.cells,
                              (size_t)made.mesh.vertex_count,
                              (size_t)made.mesh.cell_count,
                              made.settings.spacing};
    return PB_OK;
}

pb_surface *pb_surface_new(pb_points particles, const pb_surface_options *options, pb_error *error)
{
    owned_surface *own = calloc(1, sizeof *own);
    if ((own ? fill_surface(particles, options, own, error) : error_no_memory(error)) == PB_OK)
        return &own->shown;
    pb_surface_free((pb_surface *)own);
    return NULL;
}

void pb_surface_free(pb_surface *surface)
{
    owned_surface *own = (owned_surface *)surface;
    if (own) arena_free(&own->memory);
    free(own);
}

static pb_status check_surface(const pb_surface *surface, pb_error *error)
{
    if (surface->vertex_count > INT_MAX / 3 || surface->triangle_count > INT_MAX / 3)
        return error_set(error, PB_ERROR_ARGUMENT, "a surface has at most %d vertices or triangles",
                         INT_MAX / 3);
    if (surface->vertex_count) {
        TRY(check_handle(surface->vertices, "array of vertices", error));
        TRY(check_handle(surface->normals, "array of normals", error));
    }
    if (surface->triangle_count) TRY(check_handle(surface->triangles, "array of triangles", error));
    for (size_t i = 0; i < 3 * surface->triangle_count; i++)
        if ((size_t)surface->triangles[i] >= surface->vertex_count)
            return error_set(error, PB_ERROR_ARGUMENT,
                             "triangle %zu has vertex %d, and there are %zu vertices", i / 3,
                             surface->triangles[i], surface->vertex_count);
    return PB_OK;
}

pb_status pb_surface_save(const pb_surface *given, const char *path, pb_error *error)
{
    pb_surface surface;
    TRY(check_handle(given, "surface", error));
    TRY(options_read(&surface, sizeof surface, given, error));
    TRY(check_surface(&surface, error));
    TRY(check_handle(path, "path", error));
    const cell_mesh mesh = {CELL_TRIANGLE, (int)surface.vertex_count, (int)surface.triangle_count,
                            (double *)surface.vertices, .cells = (int *)surface.triangles};
    return surface_file_write(&mesh, surface.normals, path, error);
}
