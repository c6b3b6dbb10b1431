#include "src/fem/properties.h"

#include <math.h>

#define SOLID (1U << FEM_SOLID)
#define BARS (1U << FEM_BARS)
#define CLOTH (1U << FEM_CLOTH)
#define ALL (SOLID | BARS | CLOTH)

// clang-format off
const property_info fem_properties[FEM_PROPERTY_COUNT] = {
    [FEM_DENSITY] = {"density", "kg/m^3", 1, 0, INFINITY, ALL, {1000},
        "give a positive density, such as 1000 for rubber"},
    [FEM_YOUNG] = {"young", "Pa", 1, 0, INFINITY, ALL, {1e6},
        "give a positive modulus, such as 1e4 for jelly, 1e6 for rubber or 2e11 for steel"},
    [FEM_POISSON] = {"poisson", "1", 1, -0.99, 0.499, SOLID | CLOTH, {0.2},
        "at 0.5 a solid cannot be compressed, and linear elements lock: 0.45 comes close"},
    [FEM_LAMBDA] = {"lambda", "Pa", 1, -INFINITY, INFINITY, SOLID | CLOTH, {0},
        "give Lame's first constant, which is above -2/3 of mu"},
    [FEM_MU] = {"mu", "Pa", 1, 0, INFINITY, SOLID | CLOTH, {0},
        "give Lame's second constant, the shear modulus, which is positive"},
    [FEM_BULK] = {"bulk", "Pa", 1, 0, INFINITY, SOLID | CLOTH, {0},
        "give a positive modulus"},
    [FEM_SHEAR] = {"shear", "Pa", 1, 0, INFINITY, SOLID | CLOTH, {0},
        "give a positive modulus"},
    [FEM_THICKNESS] = {"thickness", "m", 1, 0, INFINITY, SOLID | CLOTH, {1e-3},
        "give a positive thickness"},
    [FEM_AREA] = {"area", "m^2", 1, 0, INFINITY, BARS, {1e-4},
        "give the positive area of a bar's cross-section"},
    [FEM_DAMPING_BETA] = {"damping_beta", "s", 1, 0, INFINITY, ALL, {0},
        "give 0 or more: 2 z / w damps the angular frequency w by the ratio z"},
    [FEM_FIBRE] = {"fibre", "1", 3, -INFINITY, INFINITY, SOLID | CLOTH, {0, 0, 1},
        "give a direction that is not zero, and for triangles not their normal"},
    [FEM_STRAIN_LIMITING] = {"strain_limiting", "1", 1, 0, INFINITY, CLOTH, {100},
        "give 0 or more, such as 100"},
    [FEM_BENDING_STIFFNESS] = {"bending_stiffness", "N m", 1, 0, INFINITY, CLOTH, {0},
        "give 0 or more: a plate has E t^3 / (12 (1 - nu^2))"},
};
// clang-format on
