// pullback info: what a scene holds.
#include <math.h>

#include "src/io/trajectory.h"
#include "tools/cli/command.h"
#include "tools/cli/info_bodies.h"
#include "tools/cli/table.h"

enum { ROLE_COUNT = PB_OUTPUT + 1, LABELS_WIDTH = 40, BULK_ROWS_SHOWN = 8 };

static size_t entries_of_role(const pb_model *model, pb_role role)
{
    size_t count = 0;
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const pb_field_info *info = pb_model_field_info(model, field);
        if (info->role == role) count += info->length;
    }
    return count;
}

// What substeps="auto" takes.
static double fewest_stable_substeps(const pb_model *model)
{
    return fmax(1, ceil(pb_model_timestep(model) / pb_model_stable_substep(model)));
}

static pb_status print_json(scene *loaded, const roster *all, field_list fields, bool with_values,
                            pb_error *error)
{
    const pb_model *model = loaded->model;
    double **values = ARENA_ZEROED(&loaded->memory, double *, fields.count);
    if (!values) return error_no_memory(error);
    for (size_t i = 0; i < fields.count && with_values; i++)
        TRY(scene_values(loaded, fields.items[i], &values[i], error));

    json out = json_begin();
    json_text(&out, "name", pb_model_name(model));
    json_number(&out, "timestep", pb_model_timestep(model));
    json_number(&out, "substeps", pb_model_substeps(model));
    json_number(&out, "stable_substep", pb_model_stable_substep(model));
    json_number(&out, "auto_substeps", fewest_stable_substeps(model));
    json_text(&out, "limiting_body", all->limiting ? all->limiting->name : NULL);
    json_open(&out, "sizes", '{');
    for (int role = 0; role < ROLE_COUNT; role++)
        json_number(&out, role_name(role), (double)entries_of_role(model, role));
    json_close(&out, '}');
    json_model_texts(&out, "keyframes", model, pb_model_keyframe);
    json_model_texts(&out, "warnings", model, pb_model_warning);
    info_json_bodies(&out, model, all);
    json_open(&out, "fields", '[');
    for (size_t i = 0; i < fields.count; i++) {
        const pb_field_info *info = pb_model_field_info(model, fields.items[i]);
        json_open(&out, NULL, '{');
        json_describe_field(&out, info);
        if (with_values) json_values(&out, "values", info, values[i]);
        json_close(&out, '}');
    }
    json_close(&out, ']');
    json_end(&out);
    return PB_OK;
}

static void print_substep(scene *loaded, const listed_body *limiting)
{
    const pb_model *model = loaded->model;
    const int substeps = pb_model_substeps(model);
    const double fewest = fewest_stable_substeps(model);
    printf("\nsubstep    %.3g s; stable up to %.3g s, set by %s",
           pb_model_timestep(model) / substeps, pb_model_stable_substep(model),
           printable(&loaded->memory, limiting->name));
    if (fewest != substeps) printf("; substeps=auto takes %.0f", fewest);
}

static void print_heading(scene *loaded, const roster *all)
{
    const pb_model *model = loaded->model;
    printf("scene      %s\n", printable(&loaded->memory, pb_model_name(model)));
    printf("timestep   %g s", pb_model_timestep(model));
    if (pb_model_substeps(model) > 1) printf(", in %d substeps", pb_model_substeps(model));
    if (all->limiting) print_substep(loaded, all->limiting);
    if (scene_particle_count(loaded)) printf("\nparticles  %zu", scene_particle_count(loaded));
    printf("\nentries    ");
    for (int role = 0; role < ROLE_COUNT; role++)
        printf("%s%zu %s", role ? ", " : "", entries_of_role(model, role), role_name(role));
    printf("\nkeyframes  %s", pb_model_keyframe(model, 0) ? "" : "none");
    for (int i = 0; pb_model_keyframe(model, i); i++)
        printf("%s%s", i ? ", " : "", printable(&loaded->memory, pb_model_keyframe(model, i)));
    printf("\n\n");
}

static void add_shape(table *grid, const pb_field_info *info)
{
    char text[sizeof info->shape / sizeof *info->shape * 24] = "scalar";
    size_t used = 0;
    for (int axis = 0; axis < info->rank; axis++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%zu", axis ? " x " : "",
                                 info->shape[axis]);
    table_add(grid, "%s", text);
}

static void add_bounds(table *grid, const pb_field_info *info)
{
    if (isfinite(info->lower) && isfinite(info->upper))
        table_add(grid, "%g to %g", info->lower, info->upper);
    else if (isfinite(info->lower))
        table_add(grid, ">= %g", info->lower);
    else if (isfinite(info->upper))
        table_add(grid, "<= %g", info->upper);
    else
        table_add(grid, "%s", "");
}

// The first labels, as many as fit.
static void add_labels(table *grid, const pb_field_info *info)
{
    const size_t count = info->rank > 0 ? info->shape[0] : 0;
    if (field_is_bulk(info)) {
        table_add(grid, "0 to %zu", count - 1);
        return;
    }
    const char *text = count > 0 ? info->labels[0] : "";
    size_t shown = 1;
    for (; shown < count && text; shown++) {
        if (strlen(text) + strlen(info->labels[shown]) > LABELS_WIDTH) break;
        text = arena_format(grid->memory, "%s, %s", text, info->labels[shown]);
    }
    table_add(grid, "%s%s", text ? text : "", shown < count ? ", ..." : "");
}

static pb_status print_fields(scene *loaded, const roster *all, field_list fields, pb_error *error)
{
    static const char *const titles[] = {"field", "role", "shape", "unit", "bounds", "labels"};
    table grid = {.memory = &loaded->memory, .column_count = sizeof titles / sizeof *titles};
    table_add_all(&grid, titles);
    // The fields of absent joints, geoms and actuators would bury those of particles and meshes.
    const bool hides_empty = all->count && !argument_text(&loaded->flags, "--fields");
    for (size_t i = 0; i < fields.count; i++) {
        const pb_field_info *info = pb_model_field_info(loaded->model, fields.items[i]);
        if (hides_empty && info->length == 0) continue;
        table_add(&grid, "%s", info->name);
        table_add(&grid, "%s", role_name(info->role));
        add_shape(&grid, info);
        table_add(&grid, "%s", info->unit);
        add_bounds(&grid, info);
        add_labels(&grid, info);
    }
    return table_print(&grid, error);
}

// Of a grid, whose rows are too long for lines.
static void print_range(scene *loaded, const pb_field_info *info, const double *values)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < info->length; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    printf("\n%s  from %g to %g; --json gives all %zu values\n",
           printable(&loaded->memory, info->name), least + 0.0, most + 0.0, info->length);
}

// A line for each label, or for the first few of a bulk field.
static pb_status print_values(scene *loaded, pb_field field, pb_error *error)
{
    const pb_field_info *info = pb_model_field_info(loaded->model, field);
    if (info->length == 0) return PB_OK;
    double *values;
    TRY(scene_values(loaded, field, &values, error));
    const size_t width = info->rank > 0 ? info->length / info->shape[0] : 1;
    if (field_is_bulk(info) && bulk_item_width(info) < width) {
        print_range(loaded, info, values);
        return PB_OK;
    }
    table grid = {.memory = &loaded->memory, .column_count = 1 + width, .right_aligned = ~1U};
    const size_t end = field_is_bulk(info) ? BULK_ROWS_SHOWN * width : info->length;
    for (size_t i = 0; i < end; i++) {
        if (info->rank == 0)
            table_add(&grid, "%s", info->name);
        else if (i % width == 0)
            table_add(&grid, "%s[%s]", info->name, info->labels[i / width]);
        table_add(&grid, "%g", values[i] + 0.0); // never -0
    }
    putchar('\n');
    TRY(table_print(&grid, error));
    if (end < info->length)
        printf("... and %zu more rows, which --json gives\n", info->shape[0] - BULK_ROWS_SHOWN);
    return PB_OK;
}

static pb_status describe(scene *loaded, pb_error *error)
{
    field_list fields;
    TRY(scene_fields(loaded, "--fields", ALL_ROLES, ALL_ROLES, &fields, error));
    roster all;
    TRY(roster_make(loaded->model, &loaded->memory, &all, error));
    const bool with_values = argument_text(&loaded->flags, "--fields");
    if (argument_text(&loaded->flags, "--json"))
        return print_json(loaded, &all, fields, with_values, error);
    print_heading(loaded, &all);
    TRY(info_print_bodies(loaded, &all, error));
    TRY(print_fields(loaded, &all, fields, error));
    for (size_t i = 0; i < fields.count && with_values; i++)
        TRY(print_values(loaded, fields.items[i], error));
    return PB_OK;
}

const command info_command = {
    .name = "info",
    .summary = "list a scene's fields, with their shapes, units, bounds and labels",
    .description = "Lists a scene's sizes, keyframes, bodies and their stable substeps, and the\n"
                   "role, shape, unit, bounds and labels of its fields.",
    .flags = (const flag[]){{"--fields", "FIELD,...",
                             "only these fields, with their values: 'qpos,body_*'"},
                            COMMON_FLAGS},
    .run = describe,
};
