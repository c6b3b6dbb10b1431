// A rollout as a chain of legs, one for each knot, each with a linear motion and a quadratic cost.
//
// Leg j has the rows whose latest knot is j. What it inherits is z: the tangent state at its first
// row, and the earlier knots that its inputs or their derivatives still depend on. What it chooses
// is knot j. Both together are y, and the next z is the state at its end and y's later knots.
#ifndef JOBS_OPTIMIZE_LEGS_H
#define JOBS_OPTIMIZE_LEGS_H

#include "pullback/jacobian.h"
#include "src/jobs/optimize/search.h"

typedef struct {
    const problem *p;
    const spline *curve; // of every variable
    size_t count;
    size_t *first_rows; // of each leg, and one past the last row

    const channel *qpos, *qvel, *act; // NULL where the scene has no such entries
    size_t tangent, inputs;           // entries of the state, and of a knot
    size_t kept;                      // earlier knots in z
    size_t inherited, whole;          // the sizes of z and y

    size_t *knot_firsts, *knot_strides; // by input: where its knots lie in a point
    size_t *input_columns;              // by input
    long *input_of;                     // by column; -1 if it is not varied
    const channel **channel_at;         // by column
} leg_layout;

typedef struct {
    double *motion;   // tangent x whole: of the state at the leg's end
    double *gradient; // whole
    double *hessian;  // whole x whole, the lower triangle, by Gauss and Newton
} leg_model;

typedef struct {
    size_t first, end;
} leg_span;

// A worker's room for one step's Jacobians.
typedef struct leg_room leg_room;

// ---- legs.c. The arena's `failed` tells of a lack of memory.

void legs_lay_out(leg_layout *legs, arena *memory, const problem *p);
leg_room *leg_room_new(arena *memory, const leg_layout *legs);

static inline size_t knot_index(const leg_layout *legs, size_t knot, size_t input)
{
    return legs->knot_firsts[input] + knot * legs->knot_strides[input];
}

// Fails into the worker's error. `is_exact` is only ever made false.
pb_status leg_linearize(search *s, const leg_layout *legs, worker *hand, const leg_room *empty_room,
                        const course *run, size_t leg, const leg_model *made, bool *is_exact);

// z at the start of a leg, of one rollout and point less that of another.
pb_status leg_deviation(const leg_layout *legs, size_t leg, const double *table,
                        const double *point, const double *from_table, const double *from_point,
                        double *z, pb_error *error);

// ---- riccati.c

// A change of knot j is shift_j + gain_j dz.
typedef struct {
    double *shifts; // by leg: inputs
    double *gains;  // by leg: inputs x inherited
} feedback;

typedef struct riccati_room riccati_room;
riccati_room *riccati_room_new(arena *memory, const leg_layout *legs);

// Minimises the legs' costs plus damping |change / scale|^2 / 2 within the bounds, and gives by how
// much that falls. NaN if the numbers overflow or a Hessian is not positive definite.
double riccati_solve(const leg_layout *legs, leg_span window, const leg_model *models,
                     const double *point, double damping, riccati_room *room, const feedback *law);

#endif
