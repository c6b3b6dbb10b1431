#include "adjoint/smoke/carry.h"
#include "adjoint/smoke/jet.h"
#include "adjoint/smoke/kicks.h"
#include "adjoint/smoke/projection.h"
#include "adjoint/smoke/trace.h"
#include "tests/engine/scene_check.h"
#include "tests/smoke/air.h"
#include "tests/support/differences.h"

enum { MOST_NUMBERS = 512 };

// A pair's numbers are the velocity's, and then others.
typedef struct {
    air_bench *air;
    smoke_interpolation kind;
    int across;
} kernel_case;

static size_t face_count(const smoke_grid *grid)
{
    size_t count = 0;
    for (int a = grid->first; a < 3; a++) count += lattice_size(&grid->faces[a]);
    return count;
}

static smoke_faces faces_at(const smoke_grid *grid, const double *numbers)
{
    smoke_faces faces = {0};
    for (int a = grid->first; a < 3; numbers += lattice_size(&grid->faces[a++]))
        faces.of[a] = (double *)numbers;
    return faces;
}

static void add_all(double *to, const double *from, size_t count)
{
    for (size_t i = 0; i < count; i++) to[i] += from[i];
}

// Checks a pair in two and in three dimensions, on draws up to `size`.
static void check_kernel(adjoint_check check, kernel_case given, double size,
                         size_t (*more)(const smoke_grid *))
{
    for (int flat = 0; flat < 2; flat++) {
        given.air = flat ? air_new(4, 1, 6, vec3_make(1, 1, 1.2), "oiccco")
                         : air_new(2, 3, 3, vec3_make(0.6, 1, 0.9), "cicocc");
        double x[MOST_NUMBERS];
        check.count = face_count(&given.air->grid) + more(&given.air->grid);
        draw_numbers(&(random_stream){3}, size, x, face_count(&given.air->grid));
        draw_numbers(&(random_stream){4}, 1, x + face_count(&given.air->grid),
                     more(&given.air->grid));
        check.x = x;
        check.context = &given;
        assert_adjoint(&check);
        air_free(given.air);
    }
}

static size_t nothing_more(const smoke_grid *grid)
{
    (void)grid;
    return 0;
}

static size_t forty_eight_more(const smoke_grid *grid)
{
    (void)grid;
    return 48;
}

static void trace_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    air_bench *air = ((const kernel_case *)context)->air;
    arena_clear(&air->scratch);
    smoke_paths paths;
    assert_true(smoke_trace(&air->work, faces_at(&air->grid, x), 0.5, true, &paths));
    vec3 shifts_bar[24];
    for (size_t i = 0; i < lattice_size(&air->grid.cells); i++)
        shifts_bar[i] = weigh_vec3(l, paths.shifts[i]);
    assert_true(smoke_trace_adjoint(&air->work, &paths, shifts_bar, faces_at(&air->grid, x_bar)));
}

// The velocity's numbers serve as the shifts here. The others are the outside value, and the cargo.
static void carry_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const kernel_case *given = context;
    air_bench *air = given->air;
    const smoke_grid *grid = &air->grid;
    const smoke_lattice *lattice = given->across < 0 ? &grid->cells : &grid->faces[given->across];
    const size_t cells = lattice_size(&grid->cells), faces = face_count(grid),
                 axes = 3 - (size_t)grid->first;
    arena_clear(&air->scratch);
    vec3 shifts[24] = {0}, shifts_bar[24] = {0};
    for (size_t i = 0; i < cells * axes; i++) shifts[i / axes][2 - i % axes] = x[i];
    double to[40], again[40], values_bar[40];
    const smoke_paths paths = {.shifts = shifts, .most_move = {3, 3, 3}};
    smoke_cargo cargo = {lattice, &paths, {given->kind, 0.02}, x[faces], x + faces + 1, to};
    assert_true(smoke_carry(&air->work, &cargo));
    for (size_t i = 0; i < lattice_size(lattice); i++) values_bar[i] = weigh(l, to[i]);
    if (!l->needs_adjoint) return;
    cargo.to = again;
    assert_true(smoke_carry_adjoint(&air->work, &cargo,
                                    &(smoke_cargo_bar){values_bar, shifts_bar, x_bar + faces}));
    assert_same_bits("the values carried again", again, to, lattice_size(lattice));
    add_all(x_bar + faces + 1, values_bar, lattice_size(lattice));
    for (size_t i = 0; i < cells * axes; i++) x_bar[i] += shifts_bar[i / axes][2 - i % axes];
}

static void tracing_and_carrying_match_differences(void **state)
{
    (void)state;
    check_kernel((adjoint_check){"trace", .pair = trace_pair}, (kernel_case){0}, 1, nothing_more);
    for (int across = SMOKE_CENTRES; across < 3; across += across < 0 ? 2 : 1)
        for (smoke_interpolation kind = SMOKE_CUBIC; kind <= SMOKE_LINEAR; kind++)
            check_kernel((adjoint_check){"carry", .pair = carry_pair},
                         (kernel_case){NULL, kind, across}, 2.5, forty_eight_more);
}

// A uniform velocity v moves a blob's centre by T v, also where v is zero.
static void air_at_rest_has_the_right_gradient(void **state)
{
    (void)state;
    for (smoke_interpolation kind = SMOKE_CUBIC; kind <= SMOKE_LINEAR; kind++) {
        air_bench *air = air_new(1, 2, 9, vec3_make(1, 2, 9), "cccccc");
        double dye[18] = {0, 0, 0, 1, 3, 2}, moment_bar[18], moment_slope = 0;
        vec3 shifts[18] = {0}, shifts_bar[18] = {0};
        for (int i = 0; i < 18; i++) moment_bar[i] = i % 9;
        const smoke_cargo cargo = {
            &air->grid.cells, &(smoke_paths){.shifts = shifts}, {kind, 0.02}, .from = dye};
        assert_true(smoke_carry_adjoint(&air->work, &cargo,
                                        &(smoke_cargo_bar){moment_bar, shifts_bar, NULL}));
        for (int i = 0; i < 18; i++) moment_slope -= shifts_bar[i][2];
        assert_close(moment_slope, 1 + 3 + 2, 1e-14);
        air_free(air);
    }
}

// The others are a dye, its buoyancy, gravity and the force's nodes.
static void kick_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    air_bench *air = ((const kernel_case *)context)->air;
    const smoke_grid *grid = &air->grid;
    const size_t faces = face_count(grid);
    arena_clear(&air->scratch);
    smoke_control control;
    assert_true(smoke_control_plan(grid, (int[]){2, 1, 3}, &air->scratch, &control));
    double u[MOST_NUMBERS], u_bar[MOST_NUMBERS], *own = (double *)x + faces,
                                                 *own_bar = x_bar + faces;
    numbers_copy(u, x, faces);
    const smoke_kicks kicks = {
        &control, 1, 0.3, {own + 28, own, own + 24, .gravity = vec3_load(own + 25)}};
    assert_true(smoke_kick(&air->work, &kicks, faces_at(grid, u)));
    for (size_t i = 0; i < faces; i++) x_bar[i] += u_bar[i] = weigh(l, u[i]);
    smoke_causes bar = {own_bar + 28, own_bar, .buoyancy = own_bar + 24};
    const vec3 *gains_bar = smoke_kick_adjoint(&air->work, &kicks, faces_at(grid, u_bar), &bar);
    assert_true(smoke_buoyancy_adjoint(&air->work, &kicks, gains_bar, 0, own, &bar));
    vec3_add_to(own_bar + 25, bar.gravity);
}

static size_t eleven_more(const smoke_grid *grid)
{
    (void)grid;
    return 11;
}

static void jet_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const smoke_grid *grid = &((const kernel_case *)context)->air->grid;
    const size_t faces = face_count(grid);
    const double *own = x + faces;
    const smoke_jet jet = {grid->in_plane * (0.4 + 0.1 * vec3_load(own)),
                           grid->in_plane * vec3_load(own + 3),
                           own[6],
                           own[7],
                           own[8],
                           0.6 + 0.1 * own[9],
                           2 + own[10]};
    double u[MOST_NUMBERS], u_bar[MOST_NUMBERS], kept[MOST_NUMBERS], dye[24] = {0}, dye_bar[24];
    numbers_copy(u, x, faces);
    smoke_jet_blow(grid, &jet, 0.3, faces_at(grid, u), kept);
    smoke_jet_emit(grid, &jet, 0.3, dye);
    for (size_t i = 0; i < faces; i++) u_bar[i] = weigh(l, u[i]);
    for (size_t i = 0; i < COUNT(dye); i++) dye_bar[i] = weigh(l, dye[i]);
    smoke_jet bar = {0};
    smoke_jet_blow_adjoint(grid, &jet, 0.3, kept, faces_at(grid, u_bar), &bar);
    smoke_jet_emit_adjoint(grid, &jet, 0.3, dye_bar, &bar);
    add_all(x_bar, u_bar, faces);
    vec3_add_to(x_bar + faces, 0.1 * bar.position);
    vec3_add_to(x_bar + faces + 3, bar.direction);
    add_all(x_bar + faces + 6,
            (double[]){bar.strength, bar.speed, bar.emission, 0.1 * bar.radius, bar.rate}, 5);
}

// The others move a ball, size it, and give its velocity and its spin.
static void projection_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    air_bench *air = ((const kernel_case *)context)->air;
    const smoke_grid *grid = &air->grid;
    const size_t faces = face_count(grid);
    const double *own = x + faces;
    arena_clear(&air->scratch);
    arena_clear(&air->memory);
    const vec3 centre = vec3_make(0.3, 0.5, 0.4) + 0.1 * vec3_load(own);
    const obstacle ball = {
        .collider = {{centre, MAT3_IDENTITY, {0.3 + 0.02 * own[3]}}, .type = SHAPE_SPHERE}};
    carrier owner = {centre, .start_motion = {vec3_load(own + 7), vec3_load(own + 4)}},
            owner_bar = {0};
    double u[MOST_NUMBERS], u_bar[MOST_NUMBERS], potential[24], potential_bar[24];
    numbers_copy(u, x, faces);
    smoke_equations equations;
    smoke_cuts cuts;
    const obstacle_set set = {&ball, 1, .carriers = &owner};
    assert_true(smoke_equations_make(grid, &air->memory, &equations) &&
                smoke_cuts_find(&air->work, &set, &air->memory, &cuts));
    assert_int_equal(
        smoke_project(&air->work, &cuts,
                      &(smoke_solve){&equations, faces_at(grid, u), .solution = potential}),
        SMOKE_SOLVED);
    smoke_load_obstacles(grid, &cuts, 2 + own[10]);
    for (size_t i = 0; i < faces; i++) u_bar[i] = weigh(l, u[i]);
    for (size_t i = 0; i < lattice_size(&grid->cells); i++)
        potential_bar[i] = weigh(l, potential[i]);
    owner_bar.load = weigh_spatial(l, owner.load);
    if (!l->needs_adjoint) return;
    obstacle_bar ball_bar = {0};
    smoke_loads_bar bar = {&(obstacle_set_bar){&ball_bar, .carriers = &owner_bar}, 0};
    assert_int_equal(smoke_project_adjoint(
                         &air->work, &cuts, 2 + own[10],
                         &(smoke_solve){&equations, faces_at(grid, u_bar), .source = potential_bar},
                         &bar),
                     SMOKE_SOLVED);
    add_all(x_bar, u_bar, faces);
    vec3_add_to(x_bar + faces, 0.1 * (ball_bar.shape.position + owner_bar.center));
    x_bar[faces + 3] += 0.02 * ball_bar.shape.size[0];
    vec3_add_to(x_bar + faces + 4, owner_bar.start_motion.linear);
    vec3_add_to(x_bar + faces + 7, owner_bar.start_motion.angular);
    x_bar[faces + 10] += bar.mass_rate;
}

static void forces_jets_and_the_projection_match_differences(void **state)
{
    (void)state;
    check_kernel((adjoint_check){"kicks", .pair = kick_pair}, (kernel_case){0}, 1,
                 forty_eight_more);
    check_kernel((adjoint_check){"jet", .pair = jet_pair}, (kernel_case){0}, 1, eleven_more);
    check_kernel((adjoint_check){"projection", .pair = projection_pair}, (kernel_case){0}, 1,
                 eleven_more);
}

static void scenes_match_differences(void **state)
{
    (void)state;
    assert_scene_adjoint(
        "<pullback version='1'><option timestep='0.1' tolerance='1e-15'/>"
        "<smoke name='air' cells='5 4 1' control='2' pressure='true' wind='0.3 0.1 0' walls='inlet "
        "open closed open closed closed'>"
        "<dye name='d' decay='0.3' buoyancy='0.1'><shape size='0.3' pos='0.4 0.5 0.5'/></dye>"
        "<jet name='j' pos='0.3 0.6 0.5' radius='0.4' direction='1 1 1' strength='1' speed='1' "
        "rate='2' emission='1' buoyancy='0.2' decay='0.1'/></smoke>"
        "<smoke name='other' cells='1 2 2' collides='false'><jet name='k' pos='0 0.4 0.3' "
        "radius='0.6' strength='1'/></smoke>"
        "<force name='f' type='drag' linear='1' vel='0.1 0.2 0'/>"
        "<tool name='t' type='ellipsoid' size='0.2 0.25 0.3' pos='0.7 0.45 0.45' vel='-0.2 0.1 0' "
        "angvel='0 0 1'/></pullback>",
        2,
        "air.vel_x air.force air.wind air.density d.concentration d.decay d.buoyancy gravity j.pos "
        "j.direction j.strength j.speed j.emission j.radius j.rate f.linear k.strength t.pos "
        "t.quat t.size t.vel t.angvel ");
    assert_scene_adjoint("<pullback version='1'><option timestep='0.05' tolerance='1e-15'/>"
                         "<smoke name='air' cells='3' pressure='true'/>"
                         "<worldbody><geom type='plane' size='1 1 1' pos='0 0 0.1' euler='5 0 0' "
                         "contype='2' conaffinity='2'/>"
                         "<body pos='0.4 0.55 0.7'><joint axis='0 1 0.2'/><geom size='0.25' "
                         "pos='0.15 0 -0.2'/></body></worldbody></pullback>",
                         2, "qpos qvel body_ipos geom_size geom_pos ");
}

SUITE(smoke, cmocka_unit_test(tracing_and_carrying_match_differences),
      cmocka_unit_test(air_at_rest_has_the_right_gradient),
      cmocka_unit_test(forces_jets_and_the_projection_match_differences),
      cmocka_unit_test(scenes_match_differences))
