// Tools as plain data: what a reader makes of a file.
#ifndef COUPLING_DESCRIPTION_H
#define COUPLING_DESCRIPTION_H

#include "src/geometry/solid_mesh.h"
#include "src/rigid/description.h"

// A collider that follows its inputs, whatever it meets.
typedef struct {
    origin origin;
    shape_type type; // any but a height field
    double size[3];  // of a mesh, its scale
    double pos[3], quat[4];
    double vel[3], angvel[3]; // in the world's axes
    const solid_mesh *solid;  // of a mesh, whose own coordinates are the tool's frame
    surface_description surface;
    const look *look;
} tool_description;

typedef struct {
    tool_description *tools;
    int tool_count;
} coupling_description;

#endif
