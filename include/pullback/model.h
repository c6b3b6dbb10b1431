// A model is a loaded scene. It never changes, and any number of threads may share it.
#ifndef PULLBACK_MODEL_H
#define PULLBACK_MODEL_H

#include "pullback/common.h"
#include "pullback/extension.h"

PB_BEGIN

typedef struct pb_model pb_model;

// A field's number in its model, from 0 to pb_model_field_count() - 1.
typedef int pb_field;

typedef enum {
    PB_STATE = 0,     // carried from step to step
    PB_INPUT = 1,     // given for each step
    PB_PARAMETER = 2, // constant in a rollout
    PB_OUTPUT = 3     // computed from the state and the current inputs
} pb_role;

// A named array of doubles, in row-major order. The model owns this struct, which may grow.
typedef struct {
    const char *name;
    pb_role role;
    int rank;
    size_t shape[4];
    size_t length; // the product of the shape
    const char *unit;
    double lower, upper;       // of every entry; infinite where there is no bound
    const char *const *labels; // one for each entry of the first axis
    const size_t *quaternions; // where each quaternion's four entries start, in row-major order
    size_t quaternion_count;
} pb_field_info;

// Some vertices or cells of a mesh, in rising order: a part that its file or scene names, a pin, a
// load, a group of muscles, or a boundary or source of heat.
typedef struct {
    const char *name;
    const int *vertices, *cells;
    size_t vertex_count, cell_count;
} pb_mesh_part;

// How a body's vertices are joined. They are the rows of NAME.rest, and its cells are those of its
// fields for each element. A skin is the mesh NAME.skin. The model owns this struct, which may
// grow.
typedef struct {
    const char *name;
    const char *type; // "segment", "triangle", "quadrilateral" or "tetrahedron"
    size_t vertex_count, cell_count;
    size_t cell_width; // vertices in a cell: corners, and then a quadratic one's edges and centre
    const int *cells;  // (cell_count, cell_width), from 0
    const pb_mesh_part *parts;
    size_t part_count;
} pb_mesh;

// Values of a field that a call reads.
typedef struct {
    pb_field field;
    const double *data;
    size_t length;
} pb_values;

// Replaces an attribute of the scene's <option> or <flag>, such as {"timestep", "0.002"}.
typedef struct {
    const char *name;
    const char *value;
} pb_override;

// A file that is given in memory. It stands for every path that ends in its name, such as
// "foot.stl" or "meshes/foot.stl", and comes before the disk.
typedef struct {
    const char *name;
    const void *bytes;
    size_t length;
} pb_asset;

typedef struct {
    size_t size;
    const pb_override *overrides;
    size_t override_count;
    bool lenient;     // physics that is not implemented gives a warning, not an error
    const char *text; // the scene itself; the path then only names it and anchors its includes
    bool floating;    // the file is a URDF whose base is to be free, not fixed to the world
    const char *package_path; // more folders for a URDF's package:// paths, with colons between
    const pb_asset *assets;
    size_t asset_count;
    const pb_extension *const *extensions; // forces and materials that the scene may name
    size_t extension_count;
} pb_load_options;

// The model keeps a copy of the options and of every file that was read.
PB_API pb_model *pb_model_load(const char *path, const pb_load_options *options, pb_error *error);

// A new model from those copies, whatever has happened to the files or the working directory since,
// with more overrides after the earlier ones.
PB_API pb_model *pb_model_reload(const pb_model *model, const pb_override *overrides, size_t count,
                                 pb_error *error);

// Writes a scene that loads to this model, bit for bit, with other values for some parameters and
// for the start of some states and inputs. The scene extends the original by a relative path, and
// sets what differs. If the original is not on the disk as it was loaded, copies of its files go in
// a folder beside the scene. No file that the scene needs is ever overwritten.
PB_API pb_status pb_model_save(const pb_model *model, const char *path, const pb_values *values,
                               size_t count, pb_error *error);

// The model as bytes, with its meshes, for another process or machine, which needs no files. They
// hold no code: unpacking takes the extensions that the scene needs.
PB_API void *pb_model_pack(const pb_model *model, size_t *length, pb_error *error);
PB_API void pb_pack_free(void *bytes);
PB_API pb_model *pb_model_unpack(const void *bytes, size_t length,
                                 const pb_extension *const *extensions, size_t extension_count,
                                 pb_error *error);

// Free a model after everything that was made from it.
PB_API void pb_model_free(pb_model *model);

PB_API const char *pb_model_name(const pb_model *model);

// The length of one step [s], and the number of equal substeps in it.
PB_API double pb_model_timestep(const pb_model *model);
PB_API int pb_model_substeps(const pb_model *model);

// The longest substep [s] that keeps the scene's deformable bodies stable, with the file's values.
// It is infinite where there are none.
PB_API double pb_model_stable_substep(const pb_model *model);

// What loading repaired, replaced or passed over, from index 0; NULL after the last.
PB_API const char *pb_model_warning(const pb_model *model, int index);

PB_API int pb_model_field_count(const pb_model *model);

// Returns -1 if there is no such field.
PB_API pb_field pb_model_field(const pb_model *model, const char *name, pb_error *error);

// Returns NULL if there is no such field.
PB_API const pb_field_info *pb_model_field_info(const pb_model *model, pb_field field);

// The meshes of the scene's bodies, from index 0; NULL after the last.
PB_API const pb_mesh *pb_model_mesh(const pb_model *model, int index);

// The names of the scene's keyframes, from index 0; NULL after the last.
PB_API const char *pb_model_keyframe(const pb_model *model, int index);

// Reads a field's values in the file: at a keyframe, or at the start if `keyframe` is NULL.
PB_API pb_status pb_model_get(const pb_model *model, const char *keyframe, pb_field field,
                              double *values, size_t length, pb_error *error);

// The number of doubles in a whole state, hidden parts included. See pb_sim_save.
PB_API size_t pb_model_state_length(const pb_model *model);

PB_END

#endif
