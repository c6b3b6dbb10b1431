// A solid whose top is a grid of heights, two triangles to a cell.
#ifndef GEOMETRY_HEIGHT_FIELD_H
#define GEOMETRY_HEIGHT_FIELD_H

#include "src/math/vec3.h"

typedef struct {
    int row_count, column_count; // along y and x, from their negative ends; two or more each
    const double *elevations;    // by rows
    const double *size; // half lengths in x and y, the height at elevation 1, the base's depth
} height_field;

// Nodes are numbered by rows. A node's vertex is the size times this.
static inline vec3 height_field_share(const height_field *field, int node)
{
    const int row = node / field->column_count, column = node % field->column_count;
    return vec3_make(2. * column / (field->column_count - 1) - 1,
                     2. * row / (field->row_count - 1) - 1, field->elevations[node]);
}

static inline vec3 height_field_vertex(const height_field *field, int node)
{
    return vec3_load(field->size) * height_field_share(field, node);
}

// Triangles 2 n and 2 n + 1 fill the cell whose first node is n, and share its diagonal from that
// node. Their nodes run anticlockwise from above.
static inline void height_field_triangle(const height_field *field, int triangle, int nodes[3])
{
    const int node = triangle / 2, across = node + field->column_count + 1;
    nodes[0] = node;
    nodes[1] = triangle % 2 ? across : node + 1;
    nodes[2] = triangle % 2 ? across - 1 : across;
}

#endif
