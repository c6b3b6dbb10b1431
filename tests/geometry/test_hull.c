#include "tests/geometry/pairs.h"

static void coplanar_faces_merge_despite_single_precision(void **state)
{
    (void)state;
    arena memory = {0};
    random_stream stream = {6};
    for (int draw = 0; draw < 20; draw++) {
        const mat3 turn = quat_to_mat3(draw_rotation(&stream));
        double points[3 * 27];
        for (int i = 0; i < 27; i++) {
            const int layer = i / 9, row = i / 3 % 3;
            const vec3 point = mat3_apply(turn, vec3_make(i % 3, 2 * row, 3 * layer) * 0.1);
            for (int k = 0; k < 3; k++) points[3 * i + k] = (float)point[k];
        }
        hull h;
        assert_int_equal(hull_build(points, 27, &memory, &h), HULL_OK);
        assert_int_equal(h.vertex_count, 8);
        assert_int_equal(h.face_count, 6);
        double volume = 0;
        for (int f = 0; f < h.face_count; f++)
            for (int k = 0, v[3]; k < hull_fan_count(&h, f); k++) {
                hull_fan_triangle(&h, f, k, v);
                volume +=
                    vec3_dot(h.vertices[v[0]], vec3_cross(h.vertices[v[1]], h.vertices[v[2]])) / 6;
            }
        assert_close(volume, 0.2 * 0.4 * 0.6, 1e-7);
    }
    arena_free(&memory);
}

static void climbing_finds_the_farthest_vertex(void **state)
{
    (void)state;
    arena memory = {0};
    random_stream stream = {7};
    const hull h = rock_hull(&stream, 500, &memory);
    const collider c = {{VEC3_ZERO, MAT3_IDENTITY, {1, 1, 1, 0}}, SHAPE_MESH, .hull = &h};
    assert_int_equal(h.vertex_count, 500);
    for (int draw = 0; draw < 1000; draw++) {
        const vec3 direction = draw_vector(&stream, 1);
        assert_close(vec3_dot(h.vertices[hull_farthest(&h, direction)], direction),
                     side_extent(&c, direction), 0);
    }
    arena_free(&memory);
}

static void points_that_span_no_volume_have_no_hull(void **state)
{
    (void)state;
    arena memory = {0};
    const double sets[][12] = {{0},
                               {0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3},
                               {1, 0, 0, 0, 1, 0, 0, 0, 1, 0.5, 0.5, 1e-8},
                               {1, 0, 0, 0, 1, 0, 0, 0, 1, 1, NAN, 1}};
    hull h;
    for (size_t i = 0; i < COUNT(sets); i++)
        assert_int_equal(hull_build(sets[i], 4, &memory, &h), HULL_FLAT);
    assert_int_equal(hull_build(NULL, 0, &memory, &h), HULL_FLAT);
    arena_free(&memory);
}

SUITE(geometry, cmocka_unit_test(coplanar_faces_merge_despite_single_precision),
      cmocka_unit_test(climbing_finds_the_farthest_vertex),
      cmocka_unit_test(points_that_span_no_volume_have_no_hull))
