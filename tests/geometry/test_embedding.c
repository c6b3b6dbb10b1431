#include "adjoint/geometry/embedding.h"
#include "src/geometry/meshing/lattice.h"
#include "tests/support/differences.h"

enum { POINTS = 200, MOST_VERTICES = 60 };

typedef struct {
    arena memory;
    cell_mesh carrier;
    embedding skin;
    double rest[3 * POINTS];
} rider;

// Points in and around a box, or on both sides of a rectangle.
static void bind_rider(rider *r, cell_type type)
{
    const lattice wanted = {
        type, {4, 3, type == CELL_TETRAHEDRON ? 2 : 0}, {-1, -1, -1}, {1, 1, 1}};
    assert_ok(lattice_mesh(&wanted, &r->memory, &r->carrier, &error));
    draw_numbers(&(random_stream){type}, 1.3, r->rest, COUNT(r->rest));
    r->skin.surface = (cell_mesh){CELL_TRIANGLE, .vertex_count = POINTS, .vertices = r->rest};
    require(embedding_bind(&r->carrier, &r->memory, &r->skin), "no memory");
}

static void assert_rides(const rider *r, mat3 map, vec3 shift)
{
    double vertices[3 * MOST_VERTICES], points[3 * POINTS], wanted[3 * POINTS];
    for (int v = 0; v < r->carrier.vertex_count; v++)
        vec3_store(vertices + 3 * v,
                   shift + mat3_apply(map, vec3_load(r->carrier.vertices + 3 * v)));
    for (int i = 0; i < POINTS; i++)
        vec3_store(wanted + 3 * i, shift + mat3_apply(map, vec3_load(r->rest + 3 * i)));
    embedding_place(&r->skin, &r->carrier, vertices, points);
    assert_all_close("points", points, wanted, COUNT(points), 1e-14);
}

static void affine_motions_are_exact(void **state)
{
    (void)state;
    random_stream stream = {1};
    rider solid = {0}, sheet = {0};
    bind_rider(&solid, CELL_TETRAHEDRON);
    bind_rider(&sheet, CELL_TRIANGLE);
    const mat3 any = {draw_vector(&stream, 1), draw_vector(&stream, 1), draw_vector(&stream, 1)};
    assert_rides(&solid, any, draw_vector(&stream, 1));
    const mat3 in_plane = {{1.3, 0.2}, {-0.4, 0.7}, {0, 0, 1}};
    assert_rides(&sheet, mat3_multiply(quat_to_mat3(draw_rotation(&stream)), in_plane),
                 draw_vector(&stream, 1));
    arena_free(&solid.memory);
    arena_free(&sheet.memory);
}

// The nearest cell is one that holds the nearest point of the box, and so has no negative weight
// for that point.
static void points_ride_on_their_nearest_cells(void **state)
{
    (void)state;
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        rider r = {0};
        bind_rider(&r, is_solid ? CELL_TETRAHEDRON : CELL_TRIANGLE);
        for (int i = 0, n = cell_corners(r.carrier.type); i < POINTS; i++) {
            double nearest[3];
            for (int k = 0; k < 3; k++) nearest[k] = clamp(r.rest[3 * i + k], -1, 1);
            cell_mesh own = r.carrier;
            own.cells += n * r.skin.cells[i];
            own.cell_count = 1;
            embedding foot = {.surface = {.vertex_count = 1, .vertices = nearest}};
            require(embedding_bind(&own, &r.memory, &foot), "no memory");
            for (int k = 0; k < n; k++) assert_true(foot.weights[k] > -1e-9);
        }
        arena_free(&r.memory);
    }
}

static void place_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const rider *r = context;
    double points[3 * POINTS], points_bar[3 * POINTS];
    embedding_place(&r->skin, &r->carrier, x, points);
    weigh_all(l, points, points_bar, COUNT(points));
    embedding_place_adjoint(&r->skin, &r->carrier, x, points_bar, x_bar);
}

static void the_adjoint_matches_differences(void **state)
{
    (void)state;
    for (int is_solid = 0; is_solid < 2; is_solid++) {
        rider r = {0};
        bind_rider(&r, is_solid ? CELL_TETRAHEDRON : CELL_TRIANGLE);
        double x[3 * MOST_VERTICES];
        const size_t count = 3 * (size_t)r.carrier.vertex_count;
        draw_numbers(&(random_stream){2}, 0.1, x, count);
        for (size_t i = 0; i < count; i++) x[i] += r.carrier.vertices[i];
        assert_adjoint(&(adjoint_check){"embedding", place_pair, &r, .x = x, .count = count});
        arena_free(&r.memory);
    }
}

SUITE(geometry, cmocka_unit_test(affine_motions_are_exact),
      cmocka_unit_test(points_ride_on_their_nearest_cells),
      cmocka_unit_test(the_adjoint_matches_differences))
