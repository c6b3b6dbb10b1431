// A file's triangles made into a surface: joined at equal points, and all facing outwards.
#ifndef GEOMETRY_SHELL_H
#define GEOMETRY_SHELL_H

#include "src/base/arena.h"
#include "src/geometry/extent.h"

// Triangles that hang together by edges.
typedef struct {
    extent box;
    double volume;
    bool is_closed;
} shell_part;

// Corner k of triangle t, and the edge from it to the next corner, have the number 3 t + k.
typedef struct {
    const double *points;
    int point_count, triangle_count, part_count;
    int *vertices;   // of each corner: the first point that is there
    int *neighbours; // of each edge: the other triangle on it, or -1 unless there is just one
    int *owners;     // of each triangle: its part
    shell_part *parts;
    extent box;
    int gap_count; // edges that no triangle runs along the other way
    int *gaps;     // the two vertices of each
} shell;

// Drops triangles with a repeated point, and repeated triangles. False if there is no memory.
bool shell_build(const double *points, int point_count, const int *triangles, int triangle_count,
                 arena *memory, shell *result);

static inline triangle shell_triangle(const shell *s, int t)
{
    const int *vertices = s->vertices + 3 * t;
    return (triangle){{vec3_load(s->points + 3 * vertices[0]),
                       vec3_load(s->points + 3 * vertices[1]),
                       vec3_load(s->points + 3 * vertices[2])}};
}

#endif
