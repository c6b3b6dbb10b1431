// The mass and inertia of primitive shapes, and of bodies made of several.
#ifndef IO_INERTIA_H
#define IO_INERTIA_H

#include <stdbool.h>

#include "src/geometry/shape.h"
#include "src/io/pose.h"

typedef struct {
    double mass;  // [kg]
    vec3 moments; // [kg m^2] about the principal axes
    pose frame;   // the centre of mass and those axes
} mass_part;

// The volume [m^3], or for a shell the area [m^2]. Zero for a plane.
double shape_measure(shape_type type, vec3 size, bool is_shell);

// The moments about the shape's own axes, for a unit mass [m^2].
vec3 shape_moments(shape_type type, vec3 size, bool is_shell);

// From the entries xx, yy, zz, xy, xz and yz.
static inline mat3 symmetric_tensor(const double *entries)
{
    return (mat3){vec3_make(entries[0], entries[3], entries[4]),
                  vec3_make(entries[3], entries[1], entries[5]),
                  vec3_make(entries[4], entries[5], entries[2])};
}

// The principal moments of a symmetric tensor, largest first, and their axes. NaN if it overflows.
void principal_axes(mat3 tensor, vec3 *moments, quat *orientation);

// The same, but products of inertia and differences between moments up to `slack` count as zero.
void principal_axes_within(mat3 tensor, double slack, vec3 *moments, quat *orientation);

// The whole of one or more parts that have mass. A lone part keeps its own axes and their order.
mass_part mass_combine(const mass_part *parts, int count);

#endif
