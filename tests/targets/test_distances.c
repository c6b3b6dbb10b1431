// The tree against brute force, and each distance against a closed form and its own differences.
#include "adjoint/geometry/cloud_density.h"
#include "adjoint/geometry/cloud_gap.h"
#include "pullback/distance.h"
#include "tests/support/differences.h"

enum { BODY_COUNT = 40, TARGET_COUNT = 17, PAIR_LENGTH = 3 * (BODY_COUNT + TARGET_COUNT) };

static cloud draw_cloud(random_stream *stream, int count, double size, arena *memory)
{
    double *points = ARENA_ARRAY(memory, double, 3 * count);
    require(points, "no memory");
    draw_numbers(stream, size, points, 3 * (size_t)count);
    return (cloud){points, count};
}

static void check_searches(cloud points, const point_tree *tree, vec3 place)
{
    double least = INFINITY;
    long within = 0;
    for (int i = 0; i < points.count; i++) {
        const double square = pow(vec3_norm(cloud_point(points, i) - place), 2);
        least = smaller(least, square);
        within += square < 0.3 ? i + 1 : 0;
    }
    const nearest_point found = point_tree_nearest(tree, place);
    assert_close(found.square, least, 1e-14);
    assert_close(vec3_norm(cloud_point(points, found.index) - place), sqrt(least), 1e-14);
    vec3 offset;
    tree_walk walk = tree_walk_begin(tree, place, 0.3);
    for (int i; (i = tree_walk_next(&walk, &offset)) >= 0;) within -= i + 1;
    assert_int_equal(within, 0);
}

static void the_tree_finds_what_brute_force_does(void **state)
{
    (void)state;
    static const int counts[] = {1, 2, 11, 12, 13, 25, 100, 1537};
    random_stream stream = {1};
    arena memory = {0};
    for (size_t k = 0; k < 3 * COUNT(counts); k++) {
        const cloud points = draw_cloud(&stream, counts[k / 3], 1, &memory);
        double *numbers = (double *)points.points;
        // Scattered; on a coarse lattice, with many ties; and all on one line.
        for (int i = 0; k % 3 && i < 3 * points.count; i++)
            numbers[i] = k % 3 == 1 ? round(2 * numbers[i]) / 2 : i % 3 ? 0 : 1e-3 * i;
        point_tree tree;
        require(point_tree_build(points, 1, &memory, &tree), "no memory");
        for (int i = 0; i < 40; i++) check_searches(points, &tree, draw_vector(&stream, 1.5));
    }
    arena_free(&memory);
}

// The centres of a cube of cells with the edge 1, and its top at z = 0.
static pb_points lattice(int side, vec3 shift, arena *memory)
{
    const int count = side * side * side;
    double *points = ARENA_ARRAY(memory, double, 3 * count);
    require(points, "no memory");
    for (int i = 0; i < count; i++) {
        const int row = i / side, layer = row / side;
        vec3_store(points + 3 * i, vec3_make(i % side, row % side, -0.5 - layer) + shift);
    }
    return (pb_points){points, (size_t)count};
}

static double distance_of(pb_points body, pb_points target, pb_distance_options options)
{
    double value = NAN;
    options.size = sizeof options;
    assert_ok(pb_distance(body, target, &options, &value, &error));
    return value;
}

static void chamfer_has_its_closed_forms(void **state)
{
    (void)state;
    const pb_points body = {(double[]){0, 0, 0, 10, 0, 0}, 2}, target = {(double[]){0, 3, 4}, 1};
    const double to = sqrt((25. + 125) / 2);
    assert_close(distance_of(body, target, (pb_distance_options){.kind = PB_DISTANCE_TO_TARGET}),
                 to, 1e-15);
    pb_distance_options from = {.kind = PB_DISTANCE_FROM_TARGET};
    assert_close(distance_of(body, target, from), 5, 1e-15);
    assert_close(distance_of(body, target, (pb_distance_options){0}), hypot(to, 5), 1e-15);
    from.outlier = 2;
    assert_close(distance_of(body, target, from), 2 * sqrt(log(1 + 25. / 4)), 1e-15);
}

static void density_has_its_closed_forms(void **state)
{
    (void)state;
    // On a node a point's weights are 1/8, 3/4 and 1/8. Their products with themselves sum to
    // 19/32, and with those of a point one cell on to 3/16.
    const pb_distance_options cells_of_one = {.kind = PB_DISTANCE_DENSITY, .spacing = 0.5};
    const pb_points one = {(double[]){-4, 3, 0}, 1}, twice = {(double[]){-4, 3, 0, -4, 3, 0}, 2};
    assert_close(distance_of(one, twice, cells_of_one), 0, 1e-15);
    assert_close(distance_of(one, (pb_points){(double[]){-5, 3, 0}, 1}, cells_of_one),
                 sqrt(2 - 2 * 6. / 19), 1e-15);
    assert_close(distance_of(one, (pb_points){(double[]){1e4, 3, 0}, 1}, cells_of_one), sqrt(2),
                 1e-15);
}

static void the_surface_lies_half_a_spacing_beyond_the_particles(void **state)
{
    (void)state;
    arena memory = {0};
    const pb_points body = lattice(12, VEC3_ZERO, &memory);
    const pb_distance_options surface = {.kind = PB_DISTANCE_SURFACE, .spacing = 1};
    // A height, and the least and most that it may read as. Deep within, it is the mean depth.
    const double cases[][3] = {
        {0, 0, 0.07}, {0.5, 0.25, 0.5}, {-0.5, 0.25, 0.5}, {-5.5, 0.72, 0.74}, {40, 39.5, 40}};
    for (size_t k = 0; k < COUNT(cases); k++) {
        const double place[] = {5.3, 5.8, cases[k][0]};
        const double got = distance_of(body, (pb_points){place, 1}, surface);
        require(got >= cases[k][1] && got <= cases[k][2], "at the height %g it is %g", place[2],
                got);
    }
    arena_free(&memory);
}

static void gap_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    gap_question asked = *(const gap_question *)context;
    asked.to = (cloud){x, BODY_COUNT};
    asked.from = (cloud){x + 3 * BODY_COUNT, TARGET_COUNT};
    arena memory = {0};
    cloud_gap gap;
    require(cloud_gap_measure(asked, &memory, &gap), "no memory");
    cloud_gap_adjoint(&gap, weigh(l, gap.value), x_bar + 3 * BODY_COUNT, x_bar);
    arena_free(&memory);
}

static void density_pair(const void *cell, const double *x, double *x_bar, loss *l)
{
    arena memory = {0};
    cloud_density density;
    require(cloud_density_measure((cloud){x, BODY_COUNT}, (cloud){x + 3 * BODY_COUNT, TARGET_COUNT},
                                  *(const double *)cell, &memory, &density),
            "no memory");
    const double value_bar = weigh(l, density.value);
    cloud_density_adjoint(&density, value_bar, DENSITY_BODY, 1, x_bar);
    cloud_density_adjoint(&density, value_bar, DENSITY_TARGET, 1, x_bar + 3 * BODY_COUNT);
    arena_free(&memory);
}

static void each_adjoint_agrees_with_differences(void **state)
{
    (void)state;
    random_stream stream = {2};
    double x[PAIR_LENGTH];
    draw_numbers(&stream, 1, x, PAIR_LENGTH);
    for (int k = 0; k < 4; k++) {
        const gap_question asked = {
            .spacing = 0.3 * (k & 1), .outlier = 0.1 * (k & 2), .threads = 1};
        assert_adjoint(&(adjoint_check){"gap", gap_pair, &asked, x, .count = PAIR_LENGTH});
    }
    assert_adjoint(
        &(adjoint_check){"density", density_pair, &(double){0.3}, x, .count = PAIR_LENGTH});
}

static void threads_change_no_bit_and_equal_clouds_have_no_slope(void **state)
{
    (void)state;
    enum { POINTS = 5000, LENGTH = 3 * POINTS };
    random_stream stream = {3};
    arena memory = {0};
    const pb_points body = {draw_cloud(&stream, POINTS, 1, &memory).points, POINTS},
                    target = {draw_cloud(&stream, POINTS, 1, &memory).points, POINTS};
    double *slopes = ARENA_ZEROED(&memory, double, 4 * LENGTH);
    require(slopes, "no memory");
    for (pb_distance_kind kind = PB_DISTANCE_DENSITY; kind >= PB_DISTANCE_FROM_TARGET; kind--) {
        pb_distance_options options = {0, kind, 0.05, 0, 1, slopes, slopes + LENGTH};
        const double alone = distance_of(body, target, options);
        options =
            (pb_distance_options){0, kind, 0.05, 0, 3, slopes + 2 * LENGTH, slopes + 3 * LENGTH};
        assert_close(distance_of(body, target, options), alone, 0);
        assert_same_bits("slopes", slopes, slopes + 2 * LENGTH, 2 * LENGTH);
    }
    assert_close(distance_of(body, body, (pb_distance_options){.particles_gradient = slopes}), 0,
                 0);
    for (int i = 0; i < LENGTH; i++) assert_close(slopes[i], 0, 0);
    arena_free(&memory);
}

static void bad_clouds_are_refused(void **state)
{
    (void)state;
    const pb_points one = {(double[]){0, 0, 0}, 1}, far = {(double[]){1e200, 0, 0}, 1};
    double value;
    pb_distance_options options = {.size = sizeof options, .kind = PB_DISTANCE_SURFACE};
    assert_fails(pb_distance(one, (pb_points){0}, NULL, &value, &error), PB_ERROR_ARGUMENT,
                 "from 1");
    assert_fails(pb_distance((pb_points){(double[]){0, NAN, 0}, 1}, one, NULL, &value, &error),
                 PB_ERROR_ARGUMENT, "point 0 of the body is not finite");
    assert_fails(pb_distance(one, one, &options, &value, &error), PB_ERROR_ARGUMENT, "spacing");
    assert_fails(pb_distance(one, far, NULL, &value, &error), PB_ERROR_DIVERGED, "overflows");
    options.spacing = 1;
    assert_fails(pb_distance(one, far, &options, &value, &error), PB_ERROR_DIVERGED, "overflows");
}

SUITE(targets, cmocka_unit_test(the_tree_finds_what_brute_force_does),
      cmocka_unit_test(chamfer_has_its_closed_forms),
      cmocka_unit_test(density_has_its_closed_forms),
      cmocka_unit_test(the_surface_lies_half_a_spacing_beyond_the_particles),
      cmocka_unit_test(each_adjoint_agrees_with_differences),
      cmocka_unit_test(threads_change_no_bit_and_equal_clouds_have_no_slope),
      cmocka_unit_test(bad_clouds_are_refused))
