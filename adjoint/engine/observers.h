#ifndef ADJOINT_ENGINE_OBSERVERS_H
#define ADJOINT_ENGINE_OBSERVERS_H

#include "adjoint/engine/schedule.h"

// Carries the outputs' cotangents, if there are any, to what those were computed from.
pb_status sim_outputs_adjoint(sim_adjoint *adjoint, field_values values, pb_error *error);

// The same for many cotangents of one output at the simulation's own values: the first call does
// what they share, in the simulation's frame arena, and the second takes one back.
pb_status sim_output_evaluate(sim_adjoint *adjoint, pb_field output, const void **evaluation,
                              pb_error *error);
pb_status sim_output_adjoint(sim_adjoint *adjoint, pb_field output, const void *evaluation,
                             pb_error *error);

// It may leave cotangents in outputs, which belong to the state and the inputs of this frame.
pb_status sim_sense_adjoint(sim_adjoint *adjoint, const field_values *values,
                            const substep_frame *frame, pb_error *error);

#endif
