// Bodies on meshes, from a scene to their descriptions.
#include <locale.h>

#include "src/geometry/embedding.h"
#include "src/math/vec3.h"
#include "tests/io/reading.h"

#define SCENE(sections) "<pullback version='1'>" sections "</pullback>"
#define ELEMENT(tag, attributes, children) \
    SCENE("<" tag " name='b' " attributes ">" children "</" tag ">")
#define FEM(attributes, children) ELEMENT("fem", attributes, children)
#define CLOTH(attributes, children) ELEMENT("cloth", attributes, children)
#define TRUSS(attributes, children) ELEMENT("truss", attributes, children)
#define BAR "<shape type='box' size='2 1 1' counts='2 1 1'/>" // of 12 vertices and 10 tetrahedra
#define STRIP "<rectangle size='2 1' counts='2 1'/>"          // of 6 vertices and 4 triangles
#define TWO_TETRAHEDRA(corners) \
    "<mesh vertices='0 0 0  1 0 0  0 1 0  0 0 1  1 1 1' tetrahedra='" corners "'/>"

#define assert_members(got, count, ...)                                                        \
    do {                                                                                       \
        assert_int_equal(count, COUNT(((const int[]){__VA_ARGS__})));                          \
        assert_memory_equal(got, ((const int[]){__VA_ARGS__}), sizeof(int) * (size_t)(count)); \
    } while (0)

static const fem_body_description *read_body(reading *last, const char *text)
{
    read_scene(last, text);
    return last->scene.fem.bodies;
}

static double total_measure(const cell_mesh *mesh)
{
    double total = 0;
    for (int c = 0; c < mesh->cell_count; c++) total += cell_measure(mesh, c);
    return total;
}

static void each_kind_has_its_own_defaults(void **state)
{
    reading *last = *state;
    const fem_body_description *body = read_body(last, FEM("", BAR));
    assert_true(body->model == ELASTIC_LINEAR && body->integrator == FEM_EXPLICIT);
    assert_true(body->margin == 0 && body->contact_stiffness == 0 && body->stiction_speed == 1e-3);
    assert_values(body->properties[FEM_YOUNG].values, 1e6);
    assert_true(!body->properties[FEM_THICKNESS].values && !body->properties[FEM_FIBRE].values);
    body = read_body(last, CLOTH("euler='0 0 90' thickness='.004'", STRIP));
    assert_true(body->margin == 0.002 && !body->properties[FEM_BENDING_STIFFNESS].values);
    assert_values(body->properties[FEM_POISSON].values, 0.49);
    assert_values(body->properties[FEM_FIBRE].values, 0, 1, 0);
    body = read_body(last, FEM("plane='xy' assume='plane_stress' material='muscle' bulk='3' "
                               "shear='2' integrator='static' solver='pcg'",
                               STRIP));
    assert_true(body->is_plane_stress && body->model == ELASTIC_NEOHOOKEAN);
    assert_true(body->integrator == FEM_STATIC && body->solver == FEM_PCG);
    assert_true(!body->properties[FEM_YOUNG].values && body->vertices.plane == 2);
    assert_values(body->properties[FEM_FIBRE].values, 1, 0, 0);
    assert_members(body->groups, body->vertices.mesh.cell_count, 0, 0, 0, 0);
}

static void meshes_lie_in_the_frames_of_the_body_and_the_child(void **state)
{
    reading *last = *state;
    const cell_mesh *mesh =
        &read_body(last, FEM("pos='10 0 0' euler='0 0 90'",
                             "<shape type='box' size='2 1 1' counts='2 1 1' pos='0 0 5'/>"))
             ->vertices.mesh;
    assert_values(mesh->vertices, 11, -2, 4, 11, 0, 4);
    assert_float_equal(total_measure(mesh), 16, 1e-5);
    mesh = &read_body(last, FEM("plane='xz' pos='0 3 0'", STRIP))->vertices.mesh;
    assert_values(mesh->vertices, -2, 3, -1, 0, 3, -1);
    mesh = &read_body(last, FEM("", "<mesh vertices='0 0 0  1 0 0  0 1 0  0 0 1' scale='-1 2 3' "
                                    "tetrahedra='0 1 2 3'/>"))
                ->vertices.mesh;
    assert_true(cell_measure(mesh, 0) == 1 && last->report.warning_count == 0);
}

static void a_mesh_is_turned_over_only_as_a_whole(void **state)
{
    reading *last = *state;
    const cell_mesh *mesh =
        &read_body(last, FEM("", TWO_TETRAHEDRA("0 2 1 3  1 3 2 4")))->vertices.mesh;
    assert_true(cell_measure(mesh, 0) > 0 && cell_measure(mesh, 1) > 0);
    assert_warned_once(last,
                       "mesh in fem \"b\": its elements have their corners in the other order");
    mesh = &read_body(last, FEM("", TWO_TETRAHEDRA("0 1 2 3  1 3 2 4")))->vertices.mesh;
    assert_true(cell_measure(mesh, 0) > 0 && cell_measure(mesh, 1) < 0);
    assert_int_equal(last->report.warning_count, 0);
}

static void a_body_takes_the_cells_that_it_needs(void **state)
{
    reading *last = *state;
    const cell_mesh *mesh =
        &read_body(last, CLOTH("", "<shape type='box' size='1 1 1' counts='2 2 2'/>"))
             ->vertices.mesh;
    assert_true(mesh->type == CELL_TRIANGLE && mesh->vertex_count == 26 && mesh->cell_count == 48);
    assert_float_equal(total_measure(mesh), 24, 1e-5);
    mesh = &read_body(last, CLOTH("", "<mesh vertices='0 0 0  1 0 0  1 1 0  0 1 0' "
                                      "quadrilaterals='0 1 2 3'/>"))
                ->vertices.mesh;
    assert_members(mesh->cells, 3 * mesh->cell_count, 0, 1, 2, 0, 2, 3);
    mesh = &read_body(last, TRUSS("", STRIP))->vertices.mesh;
    assert_true(mesh->type == CELL_SEGMENT && mesh->cell_count == 9);
}

static void children_share_the_vertices_and_bars_that_coincide(void **state)
{
    reading *last = *state;
    const fem_body_description *body = read_body(
        last, TRUSS("area='1'", "<line points='0 0 0  2 0 0  1 0 1' closed='true'/>"
                                "<line name='new' points='1 0 1  2 0 0  3 0 1' area='2 3'/>"
                                "<line fromto='1 0 1  3 0 1' counts='2'/>"
                                "<pin part='new'/>"));
    const cell_mesh *mesh = &body->vertices.mesh;
    assert_int_equal(mesh->vertex_count, 5);
    assert_members(mesh->cells, 2 * mesh->cell_count, 0, 1, 1, 2, 2, 0, 1, 3, 2, 4, 4, 3);
    assert_values(body->properties[FEM_AREA].values, 1, 2, 1, 3, 1, 1);
    assert_members(body->vertices.pins->vertices, body->vertices.pins->count, 1, 2, 3);
}

static void doubtful_bodies_get_a_warning(void **state)
{
    reading *last = *state;
    read_body(last, TRUSS("", "<line fromto='0 0 0  2 0 0'/><line fromto='1 0 0  1 0 1'/>"));
    assert_warned_once(last, "its vertex at (1, 0, 0) lies on the line at scene.xml:1, which has");
    read_body(last, FEM("", BAR "<shape type='box' size='1 1 1' counts='1 1 2' pos='3 0 0'/>"));
    assert_warned_once(last, "so they are not joined");
    read_body(last, FEM("", BAR "<shape type='box' size='1 1 1' counts='1 1 1' pos='3 0 0'/>"));
    assert_int_equal(last->report.warning_count, 0);
    read_body(last, FEM("", BAR "<skin vertices='0 0 0  20 0 0  0 1 0' triangles='0 1 2'/>"));
    assert_warned_once(last, "skin in fem \"b\": it reaches 18 m beyond its body");
    read_body(last, FEM("", BAR "<group name='idle'/><paint side='-x' group='busy'/>"));
    assert_warned_once(last, "no element is in the group \"idle\"");
}

static void a_cloths_warp_is_never_its_normal(void **state)
{
    reading *last = *state;
    const element_values *warp =
        &read_body(last, CLOTH("", "<rectangle size='1' zaxis='1 0 0'/>"))->properties[FEM_FIBRE];
    assert_false(warp->is_per_element);
    assert_values(warp->values, 0, 1, 0);
    const fem_body_description *body = read_body(last, CLOTH("", BAR));
    const cell_mesh *mesh = &body->vertices.mesh;
    double along_y = 0;
    assert_true(body->properties[FEM_FIBRE].is_per_element);
    for (int c = 0; c < mesh->cell_count; c++)
        along_y += cell_measure(mesh, c) * body->properties[FEM_FIBRE].values[3 * c + 1];
    assert_values(&along_y, 8); // the area of the two ends
}

static void selections_meet_and_keep_the_order_of_their_values(void **state)
{
    reading *last = *state;
    const pin_description *pins =
        read_body(last, FEM("euler='0 0 90'",
                            BAR "<pin side='+x'/><pin side='-x +x' part='zhigh' axes='x z'/>"
                                "<pin type='box' size='2 .5 .5' pos='2 1.5 -1.5' stiffness='7'/>"
                                "<pin name='p' vertices='9 2' offset='1 2 3  4 5 6'/>"
                                "<pin side='-z' near='9 9 9  -9 -9 9' offset='1 2 3' "
                                "per_vertex='true'/>"))
            ->vertices.pins;
    assert_members(pins[0].vertices, pins[0].count, 2, 5, 8, 11);
    assert_members(pins[1].vertices, pins[1].count, 6, 8, 9, 11);
    assert_members(pins[2].vertices, pins[2].count, 4, 5);
    assert_members(pins[3].vertices, pins[3].count, 2, 9);
    assert_members(pins[4].vertices, pins[4].count, 0, 5);
    assert_true(pins[0].axes == 7 && pins[1].axes == 5 && pins[2].stiffness == 7);
    assert_true(!pins[0].is_per_vertex && pins[3].is_per_vertex && pins[4].is_per_vertex);
    assert_values(pins[3].offsets, 4, 5, 6, 1, 2, 3);
    assert_values(pins[4].offsets, 1, 2, 3, 1, 2, 3);
    assert_string_equal(pins[4].origin.name, "b.pin4");
}

static void a_load_is_shared_by_measure(void **state)
{
    reading *last = *state;
    const load_description *loads =
        read_body(last, FEM("plane='xy'", STRIP "<load side='+y'/><load vertices='3 4 5'/>"
                                                "<load side='+y' force='8 0 0' per_vertex='true'/>"
                                                "<load side='+y' spread='vertices'/>"))
            ->vertices.loads;
    assert_values(loads[0].shares, 0.25, 0.5, 0.25);
    assert_values(loads[1].shares, 1. / 3, 1. / 3, 1. / 3);
    assert_null(loads[2].shares);
    assert_values(loads[2].forces, 2, 0, 0, 4, 0, 0, 2, 0, 0);
    assert_values(loads[3].shares, 1. / 3, 1. / 3, 1. / 3);
    loads = read_body(last, CLOTH("", "<mesh vertices='0 0 0  1 0 0  0 1 0  -3 0 0' "
                                      "triangles='0 1 2  0 2 3'/><load part='all'/>"))
                ->vertices.loads;
    assert_values(loads->shares, 1. / 3, 1. / 12, 1. / 3, 0.25);
}

static void later_children_paint_over_earlier_ones(void **state)
{
    reading *last = *state;
    write_file("young.csv", "id;young (Pa)\n0;1,5\n1;2\n2;3\n3;4\n");
    const fem_body_description *body = read_body(
        last, FEM("plane='xy' per_element='poisson' density='1 2 3 4' fibre='0 2 0'",
                  STRIP "<group name='first' activation='.5'/><values of='young' file='young.csv'/>"
                        "<paint elements='3 1' young='30 10' group='second' fibre='3 4 0'/>"
                        "<shape combine='paint' type='box' size='1 9 9' pos='-1 0 0' density='7'/>"
                        "<paint elements='0' group='first'/>"));
    assert_values(body->properties[FEM_YOUNG].values, 1.5, 10, 3, 30);
    assert_values(body->properties[FEM_DENSITY].values, 7, 7, 3, 4);
    assert_values(body->properties[FEM_POISSON].values, 0.2, 0.2, 0.2, 0.2);
    assert_values(body->properties[FEM_FIBRE].values, 0, 1, 0, 0.6, 0.8, 0);
    assert_false(body->properties[FEM_THICKNESS].is_per_element);
    assert_members(body->groups, 4, 0, 1, -1, 1);
    assert_values(body->activations, 0.5, 0);
}

static void a_body_spins_about_its_centre_of_mass(void **state)
{
    const fem_body_description *body =
        read_body(*state, TRUSS("vel='1 0 0' angvel='0 0 2' density='3 1'",
                                "<line fromto='0 0 0  4 0 0' counts='2'/>"));
    assert_values(body->vertices.velocities, 1, -3, 0, 1, 1, 0, 1, 5, 0);
}

static void a_skin_rests_where_its_file_puts_it_in_any_locale(void **state)
{
    reading *last = *state;
    use_decimal_comma(last);
    write_file("skin.obj", "v 0 0 0\nv 0.5 0 0\nv 0 0.5 0\nf 1 2 3\n");
    const fem_body_description *body = read_body(
        last, FEM("pos='0 0 1.5'", BAR "<skin file='skin.obj' scale='2' pos='.25 0 0'/>"));
    (void)setlocale(LC_NUMERIC, "C");
    double points[9];
    embedding_place(body->skin, &body->vertices.mesh, body->vertices.mesh.vertices, points);
    assert_values(points, 0.25, 0, 1.5, 1.25, 0, 1.5, 0.25, 1, 1.5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(each_kind_has_its_own_defaults),
        READING_TEST(meshes_lie_in_the_frames_of_the_body_and_the_child),
        READING_TEST(a_mesh_is_turned_over_only_as_a_whole),
        READING_TEST(a_body_takes_the_cells_that_it_needs),
        READING_TEST(children_share_the_vertices_and_bars_that_coincide),
        READING_TEST(doubtful_bodies_get_a_warning),
        READING_TEST(a_cloths_warp_is_never_its_normal),
        READING_TEST(selections_meet_and_keep_the_order_of_their_values),
        READING_TEST(a_load_is_shared_by_measure),
        READING_TEST(later_children_paint_over_earlier_ones),
        READING_TEST(a_body_spins_about_its_centre_of_mass),
        READING_TEST(a_skin_rests_where_its_file_puts_it_in_any_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
