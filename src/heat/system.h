// What derives from a body's parameters. With the capacity M, the conductance K (which holds
// advection and convection) and the loads b, a substep of length h changes the temperature by
//   A dT = b - K T,  A = M / h + theta K.
// A steady body has no M, and starts from T = 0.
#ifndef HEAT_SYSTEM_H
#define HEAT_SYSTEM_H

#include "src/heat/load.h"

// The same struct holds their cotangents.
typedef struct {
    double *conductance, *matrix; // K and A [W/K], on the body's pattern
    load_weights *loads;          // of each term

    // The integrals of phi_a, c phi_a and c u . grad phi_a, for the outputs.
    double *volumes, *capacities, *streams;
} heat_constants;

// The last loads, and a steady body's last solution. They are those of `inputs` bit for bit, so
// using them again changes no result.
typedef struct {
    bool has_loads, has_solution;
    double *inputs;
    double *power;    // [W] for each node
    double *supplied; // [W] by each term
    double *solution;
} heat_memo;

typedef struct {
    const heat_body *body;
    heat_constants constants;
    sparse_solver *solver;
    heat_memo *memo;
    const double *zeros; // for each node
} heat_system;

typedef struct {
    const heat_model *model;
    heat_system *systems;
    int count;
} heat_instance;

// Check the arena after these two.
heat_constants heat_constants_new(const heat_body *body, arena *memory);
heat_system heat_system_new(const heat_body *body, arena *memory);

void heat_constants_clear(const heat_body *body, const heat_constants *constants);

// [1/s] what multiplies M in A.
static inline double capacity_rate(const heat_body *body, double substep)
{
    return body->is_steady ? 0 : 1 / substep;
}

void heat_assemble(const heat_body *body, const double *parameters, double substep,
                   const heat_constants *constants);

// Checks, assembles and factors.
pb_status heat_system_prepare(const heat_system *system, const solver_context *context);

// ---- step.c

// Fixed temperatures go straight to their inputs, which they reach at the step's end. A flow is the
// mean over the step's substeps.
typedef struct {
    int done, count;
} step_phase;

static inline step_phase phase_of(const heat_model *model, const double *state, double substep)
{
    const double count = round(model->timestep / substep);
    return (step_phase){(int)clamp(state[model->clock], 0, count - 1), (int)count};
}

// The share of the way that is left, which a fixed node goes in this substep.
static inline double fixed_share(const heat_body *body, step_phase phase)
{
    return body->is_steady ? 1 : 1.0 / (phase.count - phase.done);
}

static inline const double *step_start(const heat_system *system, const double *state)
{
    return system->body->is_steady ? system->zeros : state + system->body->temperature;
}

// Threads share the rows of a body that has enough of them.
static inline int row_threads(const heat_body *body, int threads)
{
    return body->node_count < 20000 ? 1 : threads;
}

// (A x)_row and (A^T x)_row.
double row_product(const heat_body *body, const double *matrix, int row, const double *x);
double column_product(const heat_body *body, const double *matrix, int column, const double *x);

// Solves with A or its transpose for the free nodes; the others get zero.
pb_status heat_solve(const heat_system *system, const sparse_request *request,
                     const double *right_side, double *solution, pb_error *error);

// Writes the new state, and dT for the adjoint.
pb_status heat_step(const heat_system *system, const solver_context *context, step_phase phase,
                    double *change);

// ---- outputs.c

static inline bool is_marked(const heat_body *body, const bool *marks, heat_output output)
{
    return body->output_fields[output] >= 0 && marks[body->output_fields[output]];
}

double nodal_sum(const heat_body *body, const double *weights, const double *values);

// [K/m] at the centre of an element, where it leaves the sample.
vec3 element_slope(const heat_body *body, const field_values *values, int element, sample *s);

void heat_outputs(const heat_system *system, const field_values *values, const bool *wanted);

#endif
