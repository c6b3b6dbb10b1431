#ifndef ADJOINT_EXTENSION_LAW_H
#define ADJOINT_EXTENSION_LAW_H

#include "adjoint/extension/law_fields.h"
#include "src/extension/law.h"

typedef struct {
    // The first `count` lanes add their parameters' cotangents, times their weights, to their
    // items' rows. The other lanes are padding.
    double *rows;
    int count;
    lanes weights;

    // These are set, and have no weight.
    tensor deformation;
    lanes lambda, mu;
} law_group_bar;

void law_stress_adjoint(const law_group *group, const tensor *stress_bar, law_group_bar *bar);

// For a cotangent of 1. That of the deformation is the stress, which this leaves to the caller.
void law_energy_adjoint(const law_group *group, law_group_bar *bar);

#endif
