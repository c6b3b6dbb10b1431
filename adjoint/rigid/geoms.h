#ifndef ADJOINT_RIGID_GEOMS_H
#define ADJOINT_RIGID_GEOMS_H

#include "adjoint/geometry/height_field.h"
#include "src/rigid/model.h"

// Returns the scale's cotangent.
static inline vec3 mesh_point_adjoint(const rigid_mesh *mesh, vec3 point, vec3 result_bar)
{
    return mat3_apply_transposed(mesh->rotation, result_bar) * (mesh->hull.center + point);
}

// Height field h's part of the parameters' cotangents.
static inline height_field_bar height_field_bar_view(const rigid_model *model, int h,
                                                     const rigid_parameters *parameters_bar)
{
    return (height_field_bar){parameters_bar->hfield_data + model->first_elevations[h],
                              parameters_bar->hfield_size + 4 * h};
}

#endif
