#include "src/geometry/surface/liquid_surface.h"

#include <limits.h>
#include <omp.h>

#include "src/base/memory.h"
#include "src/base/threads.h"
#include "src/geometry/surface/blocks.h"
#include "src/geometry/surface/spacing.h"

// [m] the squares of other lengths are out of single precision's range, or nearly so.
#define LEAST_LENGTH 1e-12
#define MOST_LENGTH 1e12

#define FARTHEST_NODE 0x1p44 // beyond this, a double cannot tell a vertex from its nodes
#define ROUND_LEVEL 0.5
#define STRETCHED_LEVEL 0.1 // flat kernels are thin, and the boundary is near their foot

enum { PARTICLES_PER_THREAD = 500 };

static pb_status check_length(const char *name, double length, pb_error *error)
{
    if (length >= LEAST_LENGTH && length <= MOST_LENGTH) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "the %s is %g m, outside %g to %g", name, length,
                     LEAST_LENGTH, MOST_LENGTH);
}

static pb_status check_positions(const double *positions, size_t stride, int count, double cell,
                                 pb_error *error)
{
    const double farthest = smaller(FARTHEST_NODE * cell, DBL_MAX);
    for (int p = 0; p < count; p++) {
        const vec3 at = vec3_load(positions + stride * (size_t)p);
        if (!wide_any(~(wide_absolute(at) <= farthest))) continue;
        if (wide_any(~(wide_absolute(at) <= DBL_MAX)))
            return error_set(error, PB_ERROR_ARGUMENT, "particle %d is not finite: (%g, %g, %g)", p,
                             at[0], at[1], at[2]);
        return error_set(error, PB_ERROR_ARGUMENT,
                         "particle %d at (%g, %g, %g) is too far away: a grid with cells of %g m "
                         "reaches %g m",
                         p, at[0], at[1], at[2], cell, farthest);
    }
    return PB_OK;
}

static pb_status estimate_spacing(const double *positions, size_t stride, int count,
                                  liquid_surface_settings *settings, pb_error *error)
{
    TRY(check_positions(positions, stride, count, INFINITY, error));
    settings->spacing = particle_spacing_estimate(positions, stride, count, settings->threads);
    if (settings->spacing >= LEAST_LENGTH) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "give the spacing: it cannot be estimated, since %s",
                     count == 1 ? "there is one particle" : "most of the particles coincide");
}

static pb_status fill_defaults(liquid_surface_settings *settings, pb_error *error)
{
    TRY(check_length("spacing", settings->spacing, error));
    if (settings->radius == 0) settings->radius = 2 * settings->spacing;
    TRY(check_length("radius", settings->radius, error));
    if (settings->cell == 0) settings->cell = settings->spacing / 2;
    TRY(check_length("cell", settings->cell, error));
    if (settings->level == 0)
        settings->level = settings->is_isotropic ? ROUND_LEVEL : STRETCHED_LEVEL;
    if (!(settings->level >= 0.01 && settings->level < 1))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the level is %g: it must be at least 0.01, and below the bulk's 1",
                         settings->level);
    if (settings->radius > MOST_CELLS_IN_RADIUS * settings->cell ||
        settings->cell > 4 * settings->radius)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the cell is %g m, outside %g to %g: from 1/%d of the kernels' radius to "
                         "4 times it",
                         settings->cell, settings->radius / MOST_CELLS_IN_RADIUS,
                         4 * settings->radius, MOST_CELLS_IN_RADIUS);
    return PB_OK;
}

// A thread keeps what it finds in an arena of its own, since the sizes are not known before.
typedef struct {
    block_field field;
    arena memory;
} block_worker;

static void march_blocks(const surface_grid *grid, block_worker *workers, int threads)
{
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (int b = 0; b < grid->block_count; b++) {
        block_worker *own = &workers[omp_get_thread_num()];
        surface_block *block = &grid->blocks[b];
        if (own->memory.failed) continue;
        block_field_sum(grid, block, &own->field);
        if (block_march(grid, &own->field, &own->memory, block) && block->vertex_count)
            (void)block_find_vertices(grid, &own->field, &own->memory, block);
    }
}

static pb_status refuse_size(const liquid_surface *surface, pb_error *error)
{
    return error_set(error, PB_ERROR_MEMORY, "out of memory: choose a cell larger than %g m",
                     surface->settings.cell);
}

static pb_status make_room(surface_grid *grid, double most_bytes, arena *memory,
                           liquid_surface *surface, pb_error *error)
{
    const double triangle_bytes = 3 * (sizeof(int) + sizeof(double)); // with half a vertex
    const int most = (int)smaller(INT_MAX / 3.0, most_bytes / triangle_bytes);
    cell_mesh *mesh = &surface->mesh;
    for (surface_block *block = grid->blocks; block < grid->blocks + grid->block_count; block++) {
        if (block->triangle_count > most - mesh->cell_count) return refuse_size(surface, error);
        block->first_vertex = mesh->vertex_count;
        block->first_triangle = mesh->cell_count;
        mesh->vertex_count += block->vertex_count;
        mesh->cell_count += block->triangle_count;
    }
    mesh->vertices = ARENA_ARRAY(memory, double, 3 * (size_t)mesh->vertex_count);
    surface->normals = ARENA_ARRAY(memory, double, 3 * (size_t)mesh->vertex_count);
    mesh->cells = ARENA_ARRAY(memory, int, 3 * (size_t)mesh->cell_count);
    return mesh->vertices && surface->normals && mesh->cells ? PB_OK : error_no_memory(error);
}

static void write_block(const surface_grid *grid, const surface_block *block,
                        const liquid_surface *surface)
{
    const vec3 origin = vec3_load(block->origin);
    for (int v = 0; v < block->vertex_count; v++) {
        const float *at = block->vertices[v].at, *normal = block->vertices[v].normal;
        const size_t place = 3 * ((size_t)block->first_vertex + (size_t)v);
        vec3_store(surface->mesh.vertices + place,
                   surface->settings.cell * (origin + vec3_make(at[0], at[1], at[2])));
        vec3_store(surface->normals + place,
                   vec3_normalize(vec3_make(normal[0], normal[1], normal[2])));
    }
    block_write_triangles(grid, block, surface->mesh.cells);
}

static pb_status mesh_grid(surface_grid *grid, int threads, arena *memory, arena *scratch,
                           liquid_surface *surface, pb_error *error)
{
    block_worker *workers = ARENA_ARRAY(scratch, block_worker, threads);
    if (!workers) return error_no_memory(error);
    const double most_bytes = memory_available().bytes / 2; // for the blocks, and for the mesh
    for (int t = 0; t < threads; t++)
        workers[t].memory = (arena){.cap = (size_t)smaller(most_bytes / threads, 0x1p62)};
    march_blocks(grid, workers, threads);
    bool has_failed = false;
    for (int t = 0; t < threads; t++) has_failed |= workers[t].memory.failed;
    const pb_status status = has_failed ? refuse_size(surface, error)
                                        : make_room(grid, most_bytes, memory, surface, error);
    if (status == PB_OK) {
#pragma omp parallel for num_threads(threads) schedule(dynamic)
        for (int b = 0; b < grid->block_count; b++)
            if (grid->blocks[b].rows) write_block(grid, &grid->blocks[b], surface);
    }
    for (int t = 0; t < threads; t++) arena_free(&workers[t].memory);
    return status;
}

static pb_status reconstruct(const double *positions, size_t stride, int count, arena *memory,
                             arena *scratch, liquid_surface *surface, pb_error *error)
{
    const liquid_surface_settings *settings = &surface->settings;
    surface_kernel *kernels;
    TRY(check_positions(positions, stride, count, settings->cell, error));
    TRY(surface_kernels_make(positions, stride, count, settings, scratch, &kernels, error));
    surface_grid grid = {kernels, .level = (float)settings->level,
                         .is_isotropic = settings->is_isotropic};
    cube_cases_build(grid.cases);
    if (!surface_grid_find_blocks(&grid, count, scratch)) return error_no_memory(error);
    return mesh_grid(&grid, settings->threads, memory, scratch, surface, error);
}

pb_status liquid_surface_make(const double *positions, size_t stride, int count,
                              liquid_surface_settings settings, arena *memory, arena *scratch,
                              liquid_surface *surface, pb_error *error)
{
    TRY(choose_threads(settings.threads, &settings.threads, error));
    if (settings.threads > count / PARTICLES_PER_THREAD)
        settings.threads = count / PARTICLES_PER_THREAD + 1;
    if (count && settings.spacing == 0)
        TRY(estimate_spacing(positions, stride, count, &settings, error));
    if (settings.spacing != 0) TRY(fill_defaults(&settings, error));
    liquid_surface made = {.mesh.type = CELL_TRIANGLE, .settings = settings};
    const arena_mark mark = arena_position(scratch);
    const pb_status status =
        count ? reconstruct(positions, stride, count, memory, scratch, &made, error) : PB_OK;
    arena_rewind(scratch, mark);
    if (status == PB_OK) *surface = made;
    return status;
}
