// The contact law and its derivatives, and the dense solve of the links' equations.
#include "adjoint/coupling/law.h"
#include "src/math/lu.h"
#include "tests/support/differences.h"

enum { LAW_NUMBERS = 10 }; // the velocity, normal, distance, softness, friction and restitution

static contact_law law_of(const double *x)
{
    return (contact_law){vec3_load(x + 3), contact_weight(x[6], x[7]), x[8], x[9]};
}

static void law_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const contact_law law = law_of(x);
    contact_law law_bar = {0};
    const vec3 change_bar = weigh_vec3(l, contact_change(&law, vec3_load(x)));
    vec3_add_to(x_bar, contact_change_adjoint(&law, vec3_load(x), change_bar, &law_bar));
    vec3_add_to(x_bar + 3, law_bar.normal);
    x_bar[6] += contact_weight_adjoint(x[6], x[7], law_bar.weight, &x_bar[7]);
    x_bar[8] += law_bar.friction;
    x_bar[9] += law_bar.restitution;
}

// A point that approaches: inside or within the softness, and sticking or sliding.
static void draw_contact(random_stream *stream, double *x)
{
    const vec3 normal = vec3_normalize(draw_vector(stream, 1)), u = draw_vector(stream, 1);
    vec3_store(x, vec3_dot(u, normal) < 0 ? u : -u);
    vec3_store(x + 3, normal);
    x[6] = random_between(stream, -0.3, 0.9);
    x[7] = 1;
    x[8] = random_between(stream, 0.01, 2);
    x[9] = random_between(stream, 0, 1);
}

static void the_law_has_its_adjoint_and_its_slope(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int trial = 0; trial < 60; trial++) {
        double x[LAW_NUMBERS];
        draw_contact(&stream, x);
        assert_adjoint(&(adjoint_check){"law", law_pair, .x = x, .count = LAW_NUMBERS});

        const contact_law law = law_of(x);
        const vec3 change_bar = draw_vector(&stream, 1);
        const vec3 wanted =
            contact_change_adjoint(&law, vec3_load(x), change_bar, &(contact_law){0});
        mat3 slope = {0};
        assert_true(contact_slope(&law, vec3_load(x), &slope));
        assert_close(vec3_norm(mat3_apply_transposed(slope, change_bar) - wanted), 0, 1e-14);
    }
}

static void the_law_keeps_to_the_cone_and_adds_no_energy(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int trial = 0; trial < 200; trial++) {
        double x[LAW_NUMBERS];
        draw_contact(&stream, x);
        const contact_law law = law_of(x);
        const vec3 u = vec3_load(x), change = contact_change(&law, u);
        const double push = vec3_dot(change, law.normal);
        assert_close(push, -law.weight * (1 + law.restitution) * vec3_dot(u, law.normal), 1e-14);
        assert_true(vec3_norm(vec3_reject(change, law.normal)) <= law.friction * push + 1e-14);
        assert_true(vec3_norm(u + change) <= vec3_norm(u) + 1e-14);
        assert_close(vec3_norm(contact_change(&law, -u)), 0, 0);
    }
}

static void a_point_that_falls_square_on_ice_may_still_slide(void **state)
{
    (void)state;
    const contact_law ice = {vec3_unit(2), 1, 0, 0};
    const vec3 u_bar = contact_change_adjoint(&ice, -vec3_unit(2), vec3_unit(0), &(contact_law){0});
    assert_close(vec3_norm(u_bar), 0, 0);
    assert_close(contact_weight(0, 0), 1, 0);
    assert_close(contact_weight(1e-300, 0), 0, 0);
}

static void lu_solves_both_ways_and_knows_a_singular_matrix(void **state)
{
    (void)state;
    enum { SIZE = 7 };
    random_stream stream = {3};
    double matrix[SIZE * SIZE], entries[SIZE * SIZE], wanted[SIZE];
    double plain[SIZE] = {0}, transposed[SIZE] = {0};
    int pivots[SIZE];
    draw_numbers(&stream, 1, matrix, COUNT(matrix));
    draw_numbers(&stream, 1, wanted, SIZE);
    for (int i = 0; i < SIZE; i++) matrix[i * SIZE + i] = 0;
    for (int j = 0; j < SIZE; j++)
        for (int i = 0; i < SIZE; i++) {
            plain[i] += matrix[j * SIZE + i] * wanted[j];
            transposed[j] += matrix[j * SIZE + i] * wanted[i];
        }
    const lu_matrix factor = {SIZE, memcpy(entries, matrix, sizeof entries), pivots};
    assert_true(lu_factor(&factor));
    lu_solve(&factor, plain);
    lu_solve_transposed(&factor, transposed);
    assert_all_close("A^-1 b", plain, wanted, SIZE, 1e-12);
    assert_all_close("A^-T b", transposed, wanted, SIZE, 1e-12);
    memset(entries, 0, sizeof entries);
    assert_false(lu_factor(&factor));
}

SUITE(coupling, cmocka_unit_test(the_law_has_its_adjoint_and_its_slope),
      cmocka_unit_test(the_law_keeps_to_the_cone_and_adds_no_energy),
      cmocka_unit_test(a_point_that_falls_square_on_ice_may_still_slide),
      cmocka_unit_test(lu_solves_both_ways_and_knows_a_singular_matrix))
