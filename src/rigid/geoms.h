// What derives from the geoms' descriptions and parameters.
#ifndef RIGID_GEOMS_H
#define RIGID_GEOMS_H

#include "src/geometry/collider.h"
#include "src/math/spatial.h"
#include "src/rigid/fields.h"

typedef struct rigid_system rigid_system;

typedef struct {
    hull hull;     // unscaled; empty if no geom uses the mesh
    mat3 rotation; // from the hull's axes to a geom's
    vec3 origin;   // of a geom's frame, among the scaled points
} rigid_mesh;

typedef struct {
    pose placement;
    vec3 size;          // of a mesh, its scale
    double reach;       // the bounding radius, plus margin and gap [m]
    height_field field; // of that type alone
} geom_constants;

// Fills the model's meshes. Fails, naming the mesh, if one has no hull.
pb_status meshes_build(rigid_model *model, load_report *report);

// NULL if there is no memory.
geom_constants *geoms_new(const rigid_model *model, arena *memory);

pb_status geoms_prepare(rigid_system *system, pb_error *error);

// A point that is given from the hull's centre, such as a vertex, in the frame of a geom.
static inline vec3 mesh_point(const rigid_mesh *mesh, vec3 scale, vec3 point)
{
    return mat3_apply(mesh->rotation, scale * (mesh->hull.center + point) - mesh->origin);
}

#endif
