// Opening a mesh after its scene has loaded.
#ifndef IO_MJCF_LATE_MESH_H
#define IO_MJCF_LATE_MESH_H

#include "src/io/asset/mesh.h"
#include "src/rigid/look.h"

struct late_mesh {
    xml_element element; // the first member: what the <mesh> says of its surface
    const char *path;    // NULL if the vertices are in the element
};

// The unscaled surface, in the report's arena. Vertices with no faces give their hull.
pb_status late_mesh_read(const late_mesh *mesh, load_report *report, triangle_mesh *surface);

#endif
