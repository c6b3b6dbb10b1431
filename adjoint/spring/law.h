// Each call adds to the cotangents that it is given.
#ifndef ADJOINT_SPRING_LAW_H
#define ADJOINT_SPRING_LAW_H

#include "src/spring/law.h"

typedef struct {
    vec3 span, motion;
} spring_ends_bar;

static inline void spring_tension_adjoint(spring s, spring_line line, vec3 motion,
                                          double tension_bar, spring *s_bar, spring_ends_bar *bar)
{
    const vec3 n = line.direction;
    s_bar->stiffness += (line.length - s.rest_length) * tension_bar;
    s_bar->damping += vec3_dot(n, motion) * tension_bar;
    s_bar->rest_length -= s.stiffness * tension_bar;
    bar->motion += s.damping * tension_bar * n;
    // dr = n . dx, and dn = (1 - n n^T) dx / r
    bar->span += s.stiffness * tension_bar * n +
                 s.damping * tension_bar * line.inverse * vec3_reject(motion, n);
}

// Of the force T n. As n turns it changes by T / r, which is written so as to hold at r = 0.
static inline void spring_force_adjoint(spring s, spring_line line, vec3 motion, vec3 force_bar,
                                        spring *s_bar, spring_ends_bar *bar)
{
    const vec3 n = line.direction;
    spring_tension_adjoint(s, line, motion, vec3_dot(force_bar, n), s_bar, bar);
    bar->span += (spring_transverse(s, line) + s.damping * vec3_dot(n, motion) * line.inverse) *
                 vec3_reject(force_bar, n);
}

static inline void spring_energy_adjoint(spring s, spring_line line, double energy_bar,
                                         spring *s_bar, spring_ends_bar *bar)
{
    const double stretch = line.length - s.rest_length;
    s_bar->stiffness += stretch * stretch / 2 * energy_bar;
    s_bar->rest_length -= s.stiffness * stretch * energy_bar;
    bar->span += s.stiffness * stretch * energy_bar * line.direction;
}

// Of the product A x, given its cotangent y. Returns the cotangent of x.
static inline vec3 spring_matrix_adjoint(spring s, spring_line line, spring_weights weights, vec3 x,
                                         vec3 y, spring *s_bar, spring_ends_bar *bar)
{
    const vec3 n = line.direction;
    const spring_matrix a = spring_matrix_of(s, line, weights);
    const double x_along = vec3_dot(n, x), y_along = vec3_dot(n, y);
    const double along_bar = x_along * y_along, across_bar = vec3_dot(x, y) - along_bar;
    const vec3 n_bar = (a.along - a.across) * (x_along * y + y_along * x);

    // With the relief p, d(g p) = p^3 (dg - q g^3 dq), of which tension has only the first term.
    const double transverse = spring_transverse(s, line), relief = spring_relief(s, transverse);
    const double transverse_bar = weights.elastic * across_bar * relief * relief * relief;
    const double pressed = smaller(transverse, 0), ratio = s.rest_length * line.inverse;
    s_bar->give -= transverse_bar * s.give * pressed * pressed * pressed;
    s_bar->stiffness += weights.elastic * along_bar + (1 - ratio) * transverse_bar;
    s_bar->damping += weights.viscous * along_bar;
    s_bar->rest_length -= s.stiffness * line.inverse * transverse_bar;
    bar->span += line.inverse * (s.stiffness * ratio * transverse_bar * n + vec3_reject(n_bar, n));
    return spring_matrix_apply(a, n, y);
}

#endif
