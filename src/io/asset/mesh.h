// Triangle meshes: from files, and their mass.
#ifndef IO_ASSET_MESH_H
#define IO_ASSET_MESH_H

#include "src/io/asset/file.h"
#include "src/io/inertia.h"

#define OPAQUE 0xff000000U

typedef struct {
    double *points;   // three numbers each; they may repeat
    int *triangles;   // three indices each, anticlockwise seen from outside
    uint32_t *colors; // of each triangle, as OPAQUE | 0xRRGGBB or 0 for none; or NULL
    int point_count, triangle_count;
} triangle_mesh;

typedef enum { MESH_STL, MESH_OBJ, MESH_DAE, MESH_GLTF, MESH_GLB, MESH_PLY, MESH_MSH } mesh_format;
#define MESH_EXTENSIONS "stl obj dae gltf glb ply msh"

// ---- mesh_file.c

// All the triangles of a file, where its nodes put them. A DAE file is brought to metres, and the
// axis that it calls up to z.
pb_status mesh_read(asset_file *file, mesh_format format, triangle_mesh *mesh);

// The vertices of a PLY file, or of an OBJ file with no faces, in their order. No triangles.
pb_status mesh_read_vertices(asset_file *file, mesh_format format, triangle_mesh *mesh);

// ---- mesh_format.c

// Turns the contents of a text format into UTF-8, and fails if they are cut short.
pb_status mesh_check_contents(asset_file *file, mesh_format format);

// ---- mesh_mass.c

typedef enum {
    MESH_SOLID,    // exact, for a closed surface that faces one way
    MESH_UNSIGNED, // each face's pyramid counts as positive: too much unless the mesh is convex
    MESH_SHELL     // the surface
} mesh_filling;

// The scaled mesh at unit density: its mass is its volume [m^3], or for a shell its area [m^2].
// Where that is not positive, nothing else is set.
mass_part mesh_mass(const triangle_mesh *mesh, vec3 scale, mesh_filling filling);

// The corners of the least box along a frame's axes that holds the scaled mesh, in that frame.
void mesh_bounds(const triangle_mesh *mesh, vec3 scale, pose frame, vec3 *lower, vec3 *upper);

// Whether all points lie in one plane, as far as single precision can tell.
bool mesh_is_flat(const triangle_mesh *mesh);

#endif
