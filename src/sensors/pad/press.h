// How the tracked shapes lie in a pad: the depth of each marker in them, and of their samples in
// the gel.
#ifndef SENSORS_PAD_PRESS_H
#define SENSORS_PAD_PRESS_H

#include "src/geometry/distance.h"
#include "src/sensors/pad/kernel.h"
#include "src/sensors/posed.h"

typedef struct {
    const pad_model *pad;
    const posed_tree *tree;
    shape frame;      // the gel geom's
    collider gel;     // a box is twice as deep, so that depth counts from its top all the way down
    collider *shapes; // those that it tracks
    bool *is_near;
} pad_stance;

// Returns false if there is no memory.
bool pad_stance_compute(const pad_model *pad, const posed_tree *tree, arena *memory,
                        pad_stance *stance);

// A marker that is within a tracked shape.
typedef struct {
    int marker, shape;
    surface_distance found;
    double volume, bulge; // [m^3] a H, and a H (H / H0)^(p - 1)
} pad_dent;

// A sample that is in the gel, or just outside.
typedef struct {
    int sample, shape;
    vec3 world, position; // [m] the second is in the gel's frame
    surface_distance found;
    vec3 drag; // [m^3] a (depth / H0) (position - anchor); zero unless it holds
} pad_foot;

typedef struct {
    pad_dent *dents;
    pad_foot *feet;
    int dent_count, foot_count;
} pad_press;

// These return false if there is no memory.
bool pad_find_dents(const pad_stance *stance, const pad_material *m, arena *memory,
                    pad_press *press);
bool pad_find_feet(const pad_stance *stance, const double *state, arena *memory, pad_press *press);

static inline bool foot_holds(const pad_model *pad, const double *state, const pad_foot *foot)
{
    return state[pad->holds + foot->sample] != 0;
}

static inline bool foot_drags(const pad_model *pad, const double *state, const pad_foot *foot)
{
    return foot_holds(pad, state, foot) && foot->found.distance < 0;
}

// Where its anchor is in the state.
static inline size_t foot_anchor(const pad_model *pad, const pad_foot *foot)
{
    return pad->anchors + 3 * (size_t)foot->sample;
}

// Writes the anchors after a step from `start`. Those of samples that hold nothing are zero.
void pad_move_anchors(const pad_model *pad, const pad_press *press, const double *start,
                      double *next);

#endif
