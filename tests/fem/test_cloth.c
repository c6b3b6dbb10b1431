// Cloth alone, without an integrator.
#include "src/math/lanes_angle.h"
#include "tests/fem/element_checks.h"

#define TOLERANCE (100 * REAL_EPSILON)

// A grid of 3 by 4 vertices, whose triangles have mixed windings and first corners. Two of them
// have one hinge.
static double GRID[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0, 1, 1, 0, 2, 1, 0,
                        0, 2, 0, 1, 2, 0, 2, 2, 0, 0, 3, 0, 1, 3, 0, 2, 3, 0};
static int GRID_CELLS[] = {0, 1, 3, 4, 1, 3, 1, 2, 5, 5, 4,  1, 3, 4, 7,  3, 6,  7,
                           5, 7, 4, 5, 8, 7, 9, 6, 7, 7, 10, 9, 7, 8, 10, 8, 10, 11};

// A closed surface, where the three wings of each triangle are one vertex.
static double TETRAHEDRON[] = {0, 0, 0, 1, 0.1, 0, 0.2, 1, 0, 0.3, 0.2, 0.9};
static int FACES[] = {0, 1, 2, 0, 1, 3, 1, 2, 3, 0, 3, 2};

static const cell_mesh SHEET = {CELL_TRIANGLE, 12, 12, .vertices = GRID, .cells = GRID_CELLS};
static const cell_mesh SHELL = {CELL_TRIANGLE, 4, 4, .vertices = TETRAHEDRON, .cells = FACES};

static void start_cloth(specimen *s, cell_mesh mesh, double bending, double spread)
{
    specimen_start(s, &cloth_elements, &cloth_adjoint, 1);
    specimen_take_mesh(s, mesh, NO_PLANE);
    specimen_give(s, FEM_DENSITY, 3, spread);
    specimen_give(s, FEM_YOUNG, 5, spread);
    specimen_give(s, FEM_POISSON, 0.25, spread);
    specimen_give(s, FEM_THICKNESS, 0.5, spread);
    specimen_give(s, FEM_DAMPING_BETA, 0.07, spread);
    specimen_give(s, FEM_FIBRE, 1, spread);
    specimen_give(s, FEM_STRAIN_LIMITING, 4, spread);
    if (bending > 0) specimen_give(s, FEM_BENDING_STIFFNESS, bending, spread);
}

// Creates the elements, at rest in a shape that is not flat.
static void crumple(specimen *s, double size, uint64_t seed)
{
    assert_ok(specimen_create(s, &error));
    s->stream = (random_stream){seed};
    for (int i = 0; i < 3 * s->vertex_count; i++)
        s->values.parameters.rest[i] += random_between(&s->stream, -size, size);
    specimen_deform(s, (double[9]){1, 0, 0, 0, 1, 0, 0, 0, 1});
}

static double stored_energy(specimen *s)
{
    double potential;
    assert_ok(specimen_prepare(s, &error));
    specimen_gradient(s, &potential);
    return potential;
}

static void angles_match_the_library(void **state)
{
    (void)state;
    for (int k = -2000; k <= 2000; k++) {
        const real y = (real)(3 * sin(k * PI / 2001)), x = (real)(3 * cos(k * PI / 2001));
        const double got = lanes_angle(lanes_splat(y), lanes_splat(x))[0], wanted = atan2(y, x);
        require(fabs(got - wanted) <= 3 * REAL_EPSILON * fabs(wanted), "%.17g, not %.17g", got,
                wanted);
    }
    assert_true(lanes_angle(LANES_ZERO, LANES_ZERO)[0] == 0);
}

static void derivatives_match_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    for (int k = 0; k < 6; k++) {
        specimen s;
        start_cloth(&s, k == 4 ? SHELL : SHEET, k < 2 ? 0 : 0.6, k % 2 ? 0.3 : 0);
        if (k == 5) specimen_give(&s, FEM_DAMPING_BETA, 0, 0);
        s.is_damped = k != 0 && k != 2;
        crumple(&s, 0.2, (uint64_t)k);
        specimen_shake(&s, 0.3);
        check_derivatives(&s, k);
        specimen_close(&s);
    }
}

static void clamping_and_frames_hold(void **state)
{
    (void)state;
    for (int k = 0; k < 6; k++) {
        specimen s;
        start_cloth(&s, k == 5 ? SHELL : SHEET, k % 2, 0.3);
        crumple(&s, 0.2, (uint64_t)k);
        specimen_shake(&s, 0.4);
        check_squeezed(&s, k % 2 == 0);
        check_frames(&s, vec3_make(1, 2, 3), 1e4 * REAL_EPSILON, 1e4 * REAL_EPSILON);
        specimen_close(&s);
    }
}

static void windings_and_first_corners_do_not_matter(void **state)
{
    (void)state;
    int cells[COUNT(GRID_CELLS)];
    for (int i = 0; i < (int)COUNT(cells); i++)
        cells[i] = GRID_CELLS[i - i % 3 + (i / 3 + (i / 3 % 2 ? i : 2 * i)) % 3];
    vec3 gradients[2][COUNT(GRID) / 3];
    for (int k = 0; k < 2; k++) {
        specimen s;
        start_cloth(&s, SHEET, 1, 0.3);
        if (k) s.body.vertices.mesh.cells = cells;
        crumple(&s, 0.2, 1);
        specimen_shake(&s, 0.3);
        memcpy(gradients[k], specimen_gradient(&s, NULL), sizeof gradients[k]);
        specimen_close(&s);
    }
    for (int i = 0; i < SHEET.vertex_count; i++)
        assert_close(vec3_norm(gradients[0][i] - gradients[1][i]), 0, 10 * TOLERANCE);
}

// F stretches the warp, which is x, by 1.2 and turns it onto z, and squeezes the weft to 0.9.
static void a_stretched_sheet_has_its_stresses(void **state)
{
    (void)state;
    specimen s;
    start_cloth(&s, SHEET, 0, 0);
    assert_ok(specimen_create(&s, &error));
    vec3_store(s.values.parameters.of[FEM_FIBRE], vec3_make(2, 0, 7));
    specimen_deform(&s, (double[9]){[4] = 0.9, [6] = 1.2});
    const element_stresses found = specimen_stresses(&s);
    const double warp = 5 * (0.2 + 1.5 * 4 * 0.04), weft = 5 * -0.1, a = warp / 0.9, b = weft / 1.2;
    for (int i = 0; i < 12; i++) {
        assert_all_close("Piola's", found.of[STRESS_PIOLA] + 9 * i,
                         (double[9]){[4] = weft, [6] = warp}, 9, TOLERANCE);
        assert_all_close("Kirchhoff's", found.of[STRESS_KIRCHHOFF] + 9 * i,
                         (double[9]){[4] = 0.9 * weft, [8] = 1.2 * warp}, 9, TOLERANCE);
        assert_all_close("Cauchy's", found.of[STRESS_CAUCHY] + 9 * i, (double[9]){[4] = b, [8] = a},
                         9, TOLERANCE);
        assert_close(found.of[STRESS_VON_MISES][i], sqrt(a * a - a * b + b * b), TOLERANCE);
    }
    specimen_close(&s);
}

// The hinge's rest angle and its angle are on either side of pi.
static void a_fold_passes_through_half_a_turn(void **state)
{
    (void)state;
    double vertices[] = {0, 0, 0, 0, 1, 0, 1, 0, 0, cos(0.1), 0, sin(0.1)};
    specimen s;
    start_cloth(
        &s,
        (cell_mesh){CELL_TRIANGLE, 4, 2, .vertices = vertices, .cells = (int[]){0, 1, 2, 0, 1, 3}},
        1, 0);
    assert_ok(specimen_create(&s, &error));
    vec3_store(s.values.positions + 9, vec3_make(cos(0.3), 0, sin(0.3)));
    const double opened = stored_energy(&s);
    vec3_store(s.values.positions + 9, vec3_make(cos(0.1), 0, -sin(0.1)));
    assert_true(opened > 1e-3);
    assert_close(stored_energy(&s), opened, TOLERANCE);
    specimen_close(&s);
}

static void rest_and_collapse_are_finite(void **state)
{
    (void)state;
    specimen s;
    start_cloth(&s, SHEET, 1, 0.3);
    crumple(&s, 0.3, 99);
    assert_true(stored_energy(&s) == 0);
    const vec3 *gradient = specimen_gradient(&s, NULL);
    for (int i = 0; i < s.vertex_count; i++) assert_true(vec3_norm(gradient[i]) == 0);
    check_moderate(&s);
    memcpy(s.values.positions + 12, s.values.positions + 21, 3 * sizeof(double));
    assert_ok(specimen_prepare(&s, &error));
    check_moderate(&s);
    for (int axis = 0; axis < 3; axis++) { // onto a plane, a line and a point
        for (int i = axis; i < 3 * s.vertex_count; i += 3)
            s.values.positions[i] = s.values.previous[i] = 0;
        assert_ok(specimen_prepare(&s, &error));
        check_moderate(&s);
    }
    specimen_close(&s);
}

static void bad_meshes_name_the_element(void **state)
{
    (void)state;
    specimen s;
    cell_mesh fin = SHEET;
    fin.cell_count = 3, fin.cells = (int[]){0, 1, 3, 4, 1, 3, 1, 3, 11};
    start_cloth(&s, fin, 1, 0);
    assert_fails(specimen_create(&s, &error), PB_ERROR_SCENE,
                 "scene.xml:7: elements 0, 1 and 2 of 'piece' share the edge between vertices 1 "
                 "and 3");
    specimen_close(&s);

    start_cloth(&s, fin, 0, 0);
    assert_ok(specimen_create(&s, &error));
    vec3_store(s.values.parameters.of[FEM_FIBRE], vec3_make(0, 0, -2));
    assert_fails(specimen_create(&s, &error), PB_ERROR_SCENE, "has no direction for its warp");
    specimen_close(&s);

    for (int corner = 1; corner < 3; corner++) {
        fin.cells = (int[]){0, 1, 3, 4, 1, 3, 0, 1, corner};
        start_cloth(&s, fin, 1, 0);
        assert_fails(specimen_create(&s, &error), PB_ERROR_SCENE, "element 2 of 'piece' is flat");
        specimen_close(&s);
    }
}

// Strain limiting, damping and bending set the substep in turn.
static void the_substep_is_safe_and_not_wasteful(void **state)
{
    (void)state;
    for (int k = 0; k < 4; k++) {
        specimen s;
        start_cloth(&s, SHEET, k == 3 ? 100 : 0, 0);
        specimen_give(&s, FEM_STRAIN_LIMITING, k == 1 ? 100 : 0, 0);
        specimen_give(&s, FEM_DAMPING_BETA, k == 2, 0);
        assert_ok(specimen_create(&s, &error));
        for (int i = 0; i < 3 * s.vertex_count; i++) s.values.positions[i] *= k == 3 ? 1 : 1.15;
        assert_ok(specimen_prepare(&s, &error));
        const double share = stable_share(&s);
        require(share > 0.4 && share < 0.95, "%g of the stable substep in case %d", share, k);
        specimen_close(&s);
    }
}

SUITE(fem, cmocka_unit_test(angles_match_the_library),
      cmocka_unit_test(derivatives_match_differences), cmocka_unit_test(clamping_and_frames_hold),
      cmocka_unit_test(windings_and_first_corners_do_not_matter),
      cmocka_unit_test(a_stretched_sheet_has_its_stresses),
      cmocka_unit_test(a_fold_passes_through_half_a_turn),
      cmocka_unit_test(rest_and_collapse_are_finite), cmocka_unit_test(bad_meshes_name_the_element),
      cmocka_unit_test(the_substep_is_safe_and_not_wasteful))
