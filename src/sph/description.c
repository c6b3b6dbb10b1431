#include "src/sph/description.h"

#include <math.h>

#define WCSPH (1U << SPH_WEAKLY_COMPRESSIBLE)
#define BOTH (WCSPH | 1U << SPH_DIVERGENCE_FREE)

// clang-format off
const property_info sph_properties[SPH_PROPERTY_COUNT] = {
    [SPH_VOLUME] = {"volume", "m^3", 1, 0, INFINITY, BOTH, {0},
        "give a positive volume, such as the cube of the spacing"},
    [SPH_DENSITY] = {"density", "kg/m^3", 1, 0, INFINITY, BOTH, {1000},
        "give a positive density, such as 1000 for water"},
    [SPH_VISCOSITY] = {"viscosity", "Pa s", 1, 0, INFINITY, BOTH, {0.001},
        "give 0 or more, such as 0.001 for water or 10 for honey"},
    [SPH_STIFFNESS] = {"stiffness", "Pa", 1, 0, INFINITY, WCSPH, {5e4},
        "give a positive stiffness: 15 times the largest pressure keeps the volume within 1%"},
    [SPH_DAMPING] = {"damping", "1", 1, 0, 2, WCSPH, {0.5},
        "give 0.5, or 0 to let sound ring"},
    [SPH_TENSION] = {"surface_tension", "N/m", 1, 0, INFINITY, BOTH, {0},
        "give 0 or more, such as 0.072 for water"},
};
// clang-format on
