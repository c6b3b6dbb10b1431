#ifndef ADJOINT_GEOMETRY_HEIGHT_FIELD_H
#define ADJOINT_GEOMETRY_HEIGHT_FIELD_H

#include "src/geometry/height_field.h"

typedef struct {
    double *elevations, *size;
} height_field_bar;

static inline void height_field_vertex_adjoint(const height_field *field, int node, vec3 vertex_bar,
                                               height_field_bar field_bar)
{
    vec3_add_to(field_bar.size, vertex_bar * height_field_share(field, node));
    field_bar.elevations[node] += vertex_bar[2] * field->size[2];
}

#endif
