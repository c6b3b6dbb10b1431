#include <math.h>
#include <stdio.h>

#include "tests/spring/network.h"

#define PLAIN "stiffness='1' mass='1'"
#define GRID "<rectangle size='1.5 1' counts='3 2' cells='quadrilaterals'/>"

static int count_of_length(scene_probe net, double length)
{
    int count = 0;
    for (size_t i = 0; i < length_of(net.model, field_of(net.model, "s.tension")); i++)
        count += fabs(probe_entry(net, "s.rest_length", i) - length) < 1e-12;
    return count;
}

static void links_cross_cells_and_can_be_painted(void **state)
{
    (void)state;
    scene_probe net = network_new("", "stiffness='9' total_mass='6' links='bend shear'>" GRID
                                      "<paint part='shear' stiffness='5'/>"
                                      "<paint part='bend' stiffness='2'/>");
    assert_int_equal(length_of(net.model, field_of(net.model, "s.tension")), 17 + 12 + 10);
    for (size_t i = 0; i < 39; i++) {
        assert_close(probe_entry(net, "s.stiffness", i), i < 17 ? 9 : i < 29 ? 5 : 2, 0);
        assert_close(probe_entry(net, "s.rest_length", i),
                     i < 17   ? 1
                     : i < 29 ? sqrt(2)
                              : 2,
                     1e-14);
    }
    assert_close(probe_entry(net, "s.mass", 0), 0.5, 0);
    probe_free(net);

    net = network_new("", PLAIN " links='bend'><line fromto='0 0 0 5 0 0' counts='5'/>");
    assert_int_equal(count_of_length(net, 1), 5);
    assert_int_equal(count_of_length(net, 2), 4);
    probe_free(net);

    net = network_new("", PLAIN " links='bend'><mesh vertices='0 0 0 1 0 0 0 1 0 2 2 0' "
                                "triangles='0 1 2 1 3 2'/>");
    assert_int_equal(length_of(net.model, field_of(net.model, "s.tension")), 6);
    assert_close(probe_entry(net, "s.rest_length", 5), sqrt(8), 1e-14);
    probe_free(net);
}

static void rest_lengths_follow_the_scene_and_then_the_rest_positions(void **state)
{
    (void)state;
    const scene_probe net =
        network_new("", PLAIN " rest_scale='0.5'><line points='0 0 0 2 0 0 2 3 0' counts='1'/>"
                              "<paint elements='1' rest_length='4'/>");
    double tensions[2];
    probe_get(net, "s.tension", tensions);
    assert_all_close("as drawn", tensions, (double[]){2 - 1, 3 - 2}, 2, 1e-15);
    probe_set(net, "s.rest_length", (double[]){1.5, 2});
    probe_set(net, "s.rest", (double[]){0, 0, 0, 2, 0, 0, 2, 6, 0});
    probe_get(net, "s.tension", tensions);
    assert_all_close("as set", tensions, (double[]){2 - 1.5, 3 - 4}, 2, 1e-15);
    probe_free(net);
}

static void bad_scenes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"mass='1'>" OSCILLATOR, "spring 0 has no stiffness"},
        {"mass='1'>" GRID "<paint elements='0' stiffness='1'/>", "spring 1 has no stiffness"},
        {"stiffness='1'>" OSCILLATOR, "vertex 0 has no mass"},
        {"stiffness='-1' mass='1'>" OSCILLATOR, "stiffness"},
        {"stiffness='1' mass='0'>" OSCILLATOR, "mass"},
        {PLAIN " total_mass='2'>" OSCILLATOR, "both a mass and a total_mass"},
        {PLAIN " beta='1.5'>" OSCILLATOR, "beta is 1.5"},
        {PLAIN " beta='1' integrator='implicit'>" OSCILLATOR, "give one of them"},
        {PLAIN " links='shear'>" OSCILLATOR, "shear links cross quadrilaterals"},
        {PLAIN " links='twist'>" GRID, "links has \"twist\""},
        {"stifness='1' mass='1'>" OSCILLATOR, "stiffness"},
        {PLAIN "><mesh vertices='0 0 0 1 0 0' segments='0 1 1 1'/>", "has the vertex 1 twice"},
        {PLAIN "><mesh vertices='0 0 0 1 0 0' segments='0 2'/>", "out of range"},
        {PLAIN "><mesh vertices='0 0 0 1 0 0 1 0 0' segments='0 1 1 2'/>",
         "spring 1 of 's' joins the vertices 1 and 2, which coincide"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "<pullback version='1'><spring name='s' %s</spring></pullback>",
                       cases[i][0]);
        pb_error error = {0};
        assert_null(pb_model_load(
            "net.xml", &(pb_load_options){sizeof(pb_load_options), .text = text}, &error));
        assert_outcome(text, error.status, &error, PB_ERROR_SCENE, cases[i][1]);
        assert_outcome(text, error.status, &error, PB_ERROR_SCENE, "net.xml:1");
    }
}

static void bad_values_fail_the_step(void **state)
{
    (void)state;
    for (int i = 0; i <= 3; i += 3) {
        const scene_probe net =
            network_new("gravity=0,0,0", "%s " PLAIN ">" OSCILLATOR, INTEGRATORS[i]);
        probe_set(net, "s.pos", (double[6]){0});
        assert_fails(pb_step(net.sim, &error), PB_ERROR_DIVERGED,
                     "spring 0 of 's' has no direction");
        probe_set(net, "s.rest_length", &(double){0});
        probe_advance(net, 1);
        probe_set(net, "s.mass", &(double){0});
        assert_fails(pb_step(net.sim, &error), PB_ERROR_ARGUMENT, "vertex 0 of 's' has the mass 0");
        probe_set(net, "s.rest", (double[6]){0});
        assert_fails(pb_step(net.sim, &error), PB_ERROR_ARGUMENT,
                     "s.rest has the vertices 0 and 1");
        probe_free(net);
    }
}

static void solves_that_cannot_succeed_fail_the_step(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"stiffness='1e13' solver='jacobi'", "has not converged in 100000 iterations"},
        {"stiffness='1e24'", "its masses are lost in round-off"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const scene_probe net = network_new(
            "", "%s beta='1' mass='1'><line fromto='0 0 0 0 0 1' counts='1'/>", cases[i][0]);
        assert_fails(pb_step(net.sim, &error), PB_ERROR_DIVERGED, cases[i][1]);
        probe_free(net);
    }
}

SUITE(spring, cmocka_unit_test(links_cross_cells_and_can_be_painted),
      cmocka_unit_test(rest_lengths_follow_the_scene_and_then_the_rest_positions),
      cmocka_unit_test(bad_scenes_are_refused), cmocka_unit_test(bad_values_fail_the_step),
      cmocka_unit_test(solves_that_cannot_succeed_fail_the_step))
