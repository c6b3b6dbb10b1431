// Checks an adjoint against finite differences of its kernel, entry by entry.
//
// A pair is one function. It runs the kernel on a flat array x and passes each result to `weigh`,
// which adds it to a loss with a random weight and returns that weight, the result's cotangent.
// Then it runs the adjoint, which adds to x_bar:
//
//     static void exp_pair(const void *context, const double *x, double *x_bar, loss *l)
//     {
//         const vec3 r = vec3_load(x);
//         vec3_add_to(x_bar, quat_exp_adjoint(r, weigh_wide(l, quat_exp(r))));
//     }
//     assert_adjoint(&(adjoint_check){"exp", exp_pair, .x = x, .count = 3});
#ifndef TESTS_SUPPORT_DIFFERENCES_H
#define TESTS_SUPPORT_DIFFERENCES_H

#include "src/base/field.h"
#include "src/math/spatial.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

typedef struct {
    random_stream weights;
    double value, size; // the sum of the terms, and of their sizes
    size_t count;       // of terms; a difference over a change in this is not used
    bool needs_adjoint; // false while differencing: a costly pair may then stop after weighing
} loss;

double weigh(loss *l, double result);
void weigh_all(loss *l, const double *results, double *results_bar, size_t count);
wide weigh_wide(loss *l, wide result);
vec3 weigh_vec3(loss *l, vec3 result);
mat3 weigh_mat3(loss *l, mat3 result);
spatial weigh_spatial(loss *l, spatial result);

typedef struct {
    const char *name;
    void (*pair)(const void *context, const double *x, double *x_bar, loss *l);
    const void *context;
    const double *x;
    size_t count;

    // All optional.
    const double *lower; // an entry on its lower bound is differenced upwards only
    const bool *is_held; // entries that are not checked
    double *gradient;    // gets x_bar
    entry_name (*name_entry)(const void *context, size_t index);
} adjoint_check;

// Each entry must agree, at one of a few step sizes, to 1e-6 of its own size plus the loss's
// round-off. The adjoint must add to x_bar and not overwrite it, and must not be zero everywhere.
void assert_adjoint(const adjoint_check *check);

#endif
