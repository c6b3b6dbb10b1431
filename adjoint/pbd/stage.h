// The mirror of src/pbd/stage.h. The calls come in the reverse order, and only for a stage that
// had a frame.
#ifndef ADJOINT_PBD_STAGE_H
#define ADJOINT_PBD_STAGE_H

#include "adjoint/base/solver.h"
#include "src/pbd/stage.h"

typedef struct {
    vec3 *starts; // stages add to these three, and to the context's cotangents
    double *masses, *weights;

    vec3 *positions;  // after any call, which turns them into those before it
    const vec3 *held; // only where w is 0
    vec3 *velocities; // after `end`, which turns them into those before it

    void *passes[PBD_STAGE_COUNT]; // what each `open` made
} pbd_points_bar;

// The scratch arena lasts from `open` to `begin`. Any call but `sweep` may be NULL.
typedef struct {
    // Room for the cotangents of what the stage carries from call to call. All stages open first.
    pb_status (*open)(const void *frame, const pbd_points *points, const adjoint_context *context,
                      void **pass);

    pb_status (*end)(const void *frame, const pbd_points *points, const adjoint_context *context,
                     const pbd_points_bar *bar);

    pb_status (*sweep)(const void *frame, const pbd_points *points, const adjoint_context *context,
                       int sweep, const pbd_points_bar *bar);

    pb_status (*begin)(const void *frame, const pbd_points *points, const adjoint_context *context,
                       const pbd_points_bar *bar);
} pbd_stage_adjoint;

static inline double *pbd_span_value_bar(const pbd_span *body, const adjoint_context *context,
                                         pbd_property property)
{
    return context->bar.of[PB_PARAMETER] + body->properties[property];
}

// The correction's cotangent. The weight's is the correction times the position's.
static inline vec3 pbd_correction_bar(const pbd_points *points, const pbd_points_bar *bar,
                                      int point)
{
    return points->weights[point] > 0 ? points->weights[point] * bar->positions[point]
                                      : bar->held[point];
}

#endif
