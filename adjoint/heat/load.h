#ifndef ADJOINT_HEAT_LOAD_H
#define ADJOINT_HEAT_LOAD_H

#include "src/heat/load.h"

// Convection's weights are in K as well, whose cotangent is added to theirs here.
void load_integrate_adjoint(const heat_body *body, const heat_term *term, const double *parameters,
                            load_weights load_bar, const double *conductance_bar,
                            double *parameters_bar);

// These two skip the weights' cotangents if those are NULL.
void load_apply_adjoint(const heat_term *term, load_weights load, const double *inputs,
                        const double *power_bar, double total_bar, load_weights load_bar,
                        double *inputs_bar);

// Adds the cotangent of the temperature start + theta change to `mean_bar`.
void convection_loss_adjoint(const heat_term *term, load_weights load, const double *start,
                             const double *change, double theta, double loss_bar,
                             load_weights load_bar, double *mean_bar);

#endif
