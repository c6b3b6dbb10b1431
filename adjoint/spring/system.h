#ifndef ADJOINT_SPRING_SYSTEM_H
#define ADJOINT_SPRING_SYSTEM_H

#include "adjoint/vertices/frame.h"
#include "src/spring/system.h"

// The cotangents of the springs' constants and of the masses are summed over the whole pass.
typedef struct {
    const spring_system *system;
    vertex_pass vertices;
    network_room *rooms;
} spring_pass;

void spring_system_prepare_adjoint(const spring_pass *pass, const adjoint_context *context);

// Adds to an array with three numbers for each vertex.
static inline void spring_span_adjoint(const network *net, int index, vec3 span_bar,
                                       double *vectors_bar)
{
    const int *ends = spring_ends(net, index);
    vec3_add_to(vectors_bar + 3 * (size_t)ends[0], -net->axes * span_bar);
    vec3_add_to(vectors_bar + 3 * (size_t)ends[1], net->axes * span_bar);
}

#endif
