#include "adjoint/vertices/ties.h"
#include "tests/support/differences.h"

enum { TIE_NUMBERS = 12 };

// x has the step, the target, the normal, the two stiffnesses and the friction.
static vertex_tie contact_of(const double *x)
{
    vertex_tie tie = {.target = vec3_load(x + 3),
                      .is_contact = true,
                      .normal = vec3_load(x + 6),
                      .along = x[9],
                      .across = x[10],
                      .friction = x[11]};
    tie.stiffness = tie_matrix(tie.normal, tie.along, tie.across);
    return tie;
}

static void draw_contact(random_stream *stream, double *x)
{
    draw_numbers(stream, 1, x, 6);
    vec3_store(x + 6, vec3_normalize(draw_vector(stream, 1)));
    for (int k = 9; k < TIE_NUMBERS; k++) x[k] = random_between(stream, 0.2, 2);
}

static void force_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const vertex_tie tie = contact_of(x);
    const vec3 step = vec3_load(x), n = tie.normal;
    vertex_tie bar = {0};
    vec3_add_to(x_bar,
                tie_force_adjoint(&tie, step, weigh_vec3(l, tie_state_at(&tie, step).force), &bar));
    const mat3 k = bar.stiffness;
    const vec3 turned = mat3_apply(k, n) + mat3_apply_transposed(k, n);
    vec3_add_to(x_bar + 3, bar.target);
    vec3_add_to(x_bar + 6, bar.normal + (tie.along - tie.across) * turned);
    x_bar[9] += bar.along + vec3_dot(turned, n) / 2;
    x_bar[10] += bar.across + k.x[0] + k.y[1] + k.z[2] - vec3_dot(turned, n) / 2;
    x_bar[11] += bar.friction;
}

static double potential_at(const vertex_tie *tie, vec3 step)
{
    const tie_state at = tie_state_at(tie, step);
    return vec3_dot(at.force, at.way) / 2;
}

static void a_contact_stays_in_the_cone_and_has_its_derivatives(void **state)
{
    (void)state;
    random_stream stream = {3};
    int seen[3] = {0};
    for (int trial = 0; trial < 60; trial++) {
        double x[TIE_NUMBERS];
        draw_contact(&stream, x);
        const vertex_tie tie = contact_of(x);
        const vec3 step = vec3_load(x), nudge = draw_vector(&stream, 1e-6);
        const tie_state at = tie_state_at(&tie, step);
        const double spare = tie.friction * vec3_dot(at.force, tie.normal) -
                             vec3_norm(vec3_reject(at.force, tie.normal));
        seen[at.mode]++;
        assert_true(at.mode == TIE_HOLDS ? spare > 0 : fabs(spare) < 1e-14);
        const double rise = potential_at(&tie, step + nudge) - potential_at(&tie, step - nudge);
        assert_true(fabs(rise / 2 + vec3_dot(at.force, nudge)) < 1e-13);
        const vec3 fall =
            tie_state_at(&tie, step - nudge).force - tie_state_at(&tie, step + nudge).force;
        assert_true(vec3_norm(fall / 2 - mat3_apply(tie_hessian(&tie, step), nudge)) < 1e-13);
        if (at.mode != TIE_OPEN)
            assert_adjoint(&(adjoint_check){"tie", force_pair, .x = x, .count = TIE_NUMBERS});
    }
    assert_true(seen[TIE_OPEN] && seen[TIE_HOLDS] && seen[TIE_SLIDES]);
}

// The vertex hangs on a spring, under the load that the linear solve has balanced.
static void a_correction_balances_a_lone_vertex(void **state)
{
    (void)state;
    random_stream stream = {4};
    int moved = 0;
    for (int trial = 0; trial < 100; trial++) {
        double x[TIE_NUMBERS];
        draw_contact(&stream, x);
        const vertex_tie tie = contact_of(x);
        const vec3 step = vec3_load(x), change = draw_vector(&stream, 1);
        const mat3 spring = tie_matrix(tie.normal, 0.7, 0.3);
        const mat3 block = mat3_add(spring, tie_hessian(&tie, step));
        const vec3 load = mat3_apply(block, change) - tie_state_at(&tie, step).force;
        const vec3 correction = tie_correction(&tie, step, change, block),
                   way = change + correction;
        const vec3 force = load + tie_state_at(&tie, step + way).force - mat3_apply(spring, way);
        assert_close(vec3_norm(force), 0, 1e-12);
        moved += vec3_norm(correction) > 0.01;
    }
    assert_true(moved > 30);
}

SUITE(vertices, cmocka_unit_test(a_correction_balances_a_lone_vertex),
      cmocka_unit_test(a_contact_stays_in_the_cone_and_has_its_derivatives))
