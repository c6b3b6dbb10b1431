#ifndef ADJOINT_FEM_CONTACT_H
#define ADJOINT_FEM_CONTACT_H

#include "adjoint/geometry/obstacle.h"
#include "src/fem/contact.h"

typedef struct {
    obstacle_bar *target;
    carrier *owner;
    double *stiffness;
    vec3 *position;
} touch_bar;

// Of touch_find and touch_gradient. Returns the step's cotangent, and adds to the others.
vec3 touch_gradient_adjoint(const penalty_law *law, const obstacle *target, const carrier *owner,
                            vec3 position, const vertex_touch *touch, vec3 gradient_bar,
                            const touch_bar *bar);

// Of the arm alone.
static inline void touch_arm_adjoint(vec3 arm_bar, const touch_bar *bar)
{
    *bar->position += arm_bar;
    bar->owner->center -= arm_bar;
}

// What touch_hessian leaves out: -N times the normal's derivative. `unused` is room for a height
// field's cotangents.
mat3 touch_curvature(const obstacle *target, vec3 position, const vertex_touch *touch,
                     height_field_bar unused);

#endif
