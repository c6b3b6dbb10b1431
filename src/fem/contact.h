// The contact of an implicit or static body's vertex with an obstacle that does not yield.
//
// The vertex slips by s = u - h v_surface, so the obstacle can stay where it was at the substep's
// start. At the depth d = margin - distance(x + s) it is pushed out with
//   N = k d^2 / (2 w) up to d = w, the softness, and k (d - w / 2) beyond.
// Friction is lagged (Li and others, 2020): with N0 and the normal of the start, and t the slip
// across that normal, it is mu N0 f(|t|) against t. Below e = h times the stiction speed
// f(y) = 2 y / e - y^2 / e^2, and above it 1. Both forces have a potential.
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
static inline vec3 penalty_gradient(const vertex_touch *touch)
{
    return touch->grip * touch->drag * touch->tangent - touch->end.force * touch->end.found.normal;
}

// Its derivative but for the surface's curvature, which leaves it positive semidefinite.
mat3 penalty_hessian(const vertex_touch *touch);

#endif
