// Quaternions, sines and spatial algebra, and their adjoints.
#include "adjoint/math/quat.h"
#include "adjoint/math/spatial.h"
#include "src/math/trigonometry.h"
#include "tests/support/differences.h"

// The series of exp end at an angle of 0.01, and those of log at 2 atan 0.01.
static const double ANGLES[] = {0,         1e-9,      1e-4, 0.0099999, 0.01, 0.0100001,
                                0.0199992, 0.0199994, 0.03, 1,         3.1};

static void exp_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const vec3 r = vec3_load(x);
    vec3_add_to(x_bar, quat_exp_adjoint(r, weigh_wide(l, quat_exp(r))));
}

static void log_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const quat q = wide_load(x);
    quat_add_to(x_bar, quat_log_adjoint(q, weigh_vec3(l, quat_log(q))));
}

static void exp_and_log_hold_on_both_sides_of_their_series(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (size_t i = 0; i < COUNT(ANGLES); i++) {
        const vec3 axis = vec3_normalize(draw_vector(&stream, 1));
        const quat q = quat_from_axis_angle(axis, ANGLES[i]);
        assert_close(quat_norm(quat_exp(ANGLES[i] * axis) - q), 0, 3e-16);
        double x[4];
        vec3_store(x, ANGLES[i] * axis);
        assert_adjoint(&(adjoint_check){"exp", exp_pair, .x = x, .count = 3});
        for (int sign = -1; sign <= 1; sign += 2) {
            wide_store(x, sign * 1.7 * q);
            assert_close(vec3_norm(quat_log(wide_load(x)) - ANGLES[i] * axis), 0,
                         1e-15 * ANGLES[i]);
            assert_adjoint(&(adjoint_check){"log", log_pair, .x = x, .count = 4});
        }
    }
}

// Differences cannot see the series' last terms; the chain rule through log(exp r) = r can.
static void the_adjoints_of_exp_and_log_undo_each_other(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (size_t i = 0; i < COUNT(ANGLES); i++) {
        const vec3 r = ANGLES[i] * vec3_normalize(draw_vector(&stream, 1));
        const vec3 r_bar = draw_vector(&stream, 1);
        const vec3 back = quat_exp_adjoint(r, quat_log_adjoint(quat_exp(r), r_bar));
        assert_close(vec3_norm(back - r_bar), 0, 1e-14);
    }
}

static void normalize_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const quat q = wide_load(x);
    const vec3 v = vec3_load(x + 4);
    quat_add_to(x_bar, normalize_adjoint(q, weigh_wide(l, quat_normalize(q))));
    vec3_add_to(x_bar + 4, normalize_adjoint(v, weigh_vec3(l, vec3_normalize(v))));
}

static void products_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const quat a = wide_load(x), b = wide_load(x + 4);
    const vec3 u = vec3_load(x), v = vec3_load(x + 4);
    quat a_bar = {0}, b_bar = {0};
    quat_multiply_adjoint(a, b, weigh_wide(l, quat_multiply(a, b)), &a_bar, &b_bar);
    vec3_cross_adjoint(u, v, weigh_vec3(l, vec3_cross(u, v)), &a_bar, &b_bar);
    quat_add_to(x_bar, a_bar);
    quat_add_to(x_bar + 4, b_bar);
}

// A rotation acts on a vector, on it backwards, and on a symmetric matrix.
static void turn_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const quat q = wide_load(x);
    const vec3 v = vec3_load(x + 4);
    const mat3 rotation = quat_to_mat3(quat_normalize(q));
    const mat3 turned = mat3_rotate(rotation, mat3_diagonal(vec3_make(1, 2, 4)));
    mat3 rotation_bar = {0};
    vec3_add_to(x_bar + 4, mat3_apply_adjoint(rotation, v, weigh_vec3(l, mat3_apply(rotation, v)),
                                              &rotation_bar));
    const vec3 back_bar = weigh_vec3(l, mat3_apply_transposed(rotation, v));
    vec3_add_to(x_bar + 4, mat3_apply_transposed_adjoint(rotation, v, back_bar, &rotation_bar));
    const vec3 turn_bar = mat3_turn_adjoint(rotation, rotation_bar) +
                          mat3_rotate_adjoint(turned, weigh_mat3(l, turned));
    quat_add_to(x_bar, quat_turn_adjoint(q, mat3_apply_transposed(rotation, turn_bar)));
}

static void inertia_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const inertia body = {
        vec3_load(x), {vec3_load(x + 3), vec3_load(x + 6), vec3_load(x + 9)}, x[12]};
    const spatial motion = {vec3_make(0.3, -1, 2), vec3_make(0.7, 0.2, -0.4)};
    inertia bar = {0};
    inertia_product_adjoint(&body, weigh_spatial(l, inertia_apply(&body, motion)), motion, &bar);
    const vec3 parts[] = {bar.center, bar.rotational.x, bar.rotational.y, bar.rotational.z};
    for (size_t i = 0; i < COUNT(parts); i++) vec3_add_to(x_bar + 3 * i, parts[i]);
    x_bar[12] += bar.mass;
}

static void clamp_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const double range[2] = {x[1] - 1, x[2] + 1};
    const double y_bar = weigh(l, clamp(3 * x[0], range[0], range[1]));
    x_bar[0] += 3 * clamp_adjoint(3 * x[0], range, y_bar, x_bar + 1);
}

static void small_adjoints_match_differences(void **state)
{
    (void)state;
    double x[13];
    const adjoint_check checks[] = {{"normalize", normalize_pair, .x = x, .count = 7},
                                    {"products", products_pair, .x = x, .count = 8},
                                    {"turn", turn_pair, .x = x, .count = 7},
                                    {"inertia", inertia_pair, .x = x, .count = 13},
                                    {"clamp", clamp_pair, .x = x, .count = 3}};
    random_stream stream = {3};
    for (int draw = 0; draw < 20; draw++) {
        draw_numbers(&stream, 1, x, COUNT(x));
        for (size_t i = 0; i < COUNT(checks); i++) assert_adjoint(&checks[i]);
    }
}

static void wide_sines_match_the_c_library(void **state)
{
    (void)state;
    const double sizes[] = {1e-8, 1e-2, 4, 100, 4e5, 2e6, 1e15, 1e300};
    random_stream stream = {4};
    for (int draw = 0; draw < 20000; draw++) {
        wide x, sine, versine;
        for (int lane = 0; lane < WIDE_LANES; lane++)
            x[lane] = sizes[draw_index(&stream, COUNT(sizes))] * random_between(&stream, -1, 1);
        if (draw < 100) x[0] = (draw - 50) * PI / 2;
        wide_sine_versine(x, &sine, &versine);
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            const double size = smaller(fabs(x[lane]), 1), half = sin(x[lane] / 2);
            assert_close(sine[lane] - sin(x[lane]), 0, 1e-15 * size);
            assert_close(versine[lane] - 2 * half * half, 0, 2e-15 * size * size);
        }
    }
    wide sine, versine;
    wide_sine_versine((wide){NAN, INFINITY, 1, 0}, &sine, &versine);
    assert_true(isnan(sine[0]) && isnan(sine[1]) && sine[3] == 0 && versine[3] == 0);
    assert_close(sine[2], sin(1), 1e-15);
}

SUITE(math, cmocka_unit_test(exp_and_log_hold_on_both_sides_of_their_series),
      cmocka_unit_test(the_adjoints_of_exp_and_log_undo_each_other),
      cmocka_unit_test(small_adjoints_match_differences),
      cmocka_unit_test(wide_sines_match_the_c_library))
