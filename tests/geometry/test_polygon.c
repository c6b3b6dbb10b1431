#include <math.h>

#include "tests/geometry/tilings.h"
#include "tests/support/testing.h"

#define LOOP(hole, ...)                                                               \
    {                                                                                 \
        .points = (const double[]){__VA_ARGS__},                                      \
        .count = (int)(COUNT(((const double[]){__VA_ARGS__})) / 2), .is_hole = (hole) \
    }
#define OUTLINE(...) LOOP(false, __VA_ARGS__)
#define HOLE(...) LOOP(true, __VA_ARGS__)
#define BOX(hole, left, low, right, high) LOOP(hole, left, low, right, low, right, high, left, high)
#define SQUARE BOX(false, 0, 0, 1, 1)
#define POLYGON(...)                                \
    ((polygon){(const polygon_loop[]){__VA_ARGS__}, \
               (int)COUNT(((const polygon_loop[]){__VA_ARGS__})), 2})

static arena memory;

static int forget(void **state)
{
    (void)state;
    arena_free(&memory);
    return 0;
}

static cell_mesh tile_with(polygon shape, triangulation_settings settings)
{
    cell_mesh mesh;
    assert_ok(triangulate_polygon(&shape, settings, &memory, &mesh, &error));
    assert_tiles(&shape, &mesh, &memory);
    return mesh;
}

static cell_mesh tile(polygon shape, double spacing)
{
    return tile_with(shape, (triangulation_settings){spacing, DEFAULT_SMOOTHING});
}

static int count_below(const cell_mesh *mesh, double angle)
{
    int count = 0;
    for (int i = 0; i < mesh->cell_count; i++) count += least_angle(mesh, i) <= angle;
    return count;
}

// Each polygon must have 95% of its triangles above 30 degrees, leaving out only the thin ones in
// its corners of less than 30 degrees; and all polygons together must, leaving out none.
static void a_thousand_polygons_are_tiled_with_wide_angles(void **state)
{
    (void)state;
    int all = 0, all_thin = 0, all_excused = 0, worst_seed = 0;
    double worst = 1, worst_of_all = 1;
    for (int seed = 0; seed < 1000; seed++) {
        arena_clear(&memory);
        const polygon shape = seeded_polygon(seed, &memory);
        const cell_mesh mesh = tile(shape, 0.15);
        int thin = 0, excused = 0;
        for (int i = 0; i < mesh.cell_count; i++) {
            if (least_angle(&mesh, i) > 30) continue;
            thin++;
            excused += is_in_sharp_corner(&shape, &mesh, i);
        }
        const double share = (double)(mesh.cell_count - thin) / (mesh.cell_count - excused);
        if (share < worst) worst = share, worst_seed = seed;
        worst_of_all = fmin(worst_of_all, 1 - (double)thin / mesh.cell_count);
        all += mesh.cell_count, all_thin += thin, all_excused += excused;
    }
    print_message("Of %d triangles %.2f%% are above 30 degrees, and in the worst polygon %.2f%%.\n",
                  all, 100.0 * (all - all_thin) / all, 100 * worst_of_all);
    print_message("Outside sharp corners: %.2f%%, and %.2f%% with the seed %d.\n",
                  100.0 * (all - all_thin) / (all - all_excused), 100 * worst, worst_seed);
    assert_true(worst >= 0.95);
    assert_true(all_thin <= 0.05 * all);
}

static void edges_have_the_spacing_and_smoothing_widens_angles(void **state)
{
    (void)state;
    const polygon shape = POLYGON(BOX(false, 0, 0, 2, 1), HOLE(0.5, 0.3, 1.2, 0.4, 0.8, 0.7));
    const cell_mesh smooth = tile(shape, 0.04);
    const cell_mesh rough = tile_with(shape, (triangulation_settings){0.04, 0});
    assert_close(cell_mesh_mean_edge(&smooth) / 0.04, 1, 0.02);
    assert_int_equal(smooth.cell_count, rough.cell_count);
    assert_int_equal(count_below(&smooth, 35), 0);
    assert_true(2 * count_below(&smooth, 45) < count_below(&rough, 45));
    assert_in_range(tile(shape, 0).cell_count, 300, 500);
    assert_int_equal(tile(POLYGON(SQUARE), 1e30).cell_count, 2);
}

static void slits_and_hairlines_are_kept(void **state)
{
    (void)state;
    for (int power = 2; power <= 11; power += 3) {
        const double gap = pow(10, -power);
        const cell_mesh slit =
            tile(POLYGON(OUTLINE(0, 0, 1, 0, 1, 0.5, 0.3, 0.5, 1, 0.5 + gap, 1, 1, 0, 1)), 0.1);
        assert_int_equal(count_below(&slit, 30), 0);
        assert_in_range(slit.cell_count, 200, 270);
        tile(POLYGON(SQUARE, BOX(true, 0.2, 0.5, 0.8, 0.5 + gap)), 0.1);
        tile(POLYGON(SQUARE, BOX(true, 0.2, 0.3, 0.5, 0.6), BOX(true, 0.5 + gap, 0.41, 0.8, 0.7)),
             0.2);
        const cell_mesh pinched = tile(POLYGON(SQUARE, HOLE(0.5, 0.5, 0.2, 0.4, 0.2, 0.6),
                                               HOLE(0.5 + gap, 0.5, 0.8, 0.4, 0.8, 0.6),
                                               HOLE(0.43, gap, 0.6, 0.2, 0.4, 0.2)),
                                       0.1);
        assert_int_equal(count_below(&pinched, 25), 0);
        assert_true(pinched.cell_count < 5000);
        tile(POLYGON(OUTLINE(0, 0, 1, 0.7, 1, 0.7 + 10 * gap)), 0.1);
    }
}

static void short_edges_and_necks_are_graded(void **state)
{
    (void)state;
    const cell_mesh chamfer = tile(POLYGON(OUTLINE(1e-9, 0, 1, 0, 1, 1, 0, 1, 0, 1e-9)), 0.2);
    assert_int_equal(count_below(&chamfer, 30), 0);
    assert_in_range(chamfer.cell_count, 300, 1000);

    polygon_loop loops[] = {SQUARE, {.is_hole = true}};
    assert_ok(polygon_circle((double[]){0.3, 0.1}, 0.01, 2e-4, &memory, &loops[1], &error));
    const cell_mesh pinhole = tile((polygon){loops, 2, 2}, 0.2);
    assert_int_equal(count_below(&pinhole, 30), 0);
    assert_true(pinhole.cell_count < 15 * loops[1].count);

    const cell_mesh strip = tile(POLYGON(BOX(false, 0, 0, 1, 0.01)), 0.1);
    assert_int_equal(count_below(&strip, 30), 0);
}

static void outlines_may_be_several_and_turn_either_way(void **state)
{
    (void)state;
    tile(POLYGON(BOX(true, 0.2, 0.2, 0.8, 0.8), BOX(false, 0.6, 0.4, 0.4, 0.6), SQUARE,
                 BOX(false, 3, 0, 2, 1), BOX(true, 2.6, 0.4, 2.4, 0.6)),
         0.1);
    tile(POLYGON(OUTLINE(0, 0, 0.5, 0, 1, 0, 1, 0.5, 1, 1, 0.5, 0.5)), 2);
}

static void neither_scale_nor_place_nor_plane_matters(void **state)
{
    (void)state;
    const cell_mesh plain = tile(POLYGON(SQUARE), 0.125);
    const double tiny = 0x1p-50;
    const cell_mesh small = tile(POLYGON(BOX(false, 0, 0, tiny, tiny)), tiny / 8);
    assert_int_equal(small.cell_count, plain.cell_count);
    assert_memory_equal(small.cells, plain.cells, sizeof(int) * 3 * plain.cell_count);
    const cell_mesh far = tile(POLYGON(BOX(false, 5e6, -4e6, 5e6 + 1, -4e6 + 1)), 0.125);
    assert_int_equal(count_below(&far, 30), 0);

    // The last point closes the loop, as a sine and cosine of 2 pi would.
    polygon upright = POLYGON(OUTLINE(0, 0, 1, 0, 1, 1, 0, 1, 0, -2e-16));
    upright.normal = 1;
    cell_mesh mesh;
    assert_ok(triangulate_polygon(&upright, (triangulation_settings){0.125, DEFAULT_SMOOTHING},
                                  &memory, &mesh, &error));
    assert_int_equal(mesh.vertex_count, plain.vertex_count);
    for (int i = 0; i < 3 * mesh.vertex_count; i += 3)
        assert_same_bits("xz", mesh.vertices + i,
                         (double[]){plain.vertices[i], 0, plain.vertices[i + 1]}, 3);
}

static void assert_group(const cell_mesh *mesh, int index, const char *name, int count, int axis,
                         double value)
{
    const mesh_group *group = &mesh->groups[index];
    assert_string_equal(group->name, name);
    assert_int_equal(group->vertex_count, count);
    for (int i = 0; i < count; i++) {
        assert_true(i == 0 || group->vertices[i - 1] < group->vertices[i]);
        assert_true(axis < 0 || mesh->vertices[3 * group->vertices[i] + axis] == value);
    }
}

static void groups_follow_the_users_edges(void **state)
{
    (void)state;
    polygon_loop loops[] = {OUTLINE(0, 0, 0, 3, 6, 3, 6, 0), BOX(true, 1, 1, 2, 2),
                            BOX(true, 4, 1, 5, 2)};
    loops[1].name = "bolt";
    loops[1].is_curve = true;
    const cell_mesh mesh = tile((polygon){loops, 3, 2}, 0.5);
    assert_int_equal(mesh.group_count, 12);
    assert_group(&mesh, 0, "boundary", 52, -1, 0);
    assert_group(&mesh, 1, "outline", 36, -1, 0);
    assert_group(&mesh, 2, "outline.edge0", 7, 0, 0);
    assert_group(&mesh, 3, "outline.edge1", 13, 1, 3);
    assert_group(&mesh, 5, "outline.edge3", 13, 1, 0);
    assert_group(&mesh, 6, "bolt", 8, -1, 0);
    assert_group(&mesh, 7, "hole1", 8, -1, 0);
    assert_group(&mesh, 9, "hole1.edge1", 3, 0, 5);
}

static void neighbours_in_the_lists_are_near(void **state)
{
    (void)state;
    const cell_mesh mesh = tile(POLYGON(SQUARE), 0.02);
    double by_vertices = 0, by_cells = 0;
    for (int i = 1; i < mesh.cell_count; i++) {
        const double *a = mesh.vertices + 3 * mesh.cells[3 * i],
                     *b = mesh.vertices + 3 * mesh.cells[3 * i - 3];
        by_cells += hypot(a[0] - b[0], a[1] - b[1]) / mesh.cell_count;
    }
    for (const double *a = mesh.vertices + 3; a < mesh.vertices + 3 * mesh.vertex_count; a += 3)
        by_vertices += hypot(a[0] - a[-3], a[1] - a[-2]) / mesh.vertex_count;
    assert_true(by_vertices < 1.5 * 0.02);
    assert_true(by_cells < 1.5 * 0.02);
}

static void refuses(polygon shape, double spacing, const char *message)
{
    cell_mesh mesh = {0};
    assert_fails(
        triangulate_polygon(&shape, (triangulation_settings){spacing, 0}, &memory, &mesh, &error),
        PB_ERROR_ARGUMENT, message);
    assert_null(mesh.vertices);
}

static void faults_are_named(void **state)
{
    (void)state;
    refuses(POLYGON(OUTLINE(0, 0, 1, 1, 1, 0, 0, 1)), 0,
            "'outline' crosses itself: its edges 0 and 2 meet at (0.5, 0.5)");
    refuses(POLYGON(OUTLINE(0, 0, 2, 0, 2, 2, 1, 0, 0, 2)), 0,
            "'outline' touches itself: its edges 0 and 2 meet at (1, 0)");
    refuses(POLYGON(OUTLINE(0, 0, 1, 1, 2, 0, 2, 2, 1, 1, 0, 2)), 0,
            "edges 0 and 3 meet at (1, 1)");
    refuses(POLYGON(OUTLINE(0, 0, 1, 0, 2, 0)), 0, "touches itself");
    refuses(POLYGON(OUTLINE(0, 0, 2, 0, 1, 0, 1, 1)), 0, "edges 0 and 1 meet at (1, 0)");
    refuses(POLYGON(OUTLINE(0, 0, 1, 0, 1, 0, 0, 1)), 0,
            "points 1 and 2 of 'outline' are the same");
    refuses(POLYGON(OUTLINE(0, 0, 1, 0, 0, 0)), 0, "at least 3 different points, and has 2");
    refuses(POLYGON(SQUARE, HOLE(0.5, 0.5, 1.5, 0.5, 0.5, 0.7)), 0,
            "edge 0 of 'hole0' crosses edge 1 of 'outline' at (1, 0.5)");
    refuses(POLYGON(SQUARE, HOLE(0.5, 1e-14, 0.7, 0.5, 0.5, 0.7)), 0, "'hole0' touches edge 0");
    refuses(POLYGON(SQUARE, BOX(true, 2, 0, 3, 1)), 0, "'hole0' is outside every outline");
    refuses(POLYGON(SQUARE, BOX(true, -1, -1, 2, 2)), 0, "'hole0' is outside every outline");
    refuses(POLYGON(SQUARE, BOX(true, 0.4, 0.4, 0.6, 0.6), BOX(true, 0.2, 0.2, 0.8, 0.8)), 0,
            "'hole0' is inside 'hole1', and both are holes");
    refuses(POLYGON(SQUARE, BOX(false, 0.4, 0.4, 0.6, 0.6)), 0, "'outline1' is inside 'outline'");
    refuses(POLYGON(BOX(true, 0, 0, 1, 1)), 0, "no outline");
    refuses(POLYGON(SQUARE, {.name = "outline"}, {0}), 0, "named 'outline'");
    refuses(POLYGON(SQUARE, HOLE(0.2, 0.2, 0.5, NAN, 0.5, 0.7)), 0, "point 1 of 'hole0'");
    refuses(POLYGON(OUTLINE(0, 0, 1, 0, 0, 1e200)), 0, "point 2 of 'outline'");
    refuses(POLYGON(SQUARE), -1, "the spacing is -1");
    refuses(POLYGON(SQUARE), NAN, "the spacing is");
    refuses(POLYGON(SQUARE), INFINITY, "the spacing is inf");
    refuses(POLYGON(SQUARE), 1e-6, "about 2.3e+12 triangles");
    refuses(POLYGON(SQUARE), 1e-300, "triangles, and the most is");
    refuses(POLYGON(BOX(false, 1e9, 0, 1e9 + 1, 1)), 0.01, "nearer to the origin");
}

#define TEST(name) cmocka_unit_test_teardown(name, forget)

SUITE(geometry, TEST(a_thousand_polygons_are_tiled_with_wide_angles),
      TEST(edges_have_the_spacing_and_smoothing_widens_angles), TEST(slits_and_hairlines_are_kept),
      TEST(short_edges_and_necks_are_graded), TEST(outlines_may_be_several_and_turn_either_way),
      TEST(neither_scale_nor_place_nor_plane_matters), TEST(groups_follow_the_users_edges),
      TEST(neighbours_in_the_lists_are_near), TEST(faults_are_named))
