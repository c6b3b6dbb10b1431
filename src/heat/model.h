// The constant part of bodies that conduct heat: where their fields are, and their matrices'
// layout.
#ifndef HEAT_MODEL_H
#define HEAT_MODEL_H

#include "src/base/solver.h"
#include "src/heat/description.h"
#include "src/heat/element.h"
#include "src/math/sparse_solver.h"

// Members that are named for fields are offsets in their role's stretch, here and in a body.
typedef struct {
    const heat_term_description *description;
    quadrature_rule rule;
    int columns;      // the values on which an element's load depends: see src/heat/load.h
    const int *slots; // for each node of each element, its place among the term's
    size_t flow;      // state
    size_t value, centre, width; // inputs
    size_t coefficient;          // parameter
} heat_term;

typedef struct {
    int element;
    double values[MOST_ELEMENT_NODES]; // of its basis
} heat_probe;

// A node that is held at a temperature.
typedef struct {
    int node, term;
    size_t value; // in the inputs
} fixed_node;

typedef enum {
    HEAT_STORED,
    HEAT_MEAN,
    HEAT_FLUXES,
    HEAT_PROBES,
    HEAT_ADVECTED,
    HEAT_OUTPUT_COUNT
} heat_output;

typedef struct {
    const heat_body_description *description;
    const element_list *elements;
    int node_count;
    bool is_steady, is_advected;
    double theta;         // the share of a substep's end in its mean temperature
    quadrature_rule rule; // for the matrices
    heat_term *terms;
    heat_probe *probes;
    fixed_node *fixed;
    int fixed_count;

    sparse_pattern pattern; // with both triangles
    const int *mirrors;     // the entry (j, i) for each (i, j)
    sparse_pattern solved;  // its upper triangle, unless the body is advected
    const sparse_plan *plan;

    size_t temperature;                           // state
    size_t first_input, input_count;              // of all its terms
    size_t rest, properties[HEAT_PROPERTY_COUNT]; // parameters
    size_t outputs[HEAT_OUTPUT_COUNT];
    const declared_field *fields;         // of all bodies
    int first_field, field_count;         // its own, with its terms'
    int output_fields[HEAT_OUTPUT_COUNT]; // -1 for one that it lacks
} heat_body;

typedef struct {
    heat_body *bodies;
    int body_count;
    double timestep; // [s]
    size_t clock;    // hidden state: the substeps of this step that are done
} heat_model;

pb_status heat_model_create(const void *description, double substep, load_report *report,
                            solver_model *declared);

static inline const char *heat_name(const heat_body *body)
{
    return body->description->origin.name;
}

// Where a property's value for an element, or for a node of it, is among the parameters.
static inline size_t property_offset(const heat_body *body, heat_property property, int element,
                                     int node)
{
    const heat_spread spread = body->description->properties[property].spread;
    const size_t index = spread == HEAT_UNIFORM ? 0 : spread == HEAT_BY_NODE ? node : element;
    return body->properties[property] + (property == HEAT_VELOCITY ? 3 : 1) * index;
}

// The property that turns an element's measure into a volume. Tetrahedra have neither.
static inline heat_property section_property(const heat_body *body)
{
    return body->elements->kind.type == CELL_SEGMENT ? HEAT_AREA : HEAT_THICKNESS;
}

static inline bool has_property(const heat_body *body, heat_property property)
{
    return body->description->properties[property].values != NULL;
}

static inline int owner_of(const element_list *list, int index)
{
    return list->owners ? list->owners[index] : index;
}

static inline void gather_rest(const element_list *list, int index, const double *rest, vec3 *own)
{
    for (int a = 0; a < element_nodes(list->kind); a++)
        own[a] = vec3_load(rest + 3 * (size_t)nodes_of(list, index)[a]);
}

// ---- checks.c

// These name the element whose shape or values cannot be used, or that nothing gives a level.
pb_status heat_check_body(const heat_body *body, const double *parameters, arena *scratch,
                          pb_error *error);

// ---- locate.c

// Gives the distance [m] from the point to the place in the mesh that is found for it, and the
// size of that element.
double heat_locate(const heat_mesh *mesh, vec3 point, heat_probe *probe, double *size);

#endif
