#include "src/geometry/meshing/planar/loops.h"

#include <stdlib.h>

#define MOST_COORDINATE 1e12 // [m]
#define LEAST_UNIT 0x1p-60   // [m]
// A coordinate below this many units is zero, which keeps the predicates from underflow.
#define NEGLIGIBLE 0x1p-100

#define refuse(error, ...) error_set(error, PB_ERROR_ARGUMENT, __VA_ARGS__)

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static pb_status name_loops(const polygon *shape, arena *memory, loop_edges *loops, pb_error *error)
{
    const int count = shape->loop_count;
    const char **names = loops->names = ARENA_ARRAY(memory, const char *, count + 1);
    if (!names) return error_no_memory(error);
    int holes = 0, outlines = 0;
    for (int i = 0; i < count; i++) {
        const polygon_loop *loop = &shape->loops[i];
        const int number = loop->is_hole ? holes++ : outlines++;
        names[i] = loop->name      ? loop->name
                   : loop->is_hole ? arena_format(memory, "hole%d", number)
                   : number        ? arena_format(memory, "outline%d", number)
                                   : "outline";
        if (!names[i]) return error_no_memory(error);
    }
    if (outlines == 0) return refuse(error, "the polygon has no outline");

    names[count] = "boundary";
    const char **sorted = arena_copy(memory, names, sizeof *names * (count + 1));
    if (!sorted) return error_no_memory(error);
    qsort(sorted, count + 1, sizeof *sorted, compare_names);
    for (int i = 0; i < count; i++)
        if (strcmp(sorted[i], sorted[i + 1]) == 0)
            return refuse(error, "two parts of the polygon are named '%.100s'", sorted[i]);
    return PB_OK;
}

static pb_status choose_unit(const polygon *shape, loop_edges *loops, pb_error *error)
{
    double largest = LEAST_UNIT;
    for (int i = 0; i < shape->loop_count; i++)
        for (int k = 0; k < 2 * shape->loops[i].count; k++) {
            const double value = shape->loops[i].points[k];
            if (!(fabs(value) <= MOST_COORDINATE))
                return refuse(error,
                              "point %d of '%.100s' has the coordinate %g, which must be finite "
                              "and at most %g m in size",
                              k / 2, loops->names[i], value, MOST_COORDINATE);
            largest = larger(largest, fabs(value));
        }
    loops->unit = ldexp(2, ilogb(largest));
    return PB_OK;
}

static vec2 point_of(const polygon_loop *loop, int k, double unit)
{
    const double x = loop->points[2 * k] / unit, y = loop->points[2 * k + 1] / unit;
    return (vec2){fabs(x) < NEGLIGIBLE ? 0 : x, fabs(y) < NEGLIGIBLE ? 0 : y};
}

// A loop that does not meet itself is convex at its first corner from the left and below.
static bool is_clockwise(const segment2 *edges, int count)
{
    int first = 0;
    for (int k = 1; k < count; k++) {
        const vec2 at = edges[k].from, best = edges[first].from;
        if (at.x < best.x || (at.x == best.x && at.y < best.y)) first = k;
    }
    return vec2_turn(edges[(first + count - 1) % count].from, edges[first].from, edges[first].to) <
           0;
}

static pb_status add_loop(const polygon *shape, int index, loop_edges *loops, pb_error *error)
{
    const polygon_loop *loop = &shape->loops[index];
    const double unit = loops->unit;
    int count = loop->count;
    if (count > 1 &&
        segment2_length((segment2){point_of(loop, 0, unit), point_of(loop, count - 1, unit)}) <=
            LOOP_RESOLUTION)
        count--;
    if (count < 3)
        return refuse(error, "'%.100s' needs at least 3 different points, and has %d",
                      loops->names[index], count);

    const int first = loops->count;
    segment2 *edges = loops->edges + first;
    for (int k = 0; k < count; k++) {
        edges[k] = (segment2){point_of(loop, k, unit), point_of(loop, (k + 1) % count, unit)};
        if (segment2_length(edges[k]) <= LOOP_RESOLUTION)
            return refuse(error, "points %d and %d of '%.100s' are the same, (%g, %g)", k,
                          (k + 1) % count, loops->names[index], unit * edges[k].from.x,
                          unit * edges[k].from.y);
    }
    const bool is_reversed = is_clockwise(edges, count) != loop->is_hole;
    for (int k = 0; k < count; k++) {
        if (is_reversed) edges[k] = (segment2){edges[k].to, edges[k].from};
        const int next = (k + (is_reversed ? count - 1 : 1)) % count;
        loops->links[loops->count++] = (edge_link){index, k, first + next};
    }
    return PB_OK;
}

typedef struct {
    const loop_edges *loops;
    double margin;
    int edge, other; // the lowest later edge that meets this one, or -1
    bool crosses;
    vec2 at;
} meeting;

static void find_meeting(void *context, int other)
{
    meeting *found = context;
    const loop_edges *loops = found->loops;
    if (other <= found->edge || (found->other >= 0 && other > found->other)) return;
    const segment2 s = loops->edges[found->edge], t = loops->edges[other];
    segment2 way;
    bool crosses = false;
    if (loop_edges_adjoin(loops, found->edge, other)) {
        // They fold onto each other if the far end of the shorter is on the longer.
        const bool s_leads = loops->links[found->edge].next == other;
        const bool s_is_shorter = segment2_length(s) < segment2_length(t);
        way.from = s_is_shorter ? (s_leads ? s.from : s.to) : (s_leads ? t.to : t.from);
        way.to = segment2_nearest(s_is_shorter ? t : s, way.from);
    } else {
        way = segment2_bridge(s, t);
        crosses = segment2_length(way) > found->margin && segment2_crosses(s, t);
    }
    if (!crosses && segment2_length(way) > found->margin) return;
    found->other = other;
    found->crosses = crosses;
    const vec2 span = segment2_span(t);
    found->at = crosses ? segment2_at(s, vec2_cross(vec2_sub(t.from, s.from), span) /
                                             vec2_cross(segment2_span(s), span))
                        : way.from;
}

static pb_status refuse_meeting(const meeting *found, pb_error *error)
{
    const loop_edges *loops = found->loops;
    const edge_link a = loops->links[found->edge], b = loops->links[found->other];
    const char *verb = found->crosses ? "crosses" : "touches";
    const double x = loops->unit * found->at.x, y = loops->unit * found->at.y;
    if (a.loop == b.loop)
        return refuse(error, "'%.100s' %s itself: its edges %d and %d meet at (%g, %g)",
                      loops->names[a.loop], verb, a.number, b.number, x, y);
    return refuse(error, "edge %d of '%.100s' %s edge %d of '%.100s' at (%g, %g)", b.number,
                  loops->names[b.loop], verb, a.number, loops->names[a.loop], x, y);
}

pb_status loop_edges_index(loop_edges *loops, double margin, arena *memory, pb_error *error)
{
    loops->tree = (segment_tree){.segments = loops->edges, .count = loops->count};
    if (!segment_tree_build(&loops->tree, memory)) return error_no_memory(error);
    for (int i = 0; i < loops->count; i++) {
        meeting found = {.loops = loops, .margin = margin, .edge = i, .other = -1};
        segment_tree_visit(&loops->tree, segment2_box(loops->edges[i], margin), find_meeting,
                           &found);
        if (found.other >= 0) return refuse_meeting(&found, error);
    }
    return PB_OK;
}

// The winding number of a point of one loop in the others, by their crossings of a ray along x.
typedef struct {
    const loop_edges *loops;
    vec2 from;
    int own, winding;
    int *by_loop; // or NULL
} nesting;

static void count_crossing(void *context, int edge)
{
    nesting *ray = context;
    const segment2 s = ray->loops->edges[edge];
    const int loop = ray->loops->links[edge].loop;
    const int rise = (s.to.y > ray->from.y) - (s.from.y > ray->from.y);
    if (loop == ray->own || rise == 0 || vec2_turn(s.from, s.to, ray->from) != rise) return;
    ray->winding += rise;
    if (ray->by_loop) ray->by_loop[loop] += rise;
}

static int winding_at(const loop_edges *loops, int edge, int *by_loop)
{
    nesting ray = {loops, loops->edges[edge].from, loops->links[edge].loop, 0, by_loop};
    segment_tree_visit(&loops->tree, (box2){ray.from, {1, ray.from.y}}, count_crossing, &ray);
    return ray.winding;
}

// The innermost loop around the edge's own, or -1: of those around it, the last to start along x.
static int loop_around(const loop_edges *loops, int edge, int loop_count, int *by_loop)
{
    memset(by_loop, 0, sizeof *by_loop * loop_count);
    winding_at(loops, edge, by_loop);
    int around = -1;
    double latest = -INFINITY, start = INFINITY;
    for (int i = 0; i < loops->count; i++) {
        const int loop = loops->links[i].loop;
        start = smaller(loops->links[i].number ? start : INFINITY, loops->edges[i].from.x);
        const bool is_last = i + 1 == loops->count || loops->links[i + 1].number == 0;
        if (is_last && by_loop[loop] && start > latest) {
            latest = start;
            around = loop;
        }
    }
    return around;
}

static pb_status check_nesting(const polygon *shape, const loop_edges *loops, arena *memory,
                               pb_error *error)
{
    int *by_loop = ARENA_ARRAY(memory, int, shape->loop_count);
    if (!by_loop) return error_no_memory(error);
    for (int edge = 0; edge < loops->count; edge++) {
        const int own = loops->links[edge].loop;
        const bool is_hole = shape->loops[own].is_hole;
        if (loops->links[edge].number > 0 || winding_at(loops, edge, NULL) == is_hole) continue;
        const int around = loop_around(loops, edge, shape->loop_count, by_loop);
        const char *name = loops->names[own];
        if (around < 0) return refuse(error, "the hole '%.100s' is outside every outline", name);
        // Otherwise the fault is that of a loop further out.
        if (shape->loops[around].is_hole == is_hole)
            return refuse(error, "'%.100s' is inside '%.100s', and both are %s", name,
                          loops->names[around], is_hole ? "holes" : "outlines");
    }
    return PB_OK;
}

pb_status loop_edges_read(const polygon *shape, arena *memory, loop_edges *loops, pb_error *error)
{
    *loops = (loop_edges){0};
    TRY(name_loops(shape, memory, loops, error));
    long points = 0;
    for (int i = 0; i < shape->loop_count; i++) points += shape->loops[i].count;
    if (points > MOST_MESH_CELLS)
        return refuse(error, "the polygon has %ld points, and the most is %d", points,
                      MOST_MESH_CELLS);
    TRY(choose_unit(shape, loops, error));
    loops->edges = ARENA_ARRAY(memory, segment2, points);
    loops->links = ARENA_ARRAY(memory, edge_link, points);
    if (!loops->edges || !loops->links) return error_no_memory(error);
    for (int i = 0; i < shape->loop_count; i++) TRY(add_loop(shape, i, loops, error));
    TRY(loop_edges_index(loops, LOOP_RESOLUTION, memory, error));
    return check_nesting(shape, loops, memory, error);
}
