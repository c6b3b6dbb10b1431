// What the files that read <fem>, <cloth> and <truss> offer each other.
#ifndef IO_MJCF_FEM_H
#define IO_MJCF_FEM_H

#include "src/io/mjcf/mesh_body.h"

// Those of all kinds of body, so that one which is out of place gets a reason.
#define FEM_VALUE_NAMES                                                                   \
    "density young poisson lambda mu bulk shear thickness area damping_beta fibre group " \
    "strain_limiting bending_stiffness"

typedef struct {
    elastic_model model;
    bool has_muscles;
    law_description *law; // or NULL
} fem_material;

// Of a solid that is not open yet, since a law adds to its `value_names`.
pb_status choose_fem_material(mesh_body *body, attributes *from, fem_material *chosen);

// Reads the muscles and the properties of a body whose kind is set.
pb_status read_fem_material(mesh_body *body, attributes *from, fem_material chosen,
                            fem_body_description *to);

#endif
