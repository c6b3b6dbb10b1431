// A scene as the command line gives it: loaded with its options, at its keyframe, values set.
#ifndef CLI_SCENE_H
#define CLI_SCENE_H

#include "pullback/pullback.h"
#include "src/io/trajectory.h"
#include "tools/cli/arguments.h"

typedef struct {
    pb_field *items;
    size_t count;
} field_list;

// Adds a field unless it is there. A list has room for all of the model's.
void field_list_add(field_list *fields, pb_field field);

typedef struct {
    arguments flags;
    arena memory;
    pb_model *model;
    pb_sim *sim;
    field_list changed;  // by --set, and the parameters that --resume brought
    const pb_team *team; // the other processes under mpirun, or NULL
} scene;

// What `flags` say of loading.
pb_status scene_load_options(scene *loaded, pb_override default_option, pb_load_options *options,
                             pb_error *error);

// Reads `flags`, and prints the model's warnings. Close the scene whether or not this fails.
pb_status scene_open(scene *loaded, pb_override default_option, pb_error *error);
void scene_close(scene *loaded);

// Sets of roles.
enum {
    STATES = 1 << PB_STATE,
    INPUTS = 1 << PB_INPUT,
    PARAMETERS = 1 << PB_PARAMETER,
    OUTPUTS = 1 << PB_OUTPUT,
    ALL_ROLES = STATES | INPUTS | PARAMETERS | OUTPUTS
};

const char *role_name(pb_role role);

// The fields that a flag names, once each, or those of `default_roles` if it was not given.
// A pattern such as "geom_*" matches only fields of `roles`.
pb_status scene_fields(scene *loaded, const char *which, unsigned roles, unsigned default_roles,
                       field_list *fields, pb_error *error);

// The rows of all states NAME.pos that are lists of points, and no mesh's vertices.
size_t scene_particle_count(const scene *loaded);

// The cells of all boxes of smoke.
size_t scene_smoke_cells(scene *loaded);

// Of all meshes, skins too.
typedef struct {
    size_t vertices, cells;
} mesh_totals;

mesh_totals scene_mesh_totals(const scene *loaded);

bool field_is_of_mesh(const pb_model *model, const pb_field_info *info);

// A field's present values, in the scene's arena.
pb_status scene_values(scene *loaded, pb_field field, double **values, pb_error *error);

// The present values of the fields that --set has changed.
pb_status scene_changed_values(scene *loaded, const pb_values **values, size_t *count,
                               pb_error *error);

#endif
