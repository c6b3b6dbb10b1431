// An element's basis and geometry at one point. The element may lie anywhere in space.
#ifndef HEAT_SAMPLE_H
#define HEAT_SAMPLE_H

#include "src/heat/mesh.h"
#include "src/math/quadrature.h"
#include "src/math/vec3.h"

typedef struct {
    int count, dimension;                // of nodes, and of the coordinates xi
    double values[MOST_ELEMENT_NODES];   // phi_a
    vec3 slopes[MOST_ELEMENT_NODES];     // d phi_a / d xi_i
    vec3 curvatures[MOST_ELEMENT_NODES]; // by xi_0 twice, by xi_1 twice, and by both
    vec3 tangents[3];                    // [m] t_i = dx / d xi_i
    vec3 duals[3];                       // [1/m] g_i, in the tangents' span: g_i . t_j = delta_ij
    vec3 gradients[MOST_ELEMENT_NODES];  // [1/m] of phi_a
    double measure;                      // [m^d] of a unit of xi
} sample;

// Where the coordinates xi range.
static inline quadrature_domain element_domain(element_type kind)
{
    return (quadrature_domain){element_dimension(kind), kind.type != CELL_QUADRILATERAL};
}

// Its gradients are the same at every point.
static inline bool is_affine(element_type kind)
{
    return element_nodes(kind) == element_dimension(kind) + 1;
}

const double *element_centre(element_type kind);

// Those of a node of a segment or a quadrilateral.
const double *node_coordinates(element_type kind, int node);

void sample_at(element_type kind, const vec3 *rest, const double at[3], sample *s);

// The same for a sample that is at another point of this element.
void sample_move(element_type kind, const vec3 *rest, const double at[3], sample *s);

static inline vec3 sample_blend(const sample *s, const vec3 *nodal)
{
    vec3 sum = VEC3_ZERO;
    for (int a = 0; a < s->count; a++) sum += s->values[a] * nodal[a];
    return sum;
}

// The Laplacians [1/m^2] of the basis along an element that is not affine:
//   l_a - (sum_b l_b x_b) . grad phi_a,  l_a = sum_ij (g_i . g_j) d^2 phi_a / d xi_i d xi_j.
void sample_laplacians(const sample *s, const vec3 *rest, double *laplacians);

// What multiplies the curvatures in l_a.
static inline vec3 sample_metric(const sample *s)
{
    const vec3 *g = s->duals;
    return vec3_make(vec3_dot(g[0], g[0]), vec3_dot(g[1], g[1]), 2 * vec3_dot(g[0], g[1]));
}

#endif
