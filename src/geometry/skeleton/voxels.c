#include "src/geometry/skeleton/voxels.h"

#include "src/geometry/extent.h"

enum { USUAL_VOXELS = 16000, MOST_PLACES = 1 << 21, SMOOTHINGS = 3 };

// Along a side. Tracing a needle takes time as the square of its voxels.
enum { MOST_IN_A_ROW = 4096 };

// [sides] about how far beyond the surface the nearest empty cube has its centre.
#define OVERSHOOT 0.25

static extent bounds_of(region whole)
{
    extent box = EXTENT_EMPTY;
    for (const region_part *part = whole.parts; part < whole.parts + whole.count; part++)
        for (int i = 0; i < 3 && part->combine == COMBINE_ADD; i++) {
            box.lower[i] = smaller(box.lower[i], -region_part_reach(part, -vec3_unit(i)));
            box.upper[i] = larger(box.upper[i], region_part_reach(part, vec3_unit(i)));
        }
    return box;
}

// Odd numbers, so that a symmetric solid has voxels on its axes.
static vec3 count_places(extent box, double side)
{
    vec3 counts = VEC3_ZERO;
    for (int i = 0; i < 3; i++) counts[i] = 2 * ceil((box.upper[i] - box.lower[i]) / side / 2) + 3;
    return counts;
}

static bool find_voxels(region whole, double volume, arena *memory, voxel_set *voxels)
{
    const extent box = bounds_of(whole);
    const vec3 span = box.upper - box.lower;
    const double longest = larger(span[0], larger(span[1], span[2]));
    double side = larger(cbrt(volume / USUAL_VOXELS), longest / MOST_IN_A_ROW);
    vec3 counts = count_places(box, side);
    while (counts[0] * counts[1] * counts[2] > MOST_PLACES) counts = count_places(box, side *= 1.1);
    const int row = (int)counts[0], plane = row * (int)counts[1], size = plane * (int)counts[2];
    *voxels = (voxel_set){
        .side = side, .numbers = ARENA_ARRAY(memory, int, size), .strides = {1, row, plane}};
    if (!voxels->numbers) return false;
    const vec3 corner = (box.lower + box.upper - side * (counts - vec3_make(1, 1, 1))) / 2;
    for (int place = 0; place < size; place++) {
        const int y = place % plane / row, z = place / plane;
        const vec3 centre = corner + side * vec3_make(place % row, y, z);
        voxels->numbers[place] = region_owner(whole, centre) == NO_PART ? -1 : voxels->count;
        if (voxels->numbers[place] < 0) continue;
        const size_t count = (size_t)voxels->count++;
        voxels->centres = arena_extend(memory, voxels->centres, count, sizeof centre);
        voxels->places = arena_extend(memory, voxels->places, count, sizeof place);
        if (memory->failed) return false;
        voxels->centres[count] = centre;
        voxels->places[count] = place;
    }
    return true;
}

// One axis of the exact distance transform, on squares in sides. An empty place ends the search.
static void shorten_along(const voxel_set *voxels, int stride, const double *from, double *to)
{
    for (int v = 0; v < voxels->count; v++) {
        to[v] = from[v];
        for (int k = 1; (double)k * k < to[v]; k++)
            for (int sign = -1; sign <= 1; sign += 2) {
                const int other = voxels->numbers[voxels->places[v] + sign * k * stride];
                to[v] = smaller(to[v], (double)k * k + (other < 0 ? 0 : from[other]));
            }
    }
}

static void smooth(const voxel_set *voxels, const double *from, double *to)
{
    for (int v = 0; v < voxels->count; v++) {
        to[v] = 0;
        for (int way = 0; way < VOXELS_AROUND; way++) {
            const int other = voxel_beside(voxels, v, way);
            if (other >= 0) to[v] += from[other] / VOXELS_AROUND;
        }
    }
}

bool voxels_fill(region whole, arena *memory, voxel_set *voxels)
{
    *voxels = (voxel_set){0};
    const double volume = region_volume(whole);
    if (!(volume > 0)) return true;
    if (!find_voxels(whole, volume, memory, voxels)) return false;
    const size_t count = (size_t)voxels->count;
    double *depths = voxels->depths = ARENA_ARRAY(memory, double, count);
    double *ridges = voxels->ridges = ARENA_ARRAY(memory, double, count);
    double *spare = ARENA_ARRAY(memory, double, count);
    if (!depths || !ridges || !spare) return false;
    for (size_t v = 0; v < count; v++) depths[v] = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        shorten_along(voxels, voxels->strides[axis], memcpy(spare, depths, sizeof *spare * count),
                      depths);
    for (size_t v = 0; v < count; v++)
        ridges[v] = depths[v] = (sqrt(depths[v]) - OVERSHOOT) * voxels->side;
    for (int pass = 0; pass < SMOOTHINGS; pass++)
        smooth(voxels, memcpy(spare, ridges, sizeof *spare * count), ridges);
    return true;
}
