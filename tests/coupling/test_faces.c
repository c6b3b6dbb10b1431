// Four points at a time, against the general distance.
#include "src/coupling/faces.h"
#include "src/geometry/distance.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

enum { POINTS = 63, WHOLE_QUARTETS = 60 };

// Counts the points that are out of reach, found inside, found outside, and left open.
static void check_collider(random_stream *stream, shape_type type, int seen[4])
{
    const shape placed = {draw_vector(stream, 0.1), quat_to_mat3(draw_rotation(stream)),
                          vec3_make(0.3, 0.5, 0.7)};
    const collider target = {.shape = placed, .type = type};
    const double reach = 0.2;
    vec3 points[POINTS], normals[POINTS];
    double distances[POINTS];
    for (int i = 0; i < POINTS; i++) points[i] = draw_vector(stream, 0.8);
    const face_points near = faces_find(&target, points, POINTS, reach, distances, normals);
    assert_int_equal(near.found & near.open, 0);
    assert_int_equal(near.open >> WHOLE_QUARTETS, 7);
    for (int i = 0; i < WHOLE_QUARTETS; i++) {
        surface_distance general;
        const bool is_near = distance_find(&target, points[i], reach, &general);
        const bool is_found = near.found >> i & 1, is_open = near.open >> i & 1;
        seen[is_open ? 3 : !is_found ? 0 : distances[i] < 0 ? 1 : 2]++;
        assert_true(is_open || is_found == is_near);
        if (!is_found) continue;
        assert_close(distances[i], general.distance, 1e-14);
        assert_close(vec3_norm(normals[i] - general.normal), 0, 1e-14);
    }
}

static void faces_give_the_general_distance(void **state)
{
    (void)state;
    random_stream stream = {7};
    int plane[4] = {0}, box[4] = {0};
    for (int trial = 0; trial < 20; trial++) {
        check_collider(&stream, SHAPE_PLANE, plane);
        check_collider(&stream, SHAPE_BOX, box);
    }
    assert_true(plane[0] && plane[1] && plane[2] && !plane[3]);
    assert_true(box[0] && box[1] && box[2] > box[3] && box[3]);
}

SUITE(coupling, cmocka_unit_test(faces_give_the_general_distance))
