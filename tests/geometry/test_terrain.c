// Height fields against bounded shapes.
#include "tests/geometry/pairs.h"

static shape_pair terrain_pair(shape_type type, const hull *h, arena *scratch)
{
    shape_pair pair = {{SHAPE_HEIGHT_FIELD, type}, {NULL, h}, .scratch = scratch};
    numbers_copy(pair.x + FIELD_SIZE, (double[]){1.5, 1.2, 0.5, 0.3}, 4);
    pair.x[ROTATION] = 1;
    return pair;
}

static void derivatives_hold_on_rough_ground(void **state)
{
    (void)state;
    arena memory = {0}, scratch = {0};
    random_stream stream = {4};
    const hull rock = rock_hull(&stream, 20, &memory);
    for (shape_type type = SHAPE_SPHERE; type < SHAPE_TYPE_COUNT; type++)
        for (int draw = 0; draw < 100; draw++) {
            shape_pair pair = terrain_pair(type, &rock, &scratch);
            for (int k = ELEVATIONS; k < TERRAIN_PAIR_LENGTH; k++)
                pair.x[k] = random_between(&stream, 0, 1);
            wide_store(pair.x + ROTATION, quat_exp(draw_vector(&stream, 0.1)));
            double *x = pair.x + SHAPE_LENGTH;
            draw_shape(&stream, 1.5, x);
            x[2] = draw % 10 ? 2.5 : -2.5;
            pair.is_nearest = true;
            pair.reach = INFINITY;
            const touch far = pair_touches(&pair).items[0];
            if (draw % 4 == 0) assert_pair_derivatives(&pair, draw);

            // Coming straight from afar, it meets the point that was nearest.
            pair.is_nearest = false;
            pair.reach = draw % 2 * 0.02;
            vec3_add_to(x, (pair.reach - 0.002 - far.distance) * far.normal);
            const touch_list found = pair_touches(&pair);
            require(found.count > 0, "%s %d does not touch", shape_name(type), draw);
            // A corner that also passes under a steep face is deeper along that face's normal.
            assert_true(touches_deepest(found.items, found.count)->distance > pair.reach - 0.003);
            assert_pair_derivatives(&pair, draw);
        }
    arena_free(&memory);
    arena_free(&scratch);
}

// Wherever it is over the inner edges, a shape meets an even slope as it would a plane.
static void an_even_slope_does_not_snag(void **state)
{
    (void)state;
    arena memory = {0}, scratch = {0};
    random_stream stream = {5};
    const hull cube = cube_hull(&memory);
    for (shape_type type = SHAPE_SPHERE; type < SHAPE_TYPE_COUNT; type++)
        for (int draw = 0; draw < 300; draw++) {
            shape_pair pair = terrain_pair(type, &cube, &scratch);
            const double slope = draw % 2 * 0.1;
            for (int k = 0; k < FIELD_SIDE * FIELD_SIDE; k++)
                pair.x[ELEVATIONS + k] = 0.5 + slope * (k % FIELD_SIDE - 1.5) / 0.5;
            const vec3 normal = vec3_normalize(vec3_make(-slope, 0, 1));
            double *x = pair.x + SHAPE_LENGTH;
            draw_shape(&stream, 0.5, x);
            for (int k = 0; k < 3; k++) x[SIZE + k] *= 0.5;
            const bool is_flat = draw % 3 == 0;
            if (is_flat) wide_store(x + ROTATION, quat_exp(vec3_make(0, -atan(slope), 0)));
            if (draw % 5 == 0) x[0] = 0.5, x[1] = 0.4; // over a node
            const collider other = pair_side(&pair, 1);
            const double height = -side_extent(&other, -normal) - 0.25 * normal[2];
            vec3_add_to(x, (-0.003 - height) * normal);

            const touch_list found = pair_touches(&pair);
            require(found.count > 0, "%s %d does not touch", shape_name(type), draw);
            for (int k = 0; k < found.count; k++)
                assert_close(vec3_norm(found.items[k].normal - normal), 0, 1e-9);
            assert_close(touches_deepest(found.items, found.count)->distance, -0.003, 2e-4);
            if (convex_is_smooth(&other)) assert_int_equal(found.count, 1);
            if (is_flat && type >= SHAPE_BOX) assert_int_equal(found.count, 4);
        }
    arena_free(&memory);
    arena_free(&scratch);
}

SUITE(geometry, cmocka_unit_test(derivatives_hold_on_rough_ground),
      cmocka_unit_test(an_even_slope_does_not_snag))
