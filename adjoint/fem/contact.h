#ifndef ADJOINT_FEM_CONTACT_H
#define ADJOINT_FEM_CONTACT_H

#include "adjoint/geometry/obstacle.h"
#include "src/fem/contact.h"

typedef struct {
    obstacle_bar *target;
    carrier *owner;
    double *stiffness;
    vec3 *position;
} penalty_bar;

// Of penalty_find and penalty_gradient. Returns the step's cotangent, and adds to the others.
vec3 penalty_gradient_adjoint(const penalty_law *law, const obstacle *target, const carrier *owner,
                              vec3 position, const vertex_touch *touch, vec3 gradient_bar,
                              const penalty_bar *bar);

// Of the arm alone.
static inline void penalty_arm_adjoint(vec3 arm_bar, const penalty_bar *bar)
{
    *bar->position += arm_bar;
    bar->owner->center -= arm_bar;
}

// What penalty_hessian leaves out: -N times the normal's derivative. `unused` is room for a height
// field's cotangents.
mat3 penalty_curvature(const obstacle *target, vec3 position, const vertex_touch *touch,
                       height_field_bar unused);

#endif
