// Bodies of material points, from a scene to their descriptions.
#include <locale.h>
#include <sys/resource.h>

#include "src/math/vec3.h"
#include "tests/io/reading.h"

#define SCENE(sections) "<pullback version='1'>" sections "</pullback>"
#define MPM(attributes, children) "<mpm name='m' " attributes ">" children "</mpm>"
#define LATTICE(attributes, children) SCENE(MPM("sampling='regular' " attributes, children))
#define CUBE "<shape type='box' size='.02 .02 .02' pos='0 0 .1'/>" // of 64 particles
#define NOZZLE(attributes) "<emitter size='.02' pos='0 0 .5' " attributes "/>"
#define WEDGE "vertex='0 0 0  1 0 0  0 1 0  0 0 1'"

static const mpm_body_description *read_body(reading *last, const char *text)
{
    read_scene(last, text);
    return last->scene.mpm.bodies;
}

static double total_volume(const mpm_body_description *body)
{
    const property_values volume = body->properties[PROPERTY_VOLUME];
    double total = 0;
    for (size_t p = 0; p < (size_t)body->particles.count; p++)
        total += volume.values[p * volume.is_per_particle];
    return total;
}

static vec3 position_of(const mpm_body_description *body, int particle)
{
    return vec3_load(body->particles.positions + 3 * (size_t)particle);
}

static void the_domain_has_whole_cells_and_six_walls(void **state)
{
    reading *last = *state;
    const domain_description *domain = &last->scene.domain;
    const mpm_grid_description *grid = &last->scene.mpm.grid;
    read_scene(last, SCENE(""));
    assert_false(domain->is_bounded);
    read_scene(last, SCENE(MPM("", CUBE)));
    assert_values(domain->lower, -1, -1, 0);
    assert_true(grid->cell == 1. / 64 && grid->cells[0] == 128 && grid->cells[2] == 64);
    assert_true(domain->is_bounded && domain->walls[4] == WALL_SLIP);
    read_scene(last, SCENE("<domain cell='.25' upper='.3 .25 .7' friction='.2'/>" MPM(
                         "spacing='.02'", CUBE)));
    assert_memory_equal(grid->cells, ((int[]){6, 5, 3}), sizeof grid->cells);
    assert_values(domain->upper, 0.5, 0.25, 0.75);
    assert_true(domain->walls[5] == WALL_FRICTION && domain->friction[5] == 0.2);

    // With no grid, the walls are where the file has them.
    read_scene(last, SCENE("<domain upper='.3 .31 1e4' friction='1 2 3 4 5 6'/>"
                           "<domain walls=' open slip sticky\tslip friction open '/>"));
    assert_values(domain->upper, 0.3, 0.31, 1e4);
    assert_true(domain->is_bounded && domain->walls[0] == WALL_OPEN);
    assert_true(domain->walls[2] == WALL_STICKY && domain->friction[4] == 5);
}

static void a_body_has_its_shapes_mass_and_its_materials_properties(void **state)
{
    reading *last = *state;
    const mpm_body_description *body =
        read_body(last, SCENE(MPM("material='sand' friction_angle='30' young='2e4' rgba='1 0 0' "
                                  "per_particle='young'",
                                  "<shape size='.05' pos='0 0 .05'/>")));
    assert_values(&(double){total_volume(body) / (4 * PI / 3 * 125e-6)}, 1);
    assert_in_range(body->particles.count, 500, 550);
    assert_values(body->properties[PROPERTY_FRICTION_ANGLE].values, PI / 6);
    assert_values(body->properties[PROPERTY_DENSITY].values, 1000);
    assert_values(body->properties[PROPERTY_YOUNG].values + body->particles.count - 1, 2e4);
    assert_values(body->particles.color, 1, 0, 0, 1);
    assert_null(body->properties[PROPERTY_YIELD].values);
    assert_true(!body->particles.release_times && !body->groups && last->report.warning_count == 0);
    body = read_body(
        last, SCENE("<compiler angle='radian'/>" MPM("material='sand' friction_angle='.5'", CUBE)));
    assert_values(body->properties[PROPERTY_FRICTION_ANGLE].values, 0.5);
}

static void later_shapes_give_their_values(void **state)
{
    reading *last = *state;
    const mpm_body_description *body = read_body(
        last, LATTICE("material='muscle' young='1e4' euler='0 90 0' pos='0 0 .5' vel='0 1 0'",
                      "<group name='b' activation='.3'/>"
                      "<shape type='box' size='.02 .02 .02'/>"
                      "<shape type='box' size='.02 .02 .02' pos='0 0 .02' young='2e4' group='a'/>"
                      "<shape combine='paint' type='box' size='1 1 1' pos='0 1 0' group='b' "
                      "fibre='0 2 0' vel='0 0 3'/>"));
    assert_int_equal(body->particles.count, 96);
    assert_true(fabs(total_volume(body) / 96e-6 - 1) < 1e-3);
    assert_true(body->group_count == 2 && strcmp(body->group_names[1], "a") == 0);
    assert_values(body->activations, 0.3, 0);
    assert_false(body->properties[PROPERTY_POISSON].is_per_particle);
    for (size_t p = 0; p < 96; p++) {
        const bool is_second = body->particles.positions[3 * p] > 0,
                   is_painted = body->particles.positions[3 * p + 1] > 0;
        assert_values(body->properties[PROPERTY_YOUNG].values + p, is_second ? 2e4 : 1e4);
        assert_values(body->properties[PROPERTY_FIBRE].values + 3 * p, !is_painted, is_painted, 0);
        assert_values(body->particles.velocities + 3 * p, 0, !is_painted, 3 * is_painted);
        assert_int_equal(body->groups[p], is_painted ? 0 : is_second ? 1 : -1);
    }
    body = read_body(last, LATTICE("material='muscle'", CUBE));
    assert_true(body->group_count == 1 && body->groups[63] == 0);
}

static void listed_points_keep_their_order_and_values(void **state)
{
    reading *last = *state;
    const mpm_body_description *body = read_body(
        last, SCENE(MPM("angvel='0 0 2' pos='0 0 .5'",
                        "<points pos='1 0 0  -3 0 0' scale='.1' density='3 1' volume='1e-5'/>"
                        "<pin particles='1 1'/>")));
    assert_values(body->particles.positions, 0.1, 0, 0.5, -0.3, 0, 0.5);
    assert_values(body->particles.velocities, 0, 0.2, 0, 0, -0.6, 0); // about the centre of mass
    assert_values(body->properties[PROPERTY_DENSITY].values, 3, 1);
    assert_false(body->properties[PROPERTY_VOLUME].is_per_particle);
    assert_true(total_volume(body) == 2e-5 && body->pinned_count == 1 && body->pinned[0] == 1);
}

static void points_come_from_files_of_each_kind(void **state)
{
    static const char *const texts[] = {
        "0.5 0.25 0.125\n-0.5 0 1\n",
        "id;z (mm);y (mm);X (mm)\r\n7;125,0;250;500\r\n8;1000;0;-500\r\n",
        "v 0.5 0.25 0.125\nv -0.5 0 1\n",
        ("ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
         "property float z\nend_header\n0.5 0.25 0.125\n-0.50000 0 1")};
    static const char *const names[] = {"p.xyz", "p.csv", "p.obj", "p.ply"};
    reading *last = *state;
    for (size_t i = 0; i < COUNT(names); i++) {
        write_file(names[i], texts[i]);
        arena memory = {0};
        const mpm_body_description *body =
            read_body(last, arena_format(&memory, SCENE(MPM("", "<points file='%s'/>")), names[i]));
        arena_free(&memory);
        assert_int_equal(body->particles.count, 2);
        assert_values(body->particles.positions, 0.5, 0.25, 0.125, -0.5, 0, 1);
    }
    write_file("p.csv", "x,y,z\n0,0,0.5\nnan,nan,nan\n");
    assert_int_equal(read_body(last, SCENE(MPM("", "<points file='p.csv'/>")))->particles.count, 1);
    assert_warned_once(last, "1 of the points in \"p.csv\" lack a finite number");
}

static void a_mesh_is_filled_where_its_file_puts_it(void **state)
{
    reading *last = *state;
    write_file("wedge.obj",
               "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    static const char *const scenes[] = {
        SCENE(MPM("", "<shape file='wedge.obj' scale='-.2 .2 .2' pos='0 0 .1'/>")),
        SCENE("<asset><mesh name='w' scale='-.1 .1 .1' " WEDGE
              "/></asset>" MPM("", "<shape mesh='w' scale='2' pos='0 0 .1'/>"))};
    for (size_t i = 0; i < COUNT(scenes); i++) {
        const mpm_body_description *body = read_body(last, scenes[i]);
        assert_values(&(double){total_volume(body) / (0.008 / 6)}, 1);
        assert_in_range(body->particles.count, 1300, 1370);
        for (int p = 0; p < body->particles.count; p++) {
            const vec3 own = (position_of(body, p) - (vec3){0, 0, 0.1}) * (vec3){-5, 5, 5};
            assert_true(!wide_any(own < 0) && wide_sum(own) < 1);
        }
    }
}

static void a_pin_holds_the_particles_in_its_shape(void **state)
{
    const mpm_body_description *body =
        read_body(*state, LATTICE("", "<pin type='box' size='.01 1 1' pos='.02 0 0'/>" CUBE NOZZLE(
                                          "speed='1' duration='.1'")));
    assert_int_equal(body->pinned_count, 16);
    for (int i = 0; i < 16; i++) {
        assert_values(body->particles.positions + 3 * (size_t)body->pinned[i], 0.015);
        assert_true(i == 0 || body->pinned[i] > body->pinned[i - 1]);
    }
}

static void emitters_release_their_flow_in_turn(void **state)
{
    const mpm_body_description *body = read_body(
        *state,
        SCENE(MPM(
            "material='liquid' vel='9 9 9'",
            NOZZLE(
                "speed='.7' start='.1' duration='.33' jitter='1'") "<emitter type='rectangle' "
                                                                   "size='.013 .03' pos='.5 0 .5' "
                                                                   "direction='-2 0 0' speed='2' "
                                                                   "duration='.25'/>")));
    const double rates[] = {PI * 4e-4 * 0.7, 0.026 * 0.06 * 2}, starts[] = {0.1, 0};
    double out[2] = {0};
    for (int p = 0; p < body->particles.count; p++) {
        const int second = body->particles.positions[3 * (size_t)p] > 0.25;
        const vec3 own = position_of(body, p) - (vec3){0.5 * second, 0, 0.5};
        assert_true(second ? own[0] < 0 && fabs(own[1]) < 0.03 && fabs(own[2]) < 0.013
                           : own[2] < 0 && hypot(own[0], own[1]) < 0.02);
        assert_values(body->particles.velocities + 3 * (size_t)p, -2 * second, 0,
                      second ? 0 : -0.7);
        assert_true(p == 0 ||
                    body->particles.release_times[p] >= body->particles.release_times[p - 1]);
        const double due = rates[second] * (body->particles.release_times[p] - starts[second]);
        assert_true(out[second] > due - 1e-15 && out[second] < due + 2e-5); // within a layer
        out[second] += body->properties[PROPERTY_VOLUME].values[p];
    }
    assert_values(&(double){out[0] / rates[0]}, 0.33);
    assert_values(&(double){out[1] / rates[1]}, 0.25);
}

static void bodies_come_through_includes_and_extensions_in_any_locale(void **state)
{
    reading *last = *state;
    write_file("part.xml", SCENE("<domain cell='0.02'/>" MPM("poisson='0.25'", CUBE)));
    write_file("base.xml", SCENE("<include file='part.xml'/>"));
    const char *text = SCENE("<extends file='base.xml'/><domain walls='sticky'/>"
                             "<mpm><points pos='0 0 0.5'/></mpm>");
    const vec3 first = position_of(read_body(last, text), 0);
    use_decimal_comma(last);
    const mpm_body_description *bodies = read_body(last, text);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
    assert_false(wide_any(position_of(bodies, 0) != first));
    assert_values(bodies->properties[PROPERTY_POISSON].values, 0.25);
    assert_string_equal(bodies[1].particles.origin.name, "mpm#1");
    assert_true(last->scene.mpm.grid.cell == 0.02 && last->scene.domain.walls[0] == WALL_STICKY);
}

static void doubtful_bodies_get_a_warning(void **state)
{
    static const char *const cases[][2] = {
        {LATTICE("spacing='.02'", CUBE), "will fall apart: give at most 0.01"},
        {SCENE(MPM("sampling='regular'", CUBE) "<mpm name='n'><shape type='box' size='.04 .04 .04' "
                                               "pos='0 0 .14'/></mpm>"),
         "mpm \"m\": about 50% of it lies inside \"n\""},
        {LATTICE("", CUBE "<shape combine='paint' size='.01' young='1'/>"), "paints no particle"},
        {LATTICE("material='muscle'", "<group name='a'/><group name='b'/>" CUBE),
         "no particle is in the group \"b\""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        read_scene(*state, cases[i][0]);
        assert_warned_once(*state, cases[i][1]);
    }
}

static void wrong_bodies_are_refused_with_a_remedy(void **state)
{
    static const char *const cases[][2] = {
        {LATTICE("poisson='.5'", CUBE), "scene.xml:1: mpm \"m\": poisson is 0.5, which is above "
                                        "0.499: at 0.5 a solid cannot be compressed"},
        {LATTICE("young='-1'", CUBE), "young is -1: give a positive modulus"},
        {LATTICE("material='liquid' bulk='0'", CUBE), "bulk is 0: give a positive modulus"},
        {LATTICE("stretch='.1'", CUBE),
         "material \"corotated\" has no stretch: leave it out, or choose clamped or snow"},
        {LATTICE("per_particle='yong'", CUBE), "(did you mean \"young\"?)"},
        {LATTICE("material='muscle' fibre='0 0 0'", CUBE), "fibre is zero"},
        {LATTICE("group='a'", CUBE), "or choose muscle"},
        {LATTICE("", ""), "it is empty: give it a <shape>"},
        {LATTICE("", "<shape size='.1'/>"),
         "shape in mpm \"m\": it is outside the domain, since it reaches z = -0.1 m and the wall "
         "is at 0 m: move it, or lower the <domain>'s lower corner"},
        {LATTICE("", "<points pos='0 1.5 .5'/>"), "y = 1.5 m and the wall is at 1 m"},
        {LATTICE("", "<shape size='.004' pos='0 0 .5'/>"), "too small for one particle"},
        {LATTICE("", CUBE "<shape combine='subtract' size='1'/>"), "leave no room for a particle"},
        {LATTICE("", "<shape combine='subtract' size='1'/>" CUBE), "there is none: move it down"},
        {LATTICE("", CUBE "<shape combine='subtract' size='1' young='1'/>"), "it only cuts"},
        {LATTICE("spacing='1e-6'", CUBE), "about 6.4e+13 particles"},
        {SCENE("<asset><mesh name='w' face='0 1 2' " WEDGE
               "/></asset>" MPM("", "<shape mesh='w'/>")),
         "shape in mpm \"m\": the mesh \"w\" encloses nothing"},
        {LATTICE("", "<shape type='mesh'/>"), "either a mesh from <asset> or a file"},
        {LATTICE("", "<points pos='0 0 0 0 0 .1' young='1 2 3'/>"), "each of the 2, not 3"},
        {LATTICE("", CUBE "<pin size='.01'/>"), "it holds no particle: move it onto the body"},
        {LATTICE("", CUBE "<pin particles='64'/>"), "there is no particle 64"},
        {LATTICE("", NOZZLE("speed='1'")), "give it a positive duration"},
        {LATTICE("", NOZZLE("speed='1' duration='1e9'")), "widen the spacing"},
        {SCENE("<domain walls='slip stiky'/>"), "(did you mean \"sticky\"?)"},
        {SCENE("<domain walls='slip' friction='1'/>"), "no wall has friction"},
        {SCENE("<domain upper='1 1 0'/>"), "the box is empty along z"},
        {SCENE("<domain cell='1e-9'/>" MPM("", CUBE)), "more than 131072 cells along x"},
        {SCENE(MPM("", CUBE) "<ghost name='m'><body/></ghost>"), "the mpm at scene.xml:1 has the"},
        {SCENE("<mpm name='domain'/>"), "the <domain> has that name"},
        {SCENE("<mpm name='a[0]'/>"), "leave out brackets and commas"},
        {MUJOCO(MPM("", CUBE)), "make the root <pullback version=\"1\">"},
        {SCENE(WORLD(MPM("", CUBE))), "<mpm> belongs in the root"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(*state, "scene.xml", (pb_load_options){.text = cases[i][0]}, PB_ERROR_SCENE,
                       cases[i][1]);
}

static void bodies_are_refused_in_files_that_are_placed(void **state)
{
    static const char *const cases[][2] = {
        {SCENE("<ghost name='g' file='part.xml'/>"), "<mpm> in a ghost's file"},
        {SCENE("<asset><model name='a' file='part.xml'/></asset>" WORLD("<attach model='a'/>")),
         "<mpm> in an attached model"}};
    write_file("part.xml", LATTICE("", CUBE));
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(*state, "scene.xml", (pb_load_options){.text = cases[i][0]},
                       PB_ERROR_UNSUPPORTED, cases[i][1]);
}

static void a_limit_on_memory_is_seen_before_any_body_is_filled(void **state)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); // its shadow memory counts against the limit
#endif
    reading *last = *state;
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_AS, &before), 0);
    const struct rlimit low = {before.rlim_cur < 2000000000 ? before.rlim_cur : 2000000000,
                               before.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &low), 0);
    const char *text = SCENE("<mpm spacing='.0004'>" CUBE "</mpm>" MPM("spacing='.0002'", CUBE));
    const pb_status status = try_reading(last, "scene.xml", (pb_load_options){.text = text});
    assert_int_equal(setrlimit(RLIMIT_AS, &before), 0);
    assert_int_equal(status, PB_ERROR_SCENE);
    assert_holds(last->error.message, "mpm \"m\": it has about 8e+06 particles, and the scene "
                                      "needs 10.8 GB of memory, but ");
    assert_true(last->memory.reserved < 1000000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(the_domain_has_whole_cells_and_six_walls),
        READING_TEST(a_body_has_its_shapes_mass_and_its_materials_properties),
        READING_TEST(later_shapes_give_their_values),
        READING_TEST(listed_points_keep_their_order_and_values),
        READING_TEST(points_come_from_files_of_each_kind),
        READING_TEST(a_mesh_is_filled_where_its_file_puts_it),
        READING_TEST(a_pin_holds_the_particles_in_its_shape),
        READING_TEST(emitters_release_their_flow_in_turn),
        READING_TEST(bodies_come_through_includes_and_extensions_in_any_locale),
        READING_TEST(doubtful_bodies_get_a_warning),
        READING_TEST(wrong_bodies_are_refused_with_a_remedy),
        READING_TEST(bodies_are_refused_in_files_that_are_placed),
        READING_TEST(a_limit_on_memory_is_seen_before_any_body_is_filled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
