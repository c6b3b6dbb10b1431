// What a solver gives the engine. The engine knows a solver by its fields and these calls alone;
// adjoint/base/solver.h is the other half.
#ifndef BASE_SOLVER_H
#define BASE_SOLVER_H

#include "src/base/exchange.h"
#include "src/base/field.h"
#include "src/base/report.h"

// One of a solver's own fields, by its number there, is computed from an earlier solver's output.
typedef struct {
    int reader;
    pb_field source;
} output_use;

// A solver's constant part. It owns one stretch of each role's buffer, which its fields' offsets
// count from. What no field covers of its stretch of the state is hidden: saved, but with no name
// and no derivative.
typedef struct {
    const void *data;
    const declared_field *fields;
    int field_count;
    size_t lengths[ROLE_COUNT];
    field_values initial;
    double softness;  // [m] of the surfaces that its points meet, where the scene gives none
    bool meets_walls; // those of the domain
    bool reads_start_motions; // those of the carriers
    const output_use *uses;   // the engine has these outputs ready for `outputs` and `sense`
    int use_count;
} solver_model;

// What an observer's outputs read of the solver that it observes. They change none of it.
typedef struct {
    const void *instance;
    field_values values;
    double time; // [s]
} observed_solver;

typedef struct {
    field_values values; // the solver's stretches
    const double *start; // its state before this substep, which lives as long as the frame
    arena *frame;        // for what the adjoint will need; kept or reused, as the tape decides
    arena *scratch;      // cleared before each substep
    int threads;
    pb_error *error;                 // name the entity; the engine adds the step
    const observed_solver *observed; // in an observer's `outputs` and `sense`; otherwise NULL
    const observed_solver *also_observed;
    double time;              // [s] of the state
    double substep;           // [s]
    bool is_recorded;         // the adjoint may read this substep's frame
    const blade_set *blades;  // in a substep of a scene that has any
    double tolerance;         // the relative residual of a solve
    int iterations;           // the most steps of a Newton solve
    struct caller_poll *poll; // for a solve that may take long

    // In a substep of a solver with points.
    const environs *around;
    const struct obstacle_set *obstacles;
    int substeps_left; // in the step, with this one
} solver_context;

struct coupler_model;
struct meeting;

typedef struct solver_type {
    // Leaves `model` without fields if the scene has nothing for this solver. Allocates from the
    // report's arena. `substep` is in seconds.
    pb_status (*create)(const void *description, double substep, load_report *report,
                        solver_model *model);

    // Room for one simulation's derived constants. `parameters` stays at this address.
    void *(*instance_new)(const void *data, double *parameters, arena *memory);

    // Derives the constants; called before the first use and after a parameter has changed.
    // NULL where there are none.
    pb_status (*prepare)(void *instance, const solver_context *context);

    // A substep is the first of these for every solver, then the coupler, then the second. They
    // depend on nothing but `start`, the inputs and the parameters, and write the new state.
    // Both are NULL for a solver with no state, which then costs a step nothing. The second is
    // NULL too where it has nothing to do.
    pb_status (*before_coupling)(const void *instance, const solver_context *context, void **frame);
    pb_status (*after_coupling)(const void *instance, const solver_context *context, void *frame);

    // Computes the outputs that `wanted` marks, by the solver's own field numbers. The frame is
    // given back afterwards.
    pb_status (*outputs)(const void *instance, const solver_context *context, const bool *wanted);

    // An earlier solver whose fields the outputs depend on too, or NULL. Without it in the scene
    // this one is absent as well.
    const struct solver_type *observes;
    const struct solver_type *also_observes; // a second one, which may be absent

    // In place of `create`, for an observer that is built on the observed model. `timestep` is in
    // seconds.
    pb_status (*attach)(const void *description, const void *observed, double timestep,
                        load_report *report, solver_model *model);

    // For an observer with a history. Advances that by a whole step, from the scene as it is at
    // the step's start, and writes the new state as a substep does.
    pb_status (*sense)(const void *instance, const solver_context *context, void **frame);

    // For an observer of any solvers' fields, which is shown the whole buffers and no instance. It
    // finds those fields here, once all have their places. `data` is the solver's own.
    pb_status (*find_fields)(void *data, const declared_field *fields, int count,
                             load_report *report);

    // The rest are for solvers of particles or meshes, and may be NULL.

    // What the coupler acts on, between the two halves of a substep.
    const point_set *(*points)(const void *frame);
    matter matter;

    // Changes the points' results, once they have gravity and the force fields, and before the
    // coupler's contact: the place for a solve in which those must balance the solver's forces.
    pb_status (*solve)(const void *instance, const solver_context *context, void *frame);

    // [s] the longest substep that is stable from these values. A solver that has this is created
    // before the substep is chosen, and finds that in its context.
    double (*stable_substep)(const void *data, const field_values *values);

    // [s] the same for one body, by its number in the description. NULL where all share one limit.
    double (*body_substep)(const void *data, const field_values *values, int body);

    // A solver that has this changes its state in place, and has no `start`: a copy would cost it
    // as much as its arithmetic. This writes back what a recorded substep changed, even one that
    // failed for lack of memory, so that the substep would give the same bits again.
    void (*recall)(const void *instance, const void *frame, double *state);

    // The rest are for parts of the coupler, which src/coupling/part.h explains. The last four may
    // be NULL.

    // In place of `create`. Leaves `model` without data if the scene has nothing for this part.
    pb_status (*join)(const void *description, const struct coupler_model *coupler,
                      load_report *report, solver_model *model);
    pb_status (*lead)(const struct meeting *meeting);
    pb_status (*follow)(const struct meeting *meeting);
    pb_status (*exchange)(const struct meeting *meeting, void **rigid_frame_made);
    pb_status (*review)(const struct meeting *meeting);
} solver_type;

#endif
