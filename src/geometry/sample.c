#include "src/geometry/sample.h"

#include <limits.h>

#include "src/base/sort.h"
#include "src/math/random.h"

enum { TILE_SIDE = 8, TILE_POINTS = TILE_SIDE * TILE_SIDE * TILE_SIDE };

// Space is covered by tiles of 8 x 8 x 8 cells, with as many points each.
typedef struct {
    region whole;
    sampling how;
    vec3 corner;      // of cell (0, 0, 0)
    mat3 edges;       // of a cell [m]
    int part;         // whose points are being gathered
    arena *memory;
    point_cloud *cloud;
} filling;

static int count_added(region whole)
{
    int count = 0;
    for (int i = 0; i < whole.count; i++) count += whole.parts[i].combine == COMBINE_ADD;
    return count;
}

// Centres the lattice in the first part. Between the flat faces of a lone part it is stretched to a
// whole number of cells.
static void lay_lattice(filling *job)
{
    const region_part *first = job->whole.parts;
    while (first->combine != COMBINE_ADD) first++;
    const bool is_alone = count_added(job->whole) == 1;
    const vec3 extent = first->upper - first->lower;
    vec3 corner = VEC3_ZERO, edge = VEC3_ZERO;
    for (int i = 0; i < 3; i++) {
        const double cells = larger(1, round(extent[i] / job->how.spacing));
        const bool is_flat = first->type == SHAPE_BOX || (first->type == SHAPE_CYLINDER && i == 2);
        edge[i] = is_alone && is_flat ? extent[i] / cells : job->how.spacing;
        corner[i] = (first->lower[i] + first->upper[i] - cells * edge[i]) / 2;
    }
    job->corner = first->placed.position + mat3_apply(first->placed.axes, corner);
    job->edges = mat3_multiply(first->placed.axes, mat3_diagonal(edge));
}

// In cells from the tile's corner.
static vec3 tile_point(const filling *job, int index, random_stream *stream)
{
    const int x = index % TILE_SIDE, y = index / TILE_SIDE % TILE_SIDE;
    const int z = index / (TILE_SIDE * TILE_SIDE);
    vec3 point = vec3_make(x, y, z);
    for (int i = 0; i < 3; i++)
        point[i] += job->how.method == SAMPLING_REGULAR ? 0.5 : random_between(stream, 0, 1);
    return point;
}

static bool fill_tile(const filling *job, vec3 tile)
{
    random_stream stream = {(uint64_t)job->how.seed};
    for (int i = 0; i < 3; i++) stream = random_branch(stream, (int64_t)tile[i]);
    point_cloud *cloud = job->cloud;
    for (int index = 0; index < TILE_POINTS; index++) {
        const vec3 in_cells = (double)TILE_SIDE * tile + tile_point(job, index, &stream);
        const vec3 point = job->corner + mat3_apply(job->edges, in_cells);
        if (region_owner(job->whole, point) != job->part) continue;
        if (cloud->count == INT_MAX) return false;
        cloud->points =
            arena_extend(job->memory, cloud->points, (size_t)cloud->count, 3 * sizeof(double));
        if (!cloud->points) return false;
        vec3_store(cloud->points + 3 * (size_t)cloud->count++, point);
    }
    return true;
}

// Halves a box of tiles, of which `end` is left out, until it misses the part or is one tile.
static bool fill_tiles(const filling *job, vec3 first, vec3 end)
{
    const region_part *part = &job->whole.parts[job->part];
    const vec3 tiles = end - first;
    const vec3 centre = job->corner + mat3_apply(job->edges, 0.5 * TILE_SIDE * (first + end));
    const double radius = vec3_norm(mat3_apply(job->edges, 0.5 * TILE_SIDE * tiles));
    const vec3 own = mat3_apply_transposed(part->placed.axes, centre - part->placed.position);
    if (wide_any((own + radius < part->lower) | (own - radius > part->upper))) return true;
    int axis = 0;
    for (int i = 1; i < 3; i++)
        if (tiles[i] > tiles[axis]) axis = i;
    if (tiles[axis] == 1) return fill_tile(job, first);
    const double half = floor(tiles[axis] / 2);
    return fill_tiles(job, first, end - (tiles[axis] - half) * vec3_unit(axis)) &&
           fill_tiles(job, first + half * vec3_unit(axis), end);
}

static bool fill_part(const filling *job)
{
    const region_part *part = &job->whole.parts[job->part];
    const vec3 edges[] = {job->edges.x, job->edges.y, job->edges.z};
    vec3 first = VEC3_ZERO, end = VEC3_ZERO;
    for (int i = 0; i < 3; i++) {
        const vec3 across = edges[i] / (TILE_SIDE * vec3_dot(edges[i], edges[i]));
        const double offset = vec3_dot(job->corner, across);
        first[i] = floor(-region_part_reach(part, -across) - offset);
        end[i] = floor(region_part_reach(part, across) - offset) + 1;
    }
    return fill_tiles(job, first, end);
}

bool sample_region(region whole, sampling how, arena *memory, point_cloud *cloud)
{
    cloud->points = NULL;
    cloud->count = 0;
    if (count_added(whole) == 0) return true;
    filling job = {.whole = whole, .how = how, .memory = memory, .cloud = cloud};
    lay_lattice(&job);
    for (job.part = 0; job.part < whole.count; job.part++)
        if (whole.parts[job.part].combine == COMBINE_ADD && !fill_part(&job)) return false;
    if (cloud->count > 0 || how.method == SAMPLING_REGULAR) return true;
    how.method = SAMPLING_REGULAR; // chance may miss what has room for one point
    return sample_region(whole, how, memory, cloud);
}

// The bits of the cell's three numbers, interleaved: 51 in all, which a double holds.
static double curve_key(vec3 in_cells)
{
    enum { BITS = 17 };
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t cell = (uint64_t)clamp(in_cells[axis], 0, (1 << BITS) - 1);
        for (int bit = 0; cell >> bit; bit++) key |= (cell >> bit & 1) << (3 * bit + axis);
    }
    return (double)key;
}

bool sample_order(point_cloud *cloud, vec3 corner, double cell, arena *scratch)
{
    const size_t count = (size_t)cloud->count;
    const arena_mark mark = arena_position(scratch);
    sort_item *items = ARENA_ARRAY(scratch, sort_item, count);
    const double *before = arena_copy(scratch, cloud->points, 3 * count * sizeof(double));
    if (!items || !before) return false;
    for (size_t i = 0; i < count; i++)
        items[i] = (sort_item){curve_key((vec3_load(before + 3 * i) - corner) / cell), (int)i};
    if (!sort_by_key(items, cloud->count, scratch)) return false;
    for (size_t i = 0; i < count; i++)
        vec3_store(cloud->points + 3 * i, vec3_load(before + 3 * (size_t)items[i].index));
    arena_rewind(scratch, mark);
    return true;
}
