// Bodies that conduct heat, as plain data: what a reader makes of a file. They are already meshed.
#ifndef HEAT_DESCRIPTION_H
#define HEAT_DESCRIPTION_H

#include "src/base/report.h"
#include "src/heat/mesh.h"
#include "src/math/quadrature.h"

typedef enum { HEAT_UNIFORM, HEAT_BY_ELEMENT, HEAT_BY_NODE } heat_spread;

typedef struct {
    const double *values; // NULL where there is no such quantity
    heat_spread spread;
} heat_values;

// src/heat/properties.h has their names, units, bounds and defaults.
typedef enum {
    HEAT_CONDUCTIVITY,
    HEAT_CAPACITY,
    HEAT_AREA,      // of segments
    HEAT_THICKNESS, // of triangles and quadrilaterals
    HEAT_VELOCITY,  // only this may go by node
    HEAT_PROPERTY_COUNT
} heat_property;

typedef enum {
    HEAT_FIXED,      // a temperature [K]; where two overlap, the last has the node
    HEAT_FLUX,       // [W/m^2] inwards
    HEAT_CONVECTION, // towards an ambient temperature [K]
    HEAT_SOURCE,     // [W/m^3]
    HEAT_SPOT,       // [W] spread as a Gaussian
    HEAT_TERM_KINDS
} heat_term_kind;
#define HEAT_TERM_WORDS "fixed flux convection source spot"

// A way in for heat: a boundary condition or a source.
typedef struct {
    origin origin;
    heat_term_kind kind;
    element_list patch; // elements of the body, or facets of its boundary; none if it is fixed
    const int *nodes;   // of the patch, or those that are fixed; in rising order
    int node_count;
    heat_values value; // for the patch's elements or for `nodes`, if not uniform
    quadrature_choice rule;

    // Of a flux or convection on the body's own elements: the area of their sides over their
    // measure. That is a rod's perimeter [m], or the number of a plate's faces.
    double sides;

    double coefficient;      // [W/(m^2 K)] of convection
    double centre[3], width; // [m] of a spot; the width is its standard deviation
} heat_term_description;

typedef struct {
    origin origin;
    double pos[3]; // [m] in the mesh as it is described; it then rides on its element
} heat_probe_description;

typedef enum { HEAT_BACKWARD_EULER, HEAT_CRANK_NICOLSON, HEAT_STEADY } heat_integrator;
#define HEAT_INTEGRATOR_WORDS "implicit midpoint steady"

typedef enum { HEAT_AUTOMATIC, HEAT_PCG, HEAT_CHOLMOD } heat_linear_solver;
#define HEAT_SOLVER_WORDS "auto pcg cholmod"

// Its state NAME.temperature has one number for each node, and its parameter NAME.rest three.
typedef struct {
    origin origin;
    heat_mesh mesh;
    heat_values properties[HEAT_PROPERTY_COUNT];
    heat_values temperature; // [K] at the start; uniform or by node
    heat_integrator integrator;
    heat_linear_solver solver;
    bool is_lumped, is_stabilised;
    heat_term_description *terms;
    heat_probe_description *probes;
    int term_count, probe_count;
} heat_body_description;

typedef struct {
    heat_body_description *bodies;
    int body_count;
    double timestep; // [s] the scene's
} heat_description;

#endif
