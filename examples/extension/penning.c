// A Penning trap: a quadrupole holds a charge along z, and a magnetic field keeps it from escaping
// sideways. With r = x - centre,
//   a = axial^2 (r_x / 2, r_y / 2, -r_z) + v x cyclotron.
#include <math.h>

#include "example.h"

enum { AXIAL, CYCLOTRON, CENTRE = CYCLOTRON + 3 };

static const pb_parameter parameters[] = {
    {sizeof(pb_parameter), "axial", "1/s", .lower = 0, .upper = INFINITY, .initial = {1}},
    {sizeof(pb_parameter), "cyclotron", "1/s", .length = 3},
    {sizeof(pb_parameter), "centre", "m", .length = 3},
};

static const double QUADRUPOLE[3] = {0.5, 0.5, -1};

static void add_cross(const double a[3], const double b[3], double sum[3])
{
    for (int i = 0; i < 3; i++)
        sum[i] += a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static void accelerate(const pb_force_query *at, double acceleration[3])
{
    const double *p = at->parameters;
    for (int i = 0; i < 3; i++)
        acceleration[i] = p[AXIAL] * p[AXIAL] * QUADRUPOLE[i] * (at->position[i] - p[CENTRE + i]);
    add_cross(at->velocity, p + CYCLOTRON, acceleration);
}

static void accelerate_adjoint(const pb_force_query *at, const double acceleration_bar[3],
                               pb_force_bar *bar)
{
    const double *p = at->parameters;
    for (int i = 0; i < 3; i++) {
        const double share = p[AXIAL] * QUADRUPOLE[i] * acceleration_bar[i];
        bar->parameters[AXIAL] += 2 * share * (at->position[i] - p[CENTRE + i]);
        bar->parameters[CENTRE + i] -= share * p[AXIAL];
        bar->position[i] += share * p[AXIAL];
    }
    add_cross(p + CYCLOTRON, acceleration_bar, bar->velocity);
    add_cross(acceleration_bar, at->velocity, bar->parameters + CYCLOTRON);
}

const pb_force penning_force = {.size = sizeof(pb_force),
                                .name = "penning",
                                .parameters = parameters,
                                .parameter_count = 3,
                                .acceleration = accelerate,
                                .adjoint = accelerate_adjoint};
