#include "tools/cli/info_bodies.h"

#include <math.h>

#include "src/io/names.h"
#include "tools/cli/table.h"

enum { PARTS_WIDTH = 50 };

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

static const char *count_key(const listed_body *body)
{
    static const char *const keys[] = {"particle_count", "vertex_count", "cell_count"};
    return keys[word_index("particles vertices cells", body->counted, false)];
}

void info_json_bodies(json *out, const pb_model *model, const roster *all)
{
    json_open(out, "bodies", '[');
    for (size_t i = 0; i < all->count; i++) {
        const listed_body *body = &all->bodies[i];
        json_open(out, NULL, '{');
        json_text(out, "name", body->name);
        json_text(out, "solver", body->solver);
        json_text(out, "material", body->material);
        json_text(out, "method", body->method);
        json_number(out, count_key(body), (double)body->count);
        json_number(out, "spacing", body->spacing);
        json_number(out, "stable_substep", body->stable_substep);
        json_close(out, '}');
    }
    json_close(out, ']');
    json_meshes(out, model);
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

static void add_amount(table *grid, double amount, const char *unit)
{
    if (isfinite(amount))
        table_add(grid, "%.3g %s", amount, unit);
    else
        table_add(grid, "%s", "");
}

pb_status info_print_bodies(scene *loaded, const roster *all, pb_error *error)
{
    if (!all->count) return PB_OK;
    static const char *const titles[] = {"body", "solver",  "material",    "method",
                                         "size", "spacing", "stable up to"};
    table grid = {.memory = &loaded->memory, .column_count = sizeof titles / sizeof *titles};
    table_add_all(&grid, titles);
    for (const listed_body *body = all->bodies; body < all->bodies + all->count; body++) {
        table_add(&grid, "%s", body->name);
        table_add(&grid, "%s", body->solver);
        table_add(&grid, "%s", body->material ? body->material : "");
        table_add(&grid, "%s", body->method ? body->method : "");
        table_add(&grid, "%zu %s", body->count, body->counted);
        add_amount(&grid, body->spacing, "m");
        add_amount(&grid, body->stable_substep, "s");
    }
    TRY(table_print(&grid, error));
    putchar('\n');
    return pb_model_mesh(loaded->model, 0) ? print_meshes(loaded, error) : PB_OK;
}
