// Vertex clustering: the points in each cell of a grid become their mean, and the triangles that
// lose a corner are dropped. The finest grid only joins points that coincide.
#include "src/jobs/report/surface.h"

#include "src/base/key_table.h"
#include "src/jobs/report/record.h"

enum { FINEST_GRID = UINT16_MAX, FIRST_COARSE_GRID = 1024, COARSEST_GRID = 8 };

typedef struct {
    const triangle_mesh *mesh;
    vec3 lower, extent;
    key_table cells; // numbers the clusters
    int *clusters;   // of each point
    wide *sums;      // of each cluster's points, with their count in the last lane
    size_t triangle_count;
} clustering;

static bool survives(const clustering *job, int triangle)
{
    const int *corners = job->mesh->triangles + 3 * (size_t)triangle;
    const int a = job->clusters[corners[0]], b = job->clusters[corners[1]];
    const int c = job->clusters[corners[2]];
    return a != b && b != c && c != a;
}

// `grid` is the number of cells along the longest side.
static void cluster(clustering *job, int grid)
{
    const double longest = larger(job->extent[0], larger(job->extent[1], job->extent[2]));
    const size_t most = (size_t)job->mesh->point_count;
    job->cells = key_table_on(job->cells.keys, job->cells.slots, most);
    memset(job->sums, 0, sizeof *job->sums * most);
    for (int i = 0; i < job->mesh->point_count; i++) {
        const vec3 point = vec3_load(job->mesh->points + 3 * (size_t)i) - job->lower;
        uint64_t cell = 0;
        for (int axis = 0; axis < 3; axis++)
            cell = cell << 16 | (uint64_t)(point[axis] / longest * grid);
        job->clusters[i] = key_table_enter(&job->cells, cell);
        job->sums[job->clusters[i]] += point + (wide){0, 0, 0, 1};
    }
    job->triangle_count = 0;
    for (int t = 0; t < job->mesh->triangle_count; t++) job->triangle_count += survives(job, t);
}

// Each run of triangles with one colour, as the number of its end and its colour.
static void write_colors(const clustering *job, FILE *stream)
{
    const uint32_t *colors = job->mesh->colors;
    packer list = pack_open(stream, "colorRuns", PACK_U32);
    for (int t = 0, kept = 0; t < job->mesh->triangle_count; t++) {
        kept += survives(job, t);
        if (t + 1 < job->mesh->triangle_count && colors[t + 1] == colors[t]) continue;
        pack_add(&list, kept);
        pack_add(&list, colors[t]);
    }
    pack_close(&list);
}

// A point is lower + extent * its numbers / 65535.
static void write_clusters(const clustering *job, FILE *stream)
{
    double box[6];
    vec3_store(box, job->lower);
    vec3_store(box + 3, job->extent);
    record_open(stream, "surface");
    record_numbers(stream, "box", box, 6);
    packer list = pack_open(stream, "points", PACK_U16);
    for (int i = 0; i < job->cells.count; i++)
        for (int axis = 0; axis < 3; axis++)
            pack_add(&list, UINT16_MAX * job->sums[i][axis] / job->sums[i][3] / job->extent[axis]);
    pack_close(&list);
    list = pack_open(stream, "triangles", job->cells.count > UINT16_MAX ? PACK_U32 : PACK_U16);
    for (int t = 0; t < job->mesh->triangle_count; t++)
        for (int k = 0; k < 3 && survives(job, t); k++)
            pack_add(&list, job->clusters[job->mesh->triangles[3 * (size_t)t + k]]);
    pack_close(&list);
    if (job->mesh->colors) write_colors(job, stream);
    record_close(stream);
}

bool surface_write(const triangle_mesh *mesh, size_t limit, FILE *stream)
{
    arena memory = {0};
    clustering job = {.mesh = mesh, .cells = key_table_new((size_t)mesh->point_count, &memory)};
    job.clusters = ARENA_ARRAY(&memory, int, mesh->point_count);
    job.sums = ARENA_ARRAY(&memory, wide, mesh->point_count);
    const bool has_memory = !memory.failed;
    if (has_memory) {
        vec3 upper;
        mesh_bounds(mesh, vec3_make(1, 1, 1), POSE_IDENTITY, &job.lower, &upper);
        for (int axis = 0; axis < 3; axis++)
            job.extent[axis] = larger(upper[axis] - job.lower[axis], TINY);
        cluster(&job, FINEST_GRID);
        for (int grid = FIRST_COARSE_GRID; job.triangle_count > limit && grid >= COARSEST_GRID;
             grid = grid * 3 / 4)
            cluster(&job, grid);
        write_clusters(&job, stream);
    }
    arena_free(&memory);
    return has_memory;
}
