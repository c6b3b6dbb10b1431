#include "src/geometry/sweep.h"

#include "src/base/sort.h"

static int widest_axis(const vec3 *centers, const int *listed, int count)
{
    vec3 sum = VEC3_ZERO, squares = VEC3_ZERO;
    for (int i = 0; i < count; i++) {
        const vec3 offset = centers[listed[i]] - centers[listed[0]];
        sum += offset;
        squares += offset * offset;
    }
    const vec3 spread = squares * (double)count - sum * sum;
    const int axis = spread[1] > spread[0] ? 1 : 0;
    return spread[2] > spread[axis] ? 2 : axis;
}

bool sweep_overlaps(const vec3 *centers, const double *radii, const int *listed, int count,
                    arena *scratch, void (*visit)(void *context, int a, int b), void *context)
{
    sort_item *starts = ARENA_ARRAY(scratch, sort_item, count);
    wide *balls = ARENA_ARRAY(scratch, wide, count); // the centre, and the radius in the last lane
    if (!starts || !balls) return false;
    const int axis = widest_axis(centers, listed, count);
    int finite_count = 0;
    for (int i = 0; i < count; i++) {
        const double start = centers[listed[i]][axis] - radii[listed[i]];
        if (isfinite(start)) starts[finite_count++] = (sort_item){start, listed[i]};
    }
    if (!sort_by_key(starts, finite_count, scratch)) return false;
    for (int i = 0; i < finite_count; i++) {
        balls[i] = centers[starts[i].index];
        balls[i][3] = radii[starts[i].index];
    }
    const wide flip = {1, 1, 1, -1};
    for (int i = 0; i < finite_count; i++) {
        const double end = balls[i][axis] + balls[i][3];
        for (int j = i + 1; j < finite_count && starts[j].key <= end; j++) {
            const wide apart = balls[j] - flip * balls[i]; // the last lane sums the radii
            if (wide_sum(apart * apart * flip) <= 0)
                visit(context, starts[i].index, starts[j].index);
        }
    }
    return true;
}
