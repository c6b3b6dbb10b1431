#include "src/coupling/pairs/point_bins.h"

#include "src/math/octet.h"

// In spacings. A row of smaller bins would not fill an octet.
static const double LEAST_BIN = 1.7;

enum { MOST_BINS_FOR_A_POINT = 8, SPARE_BINS = 512 };

typedef int32_t bin_place __attribute__((vector_size(4 * sizeof(int32_t))));

static bin_place bin_at(const point_bins *bins, vec3 offset)
{
    const vec3 place = wide_larger(bins->inverse_size * offset, VEC3_ZERO);
    return __builtin_convertvector(wide_smaller(place, bins->last), bin_place);
}

// Bins have this size [m], unless the points are so thin that most would be empty.
static int choose_bins(point_bins *bins, vec3 span, int count, double size)
{
    const double most = fmin((double)MOST_BINS_FOR_A_POINT * count + SPARE_BINS, 1 << 28);
    for (bins->inverse_size = 1 / size;; bins->inverse_size *= 0.8) {
        const vec3 place = bins->inverse_size * span;
        const vec3 last = bins->last = vec3_make(floor(place[0]), floor(place[1]), floor(place[2]));
        if ((last[0] + 1) * (last[1] + 1) * (last[2] + 1) <= most) break;
    }
    bins->row = (int)bins->last[0] + 1;
    bins->layer = bins->row * ((int)bins->last[1] + 1);
    return bins->layer * ((int)bins->last[2] + 1);
}

bool point_bins_make(const member_point *points, int count, double reach, double spacing,
                     arena *memory, point_bins *bins)
{
    const extent box = extent_of_points(points, count);
    const vec3 span = wide_smaller(box.upper - box.lower, wide_splat(1e30));
    reach += 1e-6 * (reach + wide_sum(span)); // for the offsets' rounding
    *bins = (point_bins){extent_grown(box, reach), box.lower, .reach = reach};
    const int bin_count = choose_bins(bins, span, count, larger(reach, LEAST_BIN * spacing));
    int *starts = bins->starts = ARENA_ZEROED(memory, int, bin_count + 1);
    int *homes = ARENA_ARRAY(memory, int, count);
    const size_t room = (size_t)count + OCTET;
    bins->order = ARENA_ZEROED(memory, int, room);
    float *offsets = ARENA_ZEROED(memory, float, 3 * room);
    if (!starts || !homes || !bins->order || !offsets) return false;
    for (int axis = 0; axis < 3; axis++) bins->offsets[axis] = offsets + room * axis;

    const point_bins own = *bins;
    for (int p = 0; p < count; p++) {
        const bin_place at = bin_at(&own, points[p].position - own.origin);
        starts[homes[p] = at[0] + own.row * at[1] + own.layer * at[2]]++;
    }
    for (int b = 0, sum = 0; b <= bin_count; b++) starts[b] = sum += starts[b];
    for (int p = count - 1; p >= 0; p--) {
        const int place = --starts[homes[p]];
        const vec3 offset = points[p].position - own.origin;
        own.order[place] = p;
        for (int axis = 0; axis < 3; axis++) own.offsets[axis][place] = (float)offset[axis];
    }
    return true;
}

int point_bins_near(const point_bins *bins, const extent *box, int *found)
{
    const vec3 lower = box->lower - bins->origin, upper = box->upper - bins->origin;
    const bin_place low = bin_at(bins, lower - bins->reach),
                    high = bin_at(bins, upper + bins->reach);
    const float most = (float)(bins->reach * bins->reach);
    octet lowers[3], uppers[3];
    for (int axis = 0; axis < 3; axis++) {
        lowers[axis] = octet_splat((float)lower[axis]);
        uppers[axis] = octet_splat((float)upper[axis]);
    }
    const point_bins own = *bins;
    int count = 0;
    for (int z = low[2]; z <= high[2]; z++)
        for (int y = low[1]; y <= high[1]; y++) {
            const int *row = own.starts + own.layer * z + own.row * y, end = row[high[0] + 1];
            for (int place = row[low[0]]; place < end; place += OCTET) {
                octet square = {0};
                for (int axis = 0; axis < 3; axis++) {
                    const octet x = octet_load(own.offsets[axis] + place);
                    const octet beyond = octet_greater(
                        octet_greater(lowers[axis] - x, x - uppers[axis]), (octet){0});
                    square = octet_multiply_add(beyond, beyond, square);
                }
                const unsigned bits = octet_bits((square <= most) & (OCTET_NUMBERS < end - place));
                octet_ints numbers;
                memcpy(&numbers, own.order + place, sizeof numbers);
                octet_pack(found + count, numbers, bits);
                count += __builtin_popcount(bits);
            }
        }
    return count;
}
