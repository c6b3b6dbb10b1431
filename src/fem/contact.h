// The contact of an implicit or static body's vertex with an obstacle that does not yield.
//
// The vertex slips by s = u - h v_surface, so the obstacle can stay where it was at the substep's
// start. At the depth d = margin - distance(x + s) it is pushed out with
//   N = k d^2 / (2 w) up to d = w, the softness, and k (d - w / 2) beyond.
// Friction is lagged (Li and others, 2020): with N0 and the normal of the start, and t the slip
// across that normal, it is mu N0 f(|t|) against t. The f is that of stiction.h, whose e is h
// times the stiction speed. Both forces have a potential.
#ifndef FEM_CONTACT_H
#define FEM_CONTACT_H

#include "src/geometry/distance.h"
#include "src/geometry/obstacle.h"

typedef struct {
    double stiffness; // k [N/m]
    double margin;    // [m]
    double stiction;  // e [m]
    double substep;   // h [s]
} penalty_law;

// All zero where the vertex is clear.
typedef struct {
    surface_distance found;
    double depth, force; // d, N
    double slope;        // dN/dd
} penalty_push;

typedef struct {
    vec3 arm;                // from the carrier's centre to the vertex at the start
    vec3 slip, tangent;      // s, t
    penalty_push start, end; // at x and at x + s
    double distance;         // |t|
    double drag;             // f(|t|) / |t|
    double bend;             // its derivative, over |t|
    double grip;             // mu N0
} vertex_touch;

// Returns whether the vertex touches at the start or at the end.
bool penalty_find(const penalty_law *law, const obstacle *target, const carrier *owner,
                  vec3 position, vec3 step, vertex_touch *touch);

// [J]
double penalty_potential(const penalty_law *law, const obstacle *target, const vertex_touch *touch);

// [N] the potential's derivative by the step, and so the force on the obstacle.
static inline vec3 penalty_gradient(const vertex_touch *own)
{
    return own->grip * own->drag * own->tangent - own->end.force * own->end.found.normal;
}

// The forces that Newton's method expects at its solution. It does far better with these as
// unknowns of their own (Chan, Golub and Mulet, 1999). Without them it sees no resistance along a
// slide, and shoots through the narrow range where a vertex sticks; and it leaves a deep overlap by
// halves.
typedef struct {
    vec3 share;  // friction over the grip, at most 1 long
    double push; // N
} expected_forces;

static inline expected_forces present_forces(const vertex_touch *own)
{
    return (expected_forces){own->drag * own->tangent, own->end.force};
}

// Positive semidefinite. With the present forces it is the gradient's derivative, but for the
// surface's curvature.
mat3 penalty_hessian(const penalty_law *law, const obstacle *target, const vertex_touch *touch,
                     expected_forces expected);

// By that matrix, after the step has changed by `change`.
expected_forces forces_after(const penalty_law *law, const obstacle *target,
                             const vertex_touch *touch, expected_forces expected, vec3 change);

// Nearly what penalty_hessian leaves out, from the normals at two points beside the vertex. It is
// for Newton's matrix; the adjoint has the exact one.
mat3 penalty_curvature_estimate(const obstacle *target, vec3 position, const vertex_touch *touch,
                                double edge);

#endif
