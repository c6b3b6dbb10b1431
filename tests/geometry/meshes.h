// Meshes as files give them, with three points of its own for each triangle.
#ifndef TESTS_GEOMETRY_MESHES_H
#define TESTS_GEOMETRY_MESHES_H

#include "src/geometry/solid_mesh.h"
#include "src/geometry/triangle.h"

typedef struct {
    arena memory;
    triangle *triangles;
    int count;
} triangle_soup;

// Each face is two triangles, and falls short of the box's edges by `gap`.
void add_box(triangle_soup *soup, vec3 center, vec3 half, double gap);

// About z, with the radii 1 and 0.4, and 4 sides^2 triangles.
void add_torus(triangle_soup *soup, int sides);

static inline double torus_distance(vec3 point)
{
    return hypot(hypot(point[0], point[1]) - 1, point[2]) - 0.4;
}

void add_triangle(triangle_soup *soup, vec3 a, vec3 b, vec3 c);
void turn_over(triangle *t);

// In the soup's memory.
solid_mesh_status soup_build(triangle_soup *soup, solid_mesh *mesh);

#endif
