// Each kind of force field against its formula, and its adjoint against differences.
#include "adjoint/forces/forces.h"
#include "src/engine/model.h"
#include "src/forces/solver.h"
#include "tests/support/differences.h"

#include <stdio.h>

static const double substep = 0.002;

typedef struct {
    pb_model *model;
    const solver_model *solver;
    arena memory;
} rig;

static rig rig_new(const char *forces)
{
    char text[2048];
    (void)snprintf(text, sizeof text, "<pullback version='1'>%s</pullback>", forces);
    rig made = {.model = load_scene(text, "")};
    for (int s = 0; s < made.model->slot_count; s++)
        if (made.model->slots[s].type == &forces_solver) made.solver = &made.model->slots[s].model;
    require(made.solver, "no force fields");
    return made;
}

static void rig_free(rig *r)
{
    pb_model_free(r->model);
    arena_free(&r->memory);
}

// At a time, under the file's values.
static vec3 acceleration_of(rig *r, force_target target, double time)
{
    placed_forces placed;
    arena_clear(&r->memory);
    assert_ok(
        forces_place(r->solver->data, &r->solver->initial, time, 0, &r->memory, &placed, &error));
    return forces_on_body(&placed, &target);
}

static vec3 acceleration_at(rig *r, vec3 position)
{
    return acceleration_of(r, (force_target){.position = position}, 0);
}

static void assert_vector(vec3 got, vec3 wanted, double tolerance)
{
    assert_all_close("the vector", (double[]){got[0], got[1], got[2]},
                     (double[]){wanted[0], wanted[1], wanted[2]}, 3, tolerance);
}

// The numbers are a position, a velocity and gravity, then the inputs and the parameters.
enum { VELOCITY = 3, GRAVITY = 6, INPUTS = 9, MOST_NUMBERS = 128 };

typedef struct {
    rig *rig;
    matter matter;
} trial;

static field_values values_in(const solver_model *solver, double *x)
{
    return (field_values){
        {[PB_INPUT] = x + INPUTS, [PB_PARAMETER] = x + INPUTS + solver->lengths[PB_INPUT]}};
}

static void forces_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const trial *t = context;
    const solver_model *solver = t->rig->solver;
    const field_values values = values_in(solver, (double *)x),
                       values_bar = values_in(solver, x_bar);
    placed_forces placed;
    arena_clear(&t->rig->memory);
    assert_ok(forces_place(solver->data, &values, 0.3, substep, &t->rig->memory, &placed, &error));
    const force_target target = {vec3_load(x), vec3_load(x + VELOCITY), 7, t->matter};
    force_bar bar = {.values = ARENA_ZEROED(&t->rig->memory, double, placed.value_count)};
    if (t->matter == MATTER_RIGID) {
        forces_on_body_adjoint(&placed, &target, weigh_vec3(l, forces_on_body(&placed, &target)),
                               &bar);
    } else {
        const vec3 gravity = vec3_load(x + GRAVITY);
        const vec3 result_bar = weigh_vec3(l, forces_on_point(&placed, &target, gravity));
        vec3_add_to(x_bar + GRAVITY,
                    forces_on_point_adjoint(&placed, &target, gravity, result_bar, &bar));
    }
    vec3_add_to(x_bar, bar.position);
    vec3_add_to(x_bar + VELOCITY, bar.velocity);
    forces_place_adjoint(&placed, &values, bar.values, &values_bar);
}

// The first point is at rest at the origin.
static void check_adjoints(const char *forces)
{
    rig r = rig_new(forces);
    double x[MOST_NUMBERS] = {0};
    const size_t *lengths = r.solver->lengths,
                 count = INPUTS + lengths[PB_INPUT] + lengths[PB_PARAMETER];
    require(count <= MOST_NUMBERS, "too many numbers");
    for (int role = PB_INPUT; role <= PB_PARAMETER; role++)
        numbers_copy(values_in(r.solver, x).of[role], r.solver->initial.of[role], lengths[role]);
    random_stream stream = {1};
    for (int draw = 0; draw < 12; draw++) {
        if (draw > 0) draw_numbers(&stream, 0.5, x, INPUTS);
        const trial t = {&r, draw % 2 ? MATTER_RIGID : MATTER_MPM};
        assert_adjoint(&(adjoint_check){forces, forces_pair, &t, .x = x, .count = count});
    }
    rig_free(&r);
}

#define STREAM " strength='3' speed='-2' rate='40'"

static void adjoints_match_differences(void **state)
{
    (void)state;
    const char *const kinds[] = {
        "type='constant' acceleration='1 -2 3'",
        "type='wind' direction='1 2 -2' inputs='direction rate'" STREAM,
        "type='point' core='0.2' falloff='1.5'" STREAM,
        "type='point' core='0.2' strength='2'",
        "type='drag' linear='3' quadratic='20' vel='0.3 0 -0.1'",
        "type='drag' linear='300' quadratic='900' vel='0.3 0 -0.1'",
        "type='vortex' axis='-1 2 3' core='0.3' falloff='1' pull='4'" STREAM,
        "type='noise' strength='5' frequency='7' phase='0.3'",
        "type='turbulence' length='0.8' frequency='2' phase='0.1'" STREAM};
    const char *const regions[] = {"", "pos='0.1 0 -0.1' radius='0.2' edge='0.9' gain='1.3'",
                                   "gain='0'"};
    for (size_t k = 0; k < COUNT(kinds); k++)
        for (size_t r = 0; r < COUNT(regions); r++) {
            char text[512];
            (void)snprintf(text, sizeof text, "<force name='f' %s %s/>", kinds[k], regions[r]);
            check_adjoints(text);
        }
    check_adjoints("<force name='a' type='wind' on='mpm'" STREAM "/>"
                   "<force name='b' type='point' core='0.1' radius='0.3' on='rigid'" STREAM "/>"
                   "<force name='c' type='drag' linear='230' quadratic='4' vel='1 0 0'/>");
}

static void kinds_follow_their_formulas(void **state)
{
    (void)state;
    // At x = (0.3, 0, 0) and v = (0, 3, 4); with a core of 0.4, n = (0.6, 0, 0) and core / s = 0.8.
    const struct {
        const char *text;
        double wanted[3];
    } cases[] = {
        {"type='constant' acceleration='1 2 3' gain='2'", {2, 4, 6}},
        {"type='wind' strength='2'", {2, 0, 0}},
        {"type='wind' direction='0 0 5' speed='6' rate='2'", {0, -6, 4}},
        {"type='point' core='0.4' falloff='2' strength='-10'", {-3.84, 0, 0}},
        {"type='point' core='0.4' speed='5' rate='2'", {6, -6, -8}},
        {"type='drag' linear='1' quadratic='2'", {0, -33, -44}},
        {"type='drag' quadratic='2' vel='0 3 0'", {0, 0, -32}},
        {"type='vortex' core='0.4' falloff='1' strength='10' pull='5'", {-2.4, 4.8, 0}},
        {"type='vortex' core='0.4' axis='0 2 0' pos='0 9 0' speed='5' rate='1'", {0, -3, -7}},
        {"type='constant' acceleration='1 0 0' radius='0.3'", {1, 0, 0}},
        {"type='constant' acceleration='1 0 0' radius='0.2' edge='0.2'", {0.5, 0, 0}},
        {"type='constant' acceleration='1 0 0' radius='0.24'", {0, 0, 0}},
        {"type='wind' strength='1' radius='0.01'", {1, 0, 0}},
        {"type='wind' strength='1' radius='0.2' direction='0 1 0'", {0, 0, 0}},
        {"type='constant' acceleration='1 0 0' on='mpm'", {0, 0, 0}}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "<force name='f' %s/>", cases[i].text);
        rig r = rig_new(text);
        const force_target target = {{0.3, 0, 0, 0}, {0, 3, 4, 0}, .matter = MATTER_RIGID};
        assert_vector(acceleration_of(&r, target, 0), vec3_load(cases[i].wanted), 1e-14);
        rig_free(&r);
    }
}

static void a_vortex_turns_about_its_own_axis(void **state)
{
    (void)state;
    rig r =
        rig_new("<force name='f' type='vortex' pos='1 2 3' axis='1 2 2' core='0.4' strength='5'/>");
    const vec3 center = {1, 2, 3, 0}, axis = vec3_make(1, 2, 2) / 3;
    random_stream stream = {2};
    for (int i = 0; i < 20; i++) {
        const vec3 out = vec3_normalize(vec3_cross(axis, draw_vector(&stream, 1)));
        const vec3 on_axis = center + (double)i * axis;
        assert_vector(acceleration_at(&r, on_axis + 0.3 * out), 3 * vec3_cross(axis, out), 1e-12);
        assert_vector(acceleration_at(&r, on_axis), VEC3_ZERO, 1e-12);
    }
    rig_free(&r);
}

enum { SAMPLE_COUNT = 10000 };

// Of two runs of vectors, over points that are far apart and have different names.
static mat3 mean_product(rig *first, rig *second, double first_time, double second_time, int shift)
{
    random_stream stream = {3};
    mat3 sum = {0};
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        force_target target = {.position = draw_vector(&stream, 50), .name = i};
        const vec3 a = acceleration_of(first, target, first_time);
        target.name += shift;
        sum = mat3_add(sum, mat3_outer(a, acceleration_of(second, target, second_time)));
    }
    return mat3_scale(1. / SAMPLE_COUNT, sum);
}

static void assert_multiple_of_one(mat3 got, double wanted, double tolerance)
{
    assert_vector(got.x, wanted * vec3_unit(0), tolerance);
    assert_vector(got.y, wanted * vec3_unit(1), tolerance);
    assert_vector(got.z, wanted * vec3_unit(2), tolerance);
}

// Four standard errors of the samples' means are 0.04 times the mean square.
static void noise_is_independent_and_replays(void **state)
{
    (void)state;
    rig a = rig_new("<force name='a' type='noise' strength='1' frequency='10' seed='4'/>");
    rig same =
        rig_new("<force name='b' type='noise' strength='1' frequency='5' phase='2' seed='4'/>");
    rig b = rig_new("<force name='b' type='noise' strength='1' frequency='10'/>");
    rig c = rig_new("<force name='c' type='noise' strength='1' frequency='10'/>");
    assert_multiple_of_one(mean_product(&a, &same, 0.2, 0, 0), 1. / 3, 0.014);
    assert_multiple_of_one(mean_product(&a, &a, 0.25, 0.25, 0), 1. / 6, 0.007);
    assert_multiple_of_one(mean_product(&a, &a, 0.2, 0.3, 0), 0, 0.014);
    assert_multiple_of_one(mean_product(&a, &a, 0.2, 0.2, 1), 0, 0.014);
    assert_multiple_of_one(mean_product(&b, &c, 0, 0, 0), 0, 0.014);
    const force_target target = {.name = 5};
    assert_vector(acceleration_of(&a, target, 0.2), acceleration_of(&same, target, 0), 0);
    assert_vector(acceleration_of(&a, target, 0.2 - 1e-5), acceleration_of(&a, target, 0.2), 1e-9);
    rig *all[] = {&a, &same, &b, &c};
    for (size_t i = 0; i < COUNT(all); i++) rig_free(all[i]);
}

static void turbulence_is_isotropic_and_has_no_divergence(void **state)
{
    (void)state;
    rig a = rig_new("<force name='a' type='turbulence' strength='1' length='0.5'/>");
    rig same = rig_new("<force name='a' type='turbulence' strength='1' length='1' pos='1 0 0'/>");
    rig b = rig_new("<force name='b' type='turbulence' strength='1' length='0.5' frequency='1'/>");
    assert_multiple_of_one(mean_product(&a, &a, 0, 9, 0), 1, 0.04);
    assert_multiple_of_one(mean_product(&a, &b, 0, 0, 0), 0, 0.04);
    assert_multiple_of_one(mean_product(&b, &b, 0, 0.5, 0), 0, 0.7);
    random_stream stream = {5};
    for (int i = 0; i < 20; i++) {
        const vec3 x = draw_vector(&stream, 1);
        assert_vector(acceleration_at(&same, 2 * x + vec3_unit(0)), acceleration_at(&a, x), 1e-12);
        double divergence = 0;
        for (int k = 0; k < 3; k++)
            divergence += (acceleration_at(&a, x + 1e-6 * vec3_unit(k))[k] -
                           acceleration_at(&a, x - 1e-6 * vec3_unit(k))[k]) /
                          2e-6;
        assert_close(divergence, 0, 1e-6);
    }
    rig *all[] = {&a, &same, &b};
    for (size_t i = 0; i < COUNT(all); i++) rig_free(all[i]);
}

SUITE(forces, cmocka_unit_test(adjoints_match_differences),
      cmocka_unit_test(kinds_follow_their_formulas),
      cmocka_unit_test(a_vortex_turns_about_its_own_axis),
      cmocka_unit_test(noise_is_independent_and_replays),
      cmocka_unit_test(turbulence_is_isotropic_and_has_no_divergence))
