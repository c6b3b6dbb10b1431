// Meshes and height fields as the reader keeps them.
#ifndef IO_MJCF_ASSETS_H
#define IO_MJCF_ASSETS_H

#include "src/io/asset/mesh.h"
#include "src/io/mjcf/classes.h"

// A mesh is opened when a geom first needs its shape, and described when one first collides by it.
typedef struct {
    const xml_element *element;
    origin origin;
    mesh_draft draft;
    const char *path; // NULL if the vertices are in the element
    bool is_open;
    triangle_mesh surface; // unscaled
    mass_part body;        // at unit density, in the frame of the scaled surface
    vec3 lower, upper;     // its bounds in the frame of that body
    int index;             // in the description, or LEFT_OUT
} mesh_asset;

// What a geom takes from a mesh.
typedef struct {
    int mesh;         // among the assets
    int type;         // GEOM_MESH, or the primitive that is fitted
    double fitscale;  // of that primitive
    bool fits_bounds; // otherwise it is fitted to the inertia
} mesh_use;

#endif
