// Finding what of a solid its mesh leaves out.
#ifndef GEOMETRY_MESHING_VOLUME_AUDIT_H
#define GEOMETRY_MESHING_VOLUME_AUDIT_H

#include "src/geometry/meshing/volume/working_mesh.h"

// In spacings.
typedef struct {
    double distance; // zero if there is none to speak of
    vec3 point;
} stray_point;

// The place where the mesh's boundary and the solid's surface are farthest apart. False if there is
// no memory.
bool audit_lost_surface(const working_mesh *w, vec3 size, arena *scratch, stray_point *found);

// The vertex of the boundary that is farthest from any part, since it covers a hole in a surface.
stray_point audit_holes(const working_mesh *w);

#endif
