// Rayleigh's damping, as kinds of element meet it.
#ifndef FEM_DAMPING_H
#define FEM_DAMPING_H

#include "src/fem/elements.h"

// 1 / h, or 0 where the state leaves the damping out.
static inline double damping_rate(const element_state *state)
{
    return state->previous ? 1 / state->substep : 0;
}

// Bounds on the sums of a vertex's rows in the matrices of stiffness [N/m] and damping [N s/m].
typedef struct {
    double elastic, viscous;
} vertex_stiffness;

// [s] The explicit integrator is stable while h^2 k + 2 h c <= 4 m at every vertex.
static inline double longest_stable_substep(const vertex_stiffness *sums, const double *masses,
                                            int vertex_count)
{
    double longest = INFINITY;
    for (int i = 0; i < vertex_count; i++) {
        const double c = sums[i].viscous;
        const double divisor = c + sqrt(c * c + 4 * sums[i].elastic * masses[i]);
        if (divisor > 0) longest = smaller(longest, 4 * masses[i] / divisor);
    }
    return longest;
}

#endif
