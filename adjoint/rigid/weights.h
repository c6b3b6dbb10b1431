#ifndef ADJOINT_RIGID_WEIGHTS_H
#define ADJOINT_RIGID_WEIGHTS_H

#include "adjoint/rigid/system.h"

// The parameters that the weights depend on.
enum { WEIGHT_FIELD_COUNT = 12 };
extern const int weight_fields[WEIGHT_FIELD_COUNT];

// Adds what `bar->weights` gives to the parameters' and the other constants' cotangents. Returns
// false if there is no memory.
bool inverse_weights_adjoint(const rigid_system *system, arena *scratch,
                             const rigid_system_bar *bar);

#endif
