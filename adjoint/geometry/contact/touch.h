#ifndef ADJOINT_GEOMETRY_CONTACT_TOUCH_H
#define ADJOINT_GEOMETRY_CONTACT_TOUCH_H

#include "adjoint/math/mat3.h"
#include "src/geometry/contact/touch.h"

// Adds one point's derivatives to both shapes'. `found` is that point, from touch_find. The axes'
// cotangents are right along rotations, which is all that axes can do.
void touch_find_adjoint(shape_type first_type, const shape *first, shape_type second_type,
                        const shape *second, const touch *found, touch found_bar, shape *first_bar,
                        shape *second_bar);

void touch_plane_adjoint(const shape *plane, shape_type type, const shape *other,
                         const touch *found, touch found_bar, shape *plane_bar, shape *other_bar);
void touch_round_adjoint(shape_type first_type, const shape *first, shape_type second_type,
                         const shape *second, const touch *found, touch found_bar, shape *first_bar,
                         shape *second_bar);
void touch_solid_adjoint(const shape *sphere, shape_type type, const shape *solid,
                         const touch *found, touch found_bar, shape *sphere_bar, shape *solid_bar);

// Moves the position's cotangent into those of the normal and the distance, and returns the
// radius's. The centre's is the position's own.
static inline double touch_from_ball_adjoint(double radius, vec3 normal, double distance,
                                             touch *found_bar)
{
    const double along_bar = vec3_dot(found_bar->position, normal);
    found_bar->normal += (radius + distance / 2) * found_bar->position;
    found_bar->distance += along_bar / 2;
    return along_bar;
}

void touch_axes_adjoint(vec3 normal, vec3 hint, mat3 axes_bar, vec3 *normal_bar, vec3 *hint_bar);

#endif
