#include "src/geometry/sweep.h"

#include "src/base/sort.h"
#include "src/geometry/box_tree.h"

// A ball costs the tree about as much as so many tries cost the sweep.
enum { TRIES_OF_A_BALL = 128 };

// In the order of their starts along the axis.
typedef struct {
    const sort_item *starts;
    const wide *balls; // the centre, and the radius in the last lane
    int count, axis;
    void (*visit)(void *context, int a, int b);
    void *context;
} ball_row;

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

static inline bool starts_within(const ball_row *row, int i, int j)
{
    return j < row->count && row->starts[j].key <= row->balls[i][row->axis] + row->balls[i][3];
}

static inline void try_pair(const ball_row *row, int i, int j)
{
    const wide flip = {1, 1, 1, -1};
    const wide apart = row->balls[j] - flip * row->balls[i]; // the last lane sums the radii
    if (wide_sum(apart * apart * flip) <= 0)
        row->visit(row->context, row->starts[i].index, row->starts[j].index);
}

// Counts the sweep's tries in strides, and so in O(n).
static bool is_crowded(const ball_row *row)
{
    for (int i = 0, strides = 0; i < row->count; i++)
        for (int j = i + TRIES_OF_A_BALL; starts_within(row, i, j); j += TRIES_OF_A_BALL)
            if (++strides > row->count / 2) return true;
    return false;
}

static void try_boxes(void *context, int a, int b)
{
    const int i = a < b ? a : b, j = a < b ? b : a;
    if (starts_within(context, i, j)) try_pair(context, i, j);
}

static bool search_tree(ball_row row, arena *scratch)
{
    extent *boxes = ARENA_ARRAY(scratch, extent, row.count);
    if (!boxes) return false;
    for (int i = 0; i < row.count; i++) {
        const wide ball = row.balls[i];
        const vec3 center = vec3_make(ball[0], ball[1], ball[2]);
        boxes[i] = extent_grown((extent){center, center}, (1 + 1e-9) * ball[3]); // for round-off
    }
    box_tree tree;
    if (!box_tree_build(boxes, NULL, row.count, scratch, scratch, &tree)) return false;
    box_tree_pairs(&tree, &tree, try_boxes, &row);
    return true;
}

bool sweep_overlaps(const vec3 *centers, const double *radii, const int *listed, int count,
                    arena *scratch, void (*visit)(void *context, int a, int b), void *context)
{
    sort_item *starts = ARENA_ARRAY(scratch, sort_item, count);
    wide *balls = ARENA_ARRAY(scratch, wide, count);
    if (!starts || !balls) return false;
    const int axis = widest_axis(centers, listed, count);
    int finite_count = 0;
    for (int i = 0; i < count; i++) {
        const double start = centers[listed[i]][axis] - radii[listed[i]];
        if (isfinite(start + wide_sum(centers[listed[i]])))
            starts[finite_count++] = (sort_item){start, listed[i]};
    }
    if (!sort_by_key(starts, finite_count, scratch)) return false;
    for (int i = 0; i < finite_count; i++) {
        balls[i] = centers[starts[i].index];
        balls[i][3] = radii[starts[i].index];
    }
    const ball_row row = {starts, balls, finite_count, axis, visit, context};
    if (is_crowded(&row)) return search_tree(row, scratch);
    for (int i = 0; i < finite_count; i++)
        for (int j = i + 1; starts_within(&row, i, j); j++) try_pair(&row, i, j);
    return true;
}
