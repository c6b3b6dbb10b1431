#include "src/heat/properties.h"

#include <math.h>

#define RODS (1U << CELL_SEGMENT)
#define PLATES (1U << CELL_TRIANGLE | 1U << CELL_QUADRILATERAL)
#define ALL (RODS | PLATES | 1U << CELL_TETRAHEDRON)

// clang-format off
const property_info heat_properties[HEAT_PROPERTY_COUNT] = {
    [HEAT_CONDUCTIVITY] = {"conductivity", "W/(m K)", 1, 0, INFINITY, ALL, {1},
        "give a positive conductivity, such as 0.6 for water or 400 for copper"},
    [HEAT_CAPACITY] = {"capacity", "J/(m^3 K)", 1, 0, INFINITY, ALL, {1},
        "give the density times the specific heat, such as 4.2e6 for water"},
    [HEAT_AREA] = {"area", "m^2", 1, 0, INFINITY, RODS, {1},
        "give the positive area of a rod's cross-section"},
    [HEAT_THICKNESS] = {"thickness", "m", 1, 0, INFINITY, PLATES, {1},
        "give a positive thickness"},
    [HEAT_VELOCITY] = {"vel", "m/s", 3, -INFINITY, INFINITY, ALL, {0},
        "give the velocity of the matter that carries the heat"},
};
// clang-format on

const char *const heat_term_values[HEAT_TERM_KINDS][2] = {
    [HEAT_FIXED] = {"temperature", "K"},  [HEAT_FLUX] = {"flux", "W/m^2"},
    [HEAT_CONVECTION] = {"ambient", "K"}, [HEAT_SOURCE] = {"power_density", "W/m^3"},
    [HEAT_SPOT] = {"power", "W"},
};
