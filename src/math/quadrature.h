// Rules that turn an integral over the unit cube or simplex into a weighted sum.
#ifndef MATH_QUADRATURE_H
#define MATH_QUADRATURE_H

#include "src/base/arena.h"
#include "src/math/random.h"

// [0, 1]^dimension, or its part whose coordinates sum to at most 1. The dimension is 0 to 3.
typedef struct {
    int dimension;
    bool is_simplex;
} quadrature_domain;

// On a cube each rule but the last is a product of rules on [0, 1].
typedef enum {
    // Symmetric rules of few points and positive weights, exact to the degree `order` or more.
    // Past degree 5, and on cubes, they are Gauss's.
    QUADRATURE_SIMPLEX,

    // `order` points along each axis, exact to the degree 2 order - 1: Gauss-Legendre, and on
    // a simplex its conical product with Gauss-Jacobi.
    QUADRATURE_GAUSS,

    // Closed Newton-Cotes rules, with 2, 3, 5 and 7 evenly spaced points along an edge. Their
    // degrees are 1, 3, 5 and 7, and on triangles and tetrahedra 1, 2, 4 and 6.
    QUADRATURE_TRAPEZOID,
    QUADRATURE_SIMPSON,
    QUADRATURE_BOOLE,
    QUADRATURE_SEVEN_POINT,

    QUADRATURE_MONTE_CARLO // `order` uniform samples
} quadrature_family;
#define QUADRATURE_WORDS "simplex gauss trapezoid simpson boole seven_point monte_carlo"

typedef struct {
    quadrature_family family;
    int order; // at least 1, where the family has one
    uint64_t seed;
} quadrature_choice;

typedef struct {
    double at[3]; // zero past the dimension
    double weight;
} quadrature_point;

// The weights sum to the domain's measure.
typedef struct {
    quadrature_point *points; // NULL if there was no memory
    int count;
} quadrature_rule;

quadrature_rule quadrature_make(quadrature_choice choice, quadrature_domain domain, arena *memory);

// The next sample of a Monte Carlo rule of `count` points.
quadrature_point quadrature_draw(quadrature_domain domain, int count, random_stream *stream);

#endif
