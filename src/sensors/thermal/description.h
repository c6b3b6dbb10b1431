// Temperatures of links as plain data: grids of cells, and one temperature for each other link.
#ifndef SENSORS_THERMAL_DESCRIPTION_H
#define SENSORS_THERMAL_DESCRIPTION_H

#include "src/base/property.h"
#include "src/sensors/description.h"

#define ABSOLUTE_ZERO (-273.15) // [degC]

typedef enum {
    THERMAL_CONDUCTIVITY,
    THERMAL_CAPACITY,
    THERMAL_EMISSIVITY,
    THERMAL_CONVECTION,
    THERMAL_PROPERTY_COUNT
} thermal_property;

extern const property_info thermal_properties[THERMAL_PROPERTY_COUNT];

typedef struct {
    origin origin;
    sensor_object body;
    double temperature; // [degC] at the start
    double properties[THERMAL_PROPERTY_COUNT];
    bool is_lumped;            // otherwise a link with no grid keeps its temperature
    bool has_box;              // otherwise that is the one about its geoms
    double center[3], size[3]; // [m] in the link's frame; the size is half the box

    // Of a grid.
    int cells[3];
    double lag;         // [s]
    double *generation; // [W/m^2] of each cell
} thermal_link;

typedef struct {
    bool is_given; // there is a <thermal>
    thermal_link usual;
    thermal_link *grids, *links;
    int grid_count, link_count;
    double ambient; // [degC]
    double depth_weight;
} thermal_description;

#endif
