// Solids' elements against closed forms.
#include "src/math/dense.h"
#include "tests/fem/solid/recipes.h"

enum { MODEL_COUNT = 3 };

static mat3 from_rows(const double *rows)
{
    return mat3_transpose((mat3){vec3_load(rows), vec3_load(rows + 3), vec3_load(rows + 6)});
}

static double stored_energy(specimen *s)
{
    double potential;
    solid_elements.evaluate(s->instance, &s->state, NULL, &potential);
    return potential;
}

// Gives psi, and dpsi/dsigma.
static double principal_law(elastic_model model, double lambda, vec3 sigma, vec3 *stresses)
{
    const vec3 ones = vec3_make(1, 1, 1), strain = sigma - ones;
    if (model != ELASTIC_NEOHOOKEAN) {
        *stresses = 2 * MU * strain + lambda * wide_sum(strain) * ones;
        return MU * vec3_dot(strain, strain) + lambda * pow(wide_sum(strain), 2) / 2;
    }
    const vec3 areas = vec3_make(sigma[1] * sigma[2], sigma[0] * sigma[2], sigma[0] * sigma[1]);
    const double swelling = areas[0] * sigma[0] - 1;
    *stresses = MU * sigma + ((lambda + MU) * swelling - MU) * areas;
    return MU * (vec3_dot(sigma, sigma) - 3) / 2 - MU * swelling +
           (lambda + MU) * swelling * swelling / 2;
}

static void assert_stress(const specimen *s, const double *field, mat3 u, vec3 principal, mat3 v)
{
    double wanted[9];
    mat3_to_rows(mat3_multiply(u, mat3_multiply(mat3_diagonal(principal), mat3_transpose(v))),
                 wanted);
    for (int element = 0; element < s->element_count; element++)
        assert_all_close("a stress", field + 9 * element, wanted, 9, 10 * TOLERANCE);
}

static void check_stretch(specimen *s, vec3 sigma)
{
    const int plane = s->body.vertices.plane;
    const bool is_linear = s->body.model == ELASTIC_LINEAR;
    if (plane != NO_PLANE) sigma[plane] = 1;
    const mat3 v = draw_turn(s), u = is_linear ? v : draw_turn(s);
    double f[9];
    mat3_to_rows(mat3_multiply(u, mat3_multiply(mat3_diagonal(sigma), mat3_transpose(v))), f);
    specimen_deform(s, f);

    vec3 piola;
    const double lambda = s->body.is_plane_stress ? 2 * LAMBDA * MU / (LAMBDA + 2 * MU) : LAMBDA;
    const double density = principal_law(s->body.model, lambda, sigma, &piola);
    if (s->body.is_plane_stress) piola[plane] = 0;
    const vec3 kirchhoff = is_linear ? piola : piola * sigma;
    const vec3 cauchy = is_linear ? piola : kirchhoff / (sigma[0] * sigma[1] * sigma[2]);
    const vec3 gaps = cauchy - wide_permute(cauchy, 1, 2, 0, 3);
    const element_stresses stresses = specimen_stresses(s);
    assert_stress(s, stresses.of[STRESS_PIOLA], u, piola, v);
    assert_stress(s, stresses.of[STRESS_KIRCHHOFF], u, kirchhoff, u);
    assert_stress(s, stresses.of[STRESS_CAUCHY], u, cauchy, u);
    assert_close(stresses.of[STRESS_VON_MISES][0], sqrt(vec3_dot(gaps, gaps) / 2), 10 * TOLERANCE);
    assert_close(stored_energy(s), density * (plane == NO_PLANE ? 1 : 3 * THICKNESS), TOLERANCE);
}

// From slight to crushed and inverted, so that each way to the rotation is taken.
static void test_stresses_follow_their_laws(void **state)
{
    (void)state;
    static const double stretches[][3] = {{1, 1, 1},        {1.01, 0.98, 1.002}, {1.4, 0.7, 0.9},
                                          {4, 0.5, 0.5},    {3, 0.1, 0.2},       {0.2, 0.2, 0.3},
                                          {1.5, 1.2, -0.3}, {2.5, -1.5, 3}};
    for (int number = 0; number < RECIPE_COUNT; number++) {
        recipe plain = recipe_numbered(number);
        plain.is_mixed = false, plain.jitter = 0;
        specimen s;
        specimen_open(&s, plain);
        for (size_t k = 0; k < COUNT(stretches); k++) check_stretch(&s, vec3_load(stretches[k]));
        specimen_close(&s);
    }
}

// An affine motion of a crooked mesh leaves no force on the vertices inside it.
static void test_patch(void **state)
{
    (void)state;
    for (int number = 0; number < 2 * MODEL_COUNT; number++) {
        const int plane = number < MODEL_COUNT ? NO_PLANE : 2, middle = plane == NO_PLANE ? 13 : 4;
        specimen s;
        specimen_open(&s, (recipe){(elastic_model)(number % MODEL_COUNT), plane,
                                   .counts = {2, 2, 2}, .jitter = 0.2});
        const double lean = plane == NO_PLANE ? 0.2 : 0;
        specimen_deform(&s, (double[9]){1.2, 0.3, -lean, 0.1, 0.9, lean, -0.3, 0.1, 1.1});
        const vec3 *gradient = specimen_gradient(&s, NULL);
        assert_close(vec3_norm(gradient[middle]), 0, TOLERANCE);
        assert_true(vec3_norm(gradient[0]) > 0.01);
        specimen_close(&s);
    }
}

// The two positions turn differently, which the damping must not see.
static void test_frame_indifference(void **state)
{
    (void)state;
    for (int number = 0; number < RECIPE_COUNT; number++) {
        if (recipe_numbered(number).model == ELASTIC_LINEAR) continue;
        specimen s;
        specimen_open(&s, recipe_numbered(number));
        specimen_shake(&s, 0.2);
        check_frames(&s, vec3_make(300, -200, 100), TOLERANCE, 10 * TOLERANCE);
        specimen_close(&s);
    }
}

// At F = I every model has dP = mu (dF + dF^T) + lambda tr(dF) I, and damping is beta / h of that.
static void test_small_strains_follow_hooke(void **state)
{
    (void)state;
    const double beta = 0.3, df[9] = {0.3, -0.5, 0.2, 0.1, -0.7, 0.4, 0.9, 0.6, 0.8};
    double dp[9];
    for (int k = 0; k < 9; k++)
        dp[k] =
            MU * (df[k] + df[k % 3 * 3 + k / 3]) + (k % 4 ? 0 : LAMBDA * (df[0] + df[4] + df[8]));
    for (int model = 0; model < MODEL_COUNT; model++) {
        specimen s;
        specimen_open(&s, (recipe){(elastic_model)model, NO_PLANE, .beta = beta});
        const double *hessian = specimen_hessian(&s, false), *rest = s.values.parameters.rest;
        // On a unit cube, P is the sum of the forces times their vertices' places.
        double found[9] = {0};
        for (int i = 0; i < 24; i++)
            for (int j = 0; j < 24; j++) {
                const double move =
                    vec3_dot(vec3_load(df + j % 3 * 3), vec3_load(rest + j / 3 * 3));
                vec3_add_to(found + i % 3 * 3, hessian[24 * i + j] * move / (1 + beta / SUBSTEP) *
                                                   vec3_load(rest + i / 3 * 3));
            }
        assert_all_close("dP", found, dp, 9, TOLERANCE);
        specimen_close(&s);
    }
}

// An energy of 1e-14 is far below the round-off of the terms in its formula, turned or not.
static void test_energy_survives_a_tiny_strain(void **state)
{
    (void)state;
    const double strain = SINGLE_PRECISION ? 1e-3 : 1e-7;
    for (int model = 0; model < MODEL_COUNT; model++) {
        specimen s;
        specimen_open(&s, (recipe){(elastic_model)model, NO_PLANE, .beta = 0});
        assert_true(stored_energy(&s) == 0);
        double f[9] = {1 + strain, 0, 0, 0, 1, 0, 0, 0, 1};
        if (model != ELASTIC_LINEAR) mat3_to_rows(mat3_multiply(draw_turn(&s), from_rows(f)), f);
        specimen_deform(&s, f);
        assert_close(stored_energy(&s) / (strain * strain), MU + LAMBDA / 2,
                     SINGLE_PRECISION ? 1e-2 : 1e-6);
        specimen_close(&s);
    }
}

static void test_masses_sum_to_the_body(void **state)
{
    (void)state;
    for (int plane = NO_PLANE; plane < 3; plane++) {
        specimen s;
        specimen_open(&s, (recipe){.plane = plane, .counts = {2, 2, 2}});
        double mass = 0, moment = 0;
        for (int vertex = 0; vertex < s.vertex_count; vertex++) {
            mass += s.masses[vertex];
            moment += s.masses[vertex] * s.values.positions[3 * vertex + (plane == 0)];
        }
        assert_close(mass, DENSITY * (plane == NO_PLANE ? 8 : 4 * THICKNESS), 1e-14);
        assert_close(moment, mass, 1e-14);
        specimen_close(&s);
    }
}

// The true limit, from the highest frequency w: h = 2 (sqrt(1 + z^2) - z) / w, with z = beta w / 2.
static double critical_substep(specimen *s, double beta)
{
    enum { MOST = 81 };
    const int size = 3 * s->vertex_count;
    s->state.previous = NULL;
    double *matrix = specimen_hessian(s, false), squares[MOST], work[MOST * DENSE_EIGEN_WORK];
    for (int k = 0; k < size * size; k++)
        matrix[k] /= sqrt(s->masses[k / size / 3] * s->masses[k % size / 3]);
    require(size <= MOST && dense_eigenvectors(matrix, size, squares, work), "no eigenvalues");
    const double frequency = sqrt(squares[size - 1]), ratio = beta * frequency / 2;
    return 2 * (sqrt(1 + ratio * ratio) - ratio) / frequency;
}

static void test_stable_substep_is_safe_and_not_wasteful(void **state)
{
    (void)state;
    static const double poissons[] = {-0.5, 0, 0.3, 0.49};
    for (int number = 0; number < 32; number++) {
        const double beta = number & 4 ? 0.3 : 0;
        specimen s;
        specimen_open(&s, (recipe){ELASTIC_LINEAR, number & 8 ? 1 : NO_PLANE, .beta = beta,
                                   .counts = {2, 2, 2}, .jitter = number & 16 ? 0.25 : 0});
        *s.values.parameters.of[FEM_POISSON] = poissons[number % 4];
        assert_ok(specimen_prepare(&s, &error));
        const double share = solid_elements.stable_substep(s.instance, s.masses, &s.scratch) /
                             critical_substep(&s, beta);
        require(share < 1 && share > (beta ? 0.3 : 0.55), "case %d has %g of the limit", number,
                share);
        specimen_close(&s);
    }
}

static void test_bad_rest_shapes_are_named(void **state)
{
    (void)state;
    specimen s;
    specimen_open(&s, (recipe){.plane = NO_PLANE});
    for (int vertex = 0; vertex < s.vertex_count; vertex++)
        s.values.parameters.rest[3 * vertex] *= -1;
    assert_fails(specimen_prepare(&s, &error), PB_ERROR_ARGUMENT,
                 "element 0 of 'piece' is inverted");
    for (int vertex = 0; vertex < s.vertex_count; vertex++)
        s.values.parameters.rest[3 * vertex] = 0;
    assert_fails(specimen_prepare(&s, &error), PB_ERROR_ARGUMENT, "element 0 of 'piece' is flat");
    specimen_close(&s);

    specimen_open(&s, (recipe){.plane = 2, .has_muscles = true});
    vec3_store(s.values.parameters.of[FEM_FIBRE], vec3_unit(2));
    assert_fails(specimen_prepare(&s, &error), PB_ERROR_ARGUMENT, "whose fibre has no direction");
    specimen_close(&s);
}

static void rewind_triangle(specimen *s, int element)
{
    int *corners = s->body.vertices.mesh.cells + 3 * element;
    const int held = corners[0];
    corners[0] = corners[1], corners[1] = held;
}

static void test_triangles_may_all_turn_the_other_way(void **state)
{
    (void)state;
    specimen s;
    specimen_open(&s, recipe_numbered(4));
    specimen_shake(&s, 0.2);
    const double before = stored_energy(&s);
    for (int element = 0; element < s.element_count; element++)
        if (element != 4) rewind_triangle(&s, element);
    assert_fails(specimen_create(&s, &error), PB_ERROR_ARGUMENT,
                 "element 4 of 'piece' is inverted");
    rewind_triangle(&s, 4);
    assert_ok(specimen_prepare(&s, &error));
    assert_close(stored_energy(&s), before, TOLERANCE);
    specimen_close(&s);
}

// An element that needs the SVD, or more of Halley's steps, does not change its neighbours' bits.
static void test_lanes_are_independent(void **state)
{
    (void)state;
    specimen s;
    specimen_open(&s, (recipe){ELASTIC_COROTATED, NO_PLANE, .jitter = 0.1});
    specimen_shake(&s, 0.01);
    double before[45];
    numbers_copy(before, specimen_stresses(&s).of[STRESS_PIOLA], COUNT(before));
    for (int turn = 0; turn < 8; turn++) {
        s.values.positions[3] -= 0.4;
        assert_ok(specimen_prepare(&s, &error));
        const double *after = specimen_stresses(&s).of[STRESS_PIOLA];
        for (int element = 0; element < s.element_count; element++) {
            const int *c = s.body.vertices.mesh.cells + 4 * element;
            if (c[0] != 1 && c[1] != 1 && c[2] != 1 && c[3] != 1)
                assert_same_bits("a stress", after + 9 * element, before + 9 * element, 9);
        }
    }
    specimen_close(&s);
}

SUITE(fem, cmocka_unit_test(test_stresses_follow_their_laws), cmocka_unit_test(test_patch),
      cmocka_unit_test(test_frame_indifference), cmocka_unit_test(test_small_strains_follow_hooke),
      cmocka_unit_test(test_energy_survives_a_tiny_strain),
      cmocka_unit_test(test_masses_sum_to_the_body),
      cmocka_unit_test(test_stable_substep_is_safe_and_not_wasteful),
      cmocka_unit_test(test_bad_rest_shapes_are_named),
      cmocka_unit_test(test_triangles_may_all_turn_the_other_way),
      cmocka_unit_test(test_lanes_are_independent))
