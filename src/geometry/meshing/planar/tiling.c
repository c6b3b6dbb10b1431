#include "src/geometry/meshing/planar/tiling.h"

// The grade of a triangle is the squared sine of its least angle.
#define GOOD_GRADE 0.5 // 45 degrees
#define FAIR_GRADE 0.4 // 39 degrees

enum { MOST_RING = 16, SEARCH_STEPS = 12 };

typedef struct {
    tiling *tiles;
    int *pending, pending_count; // triangles whose sides may not be Delaunay
    bool *is_pending;
    int *outgoing;  // a side from each vertex
    bool *is_astir; // a vertex whose ring has changed since its last turn
} improver;

static void suspect(improver *work, int side)
{
    if (work->is_pending[side / 3]) return;
    work->is_pending[side / 3] = true;
    work->pending[work->pending_count++] = side / 3;
}

static void set_side(improver *work, int side, int from, int twin)
{
    work->tiles->sides[side].from = from;
    tiling_join(work->tiles, side, twin);
    work->outgoing[from] = side;
    work->is_astir[from] = true;
    suspect(work, side);
}

// The triangles abc and bad become dca and cdb if d is inside the circle through abc. The four then
// make a convex figure, so neither is inverted.
static void flip_if_better(improver *work, int ab)
{
    const tile_side *sides = work->tiles->sides;
    const int ba = sides[ab].twin;
    if (ba < 0 || work->is_pending[ba / 3]) return; // that triangle's turn will come
    const int ca = side_before(ab), db = side_before(ba);
    const vec2 *points = work->tiles->points;
    const vec2 a = points[sides[ab].from], b = points[sides[ba].from];
    const vec2 c = points[sides[ca].from], d = points[sides[db].from];
    if (incircle((double[]){a.x, a.y}, (double[]){b.x, b.y}, (double[]){c.x, c.y},
                 (double[]){d.x, d.y}) <= 0)
        return;
    const tile_side old_ca = sides[ca], old_db = sides[db];
    const int bc = side_after(ab), ad = side_after(ba);
    const tile_side old_bc = sides[bc], old_ad = sides[ad];
    set_side(work, ab, old_db.from, ba);
    set_side(work, bc, old_ca.from, old_ca.twin);
    set_side(work, ca, old_ad.from, old_ad.twin);
    set_side(work, ba, old_ca.from, ab);
    set_side(work, ad, old_db.from, old_db.twin);
    set_side(work, db, old_bc.from, old_bc.twin);
}

static void flip_pending(improver *work)
{
    while (work->pending_count > 0) {
        const int triangle = work->pending[--work->pending_count];
        work->is_pending[triangle] = false;
        for (int k = 0; k < 3 && !work->is_pending[triangle]; k++)
            flip_if_better(work, 3 * triangle + k);
    }
}

// The neighbours of an inner vertex, counter-clockwise, with the first once more at the end.
typedef struct {
    vec2 points[MOST_RING + 1];
    int sides[MOST_RING]; // to them
    int count;
} vertex_ring;

static bool find_ring(const improver *work, int vertex, vertex_ring *ring)
{
    const tiling *tiles = work->tiles;
    int side = work->outgoing[vertex];
    ring->count = 0;
    do {
        if (ring->count == MOST_RING) return false;
        ring->sides[ring->count] = side;
        ring->points[ring->count++] = tiles->points[tiles->sides[side_after(side)].from];
        side = tiles->sides[side_before(side)].twin;
    } while (side != work->outgoing[vertex]);
    ring->points[ring->count] = ring->points[0];
    return true;
}

// The least grade of the triangles about `centre`; negative if one is inverted. The sine of an
// angle is twice the area over its two sides, and the least angle lies between the longest.
static double ring_grade(const vertex_ring *ring, vec2 centre)
{
    double least = 1;
    for (int i = 0; i < ring->count; i++) {
        const vec2 u = vec2_sub(ring->points[i], centre), v = vec2_sub(ring->points[i + 1], centre);
        const double a = vec2_dot(u, u), b = vec2_dot(v, v), c = vec2_distance_squared(u, v);
        const double twice_area = vec2_cross(u, v);
        if (twice_area <= 0) return -1;
        least = smaller(least, twice_area * twice_area / larger(a * b, c * larger(a, b)));
    }
    return least;
}

// Climbs the ring's grade by steps in six directions, which halve when none helps.
static vec2 search_place(const vertex_ring *ring, vec2 at, double grade)
{
    static const vec2 directions[] = {{1, 0},  {0.5, 0.866},   {-0.5, 0.866},
                                      {-1, 0}, {-0.5, -0.866}, {0.5, -0.866}};
    double nearest = INFINITY;
    for (int i = 0; i < ring->count; i++)
        nearest = smaller(nearest, vec2_distance_squared(ring->points[i], at));
    double step = 0.1 * sqrt(nearest);
    for (int round = 0; round < SEARCH_STEPS && grade < FAIR_GRADE; round++) {
        const vec2 start = at;
        const double start_grade = grade;
        for (int k = 0; k < 6; k++) {
            const vec2 tried = vec2_along(start, step, directions[k]);
            const double tried_grade = ring_grade(ring, tried);
            if (tried_grade <= grade) continue;
            at = tried;
            grade = tried_grade;
        }
        if (grade == start_grade) step /= 2;
    }
    return at;
}

// The mean of the neighbours, unless that spoils the worst triangle; and a search where that is
// poor.
static vec2 better_place(const vertex_ring *ring, vec2 at)
{
    vec2 mean = at;
    for (int i = 0; i < ring->count; i++)
        mean = vec2_along(mean, 1.0 / ring->count, vec2_sub(ring->points[i], at));
    const double mean_grade = ring_grade(ring, mean);
    if (mean_grade >= GOOD_GRADE) return mean;
    const double grade = ring_grade(ring, at);
    return mean_grade > grade ? search_place(ring, mean, mean_grade)
                              : search_place(ring, at, grade);
}

static void smooth_vertex(improver *work, int vertex)
{
    vertex_ring ring;
    work->is_astir[vertex] = false;
    if (!find_ring(work, vertex, &ring)) return;
    vec2 *point = &work->tiles->points[vertex];
    const vec2 place = better_place(&ring, *point);
    const double side_squared = vec2_distance_squared(ring.points[0], place);
    if (vec2_distance_squared(place, *point) < 1e-6 * side_squared) return;
    for (int i = 0; i < ring.count; i++)
        if (vec2_turn(place, ring.points[i], ring.points[i + 1]) <= 0) return;
    *point = place;
    for (int i = 0; i < ring.count; i++) {
        suspect(work, ring.sides[i]);
        work->is_astir[work->tiles->sides[side_after(ring.sides[i])].from] = true;
    }
}

bool tiling_improve(tiling *tiles, int sweeps, arena *scratch)
{
    improver work = {
        .tiles = tiles,
        .pending = ARENA_ARRAY(scratch, int, tiles->side_count / 3),
        .is_pending = ARENA_ZEROED(scratch, bool, tiles->side_count / 3),
        .outgoing = ARENA_ARRAY(scratch, int, tiles->point_count),
        .is_astir = ARENA_ZEROED(scratch, bool, tiles->point_count),
    };
    if (!work.pending || !work.is_pending || !work.outgoing || !work.is_astir) return false;
    for (int side = 0; side < tiles->side_count; side++)
        set_side(&work, side, tiles->sides[side].from, tiles->sides[side].twin);
    flip_pending(&work);
    for (int sweep = 0; sweep < sweeps; sweep++) {
        for (int vertex = tiles->boundary_count; vertex < tiles->point_count; vertex++)
            if (work.is_astir[vertex]) smooth_vertex(&work, vertex);
        flip_pending(&work);
    }
    return true;
}
