// The solver's constant part: the grid, and where each body's fields lie.
#ifndef MPM_MODEL_H
#define MPM_MODEL_H

#include "src/base/solver.h"
#include "src/extension/law_fields.h"
#include "src/mpm/constants.h"
#include "src/mpm/lattice.h"
#include "src/particles/body.h"

// Offsets in the stretch of each field's role. Those of absent fields mean nothing.
typedef struct {
    const mpm_body_description *description;
    mpm_material material;
    particle_body loose;
    size_t rate, deformation, memory;
    size_t normals; // hidden: for each blade, three numbers for each particle
    size_t activation;
    size_t properties[PROPERTY_COUNT], strides[PROPERTY_COUNT];
    int property_fields[PROPERTY_COUNT]; // their numbers
    int row_count; // of constants: 1, or one for each particle if any property has
    law_fields law;
} mpm_body;

typedef struct {
    const mpm_description *scene;
    lattice grid;
    mpm_body *bodies;
    int body_count;
    const mpm_body_description *largest; // for messages
} mpm_model;

// One simulation's constants.
typedef struct {
    const mpm_model *model;
    double **constants; // for each body, rows of CONSTANT_COUNT
} mpm_system;

// Builds the model, and declares its fields.
pb_status mpm_model_create(const mpm_description *scene, load_report *report,
                           solver_model *declared);

// Zeroed, as constants or their cotangents are laid out. Check the arena afterwards.
double **constant_rows_new(const mpm_model *model, arena *memory);

// Those that the body lacks are zero.
property_row body_properties(const mpm_body *body, const double *parameters, int row);

// In units of a cell's volume, so a kinetic energy from them lacks that factor.
static inline particle_masses body_masses(const mpm_system *system, int body)
{
    return (particle_masses){system->constants[body] + CONSTANT_MASS,
                             system->model->bodies[body].row_count > 1 ? CONSTANT_COUNT : 0};
}

static inline const char *body_name(const mpm_body *body)
{
    return body->description->particles.origin.name;
}

#endif
