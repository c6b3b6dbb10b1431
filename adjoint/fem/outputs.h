#ifndef ADJOINT_FEM_OUTPUTS_H
#define ADJOINT_FEM_OUTPUTS_H

#include "adjoint/fem/pass.h"

pb_status fem_outputs_adjoint(const fem_pass *pass, const adjoint_context *context,
                              const bool *seeded);

#endif
