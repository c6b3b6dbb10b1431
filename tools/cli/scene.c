#include "tools/cli/scene.h"

#include <fnmatch.h>

#include "src/io/scenery/roster.h"
#include "tools/cli/assignment.h"
#include "tools/cli/console.h"

const char *role_name(pb_role role)
{
    static const char *const names[] = {"state", "input", "parameter", "output"};
    return names[role];
}

static pb_status new_list(scene *loaded, field_list *fields, pb_error *error)
{
    *fields = (field_list){
        ARENA_ARRAY(&loaded->memory, pb_field, pb_model_field_count(loaded->model)), 0};
    return fields->items ? PB_OK : error_no_memory(error);
}

void field_list_add(field_list *fields, pb_field field)
{
    for (size_t i = 0; i < fields->count; i++)
        if (fields->items[i] == field) return;
    fields->items[fields->count++] = field;
}

// A later value for the same name replaces the earlier.
static void add_override(pb_override *overrides, size_t *count, pb_override added)
{
    size_t at = 0;
    while (at < *count && strcmp(overrides[at].name, added.name) != 0) at++;
    overrides[at] = added;
    if (at == *count) ++*count;
}

static pb_status open_extensions(scene *loaded, pb_load_options *options, pb_error *error)
{
    const text_list given = argument_list(&loaded->flags, "--extension");
    const pb_extension **all = ARENA_ARRAY(&loaded->memory, const pb_extension *, given.count);
    if (!all) return error_no_memory(error);
    for (size_t i = 0; i < given.count; i++)
        if (!(all[i] = pb_extension_open(given.items[i], error)))
            return as_bad_input(error->status);
    options->extensions = all;
    options->extension_count = given.count;
    return PB_OK;
}

pb_status scene_load_options(scene *loaded, pb_override default_option, pb_load_options *options,
                             pb_error *error)
{
    const text_list given = argument_list(&loaded->flags, "--option");
    pb_override *overrides = ARENA_ARRAY(&loaded->memory, pb_override, given.count + 1);
    if (!overrides) return error_no_memory(error);
    *options = (pb_load_options){.size = sizeof *options,
                                 .overrides = overrides,
                                 .lenient = argument_text(&loaded->flags, "--lenient"),
                                 .floating = argument_text(&loaded->flags, "--floating"),
                                 .package_path = argument_text(&loaded->flags, "--package-path")};
    if (default_option.name) overrides[options->override_count++] = default_option;
    for (size_t i = 0; i < given.count; i++) {
        const char *text = given.items[i], *equals = strchr(text, '=');
        if (!equals)
            return error_set(error, PB_ERROR_ARGUMENT, "--option needs NAME=VALUE, not '%s'", text);
        const char *name = arena_format(&loaded->memory, "%.*s", (int)(equals - text), text);
        if (!name) return error_no_memory(error);
        add_override(overrides, &options->override_count, (pb_override){name, equals + 1});
    }
    return open_extensions(loaded, options, error);
}

static pb_status load_model(scene *loaded, pb_override default_option, pb_error *error)
{
    pb_load_options options;
    TRY(scene_load_options(loaded, default_option, &options, error));
    loaded->model = pb_model_load(loaded->flags.scene, &options, error);
    return loaded->model ? PB_OK : error->status;
}

static pb_status resume(scene *loaded, const char *path, pb_error *error)
{
    if (argument_text(&loaded->flags, "--keyframe"))
        return error_set(error, PB_ERROR_ARGUMENT, "--resume and --keyframe both give the start");
    const pb_snapshot_options options = {sizeof options,
                                         argument_text(&loaded->flags, "--lenient")};
    TRY(pb_snapshot_load(loaded->sim, path, &options, error));
    for (pb_field field = 0; field < pb_model_field_count(loaded->model); field++) {
        const pb_field_info *info = pb_model_field_info(loaded->model, field);
        if (info->role != PB_PARAMETER) continue;
        const arena_mark mark = arena_position(&loaded->memory);
        double *own, *written = ARENA_ARRAY(&loaded->memory, double, info->length);
        if (!written) return error_no_memory(error);
        TRY(scene_values(loaded, field, &own, error));
        TRY(pb_model_get(loaded->model, NULL, field, written, info->length, error));
        if (memcmp(own, written, sizeof *own * info->length) != 0)
            field_list_add(&loaded->changed, field);
        arena_rewind(&loaded->memory, mark);
    }
    return PB_OK;
}

static pb_status set_values(scene *loaded, pb_error *error)
{
    TRY(new_list(loaded, &loaded->changed, error));
    const char *snapshot = argument_text(&loaded->flags, "--resume");
    if (snapshot) TRY(resume(loaded, snapshot, error));
    const text_list given = argument_list(&loaded->flags, "--set");
    for (size_t i = 0; i < given.count; i++) {
        const pb_status status = assignment_apply(loaded, given.items[i], error);
        if (status != PB_OK) {
            error_prefix(error, "--set %.200s: ", given.items[i]);
            return status;
        }
    }
    return PB_OK;
}

pb_status scene_open(scene *loaded, pb_override default_option, pb_error *error)
{
    TRY(load_model(loaded, default_option, error));
    for (int i = 0; pb_model_warning(loaded->model, i); i++)
        console_message("warning", pb_model_warning(loaded->model, i));
    pb_sim_options options = {.size = sizeof options, .interrupted = console_interrupted};
    TRY(argument_threads(&loaded->flags, &options.threads, error));
    loaded->sim = pb_sim_new(loaded->model, &options, error);
    if (!loaded->sim) return error->status;
    TRY(pb_sim_reset(loaded->sim, argument_text(&loaded->flags, "--keyframe"), error));
    return set_values(loaded, error);
}

void scene_close(scene *loaded)
{
    pb_sim_free(loaded->sim);
    pb_model_free(loaded->model);
    arena_free(&loaded->memory);
}

// Returns whether any field matched.
static bool add_matches(const pb_model *model, const char *pattern, unsigned roles,
                        field_list *fields)
{
    bool matched = false;
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const pb_field_info *info = pb_model_field_info(model, field);
        if (!(roles >> info->role & 1) || fnmatch(pattern, info->name, 0) != 0) continue;
        field_list_add(fields, field);
        matched = true;
    }
    return matched;
}

static pb_status add_named(const pb_model *model, const char *name, unsigned roles,
                           field_list *fields, pb_error *error)
{
    const pb_field field = pb_model_field(model, name, error);
    if (field >= 0) {
        field_list_add(fields, field);
        return PB_OK;
    }
    if (!strpbrk(name, "*?")) return PB_ERROR_ARGUMENT;
    if (add_matches(model, name, roles, fields)) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "no field that can be used here matches '%s'", name);
}

pb_status scene_fields(scene *loaded, const char *which, unsigned roles, unsigned default_roles,
                       field_list *fields, pb_error *error)
{
    TRY(new_list(loaded, fields, error));
    const text_list given = argument_list(&loaded->flags, which);
    if (given.count == 0) (void)add_matches(loaded->model, "*", default_roles, fields);
    for (size_t i = 0; i < given.count; i++) {
        char *rest = arena_format(&loaded->memory, "%s", given.items[i]);
        if (!rest) return error_no_memory(error);
        while (rest) TRY(add_named(loaded->model, strsep(&rest, ","), roles, fields, error));
    }
    return PB_OK;
}

mesh_totals scene_mesh_totals(const scene *loaded)
{
    mesh_totals totals = {0};
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(loaded->model, i)); i++) {
        totals.vertices += mesh->vertex_count;
        totals.cells += mesh->cell_count;
    }
    return totals;
}

bool field_is_of_mesh(const pb_model *model, const pb_field_info *info)
{
    for (int i = 0; pb_model_mesh(model, i); i++)
        if (field_belongs_to(info, pb_model_mesh(model, i)->name)) return true;
    return false;
}

size_t scene_particle_count(const scene *loaded)
{
    size_t count = 0;
    for (pb_field field = 0; field < pb_model_field_count(loaded->model); field++) {
        const pb_field_info *info = pb_model_field_info(loaded->model, field);
        if (info->role == PB_STATE && info->rank == 2 && fnmatch("*.pos", info->name, 0) == 0 &&
            !field_is_of_mesh(loaded->model, info))
            count += info->shape[0];
    }
    return count;
}

size_t scene_smoke_cells(scene *loaded)
{
    roster all;
    size_t count = 0;
    if (roster_make(loaded->model, &loaded->memory, &all, NULL) != PB_OK) return 0;
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.bodies[i].solver, "smoke") == 0) count += all.bodies[i].count;
    return count;
}

pb_status scene_values(scene *loaded, pb_field field, double **values, pb_error *error)
{
    const size_t length = pb_model_field_info(loaded->model, field)->length;
    *values = ARENA_ARRAY(&loaded->memory, double, length);
    if (!*values) return error_no_memory(error);
    return pb_get(loaded->sim, field, *values, length, error);
}

pb_status scene_changed_values(scene *loaded, const pb_values **values, size_t *count,
                               pb_error *error)
{
    pb_values *all = ARENA_ARRAY(&loaded->memory, pb_values, loaded->changed.count);
    if (!all) return error_no_memory(error);
    for (size_t i = 0; i < loaded->changed.count; i++) {
        const pb_field field = loaded->changed.items[i];
        double *data;
        TRY(scene_values(loaded, field, &data, error));
        all[i] = (pb_values){field, data, pb_model_field_info(loaded->model, field)->length};
    }
    *values = all;
    *count = loaded->changed.count;
    return PB_OK;
}
