#ifndef ADJOINT_SPRING_STEP_H
#define ADJOINT_SPRING_STEP_H

#include "adjoint/vertices/balance.h"
#include "src/spring/step.h"

// An implicit step goes backward by one solve with its own matrix, which is assembled again.
// `room` is the adjoint's own.
pb_status network_step_adjoint(const network *net, const spring *springs, const network_room *room,
                               const vertex_balance *balance, const vertex_balance_bar *bar,
                               const adjoint_context *context);

#endif
