// The pairs of shapes that have a closed form.
#include <stdio.h>

#include "adjoint/geometry/contact/touch.h"
#include "tests/geometry/shapes.h"
#include "tests/support/differences.h"

static const double REACH = 10;

typedef struct {
    shape_type first, second;
    double x[PAIR_LENGTH];
} posed_pair;

static void touch_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const posed_pair *types = context;
    const shape first = shape_load(x), second = shape_load(x + SHAPE_LENGTH);
    shape first_bar = {0}, second_bar = {0};
    touch found[MOST_TOUCHES];
    const int count = touch_find(types->first, &first, types->second, &second, REACH, found);
    for (int k = 0; k < count; k++) {
        touch found_bar = {.position = weigh_vec3(l, found[k].position)};
        found_bar.normal = weigh_vec3(l, found[k].normal);
        found_bar.distance = weigh(l, found[k].distance);
        touch_find_adjoint(types->first, &first, types->second, &second, &found[k], found_bar,
                           &first_bar, &second_bar);
    }
    shape_load_adjoint(x, &first_bar, x_bar);
    shape_load_adjoint(x + SHAPE_LENGTH, &second_bar, x_bar + SHAPE_LENGTH);
}

// The deepest point's two ends lie on the two surfaces, and no part of either shape reaches past
// its end along the normal. Any other point has its ends on or in the shapes. Returns the count.
static int assert_geometry(const posed_pair *pair, double *least_distance)
{
    const shape first = shape_load(pair->x), second = shape_load(pair->x + SHAPE_LENGTH);
    touch found[MOST_TOUCHES], deepest = {.distance = INFINITY};
    const int count = touch_find(pair->first, &first, pair->second, &second, REACH, found);
    for (int k = 0; k < count; k++) {
        const vec3 half = found[k].distance / 2 * found[k].normal;
        assert_close(vec3_norm(found[k].normal), 1, 1e-14);
        assert_true(depth_in(pair->first, &first, found[k].position - half) < 1e-12);
        assert_true(depth_in(pair->second, &second, found[k].position + half) < 1e-12);
        if (found[k].distance < deepest.distance) deepest = found[k];
    }
    const vec3 n = deepest.normal, half = deepest.distance / 2 * n;
    assert_close(depth_in(pair->first, &first, deepest.position - half), 0, 1e-12);
    assert_close(depth_in(pair->second, &second, deepest.position + half), 0, 1e-12);
    const double first_extent = pair->first == SHAPE_PLANE ? vec3_dot(first.position, n)
                                                           : extent_of(pair->first, &first, n);
    assert_close(deepest.distance, -extent_of(pair->second, &second, -n) - first_extent, 1e-12);
    if (deepest.distance > 1e-6)
        assert_int_equal(
            touch_find(pair->first, &first, pair->second, &second, deepest.distance - 1e-9, found),
            0);
    *least_distance = deepest.distance;
    return count;
}

static void assert_pair_adjoint(const posed_pair *pair, int number, const bool *is_held)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s-%s %d", shape_name(pair->first), shape_name(pair->second),
                   number);
    assert_adjoint(
        &(adjoint_check){name, touch_pair, pair, pair->x, PAIR_LENGTH, .is_held = is_held});
}

static void every_pair_holds_in_random_poses(void **state)
{
    (void)state;
    const shape_type pairs[][2] = {{SHAPE_PLANE, SHAPE_SPHERE},    {SHAPE_PLANE, SHAPE_CAPSULE},
                                   {SHAPE_PLANE, SHAPE_ELLIPSOID}, {SHAPE_PLANE, SHAPE_CYLINDER},
                                   {SHAPE_PLANE, SHAPE_BOX},       {SHAPE_SPHERE, SHAPE_SPHERE},
                                   {SHAPE_SPHERE, SHAPE_CAPSULE},  {SHAPE_SPHERE, SHAPE_CYLINDER},
                                   {SHAPE_SPHERE, SHAPE_BOX},      {SHAPE_CAPSULE, SHAPE_CAPSULE}};
    random_stream stream = {1};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        int overlaps = 0;
        for (int draw = 0; draw < 100; draw++) {
            posed_pair pair = {pairs[i][0], pairs[i][1], {0}};
            for (double *x = pair.x; x < pair.x + PAIR_LENGTH; x += SHAPE_LENGTH) {
                vec3_store(x, draw_vector(&stream, draw % 2 ? 0.3 : 1));
                wide_store(x + ROTATION, draw_rotation(&stream));
                for (int k = 0; k < 3; k++) x[SIZE + k] = random_between(&stream, 0.1, 0.7);
            }
            double distance;
            assert_true(assert_geometry(&pair, &distance) > 0);
            overlaps += distance < 0;
            assert_pair_adjoint(&pair, draw, NULL);
        }
        assert_in_range(overlaps, 10, 90);
    }
}

#define UPRIGHT 1, 0, 0, 0
#define ALONG_X 1, 0, 1, 0
#define FLOOR 0, 0, 0, UPRIGHT, 0, 0, 0
#define BALL_AT(x, y, z) x, y, z, UPRIGHT, 0.1, 0, 0
#define SOLID 0, 0, 0, UPRIGHT, 0.3, 0.4, 0.5
#define ROD_AT(x, y, z, rotation) x, y, z, rotation, 0.1, 0.4, 0

// Where a pose is on a kink, only the sizes, or all but the rotations, have derivatives.
typedef enum { SMOOTH, BUT_FOR_TURNS, IN_SIZES } smoothness;

static const struct {
    posed_pair pair;
    int count;
    smoothness smooth;
    double distance;
} SPECIAL[] = {
    {{SHAPE_PLANE, SHAPE_CAPSULE, {FLOOR, ROD_AT(0, 0, 0.05, ALONG_X)}}, 2, SMOOTH, -0.05},
    {{SHAPE_PLANE, SHAPE_CAPSULE, {FLOOR, ROD_AT(0, 0, 0.6, UPRIGHT)}}, 2, SMOOTH, 0.1},
    {{SHAPE_PLANE, SHAPE_ELLIPSOID, {FLOOR, SOLID}}, 1, SMOOTH, -0.5},
    {{SHAPE_PLANE, SHAPE_BOX, {FLOOR, SOLID}}, 4, SMOOTH, -0.5},
    {{SHAPE_PLANE, SHAPE_CYLINDER, {FLOOR, SOLID}}, 4, BUT_FOR_TURNS, -0.4},
    {{SHAPE_PLANE, SHAPE_CYLINDER, {FLOOR, ROD_AT(0, 0, 0.1, ALONG_X)}}, 4, BUT_FOR_TURNS, 0},
    {{SHAPE_SPHERE, SHAPE_SPHERE, {BALL_AT(0, 0, 0), SOLID}}, 1, IN_SIZES, -0.4},
    {{SHAPE_SPHERE, SHAPE_CAPSULE, {BALL_AT(0, 0, 1), SOLID}}, 1, SMOOTH, 0.2},
    {{SHAPE_SPHERE, SHAPE_CAPSULE, {BALL_AT(0, 0, 0.2), SOLID}}, 1, IN_SIZES, -0.4},
    {{SHAPE_SPHERE, SHAPE_CYLINDER, {BALL_AT(0, 0, 0.45), SOLID}}, 1, SMOOTH, -0.05},
    {{SHAPE_SPHERE, SHAPE_CYLINDER, {BALL_AT(0, 0, -0.35), SOLID}}, 1, SMOOTH, -0.15},
    {{SHAPE_SPHERE, SHAPE_CYLINDER, {BALL_AT(0, 0, 0), SOLID}}, 1, IN_SIZES, -0.4},
    {{SHAPE_SPHERE, SHAPE_CYLINDER, {BALL_AT(0.6, 0, 0.8), SOLID}}, 1, SMOOTH, 0.4},
    {{SHAPE_SPHERE, SHAPE_BOX, {BALL_AT(0, 0, 0.5), SOLID}}, 1, SMOOTH, -0.1},
    {{SHAPE_SPHERE, SHAPE_BOX, {BALL_AT(0.6, 0.8, 0), SOLID}}, 1, SMOOTH, 0.4},
    {{SHAPE_SPHERE, SHAPE_BOX, {BALL_AT(0.4, 0.6, -0.7), SOLID}}, 1, SMOOTH, 0.2},
    {{SHAPE_SPHERE, SHAPE_BOX, {BALL_AT(0, 0, 0), SOLID}}, 1, IN_SIZES, -0.4},
    {{SHAPE_CAPSULE, SHAPE_CAPSULE, {SOLID, ROD_AT(0, 0.5, 0, ALONG_X)}}, 1, SMOOTH, 0.1},
    {{SHAPE_CAPSULE, SHAPE_CAPSULE, {SOLID, ROD_AT(0, 0, 0, ALONG_X)}}, 1, IN_SIZES, -0.4},
    {{SHAPE_CAPSULE, SHAPE_CAPSULE, {SOLID, ROD_AT(0.7, 0, 0.1, ALONG_X)}}, 1, SMOOTH, -0.1},
    {{SHAPE_CAPSULE, SHAPE_CAPSULE, {SOLID, ROD_AT(0.3, 0, 0.2, UPRIGHT)}}, 2, BUT_FOR_TURNS, -0.1},
    {{SHAPE_CAPSULE, SHAPE_CAPSULE, {SOLID, ROD_AT(0, 0, 1.1, UPRIGHT)}}, 2, BUT_FOR_TURNS, -0.1},
};

static void flat_parallel_and_concentric_poses_hold(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(SPECIAL); i++) {
        double distance;
        assert_int_equal(assert_geometry(&SPECIAL[i].pair, &distance), SPECIAL[i].count);
        assert_close(distance, SPECIAL[i].distance, 1e-14);
        bool is_held[PAIR_LENGTH];
        for (int k = 0; k < PAIR_LENGTH; k++) {
            const int at = k % SHAPE_LENGTH;
            is_held[k] =
                at < SIZE && SPECIAL[i].smooth >= (at < ROTATION ? IN_SIZES : BUT_FOR_TURNS);
        }
        assert_pair_adjoint(&SPECIAL[i].pair, (int)i, is_held);
    }
}

static void axes_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const bool *has_hint = context;
    const vec3 normal = vec3_normalize(vec3_load(x));
    const vec3 hint = *has_hint ? vec3_load(x + 3) : VEC3_ZERO;
    const mat3 axes = touch_axes(normal, hint);
    assert_close(vec3_dot(axes.x, vec3_cross(axes.y, axes.z)), 1, 1e-14);
    assert_close(vec3_dot(axes.x, axes.y), 0, 1e-14);
    assert_close(vec3_dot(axes.z, hint), 0, 1e-14);
    vec3 normal_bar = VEC3_ZERO, hint_bar = VEC3_ZERO;
    touch_axes_adjoint(normal, hint, weigh_mat3(l, axes), &normal_bar, &hint_bar);
    vec3_add_to(x_bar, normalize_adjoint(vec3_load(x), normal_bar));
    vec3_add_to(x_bar + 3, hint_bar);
}

static void contact_axes_are_orthonormal_with_or_without_a_hint(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int draw = 0; draw < 100; draw++) {
        const bool has_hint = draw % 4;
        double x[6];
        draw_numbers(&stream, 1, x, COUNT(x));
        assert_adjoint(&(adjoint_check){"axes", axes_pair, &has_hint, .x = x, .count = COUNT(x)});
    }
}

SUITE(geometry, cmocka_unit_test(every_pair_holds_in_random_poses),
      cmocka_unit_test(flat_parallel_and_concentric_poses_hold),
      cmocka_unit_test(contact_axes_are_orthonormal_with_or_without_a_hint))
