// A solid's elements with no solver around them.
#ifndef TESTS_FEM_SOLID_SPECIMEN_H
#define TESTS_FEM_SOLID_SPECIMEN_H

#include "adjoint/fem/elements.h"
#include "tests/support/lane_numbers.h"

#define TOLERANCE (SINGLE_PRECISION ? 5e-5 : 1e-11)

typedef struct {
    elastic_model model;
    int plane;
    bool is_plane_stress, has_muscles;
    bool is_mixed;       // each element has values of its own
    fem_property moduli; // the first of the pair; FEM_YOUNG if it is left out
    double beta;
    int counts[3]; // of cells of size 1; one, or 3 by 1 in a plane, if they are left out
    double jitter; // of the rest positions
} recipe;

// Unless they are mixed.
static const double YOUNG = 2.6, MU = 1, LAMBDA = 1.5, DENSITY = 3, THICKNESS = 0.7, SUBSTEP = 0.4;
enum { GROUPS = 2 };

// All that the kernels read, or its cotangents, in one array.
typedef struct {
    double *all, *positions, *previous, *activations;
    element_parameters parameters;
} specimen_values;

typedef struct {
    arena memory, scratch;
    random_stream stream;
    fem_body_description body;
    int vertex_count, element_count;
    size_t length; // of the values
    specimen_values values;
    sparse_pattern pattern;
    const void *layout;
    void *instance, *pass;
    double *masses;
    element_state state;
} specimen;

// It starts at rest, with no activation. End with specimen_close.
void specimen_open(specimen *s, recipe made_of);
void specimen_close(specimen *s);

// Makes the layout anew, after a change to the body.
void specimen_create(specimen *s);

// Hands the values to the kernels. Call it after every change.
pb_status specimen_prepare(specimen *s, pb_error *error);

// Moves both positions to F times the rest positions, and prepares.
void specimen_deform(specimen *s, const double f[9]);

// Adds random numbers to both positions and to the activations, and prepares.
void specimen_shake(specimen *s, double size);

// Sets the previous positions to the present ones, and prepares.
void specimen_stop(specimen *s);

// These last until the next preparation.
specimen_values specimen_view(const specimen *s, double *all);
vec3 *specimen_vectors(specimen *s);
vec3 *specimen_gradient(specimen *s, double *potential);
double *specimen_hessian(specimen *s, bool is_clamped); // dense, with three rows for each vertex
element_stresses specimen_stresses(specimen *s);

element_wants specimen_wants_all(void);

// Every model in space, in plane strain and in plane stress, with the other choices spread over
// them.
enum { RECIPE_COUNT = 18 };
recipe recipe_numbered(int number);

#endif
