// A point of Newton's method over vertices, and how its line search judges a step. The implicit
// step, SAP and IPC differ in the lengths that they try.
#ifndef FEM_ITERATE_H
#define FEM_ITERATE_H

#include <float.h>

#include "src/math/vec3.h"

// What is within this many times its estimated round-off counts as that.
#define NOISE_MARGIN 100.0

// Of the mean edge: pins that move farther take the body with them in the first guess.
#define CARRIED_BEYOND 0.1

// Phi at some steps.
typedef struct {
    vec3 *steps;      // [m]
    vec3 *residuals;  // [N] dPhi/du, along held axes too
    double value;     // [J]
    double size;      // [J] the sum of its terms' sizes
    double potential; // [J] Psi
    double contact;   // [J] of the ties and the touches
    double norm;      // [N] of the residuals along the free axes
    double forces;    // [N] the norm of the greater of the two sides that must balance
    bool touches;
} iterate;

static inline void iterates_exchange(iterate *a, iterate *b)
{
    const iterate first = *a;
    *a = *b;
    *b = first;
}

// [J] for each unit of length.
static inline double slope_along(const vec3 *residuals, const vec3 *direction, int count)
{
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < count; i++) sum += residuals[i] * direction[i];
    return wide_sum(sum);
}

// [J] within which two values cannot be told apart. `least` is the round-off of Psi at rest.
static inline double value_noise(const iterate *at, double least)
{
    return NOISE_MARGIN * (DBL_EPSILON * at->size + least + sqrt(least * fabs(at->potential)));
}

typedef struct {
    const iterate *start;
    const vec3 *direction;
    int count;
    double slope, noise; // at the start
} search_line;

static inline search_line line_from(const iterate *start, const vec3 *direction, int count,
                                    double least_noise)
{
    return (search_line){start, direction, count, slope_along(start->residuals, direction, count),
                         value_noise(start, least_noise)};
}

// [J] Where round-off hides it, the slopes tell it (Hager and Zhang, 2005).
static inline double line_change(const search_line *line, const iterate *trial, double length)
{
    const double change = trial->value - line->start->value;
    if (!(fabs(change) <= line->noise)) return change;
    return length * (line->slope + slope_along(trial->residuals, line->direction, line->count)) / 2;
}

// Armijo's condition.
static inline bool line_has_fallen(const search_line *line, double change, double length)
{
    return change <= 1e-4 * length * line->slope;
}

#endif
