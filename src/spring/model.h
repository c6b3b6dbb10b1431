// The constant part of a scene's networks, and where their fields are.
#ifndef SPRING_MODEL_H
#define SPRING_MODEL_H

#include "src/geometry/cell_order.h"
#include "src/spring/description.h"
#include "src/vertices/model.h"

typedef struct {
    const network_description *description;
    const vertex_body *body;
    cell_order order;               // of the springs, whose constants go by its slots
    vec3 axes;                      // ones, but zero across a plane
    const double *lengths;          // [m] of each spring in the scene
    const int *link_starts, *links; // the springs at each vertex
    size_t properties[SPRING_PROPERTY_COUNT], energy, tension;
    int energy_field; // the tension's number is the next

    // Of an implicit network.
    sparse_pattern pattern;
    const sparse_plan *plan;
    const int *entries; // for each slot, of the block beside the diagonal
} network;

typedef struct {
    vertex_set set;
    network *networks; // one for each of the set's bodies
} spring_model;

pb_status spring_model_create(const spring_description *given, load_report *report,
                              solver_model *declared);

static inline bool is_implicit(const network *net)
{
    return net->description->beta > 0;
}

// Where a property of a spring or a vertex is among the parameters.
static inline size_t property_place(const network *net, spring_property property, int index)
{
    return net->properties[property] +
           (net->description->properties[property].is_each ? (size_t)index : 0);
}

static inline int vertex_degree(const network *net, int vertex)
{
    return net->link_starts[vertex + 1] - net->link_starts[vertex];
}

static inline const int *spring_ends(const network *net, int index)
{
    return net->description->vertices.mesh.cells + 2 * (size_t)index;
}

// The difference between the ends, in an array with three numbers for each vertex.
static inline vec3 spring_span(const network *net, const double *vectors, int index)
{
    const int *ends = spring_ends(net, index);
    return net->axes *
           (vec3_load(vectors + 3 * (size_t)ends[1]) - vec3_load(vectors + 3 * (size_t)ends[0]));
}

#endif
