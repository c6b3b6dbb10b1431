// Specimens of solids, on lattices.
#ifndef TESTS_FEM_SOLID_RECIPES_H
#define TESTS_FEM_SOLID_RECIPES_H

#include "tests/fem/element_checks.h"

#define TOLERANCE (SINGLE_PRECISION ? 5e-5 : 1e-11)

typedef struct {
    elastic_model model;
    int plane;
    bool is_plane_stress, has_muscles;
    bool is_mixed;       // each element has values of its own
    fem_property moduli; // the first of the pair; FEM_YOUNG if it is left out
    double beta;
    int counts[3]; // of cells of size 1; one, or 3 by 1 in a plane, if they are left out
    double jitter; // of the rest positions
} recipe;

// Unless they are mixed.
static const double YOUNG = 2.6, MU = 1, LAMBDA = 1.5, DENSITY = 3, THICKNESS = 0.7;

// It is prepared, at rest and with no activation.
void specimen_open(specimen *s, recipe made_of);

// Every model in space, in plane strain and in plane stress, with the other choices spread over
// them.
enum { RECIPE_COUNT = 18 };
recipe recipe_numbered(int number);

#endif
