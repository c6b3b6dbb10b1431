#include "src/geometry/sample.h"
#include "src/io/inertia.h"
#include "tests/support/testing.h"

static region_part make_part(shape_type type, vec3 size, vec3 position, combination combine)
{
    region_part part = {.combine = combine,
                        .form = {{position, MAT3_IDENTITY, size}, .type = type},
                        .volume = shape_measure(type, size, false)};
    region_part_bound(&part);
    return part;
}

static vec3 point_of(point_cloud cloud, int index)
{
    return vec3_load(cloud.points + 3 * (size_t)index);
}

static point_cloud fill(region whole, sampling how, arena *memory)
{
    point_cloud cloud = {.volume = region_volume(whole)};
    require(sample_region(whole, how, memory, &cloud), "no memory");
    for (int p = 0; p < cloud.count; p++)
        require(region_owner(whole, point_of(cloud, p)) >= 0, "point %d is outside", p);
    return cloud;
}

static double least_distance(point_cloud cloud)
{
    double least = INFINITY;
    for (int a = 0; a < cloud.count; a++)
        for (int b = 0; b < a; b++)
            least = smaller(least, vec3_norm(point_of(cloud, a) - point_of(cloud, b)));
    return least;
}

static void every_method_gives_a_primitive_its_mass_and_inertia(void **state)
{
    (void)state;
    arena memory = {0};
    const vec3 size = {0.9, 0.6, 0.75, 0}, centre = {3, -2, 1, 0};
    for (shape_type type = SHAPE_SPHERE; type <= SHAPE_BOX; type++)
        for (sampling_method method = 0; method <= SAMPLING_RELAXED; method++) {
            region_part part = make_part(type, size, centre, COMBINE_ADD);
            part.form.shape.axes = quat_to_mat3(quat_normalize((quat){4, 1, -2, 3}));
            const point_cloud cloud =
                fill((region){&part, 1}, (sampling){method, 0.1, .seed = 0}, &memory);
            assert_close(cloud.volume, part.volume, 0);
            assert_close(cloud.count * 1e-3 / part.volume - 1, 0, 0.03);
            vec3 mean = VEC3_ZERO, moments = VEC3_ZERO;
            for (int p = 0; p < cloud.count; p++) {
                const vec3 own =
                    mat3_apply_transposed(part.form.shape.axes, point_of(cloud, p) - centre);
                mean += own / (double)cloud.count;
                moments += (vec3_dot(own, own) - own * own) / (double)cloud.count;
            }
            assert_close(vec3_norm(mean), 0, 0.01);
            for (int i = 0; i < 3; i++)
                assert_close(moments[i] / shape_moments(type, size, false)[i] - 1, 0, 0.03);
        }
    arena_free(&memory);
}

static void a_lattice_fits_a_box(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part box = make_part(SHAPE_BOX, (vec3){0.52, 0.2, 0.04}, VEC3_ZERO, COMBINE_ADD);
    const point_cloud cloud =
        fill((region){&box, 1}, (sampling){SAMPLING_REGULAR, 0.1, .seed = 0}, &memory);
    assert_int_equal(cloud.count, 10 * 4);
    assert_all_close("the first", cloud.points, (double[]){-0.52 + 0.052, -0.15, 0}, 3, 1e-15);
    arena_free(&memory);
}

static void relaxed_points_keep_apart_and_off_the_surface(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part halves[] = {
        make_part(SHAPE_BOX, (vec3){0.3, 0.5, 0.5}, (vec3){-0.3}, COMBINE_ADD),
        make_part(SHAPE_BOX, (vec3){0.3, 0.5, 0.5}, (vec3){0.3}, COMBINE_ADD)};
    const point_cloud cloud =
        fill((region){halves, 2}, (sampling){SAMPLING_RELAXED, 0.1, .seed = 0}, &memory);
    require(least_distance(cloud) > 0.07, "two are %g apart", least_distance(cloud));
    int at_seam = 0;
    for (int p = 0; p < cloud.count; p++) {
        const vec3 depth = (vec3){0.6, 0.5, 0.5} - wide_absolute(point_of(cloud, p));
        assert_true(smaller(depth[0], smaller(depth[1], depth[2])) > 0.025);
        at_seam += fabs(cloud.points[3 * (size_t)p]) < 0.025;
    }
    assert_in_range(at_seam, 35, 65); // a slab of 50 cells: the seam is no wall
    arena_free(&memory);
}

static void overlaps_count_once_and_cuts_take_away(void **state)
{
    (void)state;
    arena memory = {0};
    const double ball = 4 * PI / 3, lens = 5 * PI / 12; // of unit spheres one radius apart
    const double volumes[] = {2 * ball - lens, ball - lens, lens, ball};
    for (combination how = COMBINE_ADD; how <= COMBINE_NOTHING; how++) {
        const region_part parts[] = {make_part(SHAPE_SPHERE, (vec3){1}, VEC3_ZERO, COMBINE_ADD),
                                     make_part(SHAPE_SPHERE, (vec3){1}, (vec3){0.6, 0, 0.8}, how)};
        const point_cloud cloud =
            fill((region){parts, 2}, (sampling){SAMPLING_REGULAR, 0.125, .seed = 0}, &memory);
        assert_close(cloud.volume / volumes[how] - 1, 0, 2e-3);
        assert_close(cloud.count / 512. / volumes[how] - 1, 0, 0.04);
        assert_close(least_distance(cloud), 0.125, 1e-14);
    }
    arena_free(&memory);
}

static void the_work_follows_the_points_and_not_their_bounds(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part parts[] = {
        make_part(SHAPE_SPHERE, (vec3){1e3}, VEC3_ZERO, COMBINE_ADD),
        make_part(SHAPE_BOX, (vec3){0.5, 0.5, 0.5}, (vec3){3}, COMBINE_INTERSECT),
        make_part(SHAPE_BOX, (vec3){0.5, 0.5, 0.5}, (vec3){1e5, 1e5, 1e5}, COMBINE_ADD)};
    const point_cloud cloud =
        fill((region){parts, 3}, (sampling){SAMPLING_REGULAR, 0.1, .seed = 0}, &memory);
    assert_close(cloud.volume, 2, 1e-12);
    assert_int_equal(cloud.count, 2000);
    arena_free(&memory);
}

static void the_seed_alone_decides(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part ball = make_part(SHAPE_SPHERE, (vec3){0.4}, VEC3_ZERO, COMBINE_ADD);
    for (sampling_method method = SAMPLING_RANDOM; method <= SAMPLING_RELAXED; method++) {
        point_cloud clouds[3];
        for (int i = 0; i < 3; i++)
            clouds[i] = fill((region){&ball, 1}, (sampling){method, 0.1, .seed = i / 2}, &memory);
        assert_int_equal(clouds[0].count, clouds[1].count);
        assert_same_bits("points", clouds[0].points, clouds[1].points, 3 * (size_t)clouds[0].count);
        assert_true(clouds[0].points[0] != clouds[2].points[0]);
    }
    arena_free(&memory);
}

// Stored scenes set particles by number, so a later release must make the same ones.
static void the_points_of_a_seed_do_not_change(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part ball = make_part(SHAPE_SPHERE, (vec3){0.42}, (vec3){1, 1, 1}, COMBINE_ADD);
    const double kept[][4] = {{304, 1.150000000, 0.750000000, 0.950000000},
                              {320, 1.198106858, 1.196426987, 0.819088402},
                              {310, 0.796535460, 0.683997109, 1.006801548}};
    for (sampling_method method = 0; method <= SAMPLING_RELAXED; method++) {
        point_cloud cloud = fill((region){&ball, 1}, (sampling){method, 0.1, .seed = 0}, &memory);
        assert_true(sample_order(&cloud, VEC3_ZERO, 0.156, &memory));
        const vec3 point = point_of(cloud, 100);
        assert_int_equal(cloud.count, (int)kept[method][0]);
        assert_all_close("point 100", (const double *)&point, kept[method] + 1, 3, 1e-8);
    }
    arena_free(&memory);
}

static void each_block_of_cells_is_one_run(void **state)
{
    (void)state;
    arena memory = {0};
    const region_part box = make_part(SHAPE_BOX, (vec3){1, 1, 1}, (vec3){1, 1, 1}, COMBINE_ADD);
    point_cloud cloud =
        fill((region){&box, 1}, (sampling){SAMPLING_RANDOM, 0.1, .seed = 0}, &memory);
    assert_true(sample_order(&cloud, VEC3_ZERO, 0.125, &memory));
    int runs = 0;
    for (int p = 0, last = -1; p < cloud.count; p++) {
        const vec3 at = point_of(cloud, p) / 0.5;
        const int block = (int)at[0] + 4 * (int)at[1] + 16 * (int)at[2];
        runs += block != last;
        last = block;
    }
    assert_int_equal(runs, 64);
    arena_free(&memory);
}

SUITE(geometry, cmocka_unit_test(every_method_gives_a_primitive_its_mass_and_inertia),
      cmocka_unit_test(a_lattice_fits_a_box),
      cmocka_unit_test(relaxed_points_keep_apart_and_off_the_surface),
      cmocka_unit_test(overlaps_count_once_and_cuts_take_away),
      cmocka_unit_test(the_work_follows_the_points_and_not_their_bounds),
      cmocka_unit_test(the_seed_alone_decides),
      cmocka_unit_test(the_points_of_a_seed_do_not_change),
      cmocka_unit_test(each_block_of_cells_is_one_run))
