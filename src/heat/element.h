// One element's matrices, by Galerkin's method with streamline upwinding (SUPG).
#ifndef HEAT_ELEMENT_H
#define HEAT_ELEMENT_H

#include "src/heat/sample.h"

// The same struct holds the cotangents.
typedef struct {
    element_type kind;
    bool is_advected;
    vec3 rest[MOST_ELEMENT_NODES];     // [m]
    vec3 velocity[MOST_ELEMENT_NODES]; // u [m/s], if it is advected
    double conductivity;               // k [W/(m K)]
    double capacity;                   // c [J/(m^3 K)]
    double section;                    // a rod's area [m^2], a plate's thickness [m], or 1
    double delay;                      // tau [s]; 0 without upwinding
} heat_element;

// The test functions at a point: W_a = phi_a + tau u . grad phi_a. They sum to 1, so heat is kept.
typedef struct {
    vec3 velocity;
    double drifts[MOST_ELEMENT_NODES]; // [1/s] u . grad phi_a
    double tests[MOST_ELEMENT_NODES];
} weighting;

static inline void weighting_at(const heat_element *e, const sample *s, weighting *w)
{
    w->velocity = e->is_advected ? sample_blend(s, e->velocity) : VEC3_ZERO;
    for (int a = 0; a < s->count; a++) {
        w->drifts[a] = vec3_dot(w->velocity, s->gradients[a]);
        w->tests[a] = s->values[a] + e->delay * w->drifts[a];
    }
}

// Rows go with test functions.
typedef struct {
    double conductance[MOST_ELEMENT_NODES][MOST_ELEMENT_NODES]; // [W/K]
    double capacity[MOST_ELEMENT_NODES][MOST_ELEMENT_NODES];    // [J/K]
    double volumes[MOST_ELEMENT_NODES];                         // [m^3] the integrals of phi_a
} element_matrices;

// The integrals over the element's volume of
//   K_ab = k grad phi_a . grad phi_b + c W_a u . grad phi_b - k (W_a - phi_a) lap phi_b,
//   M_ab = c W_a phi_b.
void element_integrate(const heat_element *e, quadrature_rule rule, element_matrices *m);

// tau = (h / 2|u|) (coth Pe - 1 / Pe), with Pe = |u| h / (2 alpha) and alpha = k / c, which makes
// linear segments exact at their nodes. The velocity is that at the centre, and h is the spacing
// of the nodes along it.
double element_delay(const heat_element *e);

// The steps of that, which its adjoint shares. Below a Peclet number of about 0.01, h turns into a
// mean over all directions: so tau is smooth where u passes through zero.
typedef struct {
    sample corners; // of the linear element, at its centre
    vec3 velocity, centre;
    double rate_scale, size_scale;
    double diffusivity; // alpha [m^2/s]
    double rate;        // [1/s^2] (2 |u| / h)^2
    double speed;       // [m^2/s^2] the square of u's part along the element
    double size;        // [m^2] the mean h^2
    double floor;       // [m^2/s^2] the square of the speed where h turns into the mean
    double time;        // [s] h^2 / (4 alpha)
} delay_terms;

void find_delay_terms(const heat_element *e, delay_terms *d);

// (coth Pe - 1 / Pe) / Pe from Pe^2, in which it is analytic, and its slope.
double upwind_factor(double square, double *slope);

#endif
