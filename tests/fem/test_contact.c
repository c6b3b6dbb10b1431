// The contact of implicit bodies, for one vertex.
#include "adjoint/fem/contact.h"
#include "tests/support/differences.h"

enum {
    POSITION = 0,
    STEP = 3,
    CENTER = 6,
    SIZE = 9,
    VELOCITY = 12,
    SPIN = 15,
    STIFFNESS = 18,
    FRICTION,
    SOFTNESS,
    LENGTH
};

typedef struct {
    penalty_law law;
    obstacle target;
    carrier owner;
    vec3 position;
    vertex_touch touch;
} meeting;

static meeting meet(const double *x, double stiction)
{
    const vec3 center = vec3_load(x + CENTER);
    meeting m = {{x[STIFFNESS], 0.01, stiction, 0.1},
                 {{{center, MAT3_IDENTITY, vec3_load(x + SIZE)}, .type = SHAPE_ELLIPSOID},
                  x[FRICTION],
                  .softness = x[SOFTNESS]},
                 {center, .motion = {vec3_load(x + SPIN), vec3_load(x + VELOCITY)}},
                 .position = vec3_load(x + POSITION)};
    assert_true(
        penalty_find(&m.law, &m.target, &m.owner, m.position, vec3_load(x + STEP), &m.touch));
    return m;
}

static void touch_pair(const void *stiction, const double *x, double *x_bar, loss *l)
{
    const meeting m = meet(x, *(const double *)stiction);
    obstacle_bar target_bar = {0};
    carrier owner_bar = {0};
    vec3 position_bar = VEC3_ZERO;
    const penalty_bar bar = {&target_bar, &owner_bar, x_bar + STIFFNESS, &position_bar};
    vec3_add_to(x_bar + STEP,
                penalty_gradient_adjoint(&m.law, &m.target, &m.owner, m.position, &m.touch,
                                         weigh_vec3(l, penalty_gradient(&m.touch)), &bar));
    vec3_add_to(x_bar + POSITION, position_bar);
    vec3_add_to(x_bar + CENTER, owner_bar.center + target_bar.shape.position);
    vec3_add_to(x_bar + SIZE, target_bar.shape.size);
    vec3_add_to(x_bar + VELOCITY, owner_bar.motion.linear);
    vec3_add_to(x_bar + SPIN, owner_bar.motion.angular);
    x_bar[FRICTION] += target_bar.friction;
    x_bar[SOFTNESS] += target_bar.softness;
}

// The gradient is the potential's derivative, and the Hessian with the curvature the gradient's.
static void derivatives_pair(const void *stiction, const double *x, double *x_bar, loss *l)
{
    const meeting m = meet(x, *(const double *)stiction);
    const mat3 exact =
        mat3_add(penalty_hessian(&m.law, &m.target, &m.touch, present_forces(&m.touch)),
                 penalty_curvature(&m.target, m.position, &m.touch, (height_field_bar){0}));
    const double potential_bar = weigh(l, penalty_potential(&m.law, &m.target, &m.touch));
    vec3_add_to(x_bar + STEP, potential_bar * penalty_gradient(&m.touch) +
                                  mat3_apply(exact, weigh_vec3(l, penalty_gradient(&m.touch))));
}

// Sticking and sliding, within the softness and beyond it.
static void touches_have_their_derivatives(void **state)
{
    (void)state;
    double x[LENGTH] = {0.5, 0.4, 0.5, 0.02, -0.03, 0.01, 0.02, 0.01, -0.01, 1,  0.8,
                        0.9, 0.1, 0.2, -0.1, 0.3,   -0.2, 0.1,  20,   0.6,   0.3};
    bool is_held[LENGTH];
    for (int i = 0; i < LENGTH; i++) is_held[i] = i < STEP || i >= CENTER;
    for (int k = 0; k < 4; k++) {
        const double stiction = k % 2 ? 1e-3 : 0.5;
        x[SOFTNESS] = k / 2 ? 0.01 : 0.3;
        const vertex_touch touch = meet(x, stiction).touch;
        assert_int_equal(touch.distance > stiction, k % 2);
        assert_int_equal(touch.end.depth > x[SOFTNESS], k / 2);
        assert_adjoint(&(adjoint_check){"touch", touch_pair, &stiction, x, .count = LENGTH});
        assert_adjoint(&(adjoint_check){"its derivatives", derivatives_pair, &stiction, x, LENGTH,
                                        .is_held = is_held});
    }
}

static void sliding_friction_is_coulombs(void **state)
{
    (void)state;
    // 0.1 m deep in a ball with no softness, and sliding along x.
    const double x[LENGTH] = {
        [POSITION + 2] = 0.91, [STEP] = 1e-6, [SIZE] = 1, 1, 1, [STIFFNESS] = 20, 0.5};
    const vertex_touch touch = meet(x, 1e-7).touch;
    const vec3 gradient = penalty_gradient(&touch);
    assert_close(gradient[2], -2, 1e-9);
    assert_close(gradient[0], 1, 1e-5);
}

SUITE(fem, cmocka_unit_test(touches_have_their_derivatives),
      cmocka_unit_test(sliding_friction_is_coulombs))
