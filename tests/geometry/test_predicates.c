// Points within a few units in the last place of a line or a circle, where rounded
// determinants have any sign.
#include <math.h>

#include "src/geometry/predicates.h"
#include "src/math/random.h"
#include "tests/support/testing.h"

static int sign(double value)
{
    return (value > 0) - (value < 0);
}

static void sides_of_a_line(void **state)
{
    (void)state;
    const double b[2] = {12.1, 12.1}, c[2] = {24.7, 24.7};
    for (int i = 0; i < 32; i++)
        for (int j = 0; j < 32; j++) {
            const double a[2] = {0.5 + i * 0x1p-53, 0.5 + j * 0x1p-53};
            assert_int_equal(orient2d(a, b, c), sign(j - i));
            assert_int_equal(orient2d(c, b, a), sign(i - j));
        }
}

// The corners of a rectangle are on one circle, however they round.
static void sides_of_a_circle(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int trial = 0; trial < 200; trial++) {
        double low[2], high[2];
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = -exp(random_between(&stream, -20, 5));
            high[axis] = exp(random_between(&stream, -20, 5));
        }
        const double x[2] = {high[0], low[1]}, y[2] = {low[0], high[1]};
        for (int inward = -1; inward <= 1; inward++) {
            const double far[2] = {nextafter(high[0], high[0] - inward), high[1]};
            assert_int_equal(incircle(low, x, y, far), inward);
            assert_int_equal(incircle(x, low, y, far), -inward);
        }
    }
}

static void plain_cases_have_the_same_signs(void **state)
{
    (void)state;
    const double o[2] = {0}, x[2] = {1, 0}, y[2] = {0, 1};
    const double inside[2] = {0.3, 0.2}, outside[2] = {2, 3};
    assert_int_equal(orient2d(o, x, y), 1);
    assert_int_equal(incircle(o, x, y, inside), 1);
    assert_int_equal(incircle(o, x, y, outside), -1);
}

SUITE(geometry, cmocka_unit_test(sides_of_a_line), cmocka_unit_test(sides_of_a_circle),
      cmocka_unit_test(plain_cases_have_the_same_signs))
