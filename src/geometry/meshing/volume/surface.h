// The surface of a region as the mesher of tetrahedra sees it. All lengths are in spacings.
#ifndef GEOMETRY_MESHING_VOLUME_SURFACE_H
#define GEOMETRY_MESHING_VOLUME_SURFACE_H

#include "src/geometry/region.h"

// Faces of two parts that coincide are no surface of the whole. So that they can be told from true
// ones, each part acts a little farther out than the one before it.
#define SURFACE_GROWTH 1e-5

typedef struct {
    region whole;
    double spacing; // [m]
    double growth;  // of the first part; the nth has n times as much
} solid_surface;

typedef struct {
    vec3 point, normal;
} surface_foot;

// A point of the surface, and the ways in which it can move and stay on its face or its crease.
typedef struct {
    vec3 point;
    int bar_count; // 1 on a face, 2 on a crease, 3 at a corner
    vec3 bars[3];  // the normals that meet there
} surface_site;

bool surface_holds(const solid_surface *s, vec3 point);

// The share of the way at which it leaves the solid.
double surface_crossing(const solid_surface *s, vec3 inside, vec3 outside);

// Whether a point of one part's surface is on that of the whole.
bool surface_has(const solid_surface *s, vec3 point, surface_foot *foot);

// The first point on the way out from a point of the solid, or on the way back from one outside it.
// These searches fail if the surface is well over a spacing away.
bool surface_cast(const solid_surface *s, vec3 point, vec3 outward, surface_foot *foot);

// The nearest point, or one near to it. Across a seam or a gap the search goes along `outward`,
// which has unit length or none.
bool surface_project(const solid_surface *s, vec3 point, vec3 outward, surface_foot *foot);

// The same, but on the crease or at the corner, if there is one between the points `around`.
bool surface_settle(const solid_surface *s, vec3 point, vec3 outward, const surface_foot *around,
                    int count, surface_site *site);

#endif
