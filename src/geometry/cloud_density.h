// How much two clouds differ as densities. Each spreads a total of 1 over the nodes of a grid by
// quadratic B-splines, which gives a for the body and b for the target. The value is |a - b| / |b|.
#ifndef GEOMETRY_CLOUD_DENSITY_H
#define GEOMETRY_CLOUD_DENSITY_H

#include "src/base/key_table.h"
#include "src/geometry/point_tree.h"

enum { DENSITY_BODY, DENSITY_TARGET, DENSITY_SIDE = 4 };

// The grid has no bounds, and holds only the cubes of nodes that a point reaches.
typedef struct {
    double nodes[DENSITY_SIDE * DENSITY_SIDE * DENSITY_SIDE][2]; // a and b
} density_block;

typedef struct {
    cloud clouds[2];        // the body, which may be empty, and the target
    double cell;            // [m]
    key_table keys;         // of the blocks
    density_block **blocks; // by their keys' numbers
    int capacity;           // of those two
    double target_square;   // |b|^2
    double value;
} cloud_density;

// False if there is no memory.
bool cloud_density_measure(cloud body, cloud target, double cell, arena *memory,
                           cloud_density *density);

// The 27 nodes that a point reaches, with z running fastest.
typedef struct {
    vec3 weights[3], slopes[3]; // by node along each axis, in that axis's lane; a slope is per cell
    double *nodes[27];
} density_stencil;

// For a point of the clouds that were measured.
void density_stencil_find(const cloud_density *density, vec3 point, density_stencil *stencil);

#endif
