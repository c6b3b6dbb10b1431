// Fixed tendons: length = sum of wrap_prm times qpos.
#ifndef RIGID_TENDON_H
#define RIGID_TENDON_H

#include "src/rigid/model.h"
#include "src/rigid/row.h"

static inline double *tendon_coefficients(const rigid_model *model,
                                          const rigid_parameters *parameters, int t)
{
    return parameters->wrap_prm + model->scene->tendons[t].first_term;
}

// Over the dofs.
static inline sparse_row tendon_row(const rigid_model *model, const rigid_parameters *parameters,
                                    int t)
{
    const tendon_description *tendon = &model->scene->tendons[t];
    return (sparse_row){tendon->term_count, model->term_dofs + tendon->first_term,
                        tendon_coefficients(model, parameters, t)};
}

// Over qpos.
static inline sparse_row tendon_length_row(const rigid_model *model,
                                           const rigid_parameters *parameters, int t)
{
    sparse_row row = tendon_row(model, parameters, t);
    row.indices = model->term_positions + model->scene->tendons[t].first_term;
    return row;
}

#endif
