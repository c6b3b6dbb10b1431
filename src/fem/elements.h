// What a kind of element gives the integrators, which know it by these calls alone;
// adjoint/fem/elements.h is the other half.
//
// The elements of a body have the potential
//   Psi(x, y) = U(x) + (1 / h) sum of V beta W(e(x) - e(y)),
// where U is the stored energy, and the second term is Rayleigh's damping: W is the energy of a
// small strain, and e a strain that is blind to spin if U is. An implicit substep takes x at its
// end and y at its start; an explicit one takes x at its start and y = x - h v.
#ifndef FEM_ELEMENTS_H
#define FEM_ELEMENTS_H

#include "src/fem/properties.h"
#include "src/math/sparse.h"

typedef struct {
    const vec3 *positions;     // x [m]
    const vec3 *previous;      // y [m]; NULL leaves the damping out
    double substep;            // h [s]
    const double *activations; // of each group
    int threads;
    arena *scratch; // a call that finds no room leaves it `failed`, which the caller checks
} element_state;

// Each has nine numbers for each element, by rows, but von Mises', which has one. All are in Pa and
// in the world's axes, and leave the damping out.
typedef enum {
    STRESS_CAUCHY,
    STRESS_KIRCHHOFF,
    STRESS_PIOLA,
    STRESS_VON_MISES,
    STRESS_COUNT
} stress_measure;

// NULL where a measure is not wanted. The same struct holds the cotangents.
typedef struct {
    double *of[STRESS_COUNT];
    double *tensions; // [N] of bars alone
} element_stresses;

// No result may depend on the threads. All is finite at inverted and at collapsed elements.
typedef struct {
    // The constant part, such as the elements' order and the hinges. Unless the body is explicit
    // it fills `pattern`, which has the vertices as its nodes and is symmetric with a width of 3.
    // The mesh's indices are in range.
    pb_status (*create)(const fem_body_description *body, load_report *report,
                        sparse_pattern *pattern, const void **layout);

    // Room for one simulation's derived constants. NULL if there is no memory.
    void *(*instance_new)(const void *layout, arena *memory);

    // Derives them, and adds to the vertices' masses [kg]. The parameters stay where they are, and
    // their values are in range. Fails, naming the element and the body, if one is flat or
    // inverted at rest, or has no direction for its fibre. Loading calls it too.
    pb_status (*prepare)(void *instance, const element_parameters *parameters, double *masses,
                         pb_error *error);

    // [s] for the explicit integrator, damping included, with a margin for stiffening.
    double (*stable_substep)(const void *instance, const double *masses, arena *scratch);

    // Adds dPsi/dx [N], and sets `potential` [J] unless it is NULL. Small strains must not lose it
    // to cancellation. `gradient` may be NULL too.
    void (*evaluate)(const void *instance, const element_state *state, vec3 *gradient,
                     double *potential);

    // Adds d2Psi/dx2 to a matrix of the pattern: exactly, or with each element's part made positive
    // semidefinite.
    void (*add_hessian)(const void *instance, const element_state *state, bool is_clamped,
                        double *matrix);

    // Whether that matrix depends on the parameters alone.
    bool (*is_linear)(const void *layout);

    void (*stresses)(const void *instance, const element_state *state,
                     const element_stresses *stresses);

    // [J] of the terms that do cancel in the potential, as an extension's may. NULL if none can.
    double (*cancelled_energy)(const void *instance);
} element_kind;

extern const element_kind solid_elements, bar_elements, cloth_elements;

#endif
