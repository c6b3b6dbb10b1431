#ifndef ADJOINT_HEAT_ELEMENT_H
#define ADJOINT_HEAT_ELEMENT_H

#include "adjoint/heat/sample.h"
#include "src/heat/element.h"

// The velocity's cotangent in `w_bar` is not read.
void weighting_adjoint(const heat_element *e, const sample *s, const weighting *w,
                       const weighting *w_bar, sample_bar *s_bar, heat_element *e_bar);

void element_integrate_adjoint(const heat_element *e, quadrature_rule rule,
                               const element_matrices *m_bar, heat_element *e_bar);

void element_delay_adjoint(const heat_element *e, double delay_bar, heat_element *e_bar);

#endif
