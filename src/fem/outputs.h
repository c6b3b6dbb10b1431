#ifndef FEM_OUTPUTS_H
#define FEM_OUTPUTS_H

#include "src/fem/system.h"

pb_status fem_outputs(const fem_system *system, const solver_context *context, const bool *wanted);

// Where those that are marked lie, in the outputs or their cotangents. Returns whether any is.
bool marked_stresses(const fem_body *body, const bool *marks, double *outputs,
                     element_stresses *stresses);

#endif
