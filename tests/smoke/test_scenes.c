#include <stdio.h>

#include "tests/engine/repeats.h"
#include "tests/smoke/air.h"

#define JET "<jet name='j' pos='0.5 0.5 0.3' radius='0.3' "
#define BUSY(cells)                                                                           \
    "<pullback version='1'><option timestep='0.05' tolerance='1e-3'/><smoke name='air' "      \
    "cells='" cells "' control='2' "                                                          \
    "walls='closed closed closed closed closed open'>" JET                                    \
    "strength='3' emission='2' buoyancy='0.1'/></smoke>"                                      \
    "<tool name='t' size='0.2' pos='0.4 0.5 0.6' vel='0.1 0 0'/><force name='f' type='drag' " \
    "linear='1'/></pullback>"

static void bad_scenes_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {">", "give either cells"},
        {"cells='4' cell='0.1'>", "give either cells"},
        {"cells='4 4'>", "the flat axis has 1"},
        {"cells='4 0 4'>", "1 or more"},
        {"cells='9 1 1'>", "only one axis may be flat"},
        {"cell='-1'>", "positive length"},
        {"cell='1e-12'>", "use larger ones"},
        {"cells='4' upper='1 0 1'>", "empty along y"},
        {"cells='4' upper='1 1e5 1'>", "nearer to cubes"},
        {"cells='4' upper='1e300 1e300 1e300'>", "lengths are in metres"},
        {"cells='4' walls='opne'>", "open"},
        {"cells='4' walls='inlet closed closed closed closed closed'>",
         "inlet at -x has no way out"},
        {"cells='4' wind='1 0 0'>", "no wind comes in"},
        {"cells='4' control='6'>", "control has 6 nodes along x"},
        {"cells='2147483647' control='4'>", "a scene may have"},
        {"cells='4' control='-2147483648'>", "1 or more along each axis"},
        {"cells='4' density='-1'>", "density is -1"},
        {"cells='4'><dye name='air'/>", "has the same name"},
        {"cells='4'><dye name='d' decay='-1'/>", "decay is -1"},
        {"cells='4'><dye name='d'><shape size='0.3' edge='0'/></dye>", "edge is 0"},
        {"cells='4'><dye name='soot'/>" JET "dye='sot'/>", "soot"},
        {"cells='4'><dye name='d'/>" JET "dye='d' decay='1'/>", "in its <dye>"},
        {"cells='2'>" JET "/>", "a cell is 0.5 m long"},
        {"cells='4'>" JET "direction='0 0 0'/>", "direction"},
        {"cells='4'>" JET "speed='1'/>", "speed needs a rate"},
        {"cells='4'><jet name='j' radius='0.5'/>", "pos"},
        {"cells='4'><shape size='1'/>", "shape"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "<pullback version='1'><smoke name='air' %s</smoke></pullback>",
                       cases[i][0]);
        pb_error error = {0};
        assert_null(pb_model_load(
            "air.xml", &(pb_load_options){sizeof(pb_load_options), .text = text}, &error));
        assert_outcome(text, error.status, &error, PB_ERROR_SCENE, cases[i][1]);
        assert_outcome(text, error.status, &error, PB_ERROR_SCENE, "air.xml:1");
    }
}

static void bad_steps_fail_and_change_nothing(void **state)
{
    (void)state;
    const scene_probe scene = probe_new("timestep=1", "<smoke name='air' cells='16 1 16'>" JET
                                                      "strength='50' emission='1'/></smoke>");
    probe_set(scene, "j.direction", (double[3]){0});
    assert_fails(pb_step(scene.sim, &error), PB_ERROR_ARGUMENT, "j.direction has length 0");
    probe_set(scene, "j.direction", (double[3]){1});
    probe_set(scene, "j.strength", &(double){1e308});
    assert_fails(pb_step(scene.sim, &error), PB_ERROR_DIVERGED, "diverged in the air of 'air'");
    probe_set(scene, "j.pos", (double[3]){1e300, 0, -1e300});
    probe_advance(scene, 1);
    assert_close(probe_entry(scene, "j.amount", 0), 0, 0);
    assert_close(probe_entry(scene, "j.com", 2), 0.5, 0);
    probe_set(scene, "j.pos", (double[3]){0.5, 0.5, 0.3});
    probe_set(scene, "j.strength", &(double){50});
    probe_advance(scene, 1);
    const double amount = probe_entry(scene, "j.amount", 0);
    assert_fails(pb_step(scene.sim, &error), PB_ERROR_DIVERGED, "use more substeps");
    assert_close(probe_entry(scene, "j.amount", 0), amount, 0);
    probe_free(scene);
}

static void the_same_bits_come_every_way(void **state)
{
    (void)state;
    assert_same_for_every_budget(BUSY("6 5 7"));
    assert_same_for_every_thread_count(BUSY("33 32 32"));
    assert_survives_refused_allocations(BUSY("5 1 6"));
}

SUITE(smoke, cmocka_unit_test(bad_scenes_are_refused),
      cmocka_unit_test(bad_steps_fail_and_change_nothing),
      cmocka_unit_test(the_same_bits_come_every_way))
