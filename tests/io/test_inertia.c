// Masses of shapes against sums over points, and principal axes against their tensors.
#include "src/io/inertia.h"
#include "tests/io/reading.h"

static bool is_inside(shape_type type, vec3 size, vec3 at)
{
    const double across = hypot(at[0], at[1]);
    switch (type) {
    case SHAPE_SPHERE: return vec3_norm(at) < size[0];
    case SHAPE_CAPSULE: return hypot(across, larger(at[2] - size[1], 0)) < size[0];
    case SHAPE_ELLIPSOID:
        return hypot(hypot(at[0] / size[0], at[1] / size[1]), at[2] / size[2]) < 1;
    case SHAPE_CYLINDER: return across < size[0] && at[2] < size[1];
    default: return at[0] < size[0] && at[1] < size[1] && at[2] < size[2];
    }
}

// The three moments and the mass, at unit density.
static wide integrals(shape_type type, vec3 size, bool is_shell)
{
    return shape_measure(type, size, is_shell) *
           (shape_moments(type, size, is_shell) + (wide){0, 0, 0, 1});
}

static void assert_relatively_near(wide got, wide wanted, double tolerance)
{
    for (int i = 0; i < 4; i++) assert_true(fabs(got[i] / wanted[i] - 1) < tolerance);
}

// The points are multiples of irrational steps, which fill an octant evenly.
static void solids_equal_sums_over_points(void **state)
{
    (void)state;
    enum { POINTS = 300000 };
    const vec3 size = vec3_make(1, 1.5, 2), reach = vec3_make(1, 1.5, 2.5);
    for (shape_type type = SHAPE_SPHERE; type <= SHAPE_BOX; type++) {
        wide sum = {0};
        for (int i = 0; i < POINTS; i++) {
            const vec3 at =
                reach * vec3_make(fmod(i * sqrt(2), 1), fmod(i * sqrt(3), 1), fmod(i * sqrt(5), 1));
            const vec3 s = at * at;
            if (is_inside(type, size, at)) sum += (wide){s[1] + s[2], s[0] + s[2], s[0] + s[1], 1};
        }
        const double share = 8 * reach[0] * reach[1] * reach[2] / POINTS;
        assert_relatively_near(integrals(type, size, false), share * sum, 5e-3);
    }
}

static void shells_are_the_growth_of_solids(void **state)
{
    (void)state;
    const double step = 1e-5;
    const vec3 size = vec3_make(1, 1.5, 2);
    for (shape_type type = SHAPE_SPHERE; type <= SHAPE_BOX; type++) {
        const vec3 growth = step * vec3_make(1, type != SHAPE_CAPSULE, 1);
        wide layer =
            (integrals(type, size + growth, false) - integrals(type, size - growth, false)) /
            (2 * step);
        const wide shell = integrals(type, size, true);
        // Longer radii do not make a layer of even thickness: only the shape of its mass is taken.
        if (type == SHAPE_ELLIPSOID) layer *= shell[3] / layer[3];
        assert_relatively_near(shell, layer, 1e-6);
    }
    const double area = shape_measure(SHAPE_ELLIPSOID, vec3_make(2, 2, 2), true);
    assert_values(&area, 16 * PI);
}

static void principal_axes_give_the_tensor_back(void **state)
{
    (void)state;
    const vec3 diagonals[] = {{1, 2, 3}, {2, 2, 1}, {1, 2, 1}, {2, 2, 2}};
    for (int i = 0; i < 400; i++) {
        const quat turn = quat_exp(vec3_make(sin(i), sin(2 * i), sin(3 * i)) * 2);
        const mat3 tensor = mat3_rotate(quat_to_mat3(turn), mat3_diagonal(diagonals[i % 4]));
        vec3 moments;
        quat axes;
        principal_axes(tensor, &moments, &axes);
        const mat3 again = mat3_rotate(quat_to_mat3(axes), mat3_diagonal(moments));
        assert_true(vec3_norm(again.x - tensor.x) + vec3_norm(again.y - tensor.y) +
                        vec3_norm(again.z - tensor.z) <
                    1e-12);
        assert_true(moments[0] > moments[1] - 1e-12 && moments[1] > moments[2] - 1e-12);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_equal_sums_over_points),
        cmocka_unit_test(shells_are_the_growth_of_solids),
        cmocka_unit_test(principal_axes_give_the_tensor_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
