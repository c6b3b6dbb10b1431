#include "src/io/extensions/catalogue.h"

#include <math.h>

#include "src/extension/description.h"
#include "src/forces/description.h"
#include "src/io/mjcf/fem.h"
#include "src/io/mjcf/hybrid.h"
#include "src/io/names.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { LONGEST_NAME = 31 };

// The attributes of the elements that take an extension's parameters.
#define FORCE_ATTRIBUTES "name type gain pos radius edge inputs on"
#define BODY_ATTRIBUTES                                                                           \
    FEM_VALUE_NAMES                                                                               \
    " " SKELETON_ATTRIBUTES " volume viscosity yield compression stretch hardening "              \
    "friction_angle name material pos quat euler axisangle xyaxes zaxis vel angvel rgba spacing " \
    "sampling seed jitter per_particle per_element per_vertex plane assume integrator solver "    \
    "margin contact_stiffness stiction_speed damping_alpha damping frequency reach type size "    \
    "fromto combine file mesh scale points vertices elements cells counts closed center radius "  \
    "axes near offset part side smoothing direction speed spread start duration"

// What forces and materials have in common.
typedef struct {
    const char *name;
    const pb_parameter **parameters;
    size_t parameter_count;
    const char *taken_names, *taken_attributes; // word lists
    bool has_directions;
} entry;

#define REFUSE(error, ...) error_set(error, PB_ERROR_ARGUMENT, __VA_ARGS__)

static pb_status blame(pb_status status, const char *what, const char *name, size_t index,
                       pb_error *error)
{
    if (status == PB_ERROR_ARGUMENT && name && *name)
        error_prefix(error, "%s \"%.60s\": ", what, name);
    else if (status == PB_ERROR_ARGUMENT)
        error_prefix(error, "%s %zu: ", what, index);
    return status;
}

// Zeroes what an older header's struct lacks.
static pb_status read_item(void *item, size_t size, const void *list, size_t index, pb_error *error)
{
    memset(item, 0, size);
    if (!list) return REFUSE(error, "it is NULL");
    size_t stride, own;
    memcpy(&stride, list, sizeof stride);
    if (stride > size)
        return REFUSE(error,
                      "its `size` is %zu, but this version knows only %zu bytes: compile it "
                      "against the headers of pullback %s",
                      stride, size, pb_version());
    const char *given = (const char *)list + stride * index;
    memcpy(&own, given, sizeof own);
    if (own != stride || own < 2 * sizeof own || own % sizeof own)
        return REFUSE(error, "its `size` must be its sizeof");
    memcpy(item, given, own);
    return PB_OK;
}

static pb_status check_name(const char *name, const char *taken, pb_error *error)
{
    if (!name || !*name) return REFUSE(error, "it has no name");
    if (!strchr(LETTERS, *name) || name[strspn(name, LETTERS "0123456789_")] ||
        strlen(name) > LONGEST_NAME)
        return REFUSE(error, "a name is a letter and up to %d more letters, digits or underscores",
                      LONGEST_NAME - 1);
    if (word_index(taken, name, false) < 0) return PB_OK;
    return REFUSE(error, "that name is taken: choose another");
}

static pb_status settle_parameter(const entry *owner, pb_parameter *own, pb_error *error)
{
    if (!own->unit) own->unit = "1";
    if (own->length == 0) own->length = 1;
    if (own->length != 1 && own->length != 3)
        return REFUSE(error, "its length is %d, and must be 1 or 3", own->length);
    if (own->lower == 0 && own->upper == 0) own->lower = -INFINITY, own->upper = INFINITY;
    if (!(own->lower < own->upper))
        return REFUSE(error, "its lower bound %g is not below its upper bound %g", own->lower,
                      own->upper);
    double size = 0;
    for (int k = 0; k < own->length; k++) {
        const double value = own->initial[k];
        size += fabs(value);
        if (!(isfinite(value) && value >= own->lower && value <= own->upper))
            return REFUSE(error, "its initial value %g is not within its bounds, %g and %g", value,
                          own->lower, own->upper);
    }
    if (owner->has_directions && own->length == 3 &&
        (size == 0 || isfinite(own->lower) || isfinite(own->upper)))
        return REFUSE(error, "it is a direction, so it needs an initial value and takes no bounds");
    return PB_OK;
}

static pb_status read_parameter(const entry *owner, pb_parameter *all, size_t index,
                                pb_error *error)
{
    TRY(read_item(&all[index], sizeof *all, *owner->parameters, index, error));
    TRY(check_name(all[index].name, owner->taken_attributes, error));
    for (size_t k = 0; k < index; k++)
        if (strcmp(all[k].name, all[index].name) == 0) return REFUSE(error, "it is there twice");
    return settle_parameter(owner, &all[index], error);
}

// Puts a copy in the place of the list of parameters, and adds the name to the words.
static pb_status enter(entry added, const char **words, arena *memory, pb_error *error)
{
    const char *taken = arena_format(memory, "%s%s", added.taken_names, *words);
    if (!taken) return error_no_memory(error);
    TRY(check_name(added.name, taken, error));
    if (added.parameter_count > MOST_OWN_PARAMETERS)
        return REFUSE(error, "it has %zu parameters, and %d is the most", added.parameter_count,
                      MOST_OWN_PARAMETERS);
    pb_parameter *all = ARENA_ZEROED(memory, pb_parameter, added.parameter_count);
    *words = arena_format(memory, "%s %s", *words, added.name);
    if (!all || !*words) return error_no_memory(error);
    for (size_t i = 0; i < added.parameter_count; i++) {
        const pb_status status = read_parameter(&added, all, i, error);
        TRY(blame(status, "parameter", all[i].name, i, error));
    }
    *added.parameters = all;
    return PB_OK;
}

static pb_status add_force(const pb_extension *from, size_t index, pb_force *own, arena *memory,
                           catalogue *to, pb_error *error)
{
    TRY(read_item(own, sizeof *own, from->forces, index, error));
    if (!own->acceleration) return REFUSE(error, "its `acceleration` is NULL");
    if (!own->adjoint) return REFUSE(error, "its `adjoint` is NULL");
    TRY(enter((entry){own->name, &own->parameters, own->parameter_count, FORCE_WORDS,
                      FORCE_ATTRIBUTES, false},
              &to->force_words, memory, error));
    to->forces = arena_extend(memory, to->forces, (size_t)to->force_count, sizeof *own);
    if (!to->forces) return error_no_memory(error);
    to->forces[to->force_count++] = *own;
    return PB_OK;
}

static pb_status add_material(const pb_extension *from, size_t index, pb_material *own,
                              arena *memory, catalogue *to, pb_error *error)
{
    TRY(read_item(own, sizeof *own, from->materials, index, error));
    if (!own->stress) return REFUSE(error, "its `stress` is NULL");
    if (!own->adjoint) return REFUSE(error, "its `adjoint` is NULL");
    if (!own->energy != !own->energy_adjoint)
        return REFUSE(error, "`energy` and `energy_adjoint` go together, and one is NULL");
    TRY(enter((entry){own->name, &own->parameters, own->parameter_count, "linear " MATERIAL_WORDS,
                      BODY_ATTRIBUTES, true},
              &to->material_words, memory, error));
    to->materials = arena_extend(memory, to->materials, (size_t)to->material_count, sizeof *own);
    if (!to->materials) return error_no_memory(error);
    to->materials[to->material_count++] = *own;
    return PB_OK;
}

pb_status catalogue_add(catalogue *to, const pb_extension *given, arena *memory, pb_error *error)
{
    pb_extension own;
    TRY(read_item(&own, sizeof own, given, 0, error));
    for (size_t i = 0; i < own.force_count; i++) {
        pb_force force;
        const pb_status status = add_force(&own, i, &force, memory, to, error);
        TRY(blame(status, "force", force.name, i, error));
    }
    for (size_t i = 0; i < own.material_count; i++) {
        pb_material material;
        const pb_status status = add_material(&own, i, &material, memory, to, error);
        TRY(blame(status, "material", material.name, i, error));
    }
    return PB_OK;
}

pb_status catalogue_make(const pb_load_options *options, arena *memory, catalogue *made,
                         pb_error *error)
{
    *made = EMPTY_CATALOGUE;
    for (size_t i = 0; i < options->extension_count; i++)
        TRY(blame(catalogue_add(made, options->extensions[i], memory, error), "extension", NULL, i,
                  error));
    return PB_OK;
}

pb_status check_field_names(const pb_model *model, pb_error *error)
{
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const char *name = pb_model_field_info(model, field)->name;
        if (pb_model_field(model, name, NULL) != field)
            return REFUSE(error, "%s is a field already: rename the extension's parameter", name);
    }
    return PB_OK;
}
