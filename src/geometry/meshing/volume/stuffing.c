#include "src/geometry/meshing/volume/stuffing.h"

#include "src/base/key_table.h"
#include "src/geometry/meshing/tetrahedron.h"

// A vertex moves to a cut that is within this share of a long or a short edge. At these values no
// tetrahedron with a corner inside turns over.
#define LONG_SHARE 0.249
#define SHORT_SHARE 0.41

// In steps. The sides of the bounds are just inside planes of the lattice, so that flat faces there
// are met squarely; and by unequal amounts, so that no point is on a seam between two parts.
#define LOW_MARGIN 3.1e-4
#define HIGH_MARGIN 4.3e-4

enum { BORDER = 2, NEIGHBOURS = 14, NO_VERTEX = -1 };

typedef enum { INSIDE = -1, ON_SURFACE, OUTSIDE } side;

// In steps, which are half cubes. The three numbers of a lattice point are all even or all odd.
typedef struct {
    int at[3];
} node;

typedef struct {
    vec3 point;
    side side;
    int cut; // the one that it is warped to, or -1
} stuffed_vertex;

typedef struct {
    int ends[2]; // inside and outside
    double share;
    bool is_long;
    int vertex;
} edge_cut;

typedef struct {
    const solid_surface *surface;
    arena *scratch;
    int cubes[3];
    vec3 origin, step;
    int *numbers; // for each lattice point, its vertex
    stuffed_vertex *vertices;
    edge_cut *cuts;
    key_table cut_numbers;
    int *cells;
    int vertex_count, cut_count, cell_count;
} stuffing;

static double steps_across(double length)
{
    return larger(round(2 * length), 2);
}

static double cubes_across(double length)
{
    return floor(steps_across(length) / 2) + BORDER + 2;
}

double stuffing_points(vec3 size)
{
    return 2 * cubes_across(size[0]) * cubes_across(size[1]) * cubes_across(size[2]);
}

static int index_of(const stuffing *s, node n)
{
    return n.at[0] % 2 +
           2 * (n.at[0] / 2 + s->cubes[0] * (n.at[1] / 2 + s->cubes[1] * (n.at[2] / 2)));
}

static node node_of(const stuffing *s, int index)
{
    const int odd = index % 2, cube = index / 2, row = cube / s->cubes[0];
    return (node){{2 * (cube % s->cubes[0]) + odd, 2 * (row % s->cubes[1]) + odd,
                   2 * (row / s->cubes[1]) + odd}};
}

static vec3 point_of(const stuffing *s, node n)
{
    return s->origin + s->step * vec3_make(n.at[0], n.at[1], n.at[2]);
}

// The first eight are along short edges.
static node neighbour_of(node n, int which)
{
    if (which >= 8) n.at[(which - 8) / 2] += which % 2 ? 2 : -2;
    for (int axis = 0; which < 8 && axis < 3; axis++) n.at[axis] += which >> axis & 1 ? 1 : -1;
    return n;
}

static int add_vertex(stuffing *s, vec3 point, side where)
{
    s->vertices = arena_extend(s->scratch, s->vertices, s->vertex_count, sizeof *s->vertices);
    if (!s->vertices) return NO_VERTEX;
    s->vertices[s->vertex_count] = (stuffed_vertex){point, where, -1};
    return s->vertex_count++;
}

static bool find_inside(stuffing *s, int point_count, vec3 size)
{
    for (int i = 0; i < point_count; i++) {
        const vec3 point = point_of(s, node_of(s, i));
        s->numbers[i] = NO_VERTEX;
        if (wide_any((point < 0) | (point > size)) || !surface_holds(s->surface, point)) continue;
        s->numbers[i] = add_vertex(s, point, INSIDE);
        if (s->numbers[i] == NO_VERTEX) return false;
    }
    return true;
}

static bool cut_edges_from(stuffing *s, node n, int inner)
{
    for (int which = 0; which < NEIGHBOURS; which++) {
        const node other = neighbour_of(n, which);
        int *outer = &s->numbers[index_of(s, other)];
        if (*outer == NO_VERTEX) *outer = add_vertex(s, point_of(s, other), OUTSIDE);
        if (*outer == NO_VERTEX) return false;
        if (s->vertices[*outer].side == INSIDE) continue;
        s->cuts = arena_extend(s->scratch, s->cuts, s->cut_count, sizeof *s->cuts);
        if (!s->cuts) return false;
        const double share = surface_crossing(s->surface, point_of(s, n), point_of(s, other));
        s->cuts[s->cut_count++] = (edge_cut){{inner, *outer}, share, which >= 8, NO_VERTEX};
    }
    return true;
}

static bool is_live(const stuffing *s, const edge_cut *cut)
{
    return s->vertices[cut->ends[0]].side == INSIDE && s->vertices[cut->ends[1]].side == OUTSIDE;
}

static vec3 cut_point(const stuffing *s, const edge_cut *cut)
{
    const vec3 inner = s->vertices[cut->ends[0]].point;
    return inner + cut->share * (s->vertices[cut->ends[1]].point - inner);
}

// Between a cut and one end of its edge, as a share of the farthest that the end may move.
static double room_at(const edge_cut *cut, int end)
{
    return fabs(end - cut->share) / (cut->is_long ? LONG_SHARE : SHORT_SHARE);
}

// Moves the inner or the outer ends of edges to cuts that are too near, which removes their others.
static void warp(stuffing *s, int end, double least_room)
{
    for (int c = 0; c < s->cut_count; c++) {
        const edge_cut *cut = &s->cuts[c];
        int *best = &s->vertices[cut->ends[end]].cut;
        const double room = *best < 0 ? least_room : room_at(&s->cuts[*best], end);
        if (is_live(s, cut) && room_at(cut, end) < room) *best = c;
    }
    for (int v = 0; v < s->vertex_count; v++) {
        stuffed_vertex *moved = &s->vertices[v];
        if (moved->cut >= 0)
            *moved = (stuffed_vertex){cut_point(s, &s->cuts[moved->cut]), ON_SURFACE, -1};
    }
}

static uint64_t edge_key(int inner, int outer)
{
    return (uint64_t)inner << 32 | (uint64_t)outer;
}

static bool place_cuts(stuffing *s)
{
    s->cut_numbers = key_table_new(s->cut_count, s->scratch);
    if (!s->cut_numbers.slots) return false;
    for (int c = 0; c < s->cut_count; c++) {
        edge_cut *cut = &s->cuts[c];
        (void)key_table_enter(&s->cut_numbers, edge_key(cut->ends[0], cut->ends[1]));
        if (!is_live(s, cut)) continue;
        cut->vertex = add_vertex(s, cut_point(s, cut), ON_SURFACE);
        if (cut->vertex == NO_VERTEX) return false;
    }
    return true;
}

// One order for all cuts makes neighbours agree on the faces between them.
static bool goes_before(const edge_cut *a, const edge_cut *b)
{
    if (a->is_long != b->is_long) return a->is_long;
    return a->share != b->share ? a->share < b->share : a < b;
}

// With all corners on the surface, a tetrahedron may be flat, turned over or outside.
static bool is_worth_keeping(const stuffing *s, const int corners[4])
{
    vec3 at[4];
    for (int k = 0; k < 4; k++) at[k] = s->vertices[corners[k]].point;
    const double whole = 4 * s->step[0] * s->step[1] * s->step[2];
    return tetrahedron_make(at[0], at[1], at[2], at[3]).volume > 0.15 * whole &&
           surface_holds(s->surface, (at[0] + at[1] + at[2] + at[3]) / 4);
}

// Splits a tetrahedron at its first cut, and so on with both halves, and keeps what is inside.
static bool clip(stuffing *s, const int corners[4])
{
    const edge_cut *first = NULL;
    bool has_inside = false, has_outside = false;
    for (int k = 0; k < 4; k++) {
        has_outside |= s->vertices[corners[k]].side == OUTSIDE;
        if (s->vertices[corners[k]].side != INSIDE) continue;
        has_inside = true;
        for (int j = 0; j < 4; j++) {
            if (s->vertices[corners[j]].side != OUTSIDE) continue;
            const edge_cut *cut =
                &s->cuts[*key_table_slot(&s->cut_numbers, edge_key(corners[k], corners[j]))];
            if (!first || goes_before(cut, first)) first = cut;
        }
    }
    for (int end = 0; first && end < 2; end++) {
        int half[4];
        for (int k = 0; k < 4; k++)
            half[k] = corners[k] == first->ends[end] ? first->vertex : corners[k];
        // The outer half is no part of the solid once it has no corner inside.
        int inside = 0;
        for (int k = 0; k < 4; k++) inside += s->vertices[half[k]].side == INSIDE;
        if (inside > 0 && !clip(s, half)) return false;
    }
    if (has_outside || (!has_inside && !is_worth_keeping(s, corners))) return true;
    s->cells = arena_extend(s->scratch, s->cells, s->cell_count, 4 * sizeof(int));
    if (s->cells) memcpy(s->cells + 4 * (size_t)s->cell_count++, corners, 4 * sizeof(int));
    return s->cells != NULL;
}

// Each tetrahedron has one long edge between even points, and four go round each such edge.
static bool clip_from(stuffing *s, node n)
{
    static const int round[5][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    for (int which = 0; which < 12; which++) {
        const int axis = which / 4;
        node four[4] = {n, n, n, n};
        four[1].at[axis] += 2;
        for (int k = 0; k < 2; k++) {
            four[2 + k].at[axis]++;
            four[2 + k].at[(axis + 1) % 3] += round[which % 4 + k][0];
            four[2 + k].at[(axis + 2) % 3] += round[which % 4 + k][1];
        }
        int corners[4], known = 0;
        for (int k = 0; k < 4; k++) {
            bool is_within = true;
            for (int i = 0; i < 3; i++)
                is_within &= four[k].at[i] >= 0 && four[k].at[i] < 2 * s->cubes[i];
            corners[k] = is_within ? s->numbers[index_of(s, four[k])] : NO_VERTEX;
            known += corners[k] != NO_VERTEX;
        }
        if (known == 4 && !clip(s, corners)) return false;
    }
    return true;
}

static bool stuff(stuffing *s, vec3 size)
{
    for (int axis = 0; axis < 3; axis++) {
        s->cubes[axis] = (int)cubes_across(size[axis]);
        s->step[axis] = size[axis] / (steps_across(size[axis]) - LOW_MARGIN - HIGH_MARGIN);
        s->origin[axis] = -(BORDER + LOW_MARGIN) * s->step[axis];
    }
    const int point_count = (int)stuffing_points(size);
    s->numbers = ARENA_ARRAY(s->scratch, int, point_count);
    if (!s->numbers || !find_inside(s, point_count, size)) return false;
    const int inside_count = s->vertex_count;
    if (inside_count == 0) return true;
    for (int i = 0; i < point_count; i++)
        if (s->numbers[i] != NO_VERTEX && s->numbers[i] < inside_count &&
            !cut_edges_from(s, node_of(s, i), s->numbers[i]))
            return false;
    // Outer ends go first and inner ones only if they must, which leaves more of a thin part.
    warp(s, 1, 1);
    warp(s, 0, 0.6);
    if (!place_cuts(s)) return false;
    for (int i = 0; i < point_count; i += 2)
        if (s->numbers[i] != NO_VERTEX && !clip_from(s, node_of(s, i))) return false;
    return true;
}

bool stuff_solid(const solid_surface *surface, vec3 size, arena *memory, cell_mesh *mesh)
{
    arena scratch = {0};
    stuffing s = {surface, .scratch = &scratch};
    bool is_done = stuff(&s, size);
    if (is_done) {
        *mesh = (cell_mesh){CELL_TETRAHEDRON, s.vertex_count, s.cell_count,
                            ARENA_ARRAY(memory, double, 3 * (size_t)s.vertex_count),
                            .cells = arena_copy(memory, s.cells, 4 * sizeof(int) * s.cell_count)};
        is_done = mesh->vertices && mesh->cells;
    }
    for (size_t v = 0; is_done && v < (size_t)s.vertex_count; v++)
        vec3_store(mesh->vertices + 3 * v, s.vertices[v].point);
    arena_free(&scratch);
    return is_done;
}
