// Every link that can touch another is a part: a box of one cell or more, each a node.
#ifndef SENSORS_THERMAL_MODEL_H
#define SENSORS_THERMAL_MODEL_H

#include "src/rigid/model.h"
#include "src/sensors/thermal/description.h"

typedef struct {
    vec3 center, size; // [m] of its box, as in thermal_link
    vec3 half_cell;    // [m]
    const char *name;
    int body, first_node, node_count, cells[3];
    int first_edge, edge_end;
    bool is_grid, is_held;
    bool is_unbounded; // the world, or a link with a plane or height field: it has no box

    // Offsets. The last three are a grid's.
    size_t temperature, properties[THERMAL_PROPERTY_COUNT], reading, generation, lag;
} thermal_part;

typedef struct {
    int nodes[2];
    double conductance; // [W/K]; in the model, for a unit conductivity
} thermal_edge;

typedef struct {
    thermal_part *parts;
    int part_count, node_count, edge_count;
    int *part_of_body;            // or -1
    thermal_edge *edges;          // between neighbouring cells
    double *areas;                // [m^2] of each node's faces that lie on its box
    double timestep;              // [s]
    size_t ambient, depth_weight; // offsets
} thermal_model;

pb_status thermal_model_create(const void *description, const void *rigid, double timestep,
                               load_report *report, solver_model *model);

// [m^3] and [m^2]: a cell's volume, and its face across z.
static inline double cell_volume(const thermal_part *part)
{
    return 8 * part->half_cell[0] * part->half_cell[1] * part->half_cell[2];
}

static inline double cell_floor(const thermal_part *part)
{
    return 4 * part->half_cell[0] * part->half_cell[1];
}

#endif
