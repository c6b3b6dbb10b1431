// What holds exactly on any mesh, and what is refused.
#include "tests/heat/bench.h"
#include "tests/support/allocator.h"
#include "tests/support/draws.h"

static void shake(bench *b, const char *name, double size, random_stream *stream)
{
    double *values = bench_get(b, name);
    for (size_t i = 0; i < field_length(b->model, field_of(b->model, name)); i++)
        values[i] += random_between(stream, -size, size);
    bench_set(b, name, values);
}

static void the_flows_add_up_to_the_change_of_heat(void **state)
{
    (void)state;
    const char *methods[] = {"", "lumped='true' integrator='midpoint'", "integrator='steady'"};
    const char *flows[] = {"t.flow", "f.flow", "c.flow", "q.flow", "s.flow"};
    random_stream stream = {1};
    for (int k = 0; k < 3 * CUBE_COUNT; k++) {
        bench *b = bench_open(
            0.1,
            "capacity='3' vel='4 1 2' per_vertex='vel' per_element='conductivity' %s %s"
            "<fixed name='t' side='-x' temperature='2'/><flux name='f' side='+x' flux='3'/>"
            "<convection name='c' part='boundary' coefficient='5' ambient='1'/><source name='q' "
            "power_density='4'/><spot name='s' power='2' centre='.2 0 0' width='.3'/>",
            methods[k % 3], cube_with(&CUBES[k / 3], 3).text);
        shake(b, "b.rest", 0.01, &stream);
        shake(b, "b.conductivity", 0.5, &stream);
        shake(b, "b.vel", 1, &stream);
        shake(b, "b.temperature", 1, &stream);
        const double heat = *bench_get(b, "b.heat"), advected = *bench_get(b, "b.advected");
        bench_step(b, 1);
        double sum = *bench_get(b, "b.advected");
        if (k % 3 == 1) sum = (sum + advected) / 2;
        for (size_t i = 0; i < COUNT(flows); i++) sum += *bench_get(b, flows[i]);
        assert_close(sum, k % 3 == 2 ? 0 : (*bench_get(b, "b.heat") - heat) / 0.1, 1e-11);
        bench_close(b);
    }
}

// Three substeps are three short steps, through which a fixed temperature rises evenly.
static void substeps_share_a_rise_and_average_the_flows(void **state)
{
    (void)state;
    const char *body = "integrator='midpoint'><line fromto='0 0 0 1 0 0' counts='4'/><fixed "
                       "name='t' side='-x' temperature='0'/>";
    bench *whole = bench_open_divided(0.3, 3, "%s", body), *parts = bench_open(0.1, "%s", body);
    for (int step = 1; step <= 2; step++) {
        double mean = 0;
        for (int k = 2; k >= 0; k--) {
            bench_set(parts, "t.temperature", &(double){3 * step - k});
            bench_step(parts, 1);
            mean += *bench_get(parts, "t.flow") / 3;
        }
        bench_set(whole, "t.temperature", &(double){3 * step});
        bench_step(whole, 1);
        assert_close(*bench_get(whole, "t.flow"), mean, 1e-13);
        assert_all_close("T", bench_get(whole, "b.temperature"), bench_get(parts, "b.temperature"),
                         5, 1e-13);
    }
    bench_close(whole);
    bench_close(parts);
}

static void an_insulated_body_reaches_its_weighted_mean(void **state)
{
    (void)state;
    bench *b = bench_open(1e3, "lumped='true' temperature='10 10 40' capacity='1 5'>"
                               "<line fromto='0 0 0 0 0 2' counts='2'/>");
    assert_close(*bench_get(b, "b.mean_temperature"), 17.5, 1e-15);
    bench_step(b, 8);
    assert_close(*bench_get(b, "b.mean_temperature"), (10 + 5 * 25) / 6.0, 1e-12);
    bench_close(b);
}

// 6 W/m^2 go in at one end and out by convection at the other: T = 10 + 6 / 4 + (6 / 2) (1 - x).
static void a_linear_temperature_is_exact(void **state)
{
    (void)state;
    for (const cube_mesh *cube = CUBES; cube < CUBES + CUBE_COUNT; cube++) {
        bench *b = bench_open(1,
                              "integrator='steady' conductivity='2' pos='5 0 0' euler='0 0 90' %s"
                              "<flux side='-x' flux='6'/><convection name='c' side='+x' "
                              "coefficient='4' ambient='10'/><probe pos='0.4 0 0'/>",
                              cube_with(cube, 3).text);
        for (int ambient = 10; ambient <= 20; ambient += 10) {
            bench_set(b, "c.ambient", &(double){ambient});
            bench_step(b, 2);
            assert_close(*bench_get(b, "b.probes"), ambient + 1.5 + 3 * 0.6, 1e-12);
        }
        assert_close(*bench_get(b, "c.flow"), -6, 1e-12);
        const double *fluxes = bench_get(b, "b.flux");
        for (size_t e = 0; e < (size_t)b->mesh->elements.count; e++)
            assert_all_close("flux", fluxes + 3 * e, (double[]){0, 6, 0}, 3, 1e-11);
        bench_set(b, "b.conductivity", &(double){3});
        bench_step(b, 1);
        assert_close(*bench_get(b, "b.probes"), 21.5 + 2 * 0.6, 1e-12);
        bench_close(b);
    }
}

static void lumping_stops_the_undershoot_of_short_steps(void **state)
{
    (void)state;
    for (int is_lumped = 0; is_lumped < 2; is_lumped++) {
        bench *b = bench_open(1e-4, "lumped='%s' %s<flux side='-x' flux='100'/>",
                              is_lumped ? "true" : "false", cube_with(&CUBES[0], 10).text);
        bench_step(b, 1);
        assert_int_equal(bench_get(b, "b.temperature")[1] > 0, is_lumped);
        bench_close(b);
    }
}

// The strip's inner edge joins two fixed vertices, and its middle stays free.
static void quadratic_nodes_follow_the_vertices(void **state)
{
    (void)state;
    bench *b =
        bench_open(1, "basis='quadratic' temperature='-1'><mesh quadrilaterals='0 1 3 2  2 3 5 4' "
                      "vertices='0 0 0  1 0 0  0 1 0  1 1 0  0 2 0  1 2 0'/>"
                      "<fixed vertices='3 2 1' temperature='8 2 6'/>"
                      "<fixed vertices='1' temperature='5'/>");
    const double wanted[] = {-1, 5, 2, 8, -1, -1, -1, 7, -1, -1, -1, -1, -1, -1, -1};
    assert_int_equal(b->node_count, COUNT(wanted));
    assert_same_bits("T", bench_get(b, "b.temperature"), wanted, COUNT(wanted));
    assert_same_bits("centre", bench_get(b, "b.rest") + 3 * (size_t)14, (double[]){0.5, 1.5, 0}, 3);
    bench_close(b);
}

static void refuse(const char *body, const char *part)
{
    arena memory = {0};
    const pb_load_options options = {
        sizeof options,
        .text = arena_format(&memory, "<pullback version='1'>\n<heat name='b' %s</heat></pullback>",
                             body)};
    pb_error error = {0};
    const pb_model *model = pb_model_load("scene.xml", &options, &error);
    require(!model && error.status == PB_ERROR_SCENE && strstr(error.message, "scene.xml:2: ") &&
                strstr(error.message, part),
            "%s gives \"%s\", not \"%s\"", body, error.message, part);
    arena_free(&memory);
}

#define ROD "><line fromto='0 0 0 1 0 0' counts='2'/>"
#define CORNERS "><mesh vertices='0 0 0  1 0 0  0 1 0  "

static void bad_scenes_are_refused_by_name(void **state)
{
    (void)state;
    refuse(CORNERS "2 0 0' triangles='0 1 2  0 3 1'/>", "element 1 ");
    refuse(CORNERS "0.2 0.3 0' triangles='0 1 2  1 0 3'/>", "elements 0 and 1 ");
    refuse(CORNERS "0.2 0.2 0' quadrilaterals='0 1 3 2'/>", "element 0 ");
    refuse(CORNERS "0 0 1  1 1 1' tetrahedra='0 1 2 3  2 1 3 4'/>", "is inverted");
    refuse("integrator='steady'" ROD "<flux side='-x' flux='1'/>", "nothing fixes the level");
    refuse("integrator='steady'" ROD "<line fromto='0 1 0 1 1 0' counts='1'/>"
           "<fixed vertices='0' temperature='1'/>",
           "in element 2 and those joined");
    refuse("basis='quadratic'" CORNERS "' triangles='0 1 2'/>", "needs segments or quadrilaterals");
    refuse("thickness='1'" ROD, "this mesh has no thickness");
    refuse("conductivity='1 0'" ROD, "conductivity");
    refuse(ROD "<probe name='p' pos='2 0 0'/>", "probe 'p' is outside 'b', by 1 m");
    refuse(ROD "<fixed side='-x'/>", "temperature is missing");
    refuse(ROD "<fixed temperature='1'/>", "say where it acts");
    refuse(ROD "<convection side='-x' ambient='1'/>", "coefficient is missing");
    refuse(ROD "<flux faces='2' flux='1'/>", "on a body of triangles");
    refuse(ROD "<spot power='1' centre='0 0 0' width='0'/>", "width must be");
    refuse(ROD "<source power_density='1 2 3'/>", "power_density");
    refuse(ROD "<source power_density='1' quadrature='boole' points='3'/>", "has no points");
    refuse(ROD "<source power_density='1' quadrature='gauss' points='0'/>", "from 1 to 64");
}

static void assert_step_fails(bench *b, const char *name, size_t index, double value,
                              pb_status status, const char *part)
{
    const double *good = bench_get(b, name), *before = bench_get(b, "b.temperature");
    double *bad = bench_get(b, name);
    bad[index] = value;
    bench_set(b, name, bad);
    assert_fails(pb_step(b->sim, &error), status, part);
    bench_set(b, name, good);
    assert_same_bits("T", bench_get(b, "b.temperature"), before, (size_t)b->node_count);
    bench_step(b, 1);
}

static void bad_values_fail_the_step_and_lose_nothing(void **state)
{
    (void)state;
    bench *b = bench_open(1,
                          "integrator='steady' per_element='conductivity' %s<convection name='c' "
                          "side='+x' coefficient='1' ambient='0'/>"
                          "<spot name='s' power='1' centre='0 0 0' width='1'/>",
                          cube_with(&CUBES[0], 4).text);
    bench_step(b, 1);
    assert_step_fails(b, "b.rest", 6, 0.25, PB_ERROR_ARGUMENT, "element 1 of 'b' is flat");
    assert_step_fails(b, "b.rest", 6, 0.8, PB_ERROR_ARGUMENT, "elements 1 and 2 of 'b' lie on");
    assert_step_fails(b, "b.conductivity", 3, 0, PB_ERROR_ARGUMENT, "element 3 of 'b' has no cond");
    assert_step_fails(b, "c.coefficient", 0, 0, PB_ERROR_ARGUMENT, "nothing fixes the level");
    assert_step_fails(b, "s.width", 0, 0, PB_ERROR_ARGUMENT, "step 5: the spot 's' has no width");
    assert_step_fails(b, "s.power", 0, 1e20, PB_ERROR_DIVERGED, "step 6: the temperature of 'b'");
    assert_step_fails(b, "c.coefficient", 0, 1e-30, PB_ERROR_DIVERGED,
                      "step 7: the solve for the temperature of 'b'");
    bench_close(b);
}

// Against the flow the temperature grows by e^50 from one node to the next.
static void a_solve_that_does_not_converge_names_its_step(void **state)
{
    (void)state;
    bench *b = bench_open(1,
                          "integrator='steady' vel='0 0 0' %s<fixed side='+x' temperature='1'/>"
                          "<source power_density='1'/>",
                          cube_with(&CUBES[0], 20).text);
    bench_step(b, 2);
    assert_step_fails(b, "b.vel", 0, 1e3, PB_ERROR_DIVERGED,
                      "step 2: the solve for the temperature of 'b'");
    bench_close(b);
}

static void a_warm_step_does_not_allocate(void **state)
{
    (void)state;
    for (int is_advected = 0; is_advected < 2; is_advected++) {
        bench *b = bench_open(0.1, "%s %s<flux side='-x' flux='1'/>",
                              is_advected ? "vel='1 0 0'" : "", cube_with(&CUBES[2], 4).text);
        bench_step(b, 2);
        const long requests = allocator_requests();
        bench_step(b, 3);
        assert_int_equal(allocator_requests(), requests);
        bench_close(b);
    }
}

static pb_status load_and_differentiate(const char *text, pb_error *error)
{
    pb_model *model = pb_model_load(
        "scene.xml", &(pb_load_options){sizeof(pb_load_options), .text = text}, error);
    pb_sim *sim = model ? pb_sim_new(model, NULL, error) : NULL;
    pb_tape *tape = sim ? pb_tape_new(sim, NULL, error) : NULL;
    double number = 1;
    const bool is_done = tape && !pb_step(sim, error) &&
                         !pb_grad_add(tape, field_of(model, "b.heat"), &number, 1, error) &&
                         !pb_step_back(tape, error) &&
                         !pb_grad_get(tape, field_of(model, "b.capacity"), &number, 1, error);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return is_done ? PB_OK : error->status;
}

static void a_lack_of_memory_is_an_error_and_leaks_nothing(void **state)
{
    (void)state;
    const char *text = "<pullback version='1'><heat name='b' basis='quadratic' integrator='steady'>"
                       "<rectangle size='1' counts='7 7' cells='quadrilaterals'/><fixed side='-x' "
                       "temperature='1'/>"
                       "<convection faces='1' coefficient='1' ambient='0'/><spot power='1' "
                       "centre='0 0 0' width='1'/>"
                       "<probe pos='0 0 0'/></heat></pullback>";
    const long blocks = allocator_blocks();
    bool has_refused = true;
    for (long allowed = 0; has_refused; allowed++) {
        pb_error error = {0};
        allocator_refuse_after(allowed);
        const pb_status status = load_and_differentiate(text, &error);
        has_refused = allocator_has_refused();
        allocator_refuse_after(-1);
        require(status == PB_OK || (has_refused && status == PB_ERROR_MEMORY), "%s", error.message);
        assert_int_equal(allocator_blocks(), blocks);
    }
}

SUITE(heat, cmocka_unit_test(a_lack_of_memory_is_an_error_and_leaks_nothing),
      cmocka_unit_test(the_flows_add_up_to_the_change_of_heat),
      cmocka_unit_test(substeps_share_a_rise_and_average_the_flows),
      cmocka_unit_test(an_insulated_body_reaches_its_weighted_mean),
      cmocka_unit_test(a_linear_temperature_is_exact),
      cmocka_unit_test(lumping_stops_the_undershoot_of_short_steps),
      cmocka_unit_test(quadratic_nodes_follow_the_vertices),
      cmocka_unit_test(bad_scenes_are_refused_by_name),
      cmocka_unit_test(bad_values_fail_the_step_and_lose_nothing),
      cmocka_unit_test(a_solve_that_does_not_converge_names_its_step),
      cmocka_unit_test(a_warm_step_does_not_allocate))
