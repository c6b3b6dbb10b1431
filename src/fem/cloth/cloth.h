// Cloth as a shell of triangles, which go in batches of one for each lane.
#ifndef FEM_CLOTH_CLOTH_H
#define FEM_CLOTH_CLOTH_H

#include "src/fem/cloth/bending.h"
#include "src/fem/cloth/membrane.h"
#include "src/fem/damping.h"
#include "src/geometry/cell_order.h"

typedef struct {
    const char *name;
    int vertex_count;
    int size;            // of a patch: PATCH if the cloth bends, or else TRIANGLE
    cell_order order;    // of the patches
    bool follows_hinges; // from y, across half a turn: see bending_respond

    // Of the matrix, for each slot: those of the vertices k <= l of its patch, by k and then by l.
    const int *entries;
} cloth_layout;

// The slots that pad the order have no stiffness.
typedef struct {
    const cloth_layout *layout;
    vec3 *rest;          // [m] of each vertex
    double *volumes;     // [m^3] of each slot
    bool needs_previous; // y: to damp some triangle, or to follow the hinges

    // Of each batch.
    patch_metric *metrics;
    membrane_constants *membranes;
    bending_constants *bendings; // NULL unless the cloth bends
} cloth_instance;

// What a batch does in some state.
typedef struct {
    const int *corners;
    lanes drag; // beta / h
    patch now, before;
    membrane_response membrane;
    bending_pose pose, pose_before;
    bending_response bending;
} cloth_batch;

// Leaves `previous` out where nothing needs it.
static inline element_state cloth_state(const cloth_instance *cloth, const element_state *state)
{
    element_state own = *state;
    if (!cloth->needs_previous) own.previous = NULL;
    return own;
}

// Of the batch that starts at `slot`. The last two arguments should be constants.
INLINED void cloth_respond(const cloth_instance *cloth, const element_state *state, int slot,
                           cloth_batch *batch, int size, bool is_damped)
{
    const int index = slot / LANES;
    const membrane_constants *membrane = &cloth->membranes[index];
    batch->corners = cloth->layout->order.corners + (size_t)cloth->layout->size * (size_t)slot;
    batch->drag = is_damped ? (real)damping_rate(state) * membrane->beta : LANES_ZERO;
    const patch_metric now = patch_read(state->positions, batch->corners, size, &batch->now);
    patch_metric before;
    if (is_damped) before = patch_read(state->previous, batch->corners, size, &batch->before);
    membrane_respond(membrane, &cloth->metrics[index], &now, is_damped ? &before : NULL,
                     batch->drag, &batch->membrane);
    if (size == TRIANGLE) return;
    const bending_constants *bending = &cloth->bendings[index];
    if (is_damped) bending_pose_at(bending, &batch->before, &batch->pose_before);
    bending_pose_at(bending, &batch->now, &batch->pose);
    batch->bending = bending_respond(bending, &batch->pose, is_damped ? &batch->pose_before : NULL,
                                     batch->drag, cloth->layout->follows_hinges);
}

// Calls an inlined function with the patches' size and whether they are damped as its last
// arguments, so that each case is compiled on its own.
#define CLOTH_CASES(size, is_damped, function, ...)                              \
    ((size) == TRIANGLE ? ((is_damped) ? function(__VA_ARGS__, TRIANGLE, true)   \
                                       : function(__VA_ARGS__, TRIANGLE, false)) \
                        : ((is_damped) ? function(__VA_ARGS__, PATCH, true)      \
                                       : function(__VA_ARGS__, PATCH, false)))

// The same as cloth_respond and patch_add_to, for loops in which they are not most of the work.
void cloth_respond_once(const cloth_instance *cloth, const element_state *state, int slot,
                        cloth_batch *batch);
void patch_add_once(vec3 *vectors, const int *corners, int size, const patch *forces);

// The lanes of the batch at `slot` that are no padding.
static inline int cloth_lanes(const cloth_layout *layout, int slot)
{
    const int left = layout->order.count - slot;
    return left < LANES ? left : LANES;
}

// The calls of element_kind that have files of their own.
pb_status cloth_create(const fem_body_description *body, load_report *report,
                       sparse_pattern *pattern, const void **result);
void *cloth_instance_new(const void *context, arena *memory);
pb_status cloth_prepare(void *instance, const element_parameters *parameters, double *masses,
                        pb_error *error);
double cloth_stable_substep(const void *instance, const double *masses, arena *scratch);
void cloth_add_hessian(const void *instance, const element_state *state, bool is_clamped,
                       double *matrix);
void cloth_stresses(const void *instance, const element_state *state,
                    const element_stresses *results);

#endif
