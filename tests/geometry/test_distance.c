// Signed distances against plain formulas and searches, and their adjoints against differences.
#include "adjoint/geometry/distance.h"
#include "src/geometry/distance_terrain.h"
#include "tests/geometry/meshes.h"
#include "tests/geometry/shapes.h"
#include "tests/support/differences.h"

// A query as numbers: the shape, the point, and a height field's size and elevations.
enum { ROWS = 4, COLUMNS = 5 };
enum { POINT = SHAPE_LENGTH, FIELD = POINT + 3, ELEVATIONS = FIELD + 4 };
enum { QUERY_LENGTH = ELEVATIONS + ROWS * COLUMNS };

static void draw_query(random_stream *stream, double *x)
{
    draw_numbers(stream, 1, x, QUERY_LENGTH);
    for (int i = SIZE; i < POINT; i++) x[i] = random_between(stream, 0.3, 1);
    for (int i = FIELD; i < QUERY_LENGTH; i++) x[i] = random_between(stream, 0.3, 1);
    vec3_add_to(x + POINT, vec3_load(x));
}

static surface_distance measure(const collider *target, vec3 point)
{
    surface_distance found;
    assert_true(distance_find(target, point, INFINITY, &found));
    return found;
}

static void assert_near(vec3 got, vec3 wanted, double tolerance)
{
    require(vec3_norm(got - wanted) <= tolerance, "(%g, %g, %g) is not (%g, %g, %g)", got[0],
            got[1], got[2], wanted[0], wanted[1], wanted[2]);
}

typedef void shape_check(const collider *target, const double *x, const triangle_soup *soup);

// The mesh is a coarse torus, mirrored in every other draw.
static void for_each_shape(shape_check *check, int draw_count)
{
    triangle_soup soup = {0};
    solid_mesh mesh;
    add_torus(&soup, 5);
    assert_int_equal(soup_build(&soup, &mesh), SOLID_MESH_OK);
    random_stream stream = {3};
    for (shape_type type = 0; type < SHAPE_TYPE_COUNT; type++)
        for (int draw = 0; draw < draw_count; draw++) {
            double x[QUERY_LENGTH];
            draw_query(&stream, x);
            if (type == SHAPE_MESH && draw % 2) x[SIZE + draw % 3] *= -1;
            const height_field field = {ROWS, COLUMNS, x + ELEVATIONS, x + FIELD};
            check(&(collider){shape_load(x), type, .field = &field, .solid = &mesh}, x, &soup);
        }
    arena_free(&soup.memory);
}

static void query_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const height_field field = {ROWS, COLUMNS, x + ELEVATIONS, x + FIELD};
    collider target = *(const collider *)context;
    target.shape = shape_load(x);
    target.field = &field;
    const surface_distance found = measure(&target, vec3_load(x + POINT));
    const double distance_bar = weigh(l, found.distance);
    const vec3 normal_bar = weigh_vec3(l, found.normal);
    shape shape_bar = {0};
    const height_field_bar field_bar = {x_bar + ELEVATIONS, x_bar + FIELD};
    vec3_add_to(x_bar + POINT,
                distance_find_adjoint(&target, vec3_load(x + POINT), &found, distance_bar,
                                      normal_bar, &shape_bar, field_bar));
    shape_load_adjoint(x, &shape_bar, x_bar);
}

static void check_adjoint(const collider *target, const double *x, const triangle_soup *soup)
{
    (void)soup;
    assert_adjoint(
        &(adjoint_check){shape_name(target->type), query_pair, target, .x = x,
                         .count = target->type == SHAPE_HEIGHT_FIELD ? QUERY_LENGTH : FIELD});
}

static void adjoints_match_differences(void **state)
{
    (void)state;
    for_each_shape(check_adjoint, 100);
}

static double search_all(const collider *target, const triangle_soup *soup, vec3 point)
{
    const bool is_mesh = target->type == SHAPE_MESH;
    double least = INFINITY;
    for (int i = 0; i < (is_mesh ? soup->count : 2 * (ROWS - 1) * COLUMNS); i++) {
        if (!is_mesh && i / 2 % COLUMNS == COLUMNS - 1) continue;
        triangle t = is_mesh ? soup->triangles[i] : terrain_triangle(target->field, i);
        for (int k = 0; k < 3 && is_mesh; k++) t.corners[k] *= target->shape.size;
        least = smaller(least, triangle_closest(&t, point).distance);
    }
    return least;
}

static void check_value(const collider *target, const double *x, const triangle_soup *soup)
{
    const shape *s = &target->shape;
    const vec3 point = vec3_load(x + POINT),
               own = mat3_apply_transposed(s->axes, point - s->position);
    const surface_distance found = measure(target, point);
    assert_close(vec3_norm(found.normal), 1, 1e-14);

    // The way back along the normal ends on the surface, and meets no nearer part of it.
    const vec3 foot = point - found.distance * found.normal;
    assert_close(measure(target, foot).distance, 0, 1e-12);
    assert_close(measure(target, (foot + point) / 2).distance, found.distance / 2, 1e-12);

    if (target->type == SHAPE_MESH) {
        assert_close(fabs(found.distance), search_all(target, soup, own), 1e-13);
        const vec3 unscaled = own / (s->size + (wide){0, 0, 0, 1});
        assert_int_equal(found.distance < 0, solid_mesh_contains(target->solid, unscaled));
    } else if (target->type == SHAPE_HEIGHT_FIELD) {
        assert_true(fabs(found.distance) <= search_all(target, soup, own) + 1e-13);
    } else if (target->type == SHAPE_ELLIPSOID) {
        // A convex shape's distance is the most by which the point is beyond a tangent plane.
        assert_close(depth_in(target->type, s, foot), 0, 1e-13);
        random_stream stream = {4};
        for (int i = 0; i < 100; i++) {
            const vec3 n = vec3_normalize(found.normal + draw_vector(&stream, 0.05 * i));
            assert_true(vec3_dot(point, n) - extent_of(target->type, s, n) <=
                        found.distance + 1e-13);
        }
    } else {
        assert_close(found.distance, depth_in(target->type, s, point), 1e-14);
    }
}

static void distances_are_exact(void **state)
{
    (void)state;
    for_each_shape(check_value, 300);
}

static void check_reach(const collider *target, const double *x, const triangle_soup *soup)
{
    (void)soup;
    const vec3 point = vec3_load(x + POINT);
    const surface_distance all = measure(target, point);
    random_stream stream = {5};
    for (int i = 0; i < 8; i++) {
        const double reach = 0.05 * i;
        surface_distance found;
        assert_int_equal(distance_find(target, point, reach, &found), all.distance <= reach);
        if (all.distance <= reach) assert_close(found.distance, all.distance, 1e-15);
        if (all.distance > reach) assert_true(found.distance > reach);
        const vec3 lower = point - wide_absolute(draw_vector(&stream, 0.1));
        const vec3 upper = point + wide_absolute(draw_vector(&stream, 0.1));
        const bool may_reach = distance_may_reach(target, lower, upper, reach);
        if (all.distance <= reach) assert_true(may_reach);
        if (all.distance > reach + vec3_norm(upper - lower)) assert_false(may_reach);
    }
}

static void the_reach_changes_nothing_within_it(void **state)
{
    (void)state;
    for_each_shape(check_reach, 200);
}

// Grid nodes lie on centres, axes, faces, edges and corners of shapes with round sizes.
static void check_lattice(const collider *given, const double *x, const triangle_soup *soup)
{
    (void)soup;
    const double size[4] = {0.5, 0.5, 0.5, 0.25}, level[ROWS * COLUMNS] = {[6] = 1, [7] = 1};
    const height_field field = {ROWS, COLUMNS, level, size};
    collider target = *given;
    target.shape = (shape){VEC3_ZERO,
                           MAT3_IDENTITY,
                           {0.5, 0.5,
                            x[0] < 0   ? 0.5
                            : x[1] < 0 ? 1
                                       : 0.25}};
    target.field = &field;
    for (int i = 0; i < 7 * 7 * 7; i++) {
        const int steps[] = {i % 7 - 3, i / 7 % 7 - 3, i / 49 - 3};
        const vec3 point = 0.25 * vec3_make(steps[0], steps[1], steps[2]);
        const surface_distance found = measure(&target, point);
        assert_close(vec3_norm(found.normal), 1, 1e-14);
        assert_close(measure(&target, point - found.distance * found.normal).distance, 0, 1e-12);
        double field_bar[QUERY_LENGTH] = {0};
        shape shape_bar = {0};
        const vec3 point_bar =
            distance_find_adjoint(&target, point, &found, 1, vec3_make(1, 2, 3), &shape_bar,
                                  (height_field_bar){field_bar + ELEVATIONS, field_bar + FIELD});
        require(vec3_norm(point_bar) + vec3_norm(shape_bar.size) < 1e3, "%s at node %d",
                shape_name(target.type), i);
    }
}

static void special_points_are_guarded(void **state)
{
    (void)state;
    for_each_shape(check_lattice, 8);
}

// Its normal and curvature too, also above the diagonals of its faces.
static void a_boxs_hull_is_the_box(void **state)
{
    (void)state;
    arena memory = {0};
    double corners[8 * 3];
    for (int i = 0; i < 8; i++) vec3_store(corners + 3 * i, octant_signs(i) + 5 * vec3_unit(1));
    hull h;
    solid_mesh mesh;
    assert_int_equal(hull_build(corners, 8, &memory, &h), HULL_OK);
    assert_int_equal(solid_mesh_from_hull(&h, &memory, &mesh), SOLID_MESH_OK);
    random_stream stream = {6};
    for (int i = 0; i < 400; i++) {
        double x[QUERY_LENGTH];
        draw_query(&stream, x);
        const shape s = shape_load(x);
        const vec3 diagonal =
            s.size * vec3_make(x[POINT] / 3, (i % 8 ? 1 : -1) * x[POINT] / 3, 1.3);
        const vec3 point = i % 4 ? vec3_load(x + POINT) : s.position + mat3_apply(s.axes, diagonal);
        const collider targets[] = {{s, .type = SHAPE_BOX}, {s, SHAPE_MESH, .solid = &mesh}};
        surface_distance found[2];
        shape bars[2] = {0};
        for (int k = 0; k < 2; k++) {
            found[k] = measure(&targets[k], point);
            (void)distance_find_adjoint(&targets[k], point, &found[k], 1, vec3_make(1, 2, 3),
                                        &bars[k], (height_field_bar){0});
        }
        assert_close(found[1].distance, found[0].distance, 1e-14);
        assert_near(found[1].normal, found[0].normal, 1e-12);
        assert_near(bars[1].position, bars[0].position, 1e-9);
        assert_near(bars[1].size, bars[0].size, 1e-9);
    }
    arena_free(&memory);
}

// A wedge 20 cm long and 3 cm high, whose back is 1 mm thick.
static void a_blade_has_two_sides(void **state)
{
    (void)state;
    triangle_soup soup = {0};
    add_box(&soup, VEC3_ZERO, vec3_make(0.1, 0.0005, 0.015), 0);
    for (int i = 0; i < 3 * soup.count; i++)
        if (soup.triangles[i / 3].corners[i % 3][2] < 0)
            soup.triangles[i / 3].corners[i % 3][1] = 0;
    solid_mesh mesh;
    assert_int_equal(soup_build(&soup, &mesh), SOLID_MESH_OK);
    assert_int_equal(mesh.gap_count, 0);
    const collider knife = {{VEC3_ZERO, MAT3_IDENTITY, {1, 1, 1, 0}}, SHAPE_MESH, .solid = &mesh};
    random_stream stream = {7};
    for (int i = 0; i < 1000; i++) {
        const vec3 point = draw_vector(&stream, 1) * vec3_make(0.09, i % 2 ? 1e-2 : 1e-4, 0.014);
        const vec3 normal = vec3_normalize(vec3_make(0, point[1] > 0 ? 60 : -60, -1));
        const surface_distance found = measure(&knife, point);
        assert_near(found.normal, normal, 1e-12);
        assert_close(found.distance, vec3_dot(point + 0.015 * vec3_unit(2), normal), 1e-15);
        const vec3 below = vec3_make(0, point[1], -1e-3);
        assert_close(measure(&knife, below + vec3_make(point[0], 0, -0.015)).distance,
                     vec3_norm(below), 1e-15);
    }
    arena_free(&soup.memory);
}

// A ramp z = (x + 1) / 4 over a base 0.5 deep.
static void a_height_field_has_a_top_sides_and_a_base(void **state)
{
    (void)state;
    const double size[] = {1, 2, 0.5, 0.5}, elevations[] = {0, 0.5, 1, 0, 0.5, 1};
    const height_field field = {2, 3, elevations, size};
    const collider ramp = {{.axes = MAT3_IDENTITY}, SHAPE_HEIGHT_FIELD, .field = &field};
    const double cases[][4] = {{0, 0, 1, 3 / sqrt(17)}, {0, 0, 0.2, -0.2 / sqrt(17)},
                               {0, 0, -0.4, -0.1},      {0, 0, -0.7, 0.2},
                               {0.9, 0, 0, -0.1},       {1.3, 0, 0, 0.3},
                               {1.3, 0, 0.9, 0.5},      {0, 2.3, -0.9, 0.5}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_close(measure(&ramp, vec3_load(cases[i])).distance, cases[i][3], 1e-15);
}

SUITE(geometry, cmocka_unit_test(adjoints_match_differences), cmocka_unit_test(distances_are_exact),
      cmocka_unit_test(the_reach_changes_nothing_within_it),
      cmocka_unit_test(special_points_are_guarded), cmocka_unit_test(a_boxs_hull_is_the_box),
      cmocka_unit_test(a_blade_has_two_sides),
      cmocka_unit_test(a_height_field_has_a_top_sides_and_a_base))
