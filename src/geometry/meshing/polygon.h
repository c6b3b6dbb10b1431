// Triangles that tile a polygon with holes, by an advancing front.
#ifndef GEOMETRY_MESHING_POLYGON_H
#define GEOMETRY_MESHING_POLYGON_H

#include "src/geometry/cell_mesh.h"

// It may turn either way. Edge k runs from point k to the next, and the last back to point 0; a
// last point that equals the first is passed over.
typedef struct {
    const char *name;     // NULL is outline, outline1, outline2, ... or hole0, hole1, ...
    const double *points; // [m] two numbers each, along the plane's first and second axes
    int count;
    bool is_hole;
    bool is_curve; // its edges get no groups of their own
} polygon_loop;

// Sets the points of a regular polygon in a circle, with edges of about `spacing` [m]: 24 if that
// is 0, and otherwise at least 12.
pb_status polygon_circle(const double centre[2], double radius, double spacing, arena *memory,
                         polygon_loop *loop, pb_error *error);

// Loops do not meet. A hole lies in an outline, and an outline apart from the others or in a hole.
typedef struct {
    const polygon_loop *loops;
    int loop_count;
    int normal; // the axis at right angles to the plane, along which all vertices are at 0
} polygon;

enum { DEFAULT_SMOOTHING = 4, MOST_SMOOTHING = 1000 };

typedef struct {
    double spacing; // [m] of vertices, less near short edges and narrow gaps; 0 is polygon_spacing
    int smoothing;  // sweeps that move the inner vertices
} triangulation_settings;

// [m^2]
double polygon_area(const polygon *shape);

// [m] for some hundreds of triangles.
double polygon_spacing(const polygon *shape);

// Every point of the loops is a vertex, and neighbours in space are near each other in the lists.
// The groups hold vertices alone: `boundary`, then for each loop NAME and NAME.edge0, NAME.edge1,
// ... An error, PB_ERROR_ARGUMENT, names the loop and its edges or points.
pb_status triangulate_polygon(const polygon *shape, triangulation_settings settings, arena *memory,
                              cell_mesh *mesh, pb_error *error);

#endif
