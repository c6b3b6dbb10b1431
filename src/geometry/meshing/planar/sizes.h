// The length that edges should have at each point: the spacing, but less at the polygon's short
// edges and narrow necks, from which it grows with the distance.
#ifndef GEOMETRY_MESHING_PLANAR_SIZES_H
#define GEOMETRY_MESHING_PLANAR_SIZES_H

#include "src/geometry/meshing/planar/loops.h"

typedef struct {
    double spacing;
    segment_tree sources; // the stretches of the loops that ask for less, with what they ask for
} size_field;

pb_status size_field_build(const loop_edges *loops, double spacing, arena *memory,
                           size_field *sizes, pb_error *error);

double size_field_at(const size_field *sizes, vec2 point);

// Cuts each edge into pieces of the field's size.
pb_status size_field_split(const size_field *sizes, const loop_edges *loops, arena *memory,
                           loop_edges *pieces, pb_error *error);

// For a mesh that is found to pass MOST_MESH_CELLS only while it is made.
#define error_too_many_triangles(error)                                                        \
    error_set(error, PB_ERROR_ARGUMENT,                                                        \
              "the polygon needs more than %d triangles: raise the spacing, or give it fewer " \
              "short edges and narrow necks",                                                  \
              MOST_MESH_CELLS)

#endif
