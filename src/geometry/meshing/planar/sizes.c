#include "src/geometry/meshing/planar/sizes.h"

#define GROWTH 0.35     // of the size with the distance
#define NECK_FACTOR 1.2 // the size in a neck, over its width
#define STRETCH 0.3     // the part of a piece that an edge may have beyond its whole ones

// A neck that opens at an angle a needs about ln(spacing / width) / a pieces, however narrow it is.
// A hairline, whose edges are parallel, could need millions, and gets slivers instead.
#define HAIRLINE_ANGLE 0.01 // [rad]
#define HAIRLINE_SIZE 0.02  // of the spacing: the least that it asks for
#define HOPELESS 0.05       // of that: a thinner one has slivers anyway, and asks for nothing

enum { MOST_PIECES = MOST_MESH_CELLS / 2 };

typedef struct {
    const loop_edges *loops;
    int edge;
    segment2 stretch; // of that edge
    double hairline_size, size;
} neck;

// Whether the stretch is wholly behind the line of an edge, or further before it than `reach`.
static bool is_out_of_reach(segment2 stretch, segment2 edge, double reach)
{
    const double first = vec2_cross(segment2_span(edge), vec2_sub(stretch.from, edge.from));
    const double second = vec2_cross(segment2_span(edge), vec2_sub(stretch.to, edge.from));
    return larger(first, second) < 0 || smaller(first, second) > reach * segment2_length(edge);
}

// Only a way through the material counts: a slit needs no small triangles.
static void narrow_neck(void *context, int other)
{
    neck *found = context;
    if (other == found->edge || loop_edges_adjoin(found->loops, found->edge, other)) return;
    const segment2 own = found->loops->edges[found->edge], across = found->loops->edges[other];
    if (is_out_of_reach(found->stretch, across, found->size / NECK_FACTOR)) return;
    const segment2 way = segment2_bridge(found->stretch, across);
    if (vec2_cross(segment2_span(own), segment2_span(way)) <= 0 ||
        vec2_cross(segment2_span(across), segment2_span(way)) >= 0)
        return;
    const bool is_hairline = fabs(vec2_cross(segment2_span(own), segment2_span(across))) <
                             HAIRLINE_ANGLE * segment2_length(own) * segment2_length(across);
    const double size = NECK_FACTOR * segment2_length(way);
    if (is_hairline && size < HOPELESS * found->hairline_size) return;
    found->size = smaller(found->size, is_hairline ? larger(size, found->hairline_size) : size);
}

typedef struct {
    const loop_edges *loops;
    double spacing;
    segment2 *stretches;
    double *sizes;
    int count;
    arena *memory;
} source_list;

// Halves the stretch until it is about as short as the size that it asks for, at most `most`.
static pb_status add_sources(source_list *list, int edge, segment2 stretch, double most,
                             pb_error *error)
{
    neck found = {list->loops, edge, stretch, HAIRLINE_SIZE * list->spacing, most};
    segment_tree_visit(&list->loops->tree, segment2_box(stretch, most / NECK_FACTOR), narrow_neck,
                       &found);
    const double size = found.size;
    if (size < most && segment2_length(stretch) > 2 * size) {
        const vec2 middle = segment2_at(stretch, 0.5);
        most = smaller(most, size + NECK_FACTOR * segment2_length(stretch)); // to search less far
        TRY(add_sources(list, edge, (segment2){stretch.from, middle}, most, error));
        return add_sources(list, edge, (segment2){middle, stretch.to}, most, error);
    }
    if (size >= list->spacing) return PB_OK;
    if (list->count == MOST_PIECES) return error_too_many_triangles(error);
    list->stretches = arena_extend(list->memory, list->stretches, list->count, sizeof stretch);
    list->sizes = arena_extend(list->memory, list->sizes, list->count, sizeof size);
    if (!list->stretches || !list->sizes) return error_no_memory(error);
    list->stretches[list->count] = stretch;
    list->sizes[list->count++] = size;
    return PB_OK;
}

pb_status size_field_build(const loop_edges *loops, double spacing, arena *memory,
                           size_field *sizes, pb_error *error)
{
    source_list list = {.loops = loops, .spacing = spacing, .memory = memory};
    for (int i = 0; i < loops->count; i++) {
        const segment2 edge = loops->edges[i];
        TRY(add_sources(&list, i, edge, smaller(spacing, segment2_length(edge)), error));
    }
    *sizes = (size_field){spacing,
                          {.segments = list.stretches, .values = list.sizes, .count = list.count}};
    return segment_tree_build(&sizes->sources, memory) ? PB_OK : error_no_memory(error);
}

double size_field_at(const size_field *sizes, vec2 point)
{
    return segment_tree_least(&sizes->sources, point, GROWTH, sizes->spacing);
}

typedef struct {
    double pieces; // the integral of 1 / size along the edge
    bool is_even;  // the size is the same all along
} edge_measure;

// Measures the edge by the trapezoid rule. With `pieces`, also starts piece k > 0 of `count` where
// the integral is k / count of the whole.
static edge_measure walk_edge(const size_field *sizes, segment2 edge, double whole, int count,
                              segment2 *pieces)
{
    const double length = segment2_length(edge);
    edge_measure passed = {0, true};
    double share = 0, size = size_field_at(sizes, edge.from);
    for (int k = 1; share < 1;) {
        const double next_share = smaller(1, share + 0.5 * size / length);
        const double next_size = size_field_at(sizes, segment2_at(edge, next_share));
        const double gain = (next_share - share) * length * (0.5 / size + 0.5 / next_size);
        for (; k < count && k * whole / count <= passed.pieces + gain; k++) {
            const double part = (k * whole / count - passed.pieces) / gain;
            pieces[k].from = segment2_at(edge, share + part * (next_share - share));
        }
        passed = (edge_measure){passed.pieces + gain, passed.is_even && next_size == size};
        share = next_share;
        size = next_size;
    }
    return passed;
}

static void cut_edge(const size_field *sizes, segment2 edge, edge_measure measure, int count,
                     segment2 *pieces)
{
    for (int k = 0; k < count; k++) pieces[k].from = segment2_at(edge, (double)k / count);
    if (!measure.is_even && count > 1) walk_edge(sizes, edge, measure.pieces, count, pieces);
    for (int k = 0; k < count; k++) pieces[k].to = k + 1 < count ? pieces[k + 1].from : edge.to;
}

pb_status size_field_split(const size_field *sizes, const loop_edges *loops, arena *memory,
                           loop_edges *pieces, pb_error *error)
{
    edge_measure *measures = ARENA_ARRAY(memory, edge_measure, loops->count);
    int *starts = ARENA_ZEROED(memory, int, loops->count + 1);
    if (!measures || !starts) return error_no_memory(error);
    for (int i = 0; i < loops->count; i++) {
        measures[i] = walk_edge(sizes, loops->edges[i], 0, 0, NULL);
        const double count = larger(1, ceil(measures[i].pieces - STRETCH));
        if (starts[i] + count > MOST_PIECES) return error_too_many_triangles(error);
        starts[i + 1] = starts[i] + (int)count;
    }
    *pieces =
        (loop_edges){.unit = loops->unit, .names = loops->names, .count = starts[loops->count]};
    pieces->edges = ARENA_ARRAY(memory, segment2, pieces->count);
    pieces->links = ARENA_ARRAY(memory, edge_link, pieces->count);
    if (!pieces->edges || !pieces->links) return error_no_memory(error);
    for (int i = 0; i < loops->count; i++) {
        const int first = starts[i], end = starts[i + 1];
        cut_edge(sizes, loops->edges[i], measures[i], end - first, pieces->edges + first);
        for (int k = first; k < end; k++) {
            pieces->links[k] = loops->links[i];
            pieces->links[k].next = k + 1 < end ? k + 1 : starts[loops->links[i].next];
        }
    }
    // The new points are rounded, which could close a corner that is as sharp as a needle.
    return loop_edges_index(pieces, LOOP_RESOLUTION / 256, memory, error);
}
