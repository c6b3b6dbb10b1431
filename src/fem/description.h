// Bodies of finite elements as plain data: what a reader makes of a file. They are already meshed.
#ifndef FEM_DESCRIPTION_H
#define FEM_DESCRIPTION_H

#include "src/extension/description.h"
#include "src/vertices/description.h"

typedef enum {
    FEM_SOLID, // tetrahedra, or triangles in the body's plane
    FEM_BARS,  // segments
    FEM_CLOTH, // triangles in space
    FEM_KIND_COUNT
} fem_kind;

typedef enum { ELASTIC_LINEAR, ELASTIC_COROTATED, ELASTIC_NEOHOOKEAN } elastic_model;

typedef enum { FEM_EXPLICIT, FEM_IMPLICIT, FEM_STATIC } fem_integrator;
#define FEM_INTEGRATOR_WORDS "explicit implicit static"

typedef enum { FEM_AUTOMATIC, FEM_PCG, FEM_CHOLMOD } fem_linear_solver;
#define FEM_SOLVER_WORDS "auto pcg cholmod"

// src/fem/properties.h has their names, units, bounds and defaults. A solid or a cloth has one of
// the three pairs of moduli, and bars have Young's alone.
typedef enum {
    FEM_DENSITY,
    FEM_YOUNG,
    FEM_POISSON,
    FEM_LAMBDA,
    FEM_MU,
    FEM_BULK,
    FEM_SHEAR,
    FEM_THICKNESS, // of planar solids and cloth
    FEM_AREA,      // of bars
    FEM_DAMPING_BETA,
    FEM_FIBRE, // of solids with muscles; of cloth, the direction of its warp at rest
    FEM_STRAIN_LIMITING,
    FEM_BENDING_STIFFNESS, // of a cloth that resists bending
    FEM_PROPERTY_COUNT
} fem_property;

// One value for the body, or one for each element. A fibre has three numbers.
typedef struct {
    const double *values; // NULL where the body has no such property
    bool is_per_element;
} element_values;

typedef struct {
    vertex_body_description vertices;
    fem_kind kind;
    elastic_model model;  // of a solid
    bool is_plane_stress; // of a planar solid; otherwise it is in plane strain
    element_values properties[FEM_PROPERTY_COUNT];
    const law_description *law; // of a solid, or NULL

    // A solid's activation has one entry for each group.
    const int *groups; // of each element, or -1 for one that is passive
    const char *const *group_names;
    const double *activations; // at the start
    int group_count;           // 0 without muscles

    fem_integrator integrator;
    fem_linear_solver solver;

    double margin; // [m] from a surface, where contact begins

    // The contact of implicit and static bodies.
    double contact_stiffness; // [N/m] at each vertex; 0 follows from the material and the mesh
    double stiction_speed;    // [m/s] below which friction falls to zero

    const struct embedding *skin; // a finer surface that rides on the elements, or NULL
} fem_body_description;

// Such a body's elements need their positions at the substep's start, even without damping.
static inline bool has_implicit_hinges(const fem_body_description *body)
{
    return body->integrator == FEM_IMPLICIT && body->properties[FEM_BENDING_STIFFNESS].values;
}

typedef struct {
    fem_body_description *bodies;
    int body_count;
} fem_description;

#endif
