#ifndef ADJOINT_RIGID_MATERIAL_H
#define ADJOINT_RIGID_MATERIAL_H

#include "src/rigid/material.h"

void contact_material_adjoint(const rigid_system *system, geom_pair geoms,
                              const material *material_bar, const rigid_parameters *parameters_bar);

#endif
