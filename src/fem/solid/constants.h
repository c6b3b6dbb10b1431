// What a solid derives from its parameters.
#ifndef FEM_SOLID_CONSTANTS_H
#define FEM_SOLID_CONSTANTS_H

#include "src/fem/solid/model.h"

typedef struct {
    const int *corners; // as the mesh has them
    vec3 edges[3];      // [m] from the first; a triangle's third is the plane's normal
    double determinant; // of the edges; positive if a triangle turns as the plane's axes do
} rest_shape;

rest_shape rest_shape_of(const solid_layout *layout, const double *rest, int element);

// An element's volume, or a triangle's area, over the size of its determinant.
static inline double solid_extent_factor(const solid_layout *layout)
{
    return solid_is_planar(layout) ? 1. / 2 : 1. / 6;
}

static inline double solid_thickness(const solid_layout *layout,
                                     const element_parameters *parameters, int element)
{
    return solid_is_planar(layout) ? *element_property(parameters, FEM_THICKNESS, element) : 1;
}

// As it was given, but in the plane; zero without muscles.
static inline vec3 solid_fibre(const solid_layout *layout, const element_parameters *parameters,
                               int element)
{
    if (!layout->groups) return VEC3_ZERO;
    return solid_flatten(layout, vec3_load(element_property(parameters, FEM_FIBRE, element)));
}

pb_status solid_prepare(void *made, const element_parameters *parameters, double *masses,
                        pb_error *error);

#endif
