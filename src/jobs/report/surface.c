// Vertex clustering: the points in each cell of a grid become their mean, and the triangles that
// lose a corner are dropped. The finest grid only joins points that coincide.
#include "src/jobs/report/surface.h"

#include "src/jobs/report/record.h"

enum { FINEST_GRID = UINT16_MAX, FIRST_COARSE_GRID = 1024, COARSEST_GRID = 8 };

typedef struct {
    const triangle_mesh *mesh;
    vec3 lower, extent;
    size_t slot_count; // of the hash table from cells to clusters: a power of two
    uint64_t *cells;   // 0 is an empty slot
    int *slot_clusters;
    int *clusters; // of each point
    wide *sums;    // of each cluster's points, with their count in the last lane
    int cluster_count;
    size_t triangle_count;
} clustering;

static bool survives(const clustering *job, int triangle)
{
    const int *corners = job->mesh->triangles + 3 * (size_t)triangle;
    const int a = job->clusters[corners[0]], b = job->clusters[corners[1]];
    const int c = job->clusters[corners[2]];
    return a != b && b != c && c != a;
}

static int cluster_of(clustering *job, uint64_t cell)
{
    size_t slot = (size_t)(cell * 0x9e3779b97f4a7c15U >> 32) & (job->slot_count - 1);
    while (job->cells[slot] && job->cells[slot] != cell) slot = (slot + 1) & (job->slot_count - 1);
    if (!job->cells[slot]) {
        job->cells[slot] = cell;
        job->sums[job->cluster_count] = VEC3_ZERO;
        job->slot_clusters[slot] = job->cluster_count++;
    }
    return job->slot_clusters[slot];
}

// `grid` is the number of cells along the longest side.
static void cluster(clustering *job, int grid)
{
    const double longest = larger(job->extent[0], larger(job->extent[1], job->extent[2]));
    memset(job->cells, 0, job->slot_count * sizeof *job->cells);
    job->cluster_count = 0;
    for (int i = 0; i < job->mesh->point_count; i++) {
        const vec3 point = vec3_load(job->mesh->points + 3 * (size_t)i) - job->lower;
        uint64_t cell = 1;
        for (int axis = 0; axis < 3; axis++)
            cell = cell << 16 | (uint64_t)(point[axis] / longest * grid);
        job->clusters[i] = cluster_of(job, cell);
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
    for (int i = 0; i < job->cluster_count; i++)
        for (int axis = 0; axis < 3; axis++)
            pack_add(&list, UINT16_MAX * job->sums[i][axis] / job->sums[i][3] / job->extent[axis]);
    pack_close(&list);
    list = pack_open(stream, "triangles", job->cluster_count > UINT16_MAX ? PACK_U32 : PACK_U16);
    for (int t = 0; t < job->mesh->triangle_count; t++)
        for (int k = 0; k < 3 && survives(job, t); k++)
            pack_add(&list, job->clusters[job->mesh->triangles[3 * (size_t)t + k]]);
    pack_close(&list);
    if (job->mesh->colors) write_colors(job, stream);
    record_close(stream);
}

bool surface_write(const triangle_mesh *mesh, size_t limit, FILE *stream)
{
    clustering job = {.mesh = mesh, .slot_count = 2};
    while (job.slot_count < 2 * (size_t)mesh->point_count) job.slot_count *= 2;
    arena memory = {0};
    job.cells = ARENA_ARRAY(&memory, uint64_t, job.slot_count);
    job.slot_clusters = ARENA_ARRAY(&memory, int, job.slot_count);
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
