#include "src/geometry/distance_ellipsoid.h"

// A point is kept this share of the least radius off the plane across it, which picks a side.
#define NUDGE 1e-14

enum { MOST_ITERATIONS = 100 };

// With u = t + min e^2, 1 / |e g| is concave and rises, so Newton's method climbs to the root from
// any u below it.
ellipsoid_foot ellipsoid_closest(vec3 size, vec3 point)
{
    const vec3 e = vec3_make(larger(size[0], TINY), larger(size[1], TINY), larger(size[2], TINY));
    const int least = e[2] <= smaller(e[0], e[1]) ? 2 : e[1] <= e[0] ? 1 : 0;
    const double least_square = e[least] * e[least];
    const bool is_nudged = fabs(point[least]) < NUDGE * e[least];
    if (is_nudged) point[least] = NUDGE * e[least];
    const vec3 spreads = e * e - least_square * vec3_make(1, 1, 1), scaled = e * point;
    const vec3 starts = wide_absolute(scaled) - spreads;
    double u = larger(starts[0], larger(starts[1], starts[2]));
    vec3 inverses = vec3_make(1, 1, 1) / (spreads + u);
    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const vec3 y = scaled * inverses;
        const double square = vec3_dot(y, y);
        const double step = (sqrt(square) - 1) * square / vec3_dot(y * y, inverses);
        if (!(step > 0)) break;
        u += step;
        inverses = vec3_make(1, 1, 1) / (spreads + u);
        if (step < 1e-9 * u) break;
    }
    return (ellipsoid_foot){e, point * inverses, inverses, u - least_square,
                            is_nudged && u < 1e-8 * least_square};
}
