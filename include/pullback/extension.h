// Force fields and materials from outside the library, which scenes use by name.
//
// Every function is pure: its results depend on its query alone. It is called from many threads at
// once, and again whenever a tape recomputes. An adjoint adds the transposed derivative, times the
// result's cotangent, to `bar`. Matrices are row-major.
//
// The items of a list are as far apart as the first one's `size` says. An extension, and all that
// it points to, must outlive the models that were loaded with it.
#ifndef PULLBACK_EXTENSION_H
#define PULLBACK_EXTENSION_H

#include "pullback/common.h"

PB_BEGIN

// An attribute in a scene, and the field ENTITY.NAME. A force or a material may have 16. A query's
// `parameters` are their numbers, one after the other in the order of the list.
typedef struct {
    size_t size;
    const char *name;
    const char *unit;    // in SI; NULL is "1"
    int length;          // 1 (or 0), or 3. A material's three are a direction, as `fibre` is.
    double lower, upper; // of each number; both zero where there are no bounds
    double initial[3];   // where the scene gives none
} pb_parameter;

// The library owns the queries and their cotangents, which may grow.
typedef struct {
    double position[3]; // [m]
    double velocity[3]; // [m/s]
    double time;        // [s]
    const double *parameters;
    const void *context; // the pb_force's
} pb_force_query;

typedef struct {
    double position[3], velocity[3];
    double *parameters;
} pb_force_bar;

// <force type="NAME"/>. The library applies its gain and its region.
typedef struct {
    size_t size;
    const char *name;
    const pb_parameter *parameters;
    size_t parameter_count;
    const void *context;
    void (*acceleration)(const pb_force_query *at, double acceleration[3]); // [m/s^2]
    void (*adjoint)(const pb_force_query *at, const double acceleration_bar[3], pb_force_bar *bar);
} pb_force;

typedef struct {
    double deformation[9]; // F
    double lambda, mu;     // [Pa] Lame's constants, from the body's `young` and `poisson`
    const double *parameters;
    const void *context; // the pb_material's
} pb_material_query;

typedef struct {
    double deformation[9], lambda, mu;
    double *parameters;
} pb_material_bar;

// <mpm material="NAME"/> or <fem material="NAME"/>: an elastic solid.
typedef struct {
    size_t size;
    const char *name;
    const pb_parameter *parameters;
    size_t parameter_count;
    const void *context;
    void (*stress)(const pb_material_query *at, double stress[9]); // [Pa] Piola's first, P
    void (*adjoint)(const pb_material_query *at, const double stress_bar[9], pb_material_bar *bar);

    // For <fem> alone: the energy [J/m^3] whose derivative in F is P. Its adjoint adds to the
    // cotangents of the constants and the parameters; the library knows that of F.
    double (*energy)(const pb_material_query *at);
    void (*energy_adjoint)(const pb_material_query *at, double energy_bar, pb_material_bar *bar);

    // How many times stiffer than Lame's constants say it may become, for the stable substep. It is
    // asked at F = I. NULL stands for 1.
    double (*stiffening)(const pb_material_query *at);
} pb_material;

// Give it to pb_model_load among the options.
typedef struct {
    size_t size;
    const pb_force *forces;
    size_t force_count;
    const pb_material *materials;
    size_t material_count;
} pb_extension;

// A shared library defines its extension so: `PB_EXTENSION = {sizeof(pb_extension), ...};`
#ifdef __cplusplus
#define PB_EXTENSION extern "C" PB_API const pb_extension pullback_extension
#else
#define PB_EXTENSION PB_API const pb_extension pullback_extension
#endif

// Loads such a library, which runs its code, and keeps it until the process ends. No folder is
// searched: a relative path starts in the working directory.
PB_API const pb_extension *pb_extension_open(const char *path, pb_error *error);

PB_END

#endif
