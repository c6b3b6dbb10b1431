// The pairs of convex shapes that have no closed form.
#include <stdlib.h>

#include "tests/geometry/pairs.h"

enum { POSES = 100 };

static double gap_along(const shape_pair *pair, vec3 normal)
{
    const collider first = pair_side(pair, 0), second = pair_side(pair, 1);
    return -side_extent(&second, -normal) - side_extent(&first, normal);
}

static void assert_ends_are_on_surfaces(const shape_pair *pair, const touch *point,
                                        double tolerance)
{
    for (int side = 0; side < 2; side++) {
        const collider c = pair_side(pair, side);
        const vec3 end = point->position - side_sign(side) * point->distance / 2 * point->normal;
        const double depth = side_depth(&c, end);
        // As on a plane, a capsule's higher end is a ball that lies partly within it.
        require((c.type == SHAPE_CAPSULE ? depth : fabs(depth)) <= tolerance,
                "%s-%s: an end is %g from side %d", shape_name(pair->types[0]),
                shape_name(pair->types[1]), depth, side);
    }
}

// The signed distance is the widest gap along any direction, and has its ends on the surfaces.
static touch assert_nearest(shape_pair pair, random_stream *stream, double tolerance)
{
    pair.is_nearest = true;
    pair.reach = INFINITY;
    const touch_list found = pair_touches(&pair);
    assert_int_equal(found.count, 1);
    const touch point = found.items[0];
    assert_close(vec3_norm(point.normal), 1, 1e-14);
    assert_close(point.distance, gap_along(&pair, point.normal), tolerance);
    assert_ends_are_on_surfaces(&pair, &point, 100 * tolerance);
    for (int k = 0; k < 200 && pair.types[0] != SHAPE_PLANE; k++) {
        const vec3 other = point.normal + draw_vector(stream, k % 2 ? 0.01 : 10);
        assert_true(gap_along(&pair, vec3_normalize(other)) < point.distance + tolerance);
    }
    return point;
}

static void for_each_pair(void (*check)(shape_pair *pair, random_stream *stream))
{
    arena memory = {0}, scratch = {0};
    random_stream stream = {3};
    const hull hulls[] = {rock_hull(&stream, 9, &memory), rock_hull(&stream, 60, &memory),
                          cube_hull(&memory)};
    for (shape_type first = SHAPE_PLANE; first < SHAPE_TYPE_COUNT; first++)
        for (shape_type second = larger(first, SHAPE_SPHERE); second < SHAPE_TYPE_COUNT; second++)
            for (int draw = 0; draw < POSES; draw++) {
                if (first == SHAPE_HEIGHT_FIELD || touch_has_closed_form(first, second)) break;
                shape_pair pair = {
                    {first, second}, {&hulls[draw % 3], &hulls[draw / 3 % 3]}, .scratch = &scratch};
                for (int side = 0; side < 2; side++) {
                    double *x = pair.x + side * SHAPE_LENGTH;
                    draw_shape(&stream, draw % 2 ? 0.3 : 1, x);
                    if (pair.types[side] == SHAPE_MESH && draw % 5 == 0) x[SIZE + side] *= -1;
                }
                check(&pair, &stream);
            }
    arena_free(&memory);
    arena_free(&scratch);
}

static void check_distance(shape_pair *pair, random_stream *stream)
{
    const touch point = assert_nearest(*pair, stream, 1e-12);
    pair->is_nearest = true;
    pair->reach = point.distance - 1e-9;
    if (pair->reach > 0) assert_int_equal(pair_touches(pair).count, 0);
    pair->reach = INFINITY;
    assert_pair_derivatives(pair, 0);
}

static void distances_and_their_derivatives_hold_in_random_poses(void **state)
{
    (void)state;
    for_each_pair(check_distance);
}

// Moves the second shape along the normal, to `distance` unless that opens a shorter way out.
static void bring_to(shape_pair *pair, double distance, random_stream *stream)
{
    const touch point = assert_nearest(*pair, stream, 1e-9);
    vec3_add_to(pair->x + SHAPE_LENGTH, (distance - point.distance) * point.normal);
}

static void assert_contact(const shape_pair *pair, random_stream *stream)
{
    const double distance = assert_nearest(*pair, stream, 1e-9).distance;
    const touch_list found = pair_touches(pair);
    assert_int_equal(found.count > 0, distance <= pair->reach);
    if (!found.count) return;
    for (int k = 0; k < found.count; k++) {
        assert_true(found.items[k].distance <= pair->reach);
        assert_ends_are_on_surfaces(pair, &found.items[k], 5e-3);
    }
    assert_close(touches_deepest(found.items, found.count)->distance, distance, 2e-4);
    assert_pair_derivatives(pair, 0);
}

static void check_contact(shape_pair *pair, random_stream *stream)
{
    pair->reach = draw_index(stream, 2) * 0.05;
    bring_to(pair, pair->reach - random_between(stream, 1e-4, 0.08), stream);
    assert_contact(pair, stream);
}

static void contacts_and_their_derivatives_hold_in_random_poses(void **state)
{
    (void)state;
    for_each_pair(check_contact);
}

// Stands or lays the second shape over the first, turned about z, and then tilts it.
static void lay_flat(shape_pair *pair, double tilt, random_stream *stream)
{
    for (int side = 0; side < 2; side++) {
        double *x = pair->x + side * SHAPE_LENGTH;
        const vec3 yaw = vec3_make(0, 0, draw_index(stream, 2) * random_between(stream, -3, 3));
        const quat laid = quat_exp(vec3_make(draw_index(stream, 2) * PI / 2, 0, 0));
        const quat turn = quat_multiply(quat_exp(draw_vector(stream, tilt)), quat_exp(yaw));
        wide_store(x + ROTATION, quat_multiply(turn, laid));
        vec3_store(x, draw_index(stream, 2) * 1. * draw_vector(stream, 0.2) +
                          vec3_make(0, 0, 3 * side));
    }
}

static void check_nearly_flat(shape_pair *pair, random_stream *stream)
{
    lay_flat(pair, pow(10, random_between(stream, -4, -1.5)), stream);
    bring_to(pair, -0.003, stream);
    assert_contact(pair, stream);
}

static void nearly_flat_contacts_and_their_derivatives_hold(void **state)
{
    (void)state;
    for_each_pair(check_nearly_flat);
}

static void check_degenerate(shape_pair *pair, random_stream *stream)
{
    const int kind = draw_index(stream, 4);
    lay_flat(pair, draw_index(stream, 2) * pow(10, random_between(stream, -15, -5)), stream);
    if (draw_index(stream, 2)) numbers_copy(pair->x + SHAPE_LENGTH + SIZE, pair->x + SIZE, 2);
    if (pair->types[1] != SHAPE_MESH)
        pair->x[SHAPE_LENGTH + SIZE] = fabs(pair->x[SHAPE_LENGTH + SIZE]);
    if (kind == 0) numbers_copy(pair->x + SHAPE_LENGTH, pair->x, 3);
    pair->is_nearest = true;
    pair->reach = INFINITY;
    const touch far = pair_touches(pair).items[0];
    const double wanted = kind == 0 ? far.distance : kind == 1 ? 0 : -1e-3;
    vec3_add_to(pair->x + SHAPE_LENGTH, (wanted - far.distance) * far.normal);
    const double distance = pair_touches(pair).items[0].distance;
    assert_true(distance > wanted - 1e-6);
    pair->reach = larger(distance, 0) + 1e-4;
    for (int is_nearest = 0; is_nearest < 2; is_nearest++) {
        pair->is_nearest = is_nearest;
        const touch_list found = pair_touches(pair);
        assert_true(found.count > 0);
        const touch *deepest = touches_deepest(found.items, found.count);
        // About a common axis a whole circle of directions ties, and the search stops short.
        const double tolerance = kind == 0 ? 1e-3 : is_nearest ? 1e-6 : PATCH_SLOP;
        assert_close(deepest->distance, gap_along(pair, deepest->normal), tolerance);
        assert_close(deepest->distance, distance, tolerance);
        assert_pair_is_finite(pair);
    }
}

static void flush_touching_and_concentric_poses_give_finite_values(void **state)
{
    (void)state;
    for_each_pair(check_degenerate);
}

#define STANDING(z) 0, 0, z, 1, 0, 0, 0
#define LYING(z) 0, 0, z, 1, 1, 0, 0
#define TWISTED(z) 0, 0, z, 1, 0, 0, 0.2

// Each overlaps by 1 mm along z.
static const struct {
    shape_type types[2];
    int count;
    double x[PAIR_LENGTH];
} RESTING[] = {
    {{SHAPE_BOX, SHAPE_BOX}, 4, {STANDING(0), .2, .2, .1, STANDING(.199), .2, .2, .1}},
    {{SHAPE_BOX, SHAPE_BOX}, 8, {STANDING(0), .2, .2, .1, TWISTED(.199), .2, .2, .1}},
    {{SHAPE_BOX, SHAPE_BOX}, 4, {STANDING(0), .1, .1, .1, TWISTED(.199), .5, .5, .1}},
    {{SHAPE_MESH, SHAPE_MESH}, 4, {STANDING(0), .2, .2, .1, STANDING(.199), .2, .2, .1}},
    {{SHAPE_BOX, SHAPE_MESH}, 8, {STANDING(0), .2, .2, .1, TWISTED(.199), .2, -.2, .1}},
    {{SHAPE_PLANE, SHAPE_MESH}, 4, {STANDING(0), 0, 0, 0, TWISTED(.099), .2, .2, .1}},
    {{SHAPE_CAPSULE, SHAPE_BOX}, 2, {LYING(0), .1, .1, 0, STANDING(.199), .2, .2, .1}},
    {{SHAPE_CAPSULE, SHAPE_MESH}, 2, {LYING(0), .1, .5, 0, TWISTED(.199), .2, .2, .1}},
    {{SHAPE_CAPSULE, SHAPE_CYLINDER}, 2, {LYING(0), .1, .1, 0, STANDING(.199), .2, .1, 0}},
    {{SHAPE_CYLINDER, SHAPE_BOX}, 4, {STANDING(0), .1, .1, 0, TWISTED(.199), .2, .2, .1}},
    {{SHAPE_CYLINDER, SHAPE_BOX}, 2, {LYING(0), .1, .1, 0, TWISTED(.199), .2, .2, .1}},
    {{SHAPE_CYLINDER, SHAPE_CYLINDER}, 4, {STANDING(0), .1, .1, 0, STANDING(.199), .1, .1, 0}},
    {{SHAPE_ELLIPSOID, SHAPE_CYLINDER}, 1, {STANDING(0), .3, .2, .1, STANDING(.199), .1, .1, 0}},
    {{SHAPE_SPHERE, SHAPE_MESH}, 1, {STANDING(0), .1, 0, 0, STANDING(.199), .1, .1, .1}},
    // Parallel lines have no derivative in the turn that makes them cross.
    {{SHAPE_CYLINDER, SHAPE_CYLINDER}, -2, {LYING(0), .1, .1, 0, LYING(.199), .1, .1, 0}},
    {{SHAPE_CAPSULE, SHAPE_CYLINDER}, -2, {LYING(0), .1, .3, 0, LYING(.199), .1, .1, 0}},
};

static void flat_sides_rest_on_several_points(void **state)
{
    (void)state;
    arena memory = {0}, scratch = {0};
    const hull cube = cube_hull(&memory);
    for (size_t i = 0; i < COUNT(RESTING); i++) {
        shape_pair pair = {
            {RESTING[i].types[0], RESTING[i].types[1]}, {&cube, &cube}, .scratch = &scratch};
        numbers_copy(pair.x, RESTING[i].x, PAIR_LENGTH);
        const touch_list found = pair_touches(&pair);
        require(found.count == abs(RESTING[i].count), "pose %zu has %d points", i, found.count);
        vec3 sum = VEC3_ZERO;
        for (int k = 0; k < found.count; k++) {
            assert_close(found.items[k].distance, -1e-3, 1e-14);
            assert_close(found.items[k].normal[2], 1, 1e-14);
            sum += found.items[k].position;
        }
        assert_close(hypot(sum[0], sum[1]), 0, 1e-12);
        if (RESTING[i].count > 0) assert_pair_derivatives(&pair, (int)i);
    }
    arena_free(&memory);
    arena_free(&scratch);
}

SUITE(geometry, cmocka_unit_test(distances_and_their_derivatives_hold_in_random_poses),
      cmocka_unit_test(contacts_and_their_derivatives_hold_in_random_poses),
      cmocka_unit_test(nearly_flat_contacts_and_their_derivatives_hold),
      cmocka_unit_test(flush_touching_and_concentric_poses_give_finite_values),
      cmocka_unit_test(flat_sides_rest_on_several_points))
