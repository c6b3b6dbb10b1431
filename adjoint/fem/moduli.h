#ifndef ADJOINT_FEM_MODULI_H
#define ADJOINT_FEM_MODULI_H

#include "src/fem/moduli.h"

static inline void moduli_adjoint(const element_parameters *parameters, int element, moduli own_bar,
                                  const element_parameters *bar)
{
    const moduli own = moduli_of(parameters, element);
    if (parameters->of[FEM_YOUNG]) {
        const double poisson = *element_property(parameters, FEM_POISSON, element);
        const double gap = 1 - 2 * poisson;
        const double mu_bar = own_bar.mu + own_bar.lambda * 2 * poisson / gap;
        *element_property(bar, FEM_YOUNG, element) += own_bar.young + mu_bar / (2 + 2 * poisson);
        *element_property(bar, FEM_POISSON, element) +=
            own.mu * (2 * own_bar.lambda / (gap * gap) - mu_bar / (1 + poisson));
        return;
    }
    // E = mu (3 - s), where s = mu / (lambda + mu)
    const double share = own.mu / (own.lambda + own.mu);
    const double lambda_bar = own_bar.lambda + own_bar.young * share * share;
    const double mu_bar = own_bar.mu + own_bar.young * (3 + share * (share - 2));
    if (parameters->of[FEM_MU]) {
        *element_property(bar, FEM_LAMBDA, element) += lambda_bar;
        *element_property(bar, FEM_MU, element) += mu_bar;
    } else {
        *element_property(bar, FEM_BULK, element) += lambda_bar;
        *element_property(bar, FEM_SHEAR, element) += mu_bar - 2 * lambda_bar / 3;
    }
}

#endif
