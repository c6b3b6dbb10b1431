#include "tests/geometry/tilings.h"

#include <complex.h>
#include <math.h>

#include "src/base/key_table.h"
#include "src/math/random.h"
#include "tests/support/testing.h"

typedef double complex point;

static double cross(point a, point b)
{
    return creal(a) * cimag(b) - cimag(a) * creal(b);
}

static point corner(const polygon_loop *loop, int k)
{
    const double *at = loop->points + 2 * ((k + loop->count) % loop->count);
    return at[0] + I * at[1];
}

static point vertex(const cell_mesh *mesh, int index)
{
    return mesh->vertices[3 * index] + I * mesh->vertices[3 * index + 1];
}

static bool edges_cross(point a, point b, point c, point d)
{
    return cross(b - a, c - a) * cross(b - a, d - a) < 0 &&
           cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

static bool loops_cross(const polygon_loop *a, const polygon_loop *b)
{
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            if (edges_cross(corner(a, i), corner(a, i + 1), corner(b, j), corner(b, j + 1)))
                return true;
    return false;
}

static bool holds(const polygon_loop *loop, point inner)
{
    double turned = 0;
    for (int k = 0; k < loop->count; k++)
        turned += carg((corner(loop, k + 1) - inner) * conj(corner(loop, k) - inner));
    return fabs(turned) > M_PI;
}

// Reverses stretches between edges that cross until none do; each reversal shortens the tour.
static void untangle(point *points, int count)
{
    for (bool is_tangled = true; is_tangled;) {
        is_tangled = false;
        for (int i = 0; i < count; i++)
            for (int j = i + 2; j < count; j++) {
                if (!edges_cross(points[i], points[i + 1], points[j], points[(j + 1) % count]))
                    continue;
                is_tangled = true;
                for (int low = i + 1, high = j; low < high; low++, high--) {
                    const point held = points[low];
                    points[low] = points[high];
                    points[high] = held;
                }
            }
    }
}

static polygon_loop draw_star(random_stream *stream, point centre, double radius, double swirl,
                              int count, arena *memory)
{
    point *points = ARENA_ARRAY(memory, point, count);
    const double way = random_bits(stream) & 1 ? 1 : -1, start = random_between(stream, 0, 7);
    for (int k = 0; k < count; k++) {
        const double reach = random_between(stream, 0.35, 1);
        const double angle = 2 * M_PI * (k + random_between(stream, 0, 0.9)) / count;
        points[k] = centre + radius * reach * cexp(I * (start + way * angle + swirl * reach));
    }
    untangle(points, count);
    return (polygon_loop){.points = (double *)points, .count = count};
}

static point draw_point(random_stream *stream)
{
    const double x = random_between(stream, -1, 1);
    return x + I * random_between(stream, -1, 1);
}

static polygon_loop draw_tour(random_stream *stream, int count, arena *memory)
{
    point *points = ARENA_ARRAY(memory, point, count);
    for (int k = 0; k < count; k++) points[k] = draw_point(stream);
    untangle(points, count);
    return (polygon_loop){.points = (double *)points, .count = count};
}

static bool has_pocket(const polygon_loop *loop)
{
    int left = 0;
    for (int k = 0; k < loop->count; k++)
        left +=
            cross(corner(loop, k) - corner(loop, k - 1), corner(loop, k + 1) - corner(loop, k)) > 0;
    return left > 0 && left < loop->count;
}

static bool hole_fits(const polygon *shape, const polygon_loop *hole)
{
    for (int i = 0; i < shape->loop_count; i++) {
        const polygon_loop *other = &shape->loops[i];
        if (loops_cross(other, hole) || holds(other, corner(hole, 0)) == other->is_hole ||
            holds(hole, corner(other, 0)))
            return false;
    }
    return true;
}

polygon seeded_polygon(int seed, arena *memory)
{
    random_stream stream = {seed};
    polygon_loop *loops = ARENA_ARRAY(memory, polygon_loop, 5);
    const int count = 8 + (int)(random_bits(&stream) % 17), holes = 1 + seed / 2 % 4;
    do
        loops[0] = seed % 2 ? draw_tour(&stream, count, memory)
                            : draw_star(&stream, 0, 1.2, 0.8, count, memory);
    while (!has_pocket(loops));
    polygon shape = {loops, 1, 2};
    while (shape.loop_count <= holes) {
        const point centre = draw_point(&stream);
        const double radius = random_between(&stream, 0.05, 0.4);
        polygon_loop hole =
            draw_star(&stream, centre, radius, 0, 3 + (int)(random_bits(&stream) % 6), memory);
        hole.is_hole = true;
        if (hole_fits(&shape, &hole)) loops[shape.loop_count++] = hole;
    }
    return shape;
}

// Positive if the loop has the material on its left.
static double sided_area(const polygon_loop *loop)
{
    double area = 0;
    for (int k = 1; k < loop->count; k++)
        area += cross(corner(loop, k) - corner(loop, 0), corner(loop, k + 1) - corner(loop, 0)) / 2;
    return loop->is_hole ? -area : area;
}

static bool is_on_edge(point at, point from, point to)
{
    const point span = to - from;
    const double slack = 4e-16 * (cabs(from) + cabs(to)) * cabs(span);
    const double reach = creal((at - from) * conj(span));
    return fabs(cross(span, at - from)) <= slack && reach >= 0 && reach <= creal(span * conj(span));
}

// For each vertex the end of the side from it that has no triangle on its right, or -1.
static int *open_sides(const cell_mesh *mesh, arena *scratch)
{
    const int count = 3 * mesh->cell_count;
    key_table sides = key_table_new(count, scratch);
    require(sides.slots && sides.keys, "out of memory");
    for (int i = 0; i < count; i++) {
        const uint64_t from = mesh->cells[i], to = mesh->cells[i - i % 3 + (i + 1) % 3];
        require(key_table_enter(&sides, from << 32 | to) == i, "two triangles have one side");
    }
    int *next = memset(ARENA_ARRAY(scratch, int, mesh->vertex_count), 0xff,
                       sizeof *next * mesh->vertex_count);
    for (int i = 0; i < count; i++) {
        const uint64_t from = sides.keys[i] >> 32, to = sides.keys[i] & UINT32_MAX;
        if (*key_table_slot(&sides, to << 32 | from) >= 0) continue;
        require(next[from] < 0, "the boundary forks");
        next[from] = (int)to;
    }
    return next;
}

// Follows the open sides round the loop, and crosses them out. Returns their number.
static int follow_loop(const polygon_loop *loop, const cell_mesh *mesh, int *next)
{
    int at = 0, passed = 0;
    while (at < mesh->vertex_count && vertex(mesh, at) != corner(loop, 0)) at++;
    require(at < mesh->vertex_count, "a corner is no vertex");
    const int way = sided_area(loop) > 0 ? 1 : -1;
    for (int k = 0; k < loop->count; k++) {
        const point from = corner(loop, way * k), to = corner(loop, way * (k + 1));
        for (; vertex(mesh, at) != to; passed++) {
            const int before = at;
            at = next[before];
            next[before] = -1;
            require(at >= 0 && is_on_edge(vertex(mesh, at), from, to), "the boundary strays");
        }
    }
    return passed;
}

// The number of counter-clockwise triangles over a point is the winding number of their sides about
// it. Shared sides cancel, so if the rest are the loops, that is 1 in the polygon and 0 outside.
void assert_tiles(const polygon *shape, const cell_mesh *mesh, arena *scratch)
{
    double area = 0, wanted = 0, extent = 0;
    for (int i = 0; i < mesh->cell_count; i++) {
        const int *cell = mesh->cells + 3 * i;
        const point u = vertex(mesh, cell[1]) - vertex(mesh, cell[0]);
        const point v = vertex(mesh, cell[2]) - vertex(mesh, cell[0]);
        const double rounding = 1e-15 * (fabs(creal(u) * cimag(v)) + fabs(cimag(u) * creal(v)));
        require(cross(u, v) > rounding, "triangle %d is flat or inverted", i);
        area += cross(u, v) / 2;
    }
    int *next = open_sides(mesh, scratch), on_boundary = 0, euler = 0;
    for (int i = 0; i < shape->loop_count; i++) {
        const polygon_loop *loop = &shape->loops[i];
        on_boundary += follow_loop(loop, mesh, next);
        wanted += (loop->is_hole ? -1 : 1) * fabs(sided_area(loop));
        for (int k = 0; k < loop->count; k++)
            extent += cabs(corner(loop, k)) * cabs(corner(loop, k + 1) - corner(loop, k));
        euler += loop->is_hole ? 2 : -2;
    }
    for (int i = 0; i < mesh->vertex_count; i++) require(next[i] < 0, "the mesh has a crack");
    assert_int_equal(mesh->cell_count,
                     2 * (mesh->vertex_count - on_boundary) + on_boundary + euler);
    // The vertices on an edge are rounded to the nearest doubles.
    require(fabs(area - wanted) <= 1e-12 * wanted + 1e-15 * extent, "the area is off by %g",
            area - wanted);
}

double least_angle(const cell_mesh *mesh, int cell)
{
    const int *corners = mesh->cells + 3 * cell;
    double cotangent = 0;
    for (int k = 0; k < 3; k++) {
        const point u = vertex(mesh, corners[(k + 1) % 3]) - vertex(mesh, corners[k]);
        const point v = vertex(mesh, corners[(k + 2) % 3]) - vertex(mesh, corners[k]);
        cotangent = fmax(cotangent, (creal(u) * creal(v) + cimag(u) * cimag(v)) / cross(u, v));
    }
    return atan2(1, cotangent) * 180 / M_PI;
}

bool is_in_sharp_corner(const polygon *shape, const cell_mesh *mesh, int cell)
{
    for (int i = 0; i < shape->loop_count; i++) {
        const polygon_loop *loop = &shape->loops[i];
        const int way = sided_area(loop) > 0 ? 1 : -1;
        for (int k = 0; k < loop->count; k++) {
            const point tip = corner(loop, k);
            const point ahead = corner(loop, k + way), behind = corner(loop, k - way);
            const double angle = carg((behind - tip) * conj(ahead - tip));
            if (angle < 0 || angle >= M_PI / 6) continue;
            int on_ahead = 0, on_behind = 0, on_either = 0;
            for (int j = 0; j < 3; j++) {
                const point at = vertex(mesh, mesh->cells[3 * cell + j]);
                on_ahead += is_on_edge(at, tip, ahead);
                on_behind += is_on_edge(at, tip, behind);
                on_either += is_on_edge(at, tip, ahead) || is_on_edge(at, tip, behind);
            }
            if (on_ahead && on_behind && on_either == 3) return true;
        }
    }
    return false;
}
