#ifndef ADJOINT_MPM_OUTPUTS_H
#define ADJOINT_MPM_OUTPUTS_H

#include "adjoint/mpm/pass.h"

void mpm_outputs_adjoint(const mpm_pass *pass, const adjoint_context *context, const bool *seeded);

#endif
