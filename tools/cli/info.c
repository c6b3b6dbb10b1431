// pullback info: what a scene holds.
#include <math.h>

#include "src/io/trajectory.h"
#include "tools/cli/command.h"
#include "tools/cli/json.h"
#include "tools/cli/table.h"

enum { ROLE_COUNT = PB_OUTPUT + 1, LABELS_WIDTH = 40, PARTS_WIDTH = 50, BULK_ROWS_SHOWN = 8 };

static size_t entries_of_role(const pb_model *model, pb_role role)
{
    size_t count = 0;
    for (pb_field field = 0; field < pb_model_field_count(model); field++) {
        const pb_field_info *info = pb_model_field_info(model, field);
        if (info->role == role) count += info->length;
    }
    return count;
}

static void json_counts(json *out, const char *name, size_t vertex_count, size_t cell_count)
{
    json_open(out, NULL, '{');
    json_text(out, "name", name);
    json_number(out, "vertex_count", (double)vertex_count);
    json_number(out, "cell_count", (double)cell_count);
}

static void json_meshes(json *out, const pb_model *model)
{
    json_open(out, "meshes", '[');
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(model, i)); i++) {
        json_counts(out, mesh->name, mesh->vertex_count, mesh->cell_count);
        json_text(out, "type", mesh->type);
        json_open(out, "parts", '[');
        for (size_t p = 0; p < mesh->part_count; p++) {
            const pb_mesh_part *part = &mesh->parts[p];
            json_counts(out, part->name, part->vertex_count, part->cell_count);
            json_close(out, '}');
        }
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
}

static pb_status print_json(scene *loaded, field_list fields, bool with_values, pb_error *error)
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
    json_open(&out, "sizes", '{');
    for (int role = 0; role < ROLE_COUNT; role++)
        json_number(&out, role_name(role), (double)entries_of_role(model, role));
    json_close(&out, '}');
    json_model_texts(&out, "keyframes", model, pb_model_keyframe);
    json_model_texts(&out, "warnings", model, pb_model_warning);
    json_meshes(&out, model);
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

static void print_heading(scene *loaded)
{
    const pb_model *model = loaded->model;
    printf("scene      %s\n", printable(&loaded->memory, pb_model_name(model)));
    printf("timestep   %g s", pb_model_timestep(model));
    if (pb_model_substeps(model) > 1) printf(", in %d substeps", pb_model_substeps(model));
    if (isfinite(pb_model_stable_substep(model)))
        printf("\nsubstep    %.3g s; stable up to %.3g s",
               pb_model_timestep(model) / pb_model_substeps(model), pb_model_stable_substep(model));
    if (scene_particle_count(loaded)) printf("\nparticles  %zu", scene_particle_count(loaded));
    printf("\nentries    ");
    for (int role = 0; role < ROLE_COUNT; role++)
        printf("%s%zu %s", role ? ", " : "", entries_of_role(model, role), role_name(role));
    printf("\nkeyframes  %s", pb_model_keyframe(model, 0) ? "" : "none");
    for (int i = 0; pb_model_keyframe(model, i); i++)
        printf("%s%s", i ? ", " : "", printable(&loaded->memory, pb_model_keyframe(model, i)));
    printf("\n\n");
}

// The last parts, as many as fit: pins and loads follow those of a mesher.
static void add_parts(table *grid, const pb_mesh *mesh)
{
    const char *text = "";
    size_t first = mesh->part_count;
    for (; first > 0 && text && strlen(text) < PARTS_WIDTH; first--)
        text = arena_format(grid->memory, "%s%s%s", mesh->parts[first - 1].name, *text ? ", " : "",
                            text);
    table_add(grid, "%s%s", first ? "..., " : "", text ? text : "");
}

static pb_status print_meshes(scene *loaded, pb_error *error)
{
    static const char *const titles[] = {"mesh", "vertices", "cells", "type", "parts"};
    table grid = {.memory = &loaded->memory,
                  .column_count = sizeof titles / sizeof *titles,
                  .right_aligned = 6};
    table_add_all(&grid, titles);
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(loaded->model, i)); i++) {
        const bool is_quadratic = mesh->cell_width > (strcmp(mesh->type, "segment") ? 4 : 2);
        table_add(&grid, "%s", mesh->name);
        table_add(&grid, "%zu", mesh->vertex_count);
        table_add(&grid, "%zu", mesh->cell_count);
        table_add(&grid, "%s%s", is_quadratic ? "quadratic " : "", mesh->type);
        add_parts(&grid, mesh);
    }
    TRY(table_print(&grid, error));
    putchar('\n');
    return PB_OK;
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

static pb_status print_fields(scene *loaded, field_list fields, pb_error *error)
{
    static const char *const titles[] = {"field", "role", "shape", "unit", "bounds", "labels"};
    table grid = {.memory = &loaded->memory, .column_count = sizeof titles / sizeof *titles};
    table_add_all(&grid, titles);
    // The fields of absent joints, geoms and actuators would bury those of particles and meshes.
    const bool hides_empty = (scene_particle_count(loaded) || pb_model_mesh(loaded->model, 0)) &&
                             !argument_text(&loaded->flags, "--fields");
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

// A line for each label, or for the first few of a bulk field.
static pb_status print_values(scene *loaded, pb_field field, pb_error *error)
{
    const pb_field_info *info = pb_model_field_info(loaded->model, field);
    if (info->length == 0) return PB_OK;
    double *values;
    TRY(scene_values(loaded, field, &values, error));
    const size_t width = info->rank > 0 ? info->length / info->shape[0] : 1;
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
    const bool with_values = argument_text(&loaded->flags, "--fields");
    if (argument_text(&loaded->flags, "--json"))
        return print_json(loaded, fields, with_values, error);
    print_heading(loaded);
    if (pb_model_mesh(loaded->model, 0)) TRY(print_meshes(loaded, error));
    TRY(print_fields(loaded, fields, error));
    for (size_t i = 0; i < fields.count && with_values; i++)
        TRY(print_values(loaded, fields.items[i], error));
    return PB_OK;
}

const command info_command = {
    .name = "info",
    .summary = "list a scene's fields, with their shapes, units, bounds and labels",
    .description = "Lists a scene's sizes, keyframes and meshes, and the role, shape, unit,\n"
                   "bounds and labels of its fields.",
    .flags = (const flag[]){{"--fields", "FIELD,...",
                             "only these fields, with their values: 'qpos,body_*'"},
                            COMMON_FLAGS},
    .run = describe,
};
