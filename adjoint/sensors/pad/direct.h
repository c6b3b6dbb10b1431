#ifndef ADJOINT_SENSORS_PAD_DIRECT_H
#define ADJOINT_SENSORS_PAD_DIRECT_H

#include "adjoint/sensors/pad/press.h"
#include "src/sensors/pad/direct.h"

void pad_sum_directly_adjoint(const pad_model *pad, const pad_material *m, const pad_press *press,
                              const double *displacements_bar, const pad_press *press_bar,
                              pad_material *m_bar);

#endif
