// The tangent state: a displacement of the positions, with one entry for each dof, then qvel and
// act. positions_advance adds a displacement.
#ifndef RIGID_TANGENT_H
#define RIGID_TANGENT_H

#include "src/rigid/model.h"

static inline int tangent_length(const rigid_model *model)
{
    return 2 * model->dof_count + model->act_count;
}

// A rotation's displacement is log(from^-1 to).
void positions_subtract(const rigid_model *model, const double *to, const double *from,
                        double *displacement);

#endif
