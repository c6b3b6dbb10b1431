#include "src/base/field.h"
#include "tests/smoke/air.h"

#define USUAL_TOLERANCE 1e-8

static obstacle solid_of(shape_type type, vec3 position, vec3 size)
{
    return (obstacle){.collider = {{position, MAT3_IDENTITY, size}, .type = type}};
}

// Returns the iterations.
static int project_air(air_bench *air, const obstacle_set *obstacles, double tolerance,
                       smoke_faces velocity)
{
    smoke_equations equations;
    smoke_cuts cuts;
    assert_true(smoke_equations_make(&air->grid, &air->memory, &equations));
    assert_true(smoke_cuts_find(&air->work, obstacles, &air->memory, &cuts));
    smoke_solve solve = {&equations, velocity, .tolerance = tolerance,
                         .solution =
                             ARENA_ARRAY(&air->memory, double, lattice_size(&air->grid.cells))};
    assert_int_equal(smoke_project(&air->work, &cuts, &solve), SMOKE_SOLVED);
    return solve.iterations;
}

static int project_noise(air_bench *air, const obstacle_set *obstacles, double tolerance)
{
    const smoke_faces velocity = air_draw_faces(air, &(random_stream){1}, 1);
    smoke_set_walls(&air->grid, VEC3_ZERO, velocity);
    const double before = air_divergence(air, velocity, 0);
    const int iterations = project_air(air, obstacles, tolerance, velocity);
    const double left = air_divergence(air, velocity, 0) / before;
    require(left < tolerance, "%g of the divergence is left", left);
    air_free(air);
    return iterations;
}

static void divergence_goes_in_as_few_iterations_on_any_grid(void **state)
{
    (void)state;
    static const int grids[][3] = {{2, 2, 2}, {7, 5, 3},   {16, 16, 16}, {33, 47, 29}, {64, 64, 64},
                                   {2, 1, 3}, {1, 31, 17}, {100, 37, 1}, {255, 1, 257}};
    for (size_t g = 0; g < COUNT(grids); g++) {
        const int *n = grids[g];
        const vec3 upper = 0.01 * vec3_make(n[0], n[1], n[2]);
        assert_in_range(project_noise(air_new(n[0], n[1], n[2], upper, g % 2 ? "ococco" : "cccccc"),
                                      NULL, USUAL_TOLERANCE),
                        1, 11);
    }
    assert_in_range(
        project_noise(air_new(24, 20, 30, vec3_make(1, 30, 4), "cccccc"), NULL, USUAL_TOLERANCE), 1,
        13);
    assert_in_range(project_noise(air_new(20, 21, 22, vec3_make(1, 1, 1), "cccccc"), NULL, 1e-13),
                    1, 18);
}

static void divergence_goes_around_obstacles_and_in_sealed_pockets(void **state)
{
    (void)state;
    const obstacle solids[] = {
        solid_of(SHAPE_SPHERE, vec3_make(0.6, 0.5, 0.45), vec3_make(0.2, 0, 0)),
        solid_of(SHAPE_BOX, vec3_make(0.3, 0.5, 0.5), vec3_make(0.06, 2, 2))};
    carrier owner = {.start_motion.linear = {0.3, 0, 0}};
    for (int count = 1; count <= 2; count++)
        for (int flat = 0; flat < 2; flat++) {
            const obstacle_set set = {solids, count, .carriers = &owner};
            air_bench *air = flat ? air_new(90, 1, 90, vec3_make(1, 1, 1), "ccccco")
                                  : air_new(27, 27, 27, vec3_make(1, 1, 1), "cccccc");
            assert_in_range(project_noise(air, &set, USUAL_TOLERANCE), 1, count == 1 ? 13 : 30);
        }
}

// The ball is cut in half by the wall, so its flat side sweeps pi r^2 v into the box.
static void a_solid_that_enters_a_closed_box_compresses_it_evenly(void **state)
{
    (void)state;
    air_bench *air = air_new(24, 24, 24, vec3_make(1, 1, 1), "cccccc");
    const obstacle ball = solid_of(SHAPE_SPHERE, vec3_make(0, 0.5, 0.5), vec3_make(0.3, 0, 0));
    const smoke_faces velocity = air_draw_faces(air, &(random_stream){1}, 0);
    project_air(air,
                &(obstacle_set){&ball, 1, .carriers = &(carrier){.start_motion.linear = {2, 0, 0}}},
                USUAL_TOLERANCE, velocity);
    const double rate = PI * 0.3 * 0.3 * 2;
    assert_true(air_divergence(air, velocity, -rate) < 0.01 * rate);
    air_free(air);
}

static void gradients_vanish_and_curls_stay(void **state)
{
    (void)state;
    air_bench *air = air_new(13, 9, 11, vec3_make(1, 0.8, 0.7), "cccoco");
    const smoke_grid *grid = &air->grid;
    double potential[13 * 9 * 11], stream[14][9][12] = {0};
    random_stream draws = {2};
    draw_numbers(&draws, 1, potential, COUNT(potential));
    const smoke_faces velocity = air_draw_faces(air, &draws, 0),
                      curl = air_draw_faces(air, &draws, 0);
    for (int i = 1; i < 13; i++)
        for (int j = 0; j < 9; j++) draw_numbers(&draws, 0.1, &stream[i][j][1], 10);
    for (int i = 0; i < 14; i++)
        for (int j = 0; j < 9; j++)
            for (int k = 0; k < 12; k++) {
                if (k < 11)
                    curl.of[0][lattice_index(&grid->faces[0], i, j, k)] =
                        (stream[i][j][k + 1] - stream[i][j][k]) / grid->spacing[2];
                if (i < 13)
                    curl.of[2][lattice_index(&grid->faces[2], i, j, k)] =
                        (stream[i][j][k] - stream[i + 1][j][k]) / grid->spacing[0];
            }
    for (int a = 0; a < 3; a++)
        numbers_copy(velocity.of[a], curl.of[a], lattice_size(&grid->faces[a]));
    assert_in_range(project_air(air, NULL, USUAL_TOLERANCE, velocity), 0, 1);
    smoke_add_rises(&air->work, &(smoke_rises){vec3_make(13, 9 / 0.8, 11 / 0.7), 0, 2, potential,
                                               .faces = velocity});
    assert_true(air_divergence(air, velocity, 0) > 100);
    project_air(air, NULL, 1e-13, velocity);
    for (int a = 0; a < 3; a++)
        assert_all_close("the curl", velocity.of[a], curl.of[a], lattice_size(&grid->faces[a]),
                         1e-10);
    air_free(air);
}

// Potential flow: a ball's added mass is half of the air that it displaces, and the air passes a
// cylinder at (1 + R^2 / r^2) times the wind.
static void air_flows_round_obstacles(void **state)
{
    (void)state;
    scene_probe scene =
        probe_new("timestep=0.001", "<smoke name='air' cells='48' walls='open'/><tool name='ball' "
                                    "size='0.15' pos='0.5 0.5 0.5' vel='0 0.1 0'/>");
    probe_advance(scene, 1);
    assert_close(probe_entry(scene, "ball.force", 1) /
                     (-1.2 * 2 / 3 * PI * pow(0.15, 3) * 0.1 / 0.001),
                 1, 0.05);
    probe_free(scene);

    scene =
        probe_new("timestep=0.001",
                  "<smoke name='air' cells='160 1 160' upper='2 1 2' vel='1 0 0' wind='1 0 0' "
                  "walls='inlet open closed closed closed closed'/>"
                  "<tool name='post' type='cylinder' size='0.1 2' pos='1 0 1' euler='90 0 0'/>");
    probe_advance(scene, 1);
    air_bench *air = air_new(160, 1, 160, vec3_make(2, 1, 2), "iocccc");
    const smoke_faces velocity = air_velocity(air, scene);
    assert_close(velocity.of[1][80 * 160 + 80], 0, 1e-3);
    for (int k = 90; k < 110; k += 5)
        assert_close(velocity.of[1][80 * 160 + k], 1 + pow(8 / (k - 79.5), 2), 0.04);
    assert_true(air_divergence(air, velocity, 0) < 1e-8 * 1 / air->grid.spacing[1]);
    air_free(air);
    probe_free(scene);
}

SUITE(smoke, cmocka_unit_test(divergence_goes_in_as_few_iterations_on_any_grid),
      cmocka_unit_test(divergence_goes_around_obstacles_and_in_sealed_pockets),
      cmocka_unit_test(a_solid_that_enters_a_closed_box_compresses_it_evenly),
      cmocka_unit_test(gradients_vanish_and_curls_stay),
      cmocka_unit_test(air_flows_round_obstacles))
