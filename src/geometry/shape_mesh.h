// A shape's surface as triangles, which hold for any size of it. They enclose it, so what stays
// outside them is outside the shape.
#ifndef GEOMETRY_SHAPE_MESH_H
#define GEOMETRY_SHAPE_MESH_H

#include "src/geometry/cell_mesh.h"
#include "src/geometry/collider.h"

// The two have the same vertices, which are shares of the size.
typedef struct {
    cell_mesh triangles; // facing outwards
    cell_mesh creases;   // the edges that do not lie within a flat side
} shape_mesh;

// For a box, a mesh's `solid`, a height field with its base, a cylinder or an ellipsoid. The last
// two are enclosed, by at most 0.13% and 0.46% of their radii. It reads neither the pose, the size
// nor the elevations. False if there is no memory.
bool shape_mesh_build(const collider *target, arena *memory, shape_mesh *mesh);

// A height field's vertices are its nodes, and after them those of its base.
static inline bool is_top_vertex(const height_field *field, int vertex)
{
    return vertex < field->row_count * field->column_count;
}

// [m] in the shape's axes.
static inline vec3 shape_mesh_vertex(const shape_mesh *mesh, const collider *target, int vertex)
{
    const vec3 share = vec3_load(mesh->triangles.vertices + 3 * (size_t)vertex);
    const vec3 size = target->shape.size;
    if (target->type == SHAPE_CYLINDER) return share * wide_permute(size, 0, 0, 1, 3);
    if (target->type != SHAPE_HEIGHT_FIELD) return share * size;
    const height_field *field = target->field;
    if (is_top_vertex(field, vertex)) return height_field_vertex(field, vertex);
    return share * vec3_make(field->size[0], field->size[1], field->size[3]);
}

#endif
