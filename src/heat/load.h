// The heat that sources, fluxes and convection give the nodes.
//
// A term has some columns in each element of its patch, each with a value and a weight for each
// node: node a gets the sum of value times weight. The weights hold all the geometry.
//   A uniform value has one column, the integral of W_a.
//   Nodal values, and convection, have one for each node b: that of W_a phi_b.
//   A spot has one for each point of the rule, and its value there.
#ifndef HEAT_LOAD_H
#define HEAT_LOAD_H

#include "src/heat/model.h"

// The same struct holds their cotangents.
typedef struct {
    double *weights; // by element, column and node
    vec3 *points;    // [m] of a spot's columns

    // Sums of weights for each of the term's nodes, which spare a step the elements.
    double *totals; // of all that reach it, if the value is uniform
    double *drains; // [W/K] of its own columns, for convection
} load_weights;

static inline size_t column_count(const heat_term *term)
{
    return (size_t)term->description->patch.count * (size_t)term->columns;
}

static inline size_t weight_count(const heat_term *term)
{
    return column_count(term) * (size_t)element_nodes(term->description->patch.kind);
}

// Check the arena afterwards.
load_weights load_weights_new(const heat_term *term, arena *memory);
void load_weights_clear(const heat_term *term, load_weights load);

// The rule's point p in an element. Each element has Monte Carlo samples of its own, which must be
// drawn in turn from the element's stream.
random_stream term_stream(const heat_term *term, int element);
quadrature_point term_point(const heat_term *term, int p, random_stream *stream);

// From a term's measure to the volume or area that its value is given for.
static inline bool has_section(const heat_term_description *own)
{
    return own->kind != HEAT_SPOT && own->sides == 0;
}

static inline double term_extent(const heat_term_description *own, const heat_element *e)
{
    return has_section(own) ? e->section : own->kind == HEAT_SPOT ? 1 : own->sides;
}

// The share of a column in the value at a point of the rule, unless the term is a spot.
static inline double column_share(const heat_term *term, const sample *s, int column)
{
    return term->columns == 1 ? 1 : s->values[column];
}

// Lumping moves convection's weights to the diagonal.
static inline bool is_lumped(const heat_body *body, const heat_term *term)
{
    return body->description->is_lumped && term->description->kind == HEAT_CONVECTION;
}

// Adds to weights that are clear.
void load_integrate(const heat_body *body, const heat_term *term, const double *parameters,
                    load_weights load);

// Where the value of an element's column, or a spot's power, is among the inputs.
static inline size_t column_input(const heat_term *term, int element, int column)
{
    const heat_spread spread = term->description->value.spread;
    if (spread != HEAT_BY_NODE) return term->value + (spread == HEAT_UNIFORM ? 0 : element);
    return term->value + term->slots[(size_t)element * term->columns + column];
}

// A unit of power, spread over the d dimensions of a patch: exp(-r^2 / 2 w^2) / (w sqrt(2 pi))^d.
typedef struct {
    vec3 centre;
    double sharpness; // [1/m^2] 1 / w^2
    double peak;      // [1/m^d]
} spot;

spot spot_of(const heat_term *term, const double *inputs);

static inline double spot_density(const spot *s, vec3 point)
{
    const vec3 offset = point - s->centre;
    const double exponent = -0.5 * s->sharpness * vec3_dot(offset, offset);
    return exponent < -50 ? 0 : s->peak * exp(exponent); // there it is far below round-off
}

// Adds to each node's power [W], and returns the sum. Convection gives that to a body at 0 K.
double load_apply(const heat_term *term, load_weights load, const double *inputs, double *power);

// [W] what convection takes back from a body at the temperature start + theta change.
double convection_loss(const heat_term *term, load_weights load, const double *start,
                       const double *change, double theta);

#endif
