#include "src/geometry/meshing/planar/advance.h"

#include "src/geometry/meshing/planar/front.h"

// In sides of the ideal triangle: a vertex this near its apex is taken instead, and a new one keeps
// this clear of the front.
#define CAPTURE 0.7
#define CLEARANCE 0.4
// Of the size: no new vertex is made with shorter sides. So each is a tenth of the size from all
// earlier ones, which caps their number.
#define LEAST_SIDE 0.25

typedef struct {
    mesh_front front;
    const size_field *field;
    tiling *tiles;
    double *sizes;   // at each vertex
    front_edge base; // of the triangle that is being made
} advance;

static int add_vertex(advance *work, vec2 point)
{
    tiling *tiles = work->tiles;
    arena *memory = work->front.memory;
    tiles->points = arena_extend(memory, tiles->points, tiles->point_count, sizeof point);
    work->sizes = arena_extend(memory, work->sizes, tiles->point_count, sizeof *work->sizes);
    if (!tiles->points || !work->sizes) return -1;
    tiles->points[tiles->point_count] = point;
    work->sizes[tiles->point_count] = size_field_at(work->field, point);
    return tiles->point_count++;
}

static double size_between(const advance *work, int from, int to)
{
    return (work->sizes[from] + work->sizes[to]) / 2;
}

static bool add_edge(advance *work, int from, int to, int behind)
{
    const vec2 *points = work->tiles->points;
    const front_edge edge = {{points[from], points[to]}, from, to, .behind = behind};
    return front_add(&work->front, edge, size_between(work, from, to));
}

// Whether the triangle on the base with this apex (vertex -1 if it is new) lies wholly in what is
// still to be meshed: it turns left, holds no other vertex of the front, even on its border, and no
// edge of the front crosses its new sides. The edges near it have been gathered.
static bool is_free(const advance *work, vec2 c, int vertex)
{
    const front_edge *base = &work->base;
    const vec2 a = base->line.from, b = base->line.to;
    if (vec2_turn(a, b, c) <= 0) return false;
    const box2 box = box2_join(segment2_box(base->line, 0), box2_around(c, 0));
    for (int i = 0; i < work->front.near_count; i++) {
        const front_edge *edge = &work->front.edges[work->front.near[i]];
        if (!box2_meets(box, segment2_box(edge->line, 0))) continue;
        const bool has_a = edge->from == base->from || edge->to == base->from;
        const bool has_b = edge->from == base->to || edge->to == base->to;
        const bool has_c = edge->from == vertex || edge->to == vertex;
        if (!has_c && !has_b && segment2_crosses((segment2){b, c}, edge->line)) return false;
        if (!has_c && !has_a && segment2_crosses((segment2){c, a}, edge->line)) return false;
        // Each vertex of the front starts an edge.
        if (edge->from == base->from || edge->from == base->to || edge->from == vertex) continue;
        const vec2 p = edge->line.from;
        if (vec2_turn(a, b, p) >= 0 && vec2_turn(b, c, p) >= 0 && vec2_turn(c, a, p) >= 0)
            return false;
    }
    return true;
}

// The gathered vertex within `reach` of the centre that makes a free triangle with the widest angle
// over the base, or -1.
static int best_vertex(const advance *work, vec2 centre, double reach)
{
    const front_edge *base = &work->base;
    int best = -1;
    double least = INFINITY; // the angle's cotangent
    for (int i = 0; i < work->front.near_count; i++) {
        const front_edge *edge = &work->front.edges[work->front.near[i]];
        const vec2 c = edge->line.from;
        if (edge->from == base->from || edge->from == base->to) continue;
        if (vec2_distance_squared(c, centre) > reach * reach) continue;
        const vec2 u = vec2_sub(base->line.from, c), v = vec2_sub(base->line.to, c);
        const double cotangent = vec2_dot(u, v) / larger(vec2_cross(u, v), 1e-100);
        if (cotangent >= least || !is_free(work, c, edge->from)) continue;
        best = edge->from;
        least = cotangent;
    }
    return best;
}

static bool is_clear(const advance *work, vec2 point, double clearance)
{
    for (int i = 0; i < work->front.near_count; i++) {
        const segment2 line = work->front.edges[work->front.near[i]].line;
        if (segment2_distance_squared(line, point) < clearance * clearance) return false;
    }
    return true;
}

// Sets the apex to a vertex near the ideal one, or to a new vertex there, or else to -1.
static bool try_ideal_apex(advance *work, int *apex)
{
    const segment2 base = work->base.line;
    const double length = segment2_length(base);
    const double size = size_between(work, work->base.from, work->base.to);
    const double side = smaller(larger(size, 0.55 * length), 2 * length);
    *apex = -1;
    if (side < LEAST_SIDE * size) return true;
    const double height = sqrt(side * side - length * length / 4);
    const vec2 span = segment2_span(base);
    const vec2 ideal = vec2_along(segment2_at(base, 0.5), height / length, (vec2){-span.y, span.x});
    const box2 box = box2_join(segment2_box(base, 0), box2_around(ideal, 1.01 * CAPTURE * side));
    if (!front_gather(&work->front, box)) return false;
    *apex = best_vertex(work, ideal, CAPTURE * side);
    if (*apex >= 0 || !is_clear(work, ideal, CLEARANCE * side) || !is_free(work, ideal, -1))
        return true;
    *apex = add_vertex(work, ideal);
    return *apex >= 0;
}

// What is left is a polygon, and any polygon has a triangulation, so some vertex of the front fits.
static pb_status find_apex(advance *work, int *apex, pb_error *error)
{
    if (!try_ideal_apex(work, apex)) return error_no_memory(error);
    const vec2 middle = segment2_at(work->base.line, 0.5);
    double reach = larger(segment2_length(work->base.line), work->sizes[work->base.from]);
    while (*apex < 0) {
        if (reach > 16) return error_set(error, PB_ERROR_SCENE, "the front could not be closed");
        reach *= 2;
        if (!front_gather(&work->front, box2_around(middle, 1.01 * reach)))
            return error_no_memory(error);
        *apex = best_vertex(work, middle, reach);
    }
    return PB_OK;
}

// A new side closes the gathered edge that runs along it, if there is one. Returns whether it did.
static bool close_edge(advance *work, int side, int from, int to)
{
    for (int i = 0; i < work->front.near_count; i++) {
        const front_edge *edge = &work->front.edges[work->front.near[i]];
        if (edge->from != from || edge->to != to) continue;
        tiling_join(work->tiles, side, edge->behind);
        front_remove(&work->front, work->front.near[i]);
        return true;
    }
    return false;
}

static bool add_triangle(advance *work, int c)
{
    tiling *tiles = work->tiles;
    const int a = work->base.from, b = work->base.to, first = tiles->side_count;
    tiles->sides =
        arena_extend(work->front.memory, tiles->sides, first / 3, 3 * sizeof *tiles->sides);
    if (!tiles->sides) return false;
    tiles->sides[tiles->side_count++] = (tile_side){a, -1};
    tiles->sides[tiles->side_count++] = (tile_side){b, -1};
    tiles->sides[tiles->side_count++] = (tile_side){c, -1};
    tiling_join(tiles, first, work->base.behind);
    const bool has_bc = close_edge(work, first + 1, b, c),
               has_ca = close_edge(work, first + 2, c, a);
    return (has_ca || add_edge(work, a, c, first + 2)) &&
           (has_bc || add_edge(work, c, b, first + 1));
}

pb_status advance_front(const loop_edges *boundary, const size_field *sizes, arena *memory,
                        tiling *tiles, pb_error *error)
{
    *tiles = (tiling){.boundary_count = boundary->count};
    advance work = {.field = sizes, .tiles = tiles};
    if (!front_start(&work.front, boundary->count, sizes->spacing, memory))
        return error_no_memory(error);
    for (int i = 0; i < boundary->count; i++)
        if (add_vertex(&work, boundary->edges[i].from) < 0) return error_no_memory(error);
    for (int i = 0; i < boundary->count; i++)
        if (!add_edge(&work, i, boundary->links[i].next, -1)) return error_no_memory(error);

    while (front_take(&work.front, &work.base)) {
        if (tiles->side_count == 3 * MOST_MESH_CELLS) return error_too_many_triangles(error);
        int apex;
        TRY(find_apex(&work, &apex, error));
        if (!add_triangle(&work, apex)) return error_no_memory(error);
    }
    return PB_OK;
}
