// Inside tests, and the sign of the distance, on meshes with the faults of real files.
#include "src/geometry/distance.h"
#include "src/geometry/winding.h"
#include "tests/geometry/meshes.h"
#include "tests/geometry/shapes.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

static const vec3 cube = {0.5, 0.5, 0.5, 0}, shifted = {0.5, 0.25, 0.125, 0};

static double box_distance(vec3 center, vec3 half, vec3 point)
{
    return depth_in(SHAPE_BOX, &(shape){center, MAT3_IDENTITY, half}, point);
}

static double cube_distance(vec3 point)
{
    return box_distance(VEC3_ZERO, cube, point);
}

// At random points, and on a lattice whose rays run through edges and corners. Points within
// `margin` of the surface may go either way. Frees the soup.
static void assert_solid(triangle_soup *soup, double (*truth)(vec3), double margin, int gap_count)
{
    solid_mesh mesh;
    assert_int_equal(soup_build(soup, &mesh), SOLID_MESH_OK);
    if (gap_count >= 0) assert_int_equal(mesh.gap_count, gap_count);
    const collider target = {{VEC3_ZERO, MAT3_IDENTITY, {1, 1, 1, 0}}, SHAPE_MESH, .solid = &mesh};
    random_stream stream = {1};
    int inside_count = 0;
    for (int i = 0; i < 4000; i++) {
        vec3 point = draw_vector(&stream, 1.5) * vec3_make(1, 1, 0.5);
        for (int k = 0; k < 3 && i % 2; k++) point[k] = round(8 * point[k]) / 8;
        const double wanted = truth(point);
        if (fabs(wanted) <= margin) continue;
        surface_distance found;
        (void)distance_find(&target, point, 0.1, &found);
        require(solid_mesh_contains(&mesh, point) == (wanted < 0) &&
                    (found.distance <= 0) == (wanted < 0),
                "(%g, %g, %g) is at %g, but was found at %g", point[0], point[1], point[2], wanted,
                found.distance);
        inside_count += wanted < 0;
    }
    assert_true(inside_count > 80);
    arena_free(&soup->memory);
}

static void triangles_may_face_either_way(void **state)
{
    (void)state;
    const int periods[] = {1, 2, 7, 1000000}; // all are turned over, then half, some and one
    for (size_t p = 0; p < COUNT(periods); p++) {
        triangle_soup soup = {0};
        add_torus(&soup, 24);
        for (int t = 0; t < soup.count; t += periods[p]) turn_over(&soup.triangles[t]);
        assert_solid(&soup, torus_distance, 0.01, 0);
    }
}

static void triangles_may_repeat(void **state)
{
    (void)state;
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        triangle_soup soup = {0};
        add_box(&soup, VEC3_ZERO, cube, 0);
        add_box(&soup, VEC3_ZERO, cube, 0);
        for (int t = 0; t < 12 && is_turned; t++) turn_over(&soup.triangles[t + 12 * (t % 2)]);
        add_triangle(&soup, cube, cube, -cube);
        assert_solid(&soup, cube_distance, 0, 0);
    }
}

static void gaps_do_not_leak(void **state)
{
    (void)state;
    triangle_soup cracked = {0}, holed = {0}, loose = {0};
    add_box(&cracked, VEC3_ZERO, cube, 0.01);
    assert_solid(&cracked, cube_distance, 0.02, 24);

    add_torus(&holed, 24);
    for (int t = 0; t < holed.count; t += 101) holed.triangles[t] = holed.triangles[t + 1];
    assert_solid(&holed, torus_distance, 0.02, 3 * 23);

    // No two triangles share a point, and the whole is inside out.
    random_stream stream = {2};
    add_torus(&loose, 24);
    for (int t = 0; t < loose.count; t++) {
        for (int k = 0; k < 3; k++) loose.triangles[t].corners[k] += draw_vector(&stream, 1e-4);
        turn_over(&loose.triangles[t]);
    }
    assert_solid(&loose, torus_distance, 0.01, 3 * loose.count);
}

static double overlapping_distance(vec3 point)
{
    return smaller(cube_distance(point), box_distance(shifted, cube, point));
}

static double touching_distance(vec3 point)
{
    return box_distance(vec3_make(0.5, 0, 0), vec3_make(1, 0.5, 0.5), point);
}

static double hollow_distance(vec3 point)
{
    return larger(cube_distance(point), -box_distance(VEC3_ZERO, cube / 2, point));
}

static void parts_may_overlap_touch_and_be_hollow(void **state)
{
    (void)state;
    for (int turned_count = 0; turned_count <= 24; turned_count += 12) {
        triangle_soup soup = {0};
        add_box(&soup, VEC3_ZERO, cube, 0);
        add_box(&soup, shifted, cube, 0);
        for (int t = 0; t < turned_count; t++) turn_over(&soup.triangles[t]);
        assert_solid(&soup, overlapping_distance, 0, 0);
    }
    triangle_soup touching = {0};
    add_box(&touching, VEC3_ZERO, cube, 0);
    add_box(&touching, vec3_unit(0), cube, 0);
    assert_solid(&touching, touching_distance, 0, 0);
    for (int first = 0; first <= 12; first += 12) {
        triangle_soup hollow = {0};
        add_box(&hollow, VEC3_ZERO, cube, 0);
        add_box(&hollow, VEC3_ZERO, cube / 2, 0);
        for (int t = first; t < first + 12; t++) turn_over(&hollow.triangles[t]);
        assert_solid(&hollow, hollow_distance, 0, 0);
    }
}

// A triangle with no area closes the seam where one side of an edge was split.
static void slivers_do_no_harm(void **state)
{
    (void)state;
    triangle_soup soup = {0};
    add_box(&soup, VEC3_ZERO, cube, 0);
    const triangle whole = soup.triangles[0];
    const vec3 middle = (whole.corners[0] + whole.corners[1]) / 2;
    soup.triangles[0].corners[1] = middle;
    add_triangle(&soup, middle, whole.corners[1], whole.corners[2]);
    add_triangle(&soup, whole.corners[0], whole.corners[1], middle);
    assert_solid(&soup, cube_distance, 0, 0);
}

static void the_two_winding_numbers_agree(void **state)
{
    (void)state;
    triangle_soup soup = {0};
    add_torus(&soup, 16);
    soup.count = soup.count * 3 / 4 + 5;
    solid_mesh mesh;
    assert_int_equal(soup_build(&soup, &mesh), SOLID_MESH_OK);
    const collider target = {{VEC3_ZERO, MAT3_IDENTITY, {1, 1, 1, 0}}, SHAPE_MESH, .solid = &mesh};
    random_stream stream = {3};
    for (int i = 0; i < 2000; i++) {
        const vec3 point = draw_vector(&stream, 1.5) * vec3_make(1, 1, 0.5);
        assert_close(winding_by_angle(mesh.tree, mesh.dipoles, point),
                     winding_by_ray(mesh.tree, point) +
                         winding_of_gaps(mesh.gaps, mesh.gap_count, point),
                     0.04);
        surface_distance found;
        assert_true(distance_find(&target, point, INFINITY, &found));
        assert_int_equal(found.distance < 0, solid_mesh_contains(&mesh, point));
    }
    arena_free(&soup.memory);
}

static void assert_empty(triangle_soup *soup)
{
    solid_mesh mesh;
    assert_int_equal(soup_build(soup, &mesh), SOLID_MESH_EMPTY);
    arena_free(&soup->memory);
}

static void sheets_enclose_nothing(void **state)
{
    (void)state;
    triangle_soup soup = {0};
    assert_empty(&soup);
    // One face of a cube, two that are opposite, and those with a third between them.
    for (int count = 2; count <= 6; count += 2) {
        soup = (triangle_soup){0};
        add_box(&soup, VEC3_ZERO, vec3_make(2, 0.5, 0.5), 0);
        soup.count = count;
        assert_empty(&soup);
    }
    const vec3 flat[] = {{1, 1, 0, 0}, {1, 0, 0, 0}, {1, 1, 1e-12, 0}};
    for (size_t i = 0; i < COUNT(flat); i++) {
        soup = (triangle_soup){0};
        add_box(&soup, VEC3_ZERO, flat[i], 0);
        assert_empty(&soup);
    }
}

static void a_box_with_no_lid_has_a_volume(void **state)
{
    (void)state;
    triangle_soup soup = {0};
    add_box(&soup, VEC3_ZERO, cube, 0);
    solid_mesh mesh;
    assert_int_equal(soup_build(&soup, &mesh), SOLID_MESH_OK);
    assert_close(mesh.volume, 1, 1e-15);
    arena_free(&soup.memory);
    // Each face in turn is missing.
    for (int first = 0; first < 12; first += 2) {
        soup = (triangle_soup){0};
        add_box(&soup, VEC3_ZERO, cube, 0);
        soup.count = 10;
        memmove(soup.triangles + first, soup.triangles + 10, 2 * sizeof(triangle));
        assert_solid(&soup, cube_distance, 0.02, 4);
    }
}

SUITE(geometry, cmocka_unit_test(triangles_may_face_either_way),
      cmocka_unit_test(triangles_may_repeat), cmocka_unit_test(gaps_do_not_leak),
      cmocka_unit_test(parts_may_overlap_touch_and_be_hollow), cmocka_unit_test(slivers_do_no_harm),
      cmocka_unit_test(the_two_winding_numbers_agree), cmocka_unit_test(sheets_enclose_nothing),
      cmocka_unit_test(a_box_with_no_lid_has_a_volume))
