// The signed distance from a height field, in its own axes.
#ifndef GEOMETRY_DISTANCE_TERRAIN_H
#define GEOMETRY_DISTANCE_TERRAIN_H

#include "src/geometry/distance.h"
#include "src/geometry/distance_solid.h"
#include "src/geometry/triangle.h"

// Beyond `reach` it may give any greater distance.
surface_distance terrain_distance(const height_field *field, vec3 point, double reach);

static inline triangle terrain_triangle(const height_field *field, int index)
{
    int nodes[3];
    height_field_triangle(field, index, nodes);
    return (triangle){{height_field_vertex(field, nodes[0]), height_field_vertex(field, nodes[1]),
                       height_field_vertex(field, nodes[2])}};
}

// The sides and the base are those of a box that is higher than the point. Returns the box's size,
// and moves the point to count from its centre.
static inline vec3 terrain_walls(const height_field *field, vec3 *point)
{
    const double *size = field->size;
    const double half_height = fabs((*point)[2] + size[3]) + size[0];
    (*point)[2] += size[3] - half_height;
    return vec3_make(size[0], size[1], half_height);
}

#endif
