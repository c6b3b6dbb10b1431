// A law on a vector of items. It is asked lane by lane, and always in double precision.
#ifndef EXTENSION_LAW_H
#define EXTENSION_LAW_H

#include "src/extension/law_fields.h"
#include "src/math/tensor.h"

typedef struct {
    const law_fields *fields;
    const double *parameters; // the solver's
} law_values;

typedef struct {
    law_values law;
    const int *items; // one for each lane

    // F = strain + shift I, so that a solver which has F - I keeps its digits.
    const tensor *strain;
    double shift;
    lanes lambda, mu; // [Pa]
} law_group;

// A query, and the numbers that it points to.
typedef struct {
    pb_material_query query;
    double numbers[MOST_OWN_NUMBERS];
} law_question;

void law_ask(const law_group *group, int lane, law_question *question);

// [Pa] P
void law_stress(const law_group *group, tensor *stress);

// [J/m^3]
lanes law_energy(const law_group *group);

// [Pa] dP/dF, which is symmetric for a law with an energy. Its rows come from the law's adjoint.
void law_tangent(const law_group *group, int lane, double tangent[9][9]);

// At least 1.
double law_stiffening(law_values law, int item, double lambda, double mu);

#endif
