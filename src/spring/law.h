// One spring with a dashpot along it. Its `span` is x_b - x_a [m], and its `motion` v_b - v_a.
#ifndef SPRING_LAW_H
#define SPRING_LAW_H

#include "src/math/mat3.h"

typedef struct {
    double stiffness;   // k [N/m]
    double damping;     // c [N s/m]
    double rest_length; // L [m]
    double give;        // q [m/N] see spring_matrix_of
} spring;

// Ends that coincide have neither a direction nor an inverse length. With both zero, the formulas
// below are right for a spring whose rest length is zero.
typedef struct {
    vec3 direction; // n
    double length, inverse;
} spring_line;

static inline spring_line spring_line_of(vec3 span)
{
    const double length = vec3_norm(span), inverse = length > 0 ? 1 / length : 0;
    return (spring_line){inverse * span, length, inverse};
}

// [N] T = k (r - L) + c n . motion. The force on a is T n, and that on b its opposite.
static inline double spring_tension(spring s, spring_line line, vec3 motion)
{
    return s.stiffness * (line.length - s.rest_length) +
           s.damping * vec3_dot(line.direction, motion);
}

// [J]
static inline double spring_energy(spring s, spring_line line)
{
    const double stretch = line.length - s.rest_length;
    return s.stiffness * stretch * stretch / 2;
}

// [N/m] g = k (1 - L / r), the stiffness across the spring. It is negative in compression.
static inline double spring_transverse(spring s, spring_line line)
{
    return s.stiffness * (1 - s.rest_length * line.inverse);
}

// How a change in the vertices' steps reaches the spans and the motions.
typedef struct {
    double elastic; // beta^2
    double viscous; // [1/s] beta / h
} spring_weights;

// [N/m] A = across 1 + (along - across) n n^T
typedef struct {
    double along, across;
} spring_matrix;

// 1 / sqrt(1 + (q g)^2) in compression, and 1 in tension.
static inline double spring_relief(spring s, double transverse)
{
    const double pressed = s.give * transverse;
    return pressed < 0 ? 1 / sqrt(1 + pressed * pressed) : 1;
}

// The change of the force on a for a change in b's step. A negative g is eased off towards -1 / q,
// which keeps the system positive definite. Unlike a clamp at zero, that has two continuous
// derivatives at the rest length, where networks start.
static inline spring_matrix spring_matrix_of(spring s, spring_line line, spring_weights weights)
{
    const double transverse = spring_transverse(s, line);
    return (spring_matrix){weights.elastic * s.stiffness + weights.viscous * s.damping,
                           weights.elastic * transverse * spring_relief(s, transverse)};
}

static inline vec3 spring_matrix_apply(spring_matrix a, vec3 direction, vec3 x)
{
    return wide_scale_add((a.along - a.across) * vec3_dot(direction, x), direction, a.across * x);
}

#endif
