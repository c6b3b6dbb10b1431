#ifndef ADJOINT_MPM_LAW_H
#define ADJOINT_MPM_LAW_H

#include "adjoint/mpm/material.h"

// Adds to the cotangents of the trial deformations, the constants and the law's rows.
void law_respond_adjoint(const material_batch *batch, const lanes *volume_bar,
                         material_batch_bar *bar);

#endif
