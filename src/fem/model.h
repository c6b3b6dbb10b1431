// The solver's constant part: each body's elements and linear algebra, and where its fields lie.
#ifndef FEM_MODEL_H
#define FEM_MODEL_H

#include "src/fem/elements.h"
#include "src/math/sparse_solver.h"
#include "src/vertices/model.h"

// Counted from a body's `first_output`. The stresses follow in the order of their measures.
enum { OUTPUT_ENERGY, OUTPUT_STRESSES, OUTPUT_TENSION = OUTPUT_STRESSES + STRESS_COUNT };

// Offsets are in the stretch of each field's role. Those of absent fields mean nothing.
typedef struct {
    const fem_body_description *description;
    const vertex_body *vertices;
    const element_kind *kind;
    const void *layout;
    sparse_pattern pattern;       // unless it is explicit
    const sparse_plan *plan;      // the same
    long patience;                // of a sparse_request
    bool factors_constant_matrix; // at once
    double extent;                // [m] the diagonal of its box at rest

    size_t activation, contact_stiffness, properties[FEM_PROPERTY_COUNT];
    size_t energy, stresses[STRESS_COUNT], tension, skin;
    int property_fields[FEM_PROPERTY_COUNT], first_output, skin_field;
    double usual_contact_stiffness; // [N/m] that field's start
    law_fields law;
} fem_body;

typedef struct {
    vertex_set vertices;
    fem_body *bodies;
} fem_model;

// Builds the model, and declares its fields.
pb_status fem_model_create(const fem_description *scene, load_report *report,
                           solver_model *declared);

// In the solver's parameters, or in their cotangents.
element_parameters body_parameters(const fem_body *body, double *parameters);

static inline const char *fem_body_name(const fem_body *body)
{
    return vertex_body_name(body->vertices);
}

// For a body with a law, whose elements have given what is not finite.
pb_status refuse_law_result(const fem_body *body, const char *result, const char *item,
                            size_t index, pb_error *error);

static inline long solve_patience(const fem_body *body, bool is_constant)
{
    return is_constant && body->factors_constant_matrix ? 0 : body->patience;
}

static inline bool is_explicit(const fem_body *body)
{
    return body->description->integrator == FEM_EXPLICIT;
}

#endif
