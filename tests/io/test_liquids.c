// Bodies of particles that meet each other directly, from a scene to their descriptions.
#include "src/math/vec3.h"
#include "tests/io/reading.h"

#define SCENE(sections) "<pullback version='1'>" sections "</pullback>"
#define NAMED(name, attributes, children) "<sph name='" name "' " attributes ">" children "</sph>"
#define SPH(attributes, children) NAMED("w", attributes, children)
#define WATER(attributes, children) SCENE(SPH(attributes, children))
#define BOX(size, pos) "<shape type='box' size='" size "' pos='" pos "'/>"
#define POOL BOX(".1 .1 .04", ".1 .1 .04") // of 10 x 10 x 4 particles, in a corner of the tank
#define TANK "<domain lower='0 0 0' upper='1 1 1'/>"
#define NOZZLE(attributes) "<emitter pos='.5 .5 .5' " attributes "/>"

static const double SPACING = 0.02;

static const sph_body_description *read_liquids(reading *last, const char *text)
{
    read_scene(last, text);
    return last->scene.sph.bodies;
}

static vec3 place_of(const sph_body_description *body, int particle)
{
    return vec3_load(body->particles.positions + 3 * (size_t)particle);
}

static vec3 corner_of(const sph_body_description *body, double side)
{
    vec3 corner = side * place_of(body, 0);
    for (int p = 0; p < body->particles.count; p++)
        for (int i = 0; i < 3; i++) corner[i] = larger(corner[i], side * place_of(body, p)[i]);
    return side * corner;
}

#define assert_place(got, ...) \
    assert_values(((double[]){(got)[0], (got)[1], (got)[2]}), __VA_ARGS__)

// Where the particle would be at a time, had it always moved as it starts.
static vec3 coasted(const sph_body_description *body, int particle, double time)
{
    const particle_body_description *own = &body->particles;
    const double flown = own->release_times ? time - own->release_times[particle] : 0;
    return place_of(body, particle) + flown * vec3_load(own->velocities + 3 * (size_t)particle);
}

static double least_gap(const sph_body_description *a, const sph_body_description *b)
{
    double least = INFINITY;
    for (int p = 0; p < a->particles.count; p++)
        for (int q = 0; q < (a == b ? p : b->particles.count); q++)
            least = smaller(least, vec3_norm(coasted(a, p, 1) - coasted(b, q, 1)));
    return least;
}

static void a_box_is_a_lattice_at_rest_density(void **state)
{
    reading *last = *state;
    const sph_body_description *body = read_liquids(last, SCENE(TANK SPH("", POOL)));
    assert_int_equal(body->particles.count, 400);
    assert_place(corner_of(body, -1), 0.01, 0.01, 0.01);
    assert_place(corner_of(body, 1), 0.19, 0.19, 0.07);
    assert_values(body->properties[SPH_VOLUME].values, pow(SPACING, 3));
    assert_true(last->report.warning_count == 0 && !body->properties[SPH_VOLUME].is_per_particle);

    // Other sizes are not stretched. They keep clear of the sides, and stand on the bottom.
    body = read_liquids(last, WATER("", BOX(".107 .1 .043", "0 0 .043")));
    assert_place(corner_of(body, -1), -0.09, -0.09, 0.01);
    assert_values(&(double){least_gap(body, body)}, SPACING);
    body = read_liquids(last, WATER("euler='180 0 0'", BOX(".107 .1 .043", "0 0 -.043")));
    assert_place(corner_of(body, -1), -0.09, -0.09, 0.01);
}

static void shapes_share_a_lattice_only_where_they_meet(void **state)
{
    const sph_body_description *body =
        read_liquids(*state, WATER("", POOL BOX(".02 .02 .02", ".507 .507 .507")));
    assert_place(corner_of(body, 1), 0.517, 0.517, 0.517);

    // The third joins the first two.
    body = read_liquids(
        *state, WATER("", POOL BOX(".02 .02 .02", ".1 .1 .207") BOX(".03 .03 .1", ".103 .1 .1")));
    assert_values(&(double){least_gap(body, body)}, SPACING);
}

static void jitter_keeps_each_particle_in_its_cell(void **state)
{
    const sph_body_description *body = read_liquids(*state, SCENE(TANK SPH("jitter='1'", POOL)));
    assert_int_equal(body->particles.count, 400);
    const vec3 lower = corner_of(body, -1), first = place_of(body, 0);
    assert_true(lower[2] > 0 && lower[2] < 0.002 && first[0] < SPACING);
    body = read_liquids(*state, SCENE(TANK SPH("jitter='1' seed='1'", POOL)));
    assert_true(place_of(body, 0)[0] != first[0]);
}

static void emitted_layers_are_one_spacing_apart(void **state)
{
    static const struct {
        const char *scene;
        int count;
    } cases[] = {
        {WATER("", NOZZLE("type='rectangle' size='.03 .02' speed='.7' duration='.2'")), 6 * 7},
        {WATER("", NOZZLE("size='.05' speed='3' start='.0013' duration='.04' direction='1 2 3'")),
         21 * 6},
        {WATER("", NOZZLE("size='.04' speed='25' duration='.004'")), 12 * 5},
        {WATER("", NOZZLE("size='.006' speed='1' duration='.1'")), 5}};
    reading *last = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const sph_body_description *body = read_liquids(last, cases[i].scene);
        assert_int_equal(body->particles.count, cases[i].count);
        assert_values(&(double){least_gap(body, body)}, SPACING);
        assert_values(body->properties[SPH_VOLUME].values, pow(SPACING, 3));
        const double tick = last->scene.timestep / last->scene.substep_unit;
        for (int p = 0; p < body->particles.count; p++) {
            const vec3 way = vec3_load(body->particles.velocities + 3 * (size_t)p);
            const double ahead =
                vec3_dot(place_of(body, p) - vec3_make(0.5, 0.5, 0.5), way) / vec3_norm(way);
            assert_true(ahead > 0.49 * SPACING && ahead < 2.51 * SPACING);
            assert_true(fabs(remainder(body->particles.release_times[p], tick)) < 1e-15);
        }
    }
}

static void shapes_fill_only_the_free_room(void **state)
{
    static const struct {
        const char *scene;
        int count;
    } cases[] = {
        {SCENE(
             "<tool name='t' type='box' size='.04 .04 1' pos='.1 .1 0'/>" SPH("trim='true'", POOL)),
         336},
        {SCENE("<tool name='t' type='box' size='.04 .04 1' pos='.1 .1 0'/>" SPH("trim='false'",
                                                                                POOL)),
         400},
        {SCENE(WORLD("<geom type='plane' size='1 1 1' pos='0 0 .005'/>") SPH("", POOL)), 300},
        {SCENE(WORLD("<geom type='plane' size='1 1 1' pos='0 0 .03' contype='0' conaffinity='0'/>")
                   SPH("", POOL)),
         400},
        {SCENE(WORLD(
             "<body pos='0 0 1'><freejoint/><geom type='box' size='1 1 .02' pos='0 0 -1'/></body>")
                   SPH("trim='true'", POOL)),
         300},
        {SCENE(
             "<asset><mesh name='m' vertex='-1 -1 .02  3 -1 .02  -1 3 .02  0 0 -1'/></asset>" WORLD(
                 "<geom type='mesh' mesh='m'/>") SPH("trim='true'", POOL)),
         300},
        {SCENE("<asset><hfield name='h' nrow='2' ncol='2' size='1 1 1 1'/></asset>" WORLD(
             "<geom type='hfield' hfield='h' pos='0 0 .02'/>") SPH("trim='true'", POOL)),
         300}};
    reading *last = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(read_liquids(last, cases[i].scene)->particles.count, cases[i].count);
        assert_int_equal(last->report.warning_count, 0);
    }
    const sph_body_description *body = read_liquids(
        last,
        SCENE(TANK SPH(
            "", "<shape size='.054' pos='.054 .5 .5'/><shape size='.06' pos='.06 .55 .5'/>")));
    assert_true(corner_of(body, -1)[0] >= 0.49 * SPACING);

    body = read_liquids(last, SCENE(NAMED("oil", "", "<shape size='.03' pos='.103 .1 .07'/>")
                                        SPH("trim='true'", POOL)));
    assert_true(least_gap(body, body + 1) > 0.97 * SPACING && body[1].particles.count > 360);
    body = read_liquids(
        last, SCENE(NAMED("oil", "jitter='.5'", BOX(".1 .1 .02", ".1 .1 .1")) SPH("", POOL)));
    assert_true(body[1].particles.count == 400 && last->report.warning_count == 0);
}

static void liquids_share_their_method_and_keep_their_properties(void **state)
{
    reading *last = *state;
    const sph_description *sph = &last->scene.sph;
    const sph_body_description *bodies = read_liquids(
        last,
        SCENE(SPH("density='900' speed='3' sweeps='5'",
                  "<points pos='0 0 0  1 0 0' viscosity='1 2'/>")
                  NAMED("b",
                        "method='dfsph' sweeps='5 5' divergence_sweeps='0' surface_tension='.07'",
                        "<points pos='0 0 1' volume='1e-6'/>")));
    assert_true(sph->method == SPH_DIVERGENCE_FREE && sph->divergence_sweeps.most == 0);
    assert_true(sph->density_sweeps.least == 5 && sph->density_sweeps.most == 5);
    assert_values(bodies->properties[SPH_VISCOSITY].values, 1, 2);
    assert_values(bodies->properties[SPH_DENSITY].values, 900);
    assert_values(bodies[1].properties[SPH_VOLUME].values, 1e-6);
    assert_true(bodies->speed == 3 && bodies[1].speed == 0 &&
                !bodies->properties[SPH_STIFFNESS].values);
}

static void crowded_liquids_get_a_warning(void **state)
{
    static const char *const cases[][2] = {
        {SCENE("<tool name='t' type='box' size='.04 .04 1' pos='.1 .1 0'/>" SPH("", POOL)),
         "overlap the tool \"t\", and 64 of their 400 particles are left out"},
        {SCENE(NAMED("oil", "", BOX(".1 .1 .02", ".1 .1 .08")) SPH("", POOL)),
         "the body \"oil\", and 100 of"},
        {SCENE(NAMED("oil", "", "<points pos='0 0 1  .1 .1 .03'/>") SPH("trim='false'", POOL)),
         "point 1 lies in the body \"w\""},
        {WATER("", POOL "<emitter size='.02' pos='.1 .1 .06' speed='1' duration='.1'/>"),
         "move the nozzle clear"},
        {SCENE("<tool name='t' size='.1' pos='.5 .5 .5'/>" SPH(
             "", NOZZLE("size='.02' speed='1' duration='.1'"))),
         "appear in the tool \"t\""},
        {WATER("", BOX(".029 .029 .02", "0 0 0")), "hold 48% of its shapes' volume"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        read_scene(*state, cases[i][0]);
        assert_warned_once(*state, cases[i][1]);
    }
}

static void wrong_liquids_are_refused_with_a_remedy(void **state)
{
    static const char *const cases[][2] = {
        {WATER("density='0'", POOL),
         "scene.xml:1: sph \"w\": density is 0: give a positive density"},
        {WATER("method='dfsph' stiffness='1'", POOL),
         "method \"dfsph\" has no stiffness: leave it out, or choose wcsph"},
        {WATER("tolerance='.1'", POOL), "method \"wcsph\" has no tolerance"},
        {WATER("method='dfsph' sweeps='5 2'", POOL), "give the least and then the most"},
        {WATER("method='dfsph' sweeps='0'", POOL), "no pressure"},
        {WATER("method='dfsph' tolerance='0'", POOL), "tolerance is 0"},
        {WATER("speed='-1'", POOL), "speed is -1"},
        {WATER("per_particle='surface_tension'", POOL), "of which a body has one"},
        {WATER("", "<shape size='.1' surface_tension='1'/>"), "a body has one surface_tension"},
        {WATER("jitter='2'", POOL), "from 0 to 1"},
        {WATER("jitter='.1' sampling='random'", POOL), "jitter shakes a lattice"},
        {WATER("viscocity='1'", POOL), "(did you mean \"viscosity\"?)"},
        {WATER("", POOL "<pin size='1'/>"), "pin"},
        {WATER("", ""), "it is empty"},
        {WATER("", "<shape size='.004'/>"), "make it larger, or the spacing smaller"},
        {WATER("spacing='1e-7'", POOL), "about 3.2e+18 particles"},
        {WATER("", NOZZLE("size='.02' speed='1' duration='.005'")),
         "it would release nothing, since a layer of particles takes 0.02 s"},
        {WATER("", NOZZLE("size='1e9' speed='1' duration='1'")), "widen the spacing"},
        {WATER("", NOZZLE("size='.02' speed='1' duration='1e12'")), "widen the spacing"},
        {SCENE(SPH("method='wcsph'", POOL) "\n" NAMED("b", "method='dfsph'", POOL)),
         "scene.xml:2: sph \"b\": method is \"dfsph\", but \"w\" at scene.xml:1 has \"wcsph\""},
        {SCENE(SPH("", POOL) NAMED("b", "", POOL)),
         "its shapes lie in the body \"w\", which leaves no room"},
        {SCENE("<tool name='t' size='1'/>" SPH("", POOL)), "lie in the tool \"t\""},
        {SCENE(TANK SPH("", BOX(".1 .1 .007", ".5 .5 .007"))), "within 0.01 m of a wall"},
        {SCENE(TANK SPH("", "<shape size='.1'/>")), "it is outside the domain"},
        {SCENE(TANK SPH("", "<points pos='.5 .5 2'/>")), "z = 2 m and the wall is at 1 m"},
        {SCENE(SPH("", POOL) "<tool name='w' size='1'/>"), "has the same name"},
        {SCENE(WORLD(SPH("", POOL))), "<sph> belongs in the root"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(*state, "scene.xml", (pb_load_options){.text = cases[i][0]}, PB_ERROR_SCENE,
                       cases[i][1]);

    // With no wall there, a liquid may lie anywhere.
    read_scene(*state, SCENE("<domain walls='open'/>" SPH("", "<points pos='9 9 -9'/>")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(a_box_is_a_lattice_at_rest_density),
        READING_TEST(shapes_share_a_lattice_only_where_they_meet),
        READING_TEST(jitter_keeps_each_particle_in_its_cell),
        READING_TEST(emitted_layers_are_one_spacing_apart),
        READING_TEST(shapes_fill_only_the_free_room),
        READING_TEST(liquids_share_their_method_and_keep_their_properties),
        READING_TEST(crowded_liquids_get_a_warning),
        READING_TEST(wrong_liquids_are_refused_with_a_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
