// Against closed forms.
#include "src/math/quat.h"
#include "tests/heat/bench.h"

static double sine_product(vec3 x, int dimension)
{
    double product = 1;
    for (int i = 0; i < dimension; i++) product *= sin(PI * x[i]);
    return product;
}

// The L2 norm of the temperature less the sines, over the nodes `flat`.
static double distance_from_sines(bench *b, const double *flat, int dimension)
{
    const element_list *list = &b->mesh->elements;
    const quadrature_rule rule =
        quadrature_make((quadrature_choice){.order = 3 + 2 * list->kind.order},
                        element_domain(list->kind), &b->memory);
    const double *temperature = bench_get(b, "b.temperature");
    double sum = 0;
    for (int e = 0; e < list->count; e++)
        for (const quadrature_point *p = rule.points; p < rule.points + rule.count; p++) {
            vec3 rest[MOST_ELEMENT_NODES];
            sample s;
            gather_rest(list, e, flat, rest);
            sample_at(list->kind, rest, p->at, &s);
            double error = -sine_product(sample_blend(&s, rest), dimension);
            for (int a = 0; a < s.count; a++)
                error += s.values[a] * temperature[nodes_of(list, e)[a]];
            sum += p->weight * s.measure * error * error;
        }
    return sqrt(sum);
}

// A source makes the sines the steady solution. The mesh is warped, and then turned in space.
static double steady_error(const cube_mesh *cube, int cells, double speed)
{
    bench *b = bench_open(1,
                          "integrator='steady' conductivity='2' %s %s<fixed part='boundary' "
                          "temperature='0'/><source name='q' power_density='0' per_vertex='true'/>",
                          speed ? "vel='0 0 0'" : "", cube_with(cube, cells).text);
    const mat3 turn = quat_to_mat3(quat_normalize((quat){3, 1, -2, 1}));
    double *flat = bench_get(b, "b.rest"), *rest = bench_get(b, "b.rest");
    double *source = bench_get(b, "q.power_density"), velocity[3];
    for (size_t i = 0; i < (size_t)b->node_count; i++) {
        vec3 x = vec3_load(flat + 3 * i);
        const double bulge = 0.08 * sine_product(x, cube->dimension);
        for (int axis = 0; axis < cube->dimension; axis++) x[axis] += bulge / (axis + 1);
        vec3_store(flat + 3 * i, x);
        vec3_store(rest + 3 * i, mat3_apply(turn, x) + vec3_make(1, 2, 3));
        source[i] = 2 * cube->dimension * PI * PI * sine_product(x, cube->dimension) +
                    speed * PI * sine_product(x + vec3_make(0.5, 0, 0), cube->dimension);
    }
    vec3_store(velocity, speed * turn.x);
    if (speed) bench_set(b, "b.vel", velocity);
    bench_set(b, "b.rest", rest);
    bench_set(b, "q.power_density", source);
    bench_step(b, 1);
    const double error = distance_from_sines(b, flat, cube->dimension);
    bench_close(b);
    return error;
}

static void linear_elements_are_of_second_order_and_quadratic_of_third(void **state)
{
    (void)state;
    for (const cube_mesh *cube = CUBES; cube < CUBES + CUBE_COUNT; cube++)
        for (int speed = 0; speed <= 20; speed += 20) {
            const int cells = cube->dimension == 3 ? 6 : 10;
            const double order =
                log2(steady_error(cube, cells, speed) / steady_error(cube, 2 * cells, speed));
            require(fabs(order - cube->order - 1) < 0.15, "%s at %d m/s has the order %g",
                    cube->format, speed, order);
        }
}

// Of the sines, after 0.1 s.
static double remaining_share(const cube_mesh *cube, int cells, const char *method, int steps)
{
    bench *b = bench_open(0.1 / steps,
                          "conductivity='3' capacity='6' %s %s<fixed part='boundary' "
                          "temperature='0'/>",
                          method, cube_with(cube, cells).text);
    double *temperature = bench_get(b, "b.temperature");
    for (size_t i = 0; i < (size_t)b->node_count; i++)
        temperature[i] = sine_product(vec3_load(b->mesh->linear.vertices + 3 * i), cube->dimension);
    bench_set(b, "b.temperature", temperature);
    const double start = *bench_get(b, "b.heat");
    bench_step(b, steps);
    const double share = *bench_get(b, "b.heat") / start;
    bench_close(b);
    return share;
}

static void sines_decay_at_their_rate(void **state)
{
    (void)state;
    for (const cube_mesh *cube = CUBES; cube < CUBES + CUBE_COUNT; cube++)
        for (int is_lumped = 0; is_lumped < 2; is_lumped++) {
            const char *method =
                is_lumped ? "integrator='midpoint' lumped='true'" : "integrator='midpoint'";
            const double rate = -log(remaining_share(cube, 10, method, 20)) / 0.1;
            assert_close(rate / (cube->dimension * PI * PI * 3 / 6) - 1, 0,
                         cube->order == 2 ? 3e-4 : 0.04);
        }
}

static void the_integrators_are_of_first_and_second_order(void **state)
{
    (void)state;
    const char *methods[] = {"integrator='implicit'", "integrator='midpoint'"};
    const double exact = exp(-PI * PI * 0.05);
    for (int k = 0; k < 2; k++) {
        const double coarse = remaining_share(&CUBES[1], 64, methods[k], 10) - exact;
        const double fine = remaining_share(&CUBES[1], 64, methods[k], 20) - exact;
        assert_close(log2(coarse / fine) - k - 1, 0, 0.02);
    }
}

// The square is bent into a quarter of it, with curved quadratic elements.
static void an_annulus_is_linear_in_the_logarithm_of_the_radius(void **state)
{
    (void)state;
    bench *b = bench_open(1,
                          "integrator='steady' conductivity='3' thickness='0.1' %s<fixed name='in' "
                          "side='-x' temperature='100'/><fixed side='+x' temperature='0'/>",
                          cube_with(&CUBES[4], 12).text);
    double *rest = bench_get(b, "b.rest"), *wanted = bench_get(b, "b.temperature");
    for (size_t i = 0; i < (size_t)b->node_count; i++) {
        const double radius = 1 + rest[3 * i], angle = PI / 2 * rest[3 * i + 1];
        vec3_store(rest + 3 * i, radius * vec3_make(cos(angle), 0, sin(angle)));
        wanted[i] = 100 * (1 - log2(radius));
    }
    bench_set(b, "b.rest", rest);
    bench_step(b, 1);
    assert_all_close("T", bench_get(b, "b.temperature"), wanted, (size_t)b->node_count, 2e-5);
    assert_close(*bench_get(b, "in.flow"), PI / 2 * 3 * 0.1 * 100 / log(2), 1e-5);
    bench_close(b);
}

// A strip that loses heat from both faces is the same fin as a rod.
static void a_fin_meets_its_theory(void **state)
{
    (void)state;
    const char *sections[] = {"area='0.01'", "thickness='0.01'"};
    const char *sides[] = {"perimeter='2'", "faces='2'"};
    for (int k = 0; k < 2; k++) {
        bench *b = bench_open(1,
                              "integrator='steady' conductivity='200' %s %s<fixed name='base' "
                              "side='-x' temperature='70'/><convection %s coefficient='9' "
                              "ambient='20'/><probe pos='0.33 0 0'/>",
                              sections[k], cube_with(&CUBES[1 + 3 * k], 16).text, sides[k]);
        bench_step(b, 1);
        const double m = sqrt(9 * 2 / (200 * 0.01));
        assert_close(*bench_get(b, "base.flow"), 200 * 0.01 * m * 50 * tanh(m), 1e-5);
        assert_close(*bench_get(b, "b.probes"), 20 + 50 * cosh(m * 0.67) / cosh(m), 1e-4);
        bench_close(b);
    }
}

typedef struct {
    double error, overshoot;
} layer_errors;

// From 0 at x = 0 to 1 at x = 1, against (e^(Pe x) - 1) / (e^Pe - 1).
static layer_errors boundary_layer(const char *body, double peclet)
{
    bench *b = bench_open(1,
                          "integrator='steady' conductivity='2' capacity='4' vel='%g 0 0' %s"
                          "<fixed side='-x' temperature='0'/><fixed side='+x' temperature='1'/>",
                          peclet / 2, body);
    bench_step(b, 1);
    const double *temperature = bench_get(b, "b.temperature");
    layer_errors worst = {0};
    for (size_t i = 0; i < (size_t)b->node_count; i++) {
        const double x = b->mesh->linear.vertices[3 * i];
        const double exact = (exp(peclet * (x - 1)) - exp(-peclet)) / -expm1(-peclet);
        worst.error = larger(worst.error, fabs(temperature[i] - exact));
        worst.overshoot = larger(worst.overshoot, larger(-temperature[i], temperature[i] - 1));
    }
    bench_close(b);
    return worst;
}

static void upwinding_leaves_no_wiggles_at_a_boundary_layer(void **state)
{
    (void)state;
    static const double peclets[] = {0.1, 5, 50, 200, 1e3, 1e6};
    const char *stretched =
        "><rectangle size='.5 .05' pos='.5 0 0' counts='10 5' cells='quadrilaterals'/>";
    for (size_t k = 0; k < COUNT(peclets); k++) {
        assert_close(boundary_layer(cube_with(&CUBES[0], 10).text, peclets[k]).error, 0, 1e-12);
        assert_close(boundary_layer(cube_with(&CUBES[3], 10).text, peclets[k]).error, 0, 1e-12);
        assert_close(boundary_layer(stretched, peclets[k]).error, 0, 1e-4);
        for (int quadratic = 1; quadratic < CUBE_COUNT; quadratic += 3)
            assert_close(
                boundary_layer(cube_with(&CUBES[quadratic], 10).text, peclets[k]).overshoot, 0,
                1e-12);
    }
    const char *plain = "upwind='false'><line fromto='0 0 0 1 0 0' counts='10'/>";
    assert_true(boundary_layer(plain, 200).overshoot > 0.5);
}

// A Gaussian of the variance s^2 moves with the flow, and widens to s^2 + 2 alpha t.
static void a_pulse_is_carried_and_spreads(void **state)
{
    (void)state;
    bench *b = bench_open(0.002,
                          "integrator='midpoint' conductivity='1e-4' vel='1 0 0' %s"
                          "<fixed side='-x' temperature='0'/>",
                          cube_with(&CUBES[1], 60).text);
    double *start = bench_get(b, "b.temperature"), *wanted = bench_get(b, "b.temperature");
    const double before = 0.05 * 0.05, after = before + 2 * 1e-4 * 0.4;
    for (size_t i = 0; i < (size_t)b->node_count; i++) {
        const double x = b->mesh->linear.vertices[3 * i];
        start[i] = exp(-pow(x - 0.3, 2) / (2 * before));
        wanted[i] = sqrt(before / after) * exp(-pow(x - 0.7, 2) / (2 * after));
    }
    bench_set(b, "b.temperature", start);
    bench_step(b, 200);
    assert_all_close("T", bench_get(b, "b.temperature"), wanted, (size_t)b->node_count, 3e-3);
    bench_close(b);
}

// The share of a spot's power that its rule misses.
static double missed_power(const cube_mesh *cube, const char *rule)
{
    bench *b = bench_open(1, "%s<spot name='s' power='5' width='0.06' centre='0.47 %g %g' %s/>",
                          cube_with(cube, 4).text, cube->dimension > 1 ? 0.52 : 0,
                          cube->dimension > 2 ? 0.49 : 0, rule);
    bench_step(b, 1);
    const double missed = fabs(*bench_get(b, "s.flow") / 5 - 1);
    bench_close(b);
    return missed;
}

static void a_better_rule_finds_more_of_a_spot(void **state)
{
    (void)state;
    for (const cube_mesh *cube = CUBES; cube < CUBES + CUBE_COUNT; cube++) {
        assert_true(missed_power(cube, "quadrature='trapezoid'") > 0.3);
        assert_true(missed_power(cube, "quadrature='seven_point'") < 0.01);
        assert_true(missed_power(cube, "quadrature='gauss' points='8'") < 1e-5);
    }
    const double first = missed_power(&CUBES[2], "quadrature='monte_carlo' points='2000'");
    const double other = missed_power(&CUBES[2], "quadrature='monte_carlo' points='2000' seed='1'");
    const double deviation = 1 / sqrt(4 * PI * 0.06 * 0.06 * 32 * 2000); // at most
    assert_true(first < 3 * deviation && other < 3 * deviation && first != other);
}

SUITE(heat, cmocka_unit_test(linear_elements_are_of_second_order_and_quadratic_of_third),
      cmocka_unit_test(sines_decay_at_their_rate),
      cmocka_unit_test(the_integrators_are_of_first_and_second_order),
      cmocka_unit_test(an_annulus_is_linear_in_the_logarithm_of_the_radius),
      cmocka_unit_test(a_fin_meets_its_theory),
      cmocka_unit_test(upwinding_leaves_no_wiggles_at_a_boundary_layer),
      cmocka_unit_test(a_pulse_is_carried_and_spreads),
      cmocka_unit_test(a_better_rule_finds_more_of_a_spot))
