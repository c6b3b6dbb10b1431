#ifndef ADJOINT_VERTICES_OUTPUTS_H
#define ADJOINT_VERTICES_OUTPUTS_H

#include "adjoint/vertices/frame.h"
#include "src/vertices/outputs.h"

void vertex_outputs_adjoint(const vertex_pass *pass, const adjoint_context *context,
                            const bool *seeded);

void vertex_positions_adjoint(const vertex_body *body, const vec3 *positions_bar,
                              double *state_bar);

#endif
