// The C side of step Jacobians: memory and arguments. Their values are tested from Python.
#include <math.h>

#include "pullback/jacobian.h"
#include "tests/rigid/scenes.h"
#include "tests/support/allocator.h"
#include "tests/support/testing.h"

enum { MATRIX_COUNT = 4, MOST_NUMBERS = 1 << 15 };

static const char *const OVERRIDES[] = {"", "cone=elliptic integrator=implicitfast",
                                        "integrator=RK4 substeps=2"};

typedef struct {
    pb_jacobian matrices[MATRIX_COUNT];
    double numbers[MOST_NUMBERS];
    size_t count;
} results;

static size_t side_length(const pb_model *model, const char *name)
{
    if (!name) return 2 * side_length(model, "qvel") + side_length(model, "act");
    const pb_field_info *info = pb_model_field_info(model, pb_model_field(model, name, NULL));
    require(info, "there is no field %s", name);
    return info->length;
}

static void lay_out(const pb_model *model, results *room)
{
    const char *sides[MATRIX_COUNT][2] = {
        {NULL, NULL}, {"site_xpos", NULL}, {NULL, "ctrl"}, {NULL, "gravity"}};
    room->count = 0;
    for (int i = 0; i < MATRIX_COUNT; i++) {
        const char *of = sides[i][0], *by = sides[i][1];
        room->matrices[i] = (pb_jacobian){of ? pb_model_field(model, of, NULL) : PB_TANGENT,
                                          by ? pb_model_field(model, by, NULL) : PB_TANGENT,
                                          room->numbers + room->count,
                                          side_length(model, of) * side_length(model, by)};
        room->count += room->matrices[i].length;
    }
    require(room->count <= MOST_NUMBERS, "the scene is too large");
    for (size_t k = 0; k < room->count; k++) room->numbers[k] = NAN;
}

static void a_warm_call_repeats_its_bits_and_does_not_allocate(void **state)
{
    (void)state;
    static results cold, warm;
    for (size_t c = 0; c < COUNT(OVERRIDES); c++) {
        pb_model *model = load_scene(MENAGERIE, OVERRIDES[c]);
        pb_sim *sim = pb_sim_new(model, NULL, NULL);
        lay_out(model, &cold);
        lay_out(model, &warm);
        bool is_exact = false;
        assert_ok(pb_step_jacobians(sim, cold.matrices, MATRIX_COUNT, &is_exact, &error));
        const long requests = allocator_requests();
        assert_ok(pb_step_jacobians(sim, warm.matrices, MATRIX_COUNT, NULL, &error));
        assert_int_equal(allocator_requests(), requests);
        assert_same_bits(OVERRIDES[c], warm.numbers, cold.numbers, cold.count);
        assert_true(is_exact && pb_sim_time(sim) == 0);
        pb_sim_free(sim);
        pb_model_free(model);
    }
}

static void a_refused_allocation_fails_one_call(void **state)
{
    (void)state;
    static results reference, retried;
    pb_model *model = load_scene(MENAGERIE, "");
    lay_out(model, &reference);
    lay_out(model, &retried);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    assert_ok(pb_step_jacobians(sim, reference.matrices, MATRIX_COUNT, NULL, &error));
    pb_sim_free(sim);

    long count = 0;
    for (bool was_refused = true; was_refused; count++) {
        sim = pb_sim_new(model, NULL, NULL);
        allocator_refuse_after(count);
        const pb_status status = pb_step_jacobians(sim, retried.matrices, MATRIX_COUNT, NULL, NULL);
        was_refused = allocator_has_refused();
        allocator_refuse_after(-1);
        assert_int_equal(status, was_refused ? PB_ERROR_MEMORY : PB_OK);
        assert_ok(pb_step_jacobians(sim, retried.matrices, MATRIX_COUNT, NULL, &error));
        assert_same_bits("after a refusal", retried.numbers, reference.numbers, reference.count);
        pb_sim_free(sim);
    }
    assert_true(count > 2);
    pb_model_free(model);
}

static void wrong_arguments_are_named(void **state)
{
    (void)state;
    pb_model *model = load_scene("<mujoco><worldbody><body><joint/><geom size='1'/></body>"
                                 "</worldbody></mujoco>",
                                 "");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    double a[4] = {0};
    const struct {
        pb_jacobian matrix;
        const char *message;
    } cases[] = {{{PB_TANGENT, PB_TANGENT, a, 3}, "2 x 2 entries, not 3"},
                 {{PB_TANGENT, PB_TANGENT, NULL, 4}, "2 x 2 entries, not 0"},
                 {{PB_TANGENT, -1, a, 4}, "no field number -1"}};
    for (size_t c = 0; c < COUNT(cases); c++)
        assert_fails(pb_step_jacobians(sim, &cases[c].matrix, 1, NULL, &error), PB_ERROR_ARGUMENT,
                     cases[c].message);
    assert_fails(pb_step_jacobians(sim, NULL, 1, NULL, &error), PB_ERROR_ARGUMENT, "NULL");
    assert_ok(pb_step_jacobians(sim, NULL, 0, NULL, &error));
    assert_fails(pb_qpos_add(model, a, 2, a + 2, 1, &error), PB_ERROR_ARGUMENT, "qpos has 1");
    assert_fails(pb_qpos_subtract(model, a, a + 1, 1, a + 2, 2, &error), PB_ERROR_ARGUMENT,
                 "displacement has 1");
    pb_sim_free(sim);
    pb_model_free(model);
}

SUITE(engine, cmocka_unit_test(a_warm_call_repeats_its_bits_and_does_not_allocate),
      cmocka_unit_test(a_refused_allocation_fails_one_call),
      cmocka_unit_test(wrong_arguments_are_named))
