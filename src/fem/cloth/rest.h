// One patch at rest, from which its constants follow.
#ifndef FEM_CLOTH_REST_H
#define FEM_CLOTH_REST_H

#include "src/fem/cloth/cloth.h"

typedef struct {
    vec3 edges[2];       // [m] from corner 0 to corners 1 and 2
    vec3 cross;          // of those
    double area;         // [m^2]
    vec3 normal;         // of unit length
    vec3 laid_fibre;     // the fibre's part in the triangle's plane
    vec3 threads[2];     // the warp and the weft, of unit length
    double slopes[2][2]; // P, the inverse of the edges' coordinates along those
} rest_triangle;

// Where the triangle is flat or the fibre is its normal, the later members are not numbers.
rest_triangle rest_triangle_of(const vec3 *rest, const int *corners, vec3 fibre);

// K = B A w_i w_j G_ij. G starts as the squared cosines between the edges. A free edge turns as it
// likes, so it is then eliminated.
typedef struct {
    vec3 edges[3], reaches[3];   // from each edge's start to its end, and to its wing
    double lengths[3], areas[3]; // of each edge, and of both triangles at it
    double weights[3];           // w = l / (A + A_i), or 0 at a free edge
    double cosines[3][3];
    double grams[4][3][3]; // before each edge's turn to be eliminated, and at the end
    double inverses[3];    // of the pivots; 0 at a hinge
} rest_hinges;

rest_hinges rest_hinges_of(const vec3 *rest, const int *corners, double area);

#endif
