// A body's elements of any kind, with no solver around them.
#ifndef TESTS_FEM_SPECIMEN_H
#define TESTS_FEM_SPECIMEN_H

#include "adjoint/fem/elements.h"
#include "tests/support/lane_numbers.h"

static const double SUBSTEP = 0.4;
enum { GROUPS = 2 };

// All that the kernels read, or its cotangents, in one array.
typedef struct {
    double *all, *positions, *previous, *activations;
    element_parameters parameters;
} specimen_values;

typedef struct {
    const element_kind *kind;
    const element_adjoint *adjoint;
    arena memory, scratch;
    random_stream stream;
    fem_body_description body;
    int vertex_count, element_count;
    bool is_damped; // otherwise the state has no previous positions
    size_t length;  // of the values
    specimen_values values;
    sparse_pattern pattern;
    const void *layout;
    void *instance, *pass;
    double *masses;
    element_state state;
} specimen;

// These four make one, in this order. End with specimen_close.
void specimen_start(specimen *s, const element_kind *kind, const element_adjoint *adjoint,
                    uint64_t seed);
void specimen_take_mesh(specimen *s, cell_mesh mesh, int plane);

// With a `spread`, each element gets its own value, within that share of the one given. A fibre is
// `value` times (1, 2, 3).
void specimen_give(specimen *s, fem_property property, double value, double spread);

// Lays out the elements and prepares them. The values are made in the first call, at rest. Call it
// again after a change to the mesh's cells.
pb_status specimen_create(specimen *s, pb_error *error);

void specimen_close(specimen *s);

// Hands the values to the kernels. Call it after every change.
pb_status specimen_prepare(specimen *s, pb_error *error);

// Moves both positions to F times the rest positions, and prepares.
void specimen_deform(specimen *s, const double f[9]);

// Adds random numbers to both positions and to the activations, and prepares.
void specimen_shake(specimen *s, double size);

// These last until the next preparation.
specimen_values specimen_view(const specimen *s, double *all);
vec3 *specimen_vectors(specimen *s);
vec3 *specimen_gradient(specimen *s, double *potential);
double *specimen_hessian(specimen *s, bool is_clamped); // dense, with three rows for each vertex
element_stresses specimen_stresses(specimen *s);

#endif
