// Points within a few units in the last place of a line, circle, plane or sphere, where rounded
// determinants have any sign.
#include <math.h>

#include "src/geometry/predicates.h"
#include "src/math/random.h"
#include "tests/support/testing.h"

static int sign(double value)
{
    return (value > 0) - (value < 0);
}

static void sides_of_a_line_and_a_plane(void **state)
{
    (void)state;
    const double b[3] = {12.1, 12.1, 0.3}, c[3] = {24.7, 24.7, -5.1}, d[3] = {24.7, 24.7, 7.3};
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++) {
            const double a[3] = {0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53, 0.1};
            assert_int_equal(orient2d(a, b, c), sign(j - i));
            assert_int_equal(orient2d(c, b, a), sign(i - j));
            assert_int_equal(orient3d(a, b, c, d), sign(j - i));
            assert_int_equal(orient3d(d, b, c, a), sign(i - j));
        }
}

// The corners of a box are on one sphere, and those of a face on one circle, however they round.
static void sides_of_a_circle_and_a_sphere(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int trial = 0; trial < 200; trial++) {
        double low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = -exp(random_between(&stream, -20, 5));
            high[axis] = exp(random_between(&stream, -20, 5));
        }
        const double x[3] = {high[0], low[1], low[2]}, y[3] = {low[0], high[1], low[2]};
        const double z[3] = {low[0], low[1], high[2]};
        assert_int_equal(orient3d(low, x, y, z), 1);
        for (int inward = -1; inward <= 1; inward++) {
            const double far[3] = {nextafter(high[0], high[0] - inward), high[1], high[2]};
            assert_int_equal(incircle(low, x, y, far), inward);
            assert_int_equal(incircle(x, low, y, far), -inward);
            assert_int_equal(insphere(low, x, y, z, far), inward);
            assert_int_equal(insphere(x, low, y, z, far), -inward);
        }
    }
}

static void plain_cases_have_the_same_signs(void **state)
{
    (void)state;
    const double o[3] = {0}, x[3] = {1, 0, 0}, y[3] = {0, 1, 0}, z[3] = {0, 0, 1};
    const double inside[3] = {0.3, 0.2, 0.1}, outside[3] = {2, 3, 4};
    assert_int_equal(orient2d(o, x, y), 1);
    assert_int_equal(orient3d(o, x, y, z), 1);
    assert_int_equal(incircle(o, x, y, inside), 1);
    assert_int_equal(incircle(o, x, y, outside), -1);
    assert_int_equal(insphere(o, x, y, z, inside), 1);
    assert_int_equal(insphere(o, x, y, z, outside), -1);
}

SUITE(geometry, cmocka_unit_test(sides_of_a_line_and_a_plane),
      cmocka_unit_test(sides_of_a_circle_and_a_sphere),
      cmocka_unit_test(plain_cases_have_the_same_signs))
