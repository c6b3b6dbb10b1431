// The size of a mesh and the quality of its cells.
#ifndef GEOMETRY_MESH_SURVEY_H
#define GEOMETRY_MESH_SURVEY_H

#include "src/geometry/cell_mesh.h"

typedef struct {
    int pieces, boundary_facets;
    double lower[3], upper[3];                     // [m]
    double measure;                                // the length, area or volume
    double shortest_edge, mean_edge, longest_edge; // [m]
    double least_height;                           // [m] of a corner over a side or face

    // [degrees] at corners, or between a tetrahedron's faces; NaN for segments.
    double least_angle, greatest_angle;
    int wide_cells; // whose angles are all above 30 degrees

    // Flat or inverted. In a plane of two axes, those that turn against the whole are inverted.
    int unsound_cells, first_unsound;
} mesh_survey;

// False if there is no memory.
bool mesh_survey_take(const cell_mesh *mesh, arena *scratch, mesh_survey *found);

#endif
