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

// Moves a collider whose shape is a geom's to the centre and axes of its mesh's hull.
static inline void collider_take_mesh(const rigid_mesh *mesh, collider *c)
{
    c->hull = &mesh->hull;
    c->shape.position += mat3_apply(c->shape.axes, mesh_point(mesh, c->shape.size, VEC3_ZERO));
    c->shape.axes = mat3_multiply(c->shape.axes, mesh->rotation);
}

#endif
