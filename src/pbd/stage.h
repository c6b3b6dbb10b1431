// What the solver gives the constraints that may join any of its points: the density of liquids,
// collisions, and contact with walls and obstacles. Each is a stage of a substep.
//
// A substep predicts all positions, and begins the stages from the last to the first. Then come as
// many rounds as the most sweeps of any kind, and each kind's sweeps are spread over them so that
// the last round has all. A round is: the meshes, then the stages in order. At last v = (p - x) /
// h, and the stages end. If the coupler then makes v' of v, the new position is p + h (v' - v).
#ifndef PBD_STAGE_H
#define PBD_STAGE_H

#include "src/base/solver.h"
#include "src/math/vec3.h"
#include "src/pbd/description.h"

enum { PBD_LIQUID_STAGE, PBD_COLLISION_STAGE, PBD_CONTACT_STAGE, PBD_STAGE_COUNT };

// A body's points in one substep. Particles that wait are not among them.
typedef struct {
    const pbd_body_description *description;
    int first, count;
    const size_t *properties; // offsets among the parameters, for those that it has
    int first_new; // from this one of its own on, its points were not out in the substep before
    const size_t *memories; // for each stage, an offset in the state
} pbd_span;

typedef struct {
    const pbd_description *scene;
    const pbd_span *bodies; // in the description's order, which is not that of their points
    int count;              // of points, perhaps 0
    const vec3 *starts;     // x [m]
    const double *masses;   // [kg]

    // w [1/kg]: a correction J [kg m] moves a point by w J. It is less than 1 / m where damping or
    // a soft pin holds the point, and 0 where a hard pin does.
    const double *weights;

    void *frames[PBD_STAGE_COUNT]; // what each `begin` made

    // These last only for the forward substep.
    vec3 *positions;  // p [m] which the sweeps correct
    vec3 *held;       // [kg m] a sweep adds J here where w is 0, for the force of the pin
    vec3 *velocities; // v [m/s] for `end`
} pbd_points;

// A stage keeps what its adjoint needs in the context's frame, if that is recorded. The scratch
// arena lasts from `begin` to `end`.
typedef struct {
    // Makes what never changes. NULL where there is no such thing.
    pb_status (*create)(const pbd_description *scene, load_report *report, const void **data);

    // How many numbers of hidden state it keeps for each point of a body. They start as zero, and
    // they and their cotangents are the stage's alone. May be NULL.
    int (*memory)(const pbd_description *scene, int body);

    // At the predicted positions, which it may change. Leaves `frame` NULL to sit this substep out.
    pb_status (*begin)(const void *data, const pbd_points *points, const solver_context *context,
                       void **frame);

    // `sweep` counts from 0 up to the scene's density sweeps, or its collision sweeps.
    pb_status (*sweep)(void *frame, const pbd_points *points, const solver_context *context,
                       int sweep);

    // Changes positions and velocities, each on its own. May be NULL.
    pb_status (*end)(void *frame, const pbd_points *points, const solver_context *context);
} pbd_stage;

// The body that has a point.
static inline const pbd_span *pbd_span_of(const pbd_points *points, int point)
{
    const pbd_span *body = points->bodies;
    while (point < body->first || point >= body->first + body->count) body++;
    return body;
}

// Of a body that has one value of it.
static inline double pbd_span_value(const pbd_span *body, const field_values *values,
                                    pbd_property property)
{
    return values->of[PB_PARAMETER][body->properties[property]];
}

// Applies a correction J [kg m] to a point.
static inline void pbd_correct(const pbd_points *points, int point, vec3 correction)
{
    if (points->weights[point] > 0)
        points->positions[point] += points->weights[point] * correction;
    else
        points->held[point] += correction;
}

// Less work takes less time than starting threads does.
static inline int pbd_stage_threads(size_t work, int threads)
{
    return work < 4096 ? 1 : threads;
}

#endif
