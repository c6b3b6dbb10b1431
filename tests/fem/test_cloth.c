// Cloth alone, without an integrator.
#include "src/math/lanes_angle.h"
#include "tests/fem/element_rig.h"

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

static void start_cloth(element_rig *rig, cell_mesh mesh, double bending, double spread)
{
    rig_start(rig, &cloth_elements, &cloth_adjoint, mesh, NO_PLANE);
    rig_give(rig, FEM_DENSITY, 3, spread);
    rig_give(rig, FEM_YOUNG, 5, spread);
    rig_give(rig, FEM_POISSON, 0.25, spread);
    rig_give(rig, FEM_THICKNESS, 0.5, spread);
    rig_give(rig, FEM_DAMPING_BETA, 0.07, spread);
    rig_give(rig, FEM_FIBRE, 1, spread);
    rig_give(rig, FEM_STRAIN_LIMITING, 4, spread);
    if (bending > 0) rig_give(rig, FEM_BENDING_STIFFNESS, bending, spread);
}

static void crumple_rest(element_rig *rig, double size)
{
    rig_disturb(rig, size, 99);
    memcpy(rig->inputs.rest, rig->inputs.positions, sizeof rig->inputs.rest);
    rig_disturb(rig, 0, 0);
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
        element_rig rig;
        start_cloth(&rig, k == 4 ? SHELL : SHEET, k < 2 ? 0 : 0.6, k % 2 ? 0.3 : 0);
        if (k == 5) rig_give(&rig, FEM_DAMPING_BETA, 0, 0);
        rig.is_damped = k != 0 && k != 2;
        crumple_rest(&rig, 0.2);
        rig_disturb(&rig, 0.3, (uint64_t)k);
        assert_ok(rig_create(&rig, &error));
        rig_check_derivatives(&rig);
        arena_free(&rig.memory);
    }
}

static void clamping_and_frames_hold(void **state)
{
    (void)state;
    for (int k = 0; k < 6; k++) {
        element_rig rig;
        start_cloth(&rig, k == 5 ? SHELL : SHEET, k % 2, 0.3);
        crumple_rest(&rig, 0.2);
        rig_disturb(&rig, 0.4, (uint64_t)k);
        assert_ok(rig_create(&rig, &error));
        rig_check_clamping(&rig, k % 2 == 0);
        rig_check_frames(&rig);
        arena_free(&rig.memory);
    }
}

static void windings_and_first_corners_do_not_matter(void **state)
{
    (void)state;
    int cells[COUNT(GRID_CELLS)];
    for (int i = 0; i < (int)COUNT(cells); i++)
        cells[i] = GRID_CELLS[i - i % 3 + (i / 3 + (i / 3 % 2 ? i : 2 * i)) % 3];
    vec3 gradients[2][RIG_VERTICES];
    for (int k = 0; k < 2; k++) {
        element_rig rig;
        start_cloth(&rig, SHEET, 1, 0.3);
        if (k) rig.body.vertices.mesh.cells = cells;
        crumple_rest(&rig, 0.2);
        rig_disturb(&rig, 0.3, 1);
        assert_ok(rig_create(&rig, &error));
        rig_evaluate(&rig, gradients[k]);
        arena_free(&rig.memory);
    }
    for (int i = 0; i < RIG_VERTICES; i++)
        assert_close(vec3_norm(gradients[0][i] - gradients[1][i]), 0, 10 * TOLERANCE);
}

// F stretches the warp, which is x, by 1.2 and turns it onto z, and squeezes the weft to 0.9.
static void a_stretched_sheet_has_its_stresses(void **state)
{
    (void)state;
    element_rig rig;
    start_cloth(&rig, SHEET, 0, 0);
    vec3_store(rig.inputs.of[FEM_FIBRE], vec3_make(2, 0, 7));
    assert_ok(rig_create(&rig, &error));
    for (int i = 0; i < RIG_UNKNOWNS; i += 3)
        vec3_store(rig.inputs.positions + i, vec3_make(0, 0.9 * GRID[i + 1], 1.2 * GRID[i]));
    double cauchy[12][9], kirchhoff[12][9], piola[12][9], von_mises[12];
    const element_state now = rig_state(&rig);
    cloth_elements.stresses(rig.instance, &now,
                            &(element_stresses){.of = {*cauchy, *kirchhoff, *piola, von_mises}});
    const double warp = 5 * (0.2 + 1.5 * 4 * 0.04), weft = 5 * -0.1, a = warp / 0.9, b = weft / 1.2;
    for (int i = 0; i < 12; i++) {
        assert_all_close("Piola's", piola[i], (double[9]){[4] = weft, [6] = warp}, 9, TOLERANCE);
        assert_all_close("Kirchhoff's", kirchhoff[i],
                         (double[9]){[4] = 0.9 * weft, [8] = 1.2 * warp}, 9, TOLERANCE);
        assert_all_close("Cauchy's", cauchy[i], (double[9]){[4] = b, [8] = a}, 9, TOLERANCE);
        assert_close(von_mises[i], sqrt(a * a - a * b + b * b), TOLERANCE);
    }
    arena_free(&rig.memory);
}

// The hinge's rest angle and its angle are on either side of pi.
static void a_fold_passes_through_half_a_turn(void **state)
{
    (void)state;
    double vertices[] = {0, 0, 0, 0, 1, 0, 1, 0, 0, cos(0.1), 0, sin(0.1)};
    element_rig rig;
    vec3 gradient[RIG_VERTICES];
    start_cloth(
        &rig,
        (cell_mesh){CELL_TRIANGLE, 4, 2, .vertices = vertices, .cells = (int[]){0, 1, 2, 0, 1, 3}},
        1, 0);
    assert_ok(rig_create(&rig, &error));
    vec3_store(rig.inputs.positions + 9, vec3_make(cos(0.3), 0, sin(0.3)));
    const double opened = rig_evaluate(&rig, gradient);
    vec3_store(rig.inputs.positions + 9, vec3_make(cos(0.1), 0, -sin(0.1)));
    assert_true(opened > 1e-3);
    assert_close(rig_evaluate(&rig, gradient), opened, TOLERANCE);
    arena_free(&rig.memory);
}

static void rest_and_collapse_are_finite(void **state)
{
    (void)state;
    element_rig rig;
    vec3 gradient[RIG_VERTICES];
    start_cloth(&rig, SHEET, 1, 0.3);
    crumple_rest(&rig, 0.3);
    assert_ok(rig_create(&rig, &error));
    assert_true(rig_evaluate(&rig, gradient) == 0);
    for (int i = 0; i < RIG_VERTICES; i++) assert_true(vec3_norm(gradient[i]) == 0);
    rig_check_finite(&rig);
    memcpy(rig.inputs.positions + 12, rig.inputs.positions + 21, 3 * sizeof(double));
    rig_check_finite(&rig);
    for (int axis = 0; axis < 3; axis++) { // onto a plane, a line and a point
        for (int i = axis; i < RIG_UNKNOWNS; i += 3)
            rig.inputs.positions[i] = rig.inputs.previous[i] = 0;
        rig_check_finite(&rig);
    }
    arena_free(&rig.memory);
}

static void bad_meshes_name_the_element(void **state)
{
    (void)state;
    element_rig rig;
    cell_mesh fin = SHEET;
    fin.cell_count = 3, fin.cells = (int[]){0, 1, 3, 4, 1, 3, 1, 3, 11};
    start_cloth(&rig, fin, 1, 0);
    assert_fails(rig_create(&rig, &error), PB_ERROR_SCENE,
                 "scene.xml:7: elements 0, 1 and 2 of 'piece' share the edge between vertices 1 "
                 "and 3");
    rig.body.properties[FEM_BENDING_STIFFNESS].values = NULL;
    assert_ok(rig_create(&rig, &error));
    vec3_store(rig.inputs.of[FEM_FIBRE], vec3_make(0, 0, -2));
    assert_fails(rig_create(&rig, &error), PB_ERROR_SCENE, "has no direction for its warp");
    arena_free(&rig.memory);

    for (int corner = 1; corner < 3; corner++) {
        fin.cells = (int[]){0, 1, 3, 4, 1, 3, 0, 1, corner};
        start_cloth(&rig, fin, 1, 0);
        assert_fails(rig_create(&rig, &error), PB_ERROR_SCENE, "element 2 of 'piece' is flat");
        arena_free(&rig.memory);
    }
}

// Strain limiting, damping and bending set the substep in turn.
static void the_substep_is_safe_and_not_wasteful(void **state)
{
    (void)state;
    for (int k = 0; k < 4; k++) {
        element_rig rig;
        start_cloth(&rig, SHEET, k == 3 ? 100 : 0, 0);
        rig_give(&rig, FEM_STRAIN_LIMITING, k == 1 ? 100 : 0, 0);
        rig_give(&rig, FEM_DAMPING_BETA, k == 2, 0);
        assert_ok(rig_create(&rig, &error));
        for (int i = 0; i < RIG_UNKNOWNS; i++) rig.inputs.positions[i] *= k == 3 ? 1 : 1.15;
        const double share = rig_substep_share(&rig);
        require(share > 0.4 && share < 0.95, "%g of the stable substep in case %d", share, k);
        arena_free(&rig.memory);
    }
}

SUITE(fem, cmocka_unit_test(angles_match_the_library),
      cmocka_unit_test(derivatives_match_differences), cmocka_unit_test(clamping_and_frames_hold),
      cmocka_unit_test(windings_and_first_corners_do_not_matter),
      cmocka_unit_test(a_stretched_sheet_has_its_stresses),
      cmocka_unit_test(a_fold_passes_through_half_a_turn),
      cmocka_unit_test(rest_and_collapse_are_finite), cmocka_unit_test(bad_meshes_name_the_element),
      cmocka_unit_test(the_substep_is_safe_and_not_wasteful))
