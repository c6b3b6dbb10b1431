#include "src/mpm/properties.h"

#include <math.h>

#define BIT(name) (1U << MATERIAL_##name)
#define ALL ((1U << MATERIAL_COUNT) - 1)
#define SOLIDS (ALL & ~BIT(LIQUID))
#define CLAMPING (BIT(CLAMPED) | BIT(SNOW))

// clang-format off
const property_info mpm_properties[PROPERTY_COUNT] = {
    [PROPERTY_VOLUME] = {"volume", "m^3", 1, 0, INFINITY, ALL, {0},
        "give a positive volume"},
    [PROPERTY_DENSITY] = {"density", "kg/m^3", 1, 0, INFINITY, ALL, {1000},
        "give a positive density, such as 1000 for water"},
    [PROPERTY_YOUNG] = {"young", "Pa", 1, 0, INFINITY, SOLIDS, {3e5},
        "give a positive modulus, such as 1e4 for dough or 1e6 for rubber"},
    [PROPERTY_POISSON] = {"poisson", "1", 1, -0.99, 0.499, SOLIDS, {0.2},
        "at 0.5 a solid cannot be compressed, and no substep is stable: 0.45 comes close"},
    [PROPERTY_BULK] = {"bulk", "Pa", 1, 0, INFINITY, BIT(LIQUID), {1e5},
        "give a positive modulus: 100 times the largest pressure keeps the volume within 1%"},
    [PROPERTY_VISCOSITY] = {"viscosity", "Pa s", 1, 0, INFINITY, ALL, {0},
        "give 0 or more, such as 0.001 for water or 10 for honey"},
    [PROPERTY_YIELD] = {"yield", "Pa", 1, 0, INFINITY, BIT(PLASTIC), {1e4},
        "give the stress at which a bar starts to flow, which is 0 or more"},
    [PROPERTY_COMPRESSION] = {"compression", "1", 1, 0, 0.9, CLAMPING, {0.025},
        "give the share by which it shortens before it flows, such as 0.025"},
    [PROPERTY_STRETCH] = {"stretch", "1", 1, 0, INFINITY, CLAMPING, {0.0045},
        "give the share by which it lengthens before it flows, such as 0.0045"},
    [PROPERTY_HARDENING] = {"hardening", "1", 1, 0, INFINITY, BIT(SNOW), {10},
        "give 0 or more, such as 10"},
    [PROPERTY_FRICTION_ANGLE] = {"friction_angle", "rad", 1, 0, 1.5, BIT(SAND), {0.7853981633974483},
        "give the angle of a heap's slope, such as 35 degrees"},
    [PROPERTY_FIBRE] = {"fibre", "1", 3, -INFINITY, INFINITY, BIT(MUSCLE), {0, 0, 1},
        "give a direction that is not zero"},
};
// clang-format on
