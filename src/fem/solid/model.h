// What the kernels of a solid read. They take a planar triangle for a tetrahedron whose third edge
// is the plane's unit normal, which never changes: that is plane strain, in the world's axes.
#ifndef FEM_SOLID_MODEL_H
#define FEM_SOLID_MODEL_H

#include "src/extension/law.h"
#include "src/fem/elements.h"
#include "src/geometry/cell_order.h"
#include "src/math/svd.h"

// The vectors, and the slots, that a kernel takes at once.
enum { SOLID_BATCH = SVD_BATCH, SOLID_BATCH_SLOTS = SOLID_BATCH * LANES };

typedef enum {
    SOLID_MU,
    SOLID_LAMBDA, // in plane stress 2 lambda mu / (lambda + 2 mu)
    SOLID_YOUNG,
    SOLID_THICKNESS, // 1 for tetrahedra
    SOLID_BETA,
    SOLID_FIBRE, // three numbers: a unit vector, in the plane if there is one
    SOLID_CONSTANT_COUNT = SOLID_FIBRE + 3
} solid_constant;

typedef struct {
    const fem_body_description *body;
    elastic_model model;
    int plane, corner_count;
    bool is_plane_stress;
    double winding;    // 1, or -1 for triangles that turn from the plane's second axis to its first
    cell_order order;  // each slot's corners are in rising order
    const int *groups; // of each slot; NULL without muscles
    const int *entries; // of the matrix, for each slot's pairs of corners by rows; NULL if explicit
    bool varies[SOLID_CONSTANT_COUNT]; // from one element to the next

    // By batch, the vertices that later ones will need and the cache has not seen lately. NULL for
    // a mesh that fits in the cache.
    const int *coming, *coming_starts;
} solid_layout;

// Nothing of an element's shape is kept: working it out from its vertices is faster than fetching
// it from a large mesh's memory.
typedef struct {
    const solid_layout *layout;
    vec3 *rest;
    lanes *constants[SOLID_CONSTANT_COUNT]; // one vector, or a lane for each slot if it varies
    bool is_damped;                         // some beta is not zero
    law_values law;                         // with no fields, unless an extension gives the stress
    double energy_scale;                    // [J] the sum of V (|lambda| + 2 mu), with a law
} solid_instance;

pb_status solid_create(const fem_body_description *body, load_report *report,
                       sparse_pattern *pattern, const void **made);
void *solid_instance_new(const void *made, arena *memory);

static inline bool solid_is_planar(const solid_layout *layout)
{
    return layout->plane != NO_PLANE;
}

// Without its part along the plane's normal.
static inline vec3 solid_flatten(const solid_layout *layout, vec3 a)
{
    return solid_is_planar(layout) ? a * (vec3_make(1, 1, 1) - vec3_unit(layout->plane)) : a;
}

static inline int solid_pair_count(const solid_layout *layout)
{
    return layout->corner_count * (layout->corner_count + 1) / 2;
}

#endif
