// The points of one contact between convex shapes. They share a normal.
#ifndef GEOMETRY_CONTACT_MANIFOLD_H
#define GEOMETRY_CONTACT_MANIFOLD_H

#include "src/geometry/contact/patch.h"

// An outline of eight, and the deepest point if that is within it.
enum { MOST_OUTLINE_POINTS = 8, MOST_MANIFOLD_POINTS = MOST_OUTLINE_POINTS + 1 };

typedef struct {
    const collider *const *sides;
    vec3 normal;
    feature_pair basis; // defines the normal
    double reach;
    arena *scratch; // check it afterwards: where it fails, candidates are missing
    touch *candidates;
    int count;
} manifold;

// Makes a candidate of the point where `own`, of that side, meets `other`, if it is within reach.
void manifold_offer(manifold *m, int side, feature own, feature other);

// Offers the corners of the overlap, seen along the normal, of a side's polygon and the other's
// polygon or line.
void manifold_clip(manifold *m, int side, const patch *polygon, const patch *other);

// Offers the ends of the stretch along which an edge of each side runs beside the other.
void manifold_align(manifold *m, const feature edges[2]);

// Offers the vertices of a mesh that are within reach of the other side's `plane`, and over its
// polygon if one is given. Those of `known` are left out.
void manifold_gather(manifold *m, int side, feature plane, const patch *polygon,
                     const patch *known);

// Where a mesh's side is nearly flat but made of several faces, replaces `p`, one of them, by the
// outline of them all, and returns true.
bool manifold_widen(const manifold *m, int side, patch *p);

// Writes the candidates, `most` at most, that outline the others, and returns how many.
int manifold_outline(const manifold *m, int most, touch *touches);

// Appends `point`, which may be NULL, if it is clearly deeper than all the touches.
int touches_deepen(touch *touches, int count, const touch *point);

#endif
