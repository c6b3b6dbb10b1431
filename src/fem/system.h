// What one simulation derives from its parameters, and the room for its solves.
#ifndef FEM_SYSTEM_H
#define FEM_SYSTEM_H

#include "src/fem/model.h"
#include "src/vertices/frame.h"

// No result depends on what this holds between solves.
typedef struct {
    sparse_solver *solver;
    double *matrix;
    bool is_constant; // both hold the matrix of a linear body that touches nothing
    long assemblies;  // since it was made
} solve_space;

typedef struct {
    const fem_body *body;
    void *elements;
    bool needs_previous; // y: for Rayleigh's beta in some element, or for implicit hinges
    solve_space *space;  // unless it is explicit
} body_system;

typedef struct {
    const fem_model *model;
    vertex_system vertices;
    body_system *bodies;
} fem_system;

// NULL if there is no memory.
fem_system *fem_system_new(const fem_model *model, arena *memory);

pb_status fem_system_prepare(const fem_system *system, const solver_context *context);

// Prepares one body in memory of its own, to find its faults, and its stable substep [s] unless
// that is NULL.
pb_status body_try(const fem_body *body, double *parameters, double *stable, pb_error *error);

// With no positions yet.
static inline element_state body_state(const fem_body *body, const field_values *values,
                                       double substep, int threads, arena *scratch)
{
    return (element_state){.substep = substep,
                           .activations = values->of[PB_INPUT] + body->activation,
                           .threads = threads,
                           .scratch = scratch};
}

#endif
