// Files of cells, and those of points, triangles and heights. An input is a bundle.
#include <math.h>

#include "src/io/asset/heights.h"
#include "src/io/asset/mesh.h"
#include "src/io/meshes/meshes.h"
#include "src/io/path.h"
#include "tools/fuzz/fuzz.h"

static void check_indices(const int *indices, size_t count, int end, bool must_rise)
{
    for (size_t i = 0; i < count; i++) {
        check_that(indices[i] >= 0 && indices[i] < end, "indices are in range", "");
        check_that(!must_rise || i == 0 || indices[i - 1] < indices[i], "a group rises", "");
    }
}

static void check_cells(const cell_mesh *mesh)
{
    check_that(mesh->cell_count > 0, "a mesh has a cell", "");
    check_indices(mesh->cells, (size_t)mesh->cell_count * (size_t)cell_corners(mesh->type),
                  mesh->vertex_count, false);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++)
        check_that(isfinite(mesh->vertices[i]), "vertices are finite", "");
    for (const mesh_group *group = mesh->groups;
         mesh->group_count && group < mesh->groups + mesh->group_count; group++) {
        check_indices(group->vertices, (size_t)group->vertex_count, mesh->vertex_count, true);
        check_indices(group->cells, (size_t)group->cell_count, mesh->cell_count, true);
    }
}

// The mesh as a body, which is stepped.
static void load_in_scene(arena *memory, const char *path, cell_type type)
{
    static const char *const bodies[] = {"fem", "spring", "heat", "pbd"};
    const char *body = bodies[type == CELL_TETRAHEDRON ? 0 : type % 4];
    const pb_load_options options = {
        sizeof options, .text = arena_format(memory,
                                             "<pullback version='1'><option timestep='1e-5'/>"
                                             "<%s name='part'><mesh file='%s'/></%s></pullback>",
                                             body, path, body)};
    pb_error error = {0};
    if (options.text) exercise_model(pb_model_load("input.xml", &options, &error), &error);
}

static void read_as_asset(asset_file file)
{
    const int format = word_index(MESH_EXTENSIONS, path_extension(file.path), true);
    triangle_mesh triangles;
    height_grid grid;
    (void)succeeded(format < 0 ? heights_read(&file, &grid)
                               : mesh_read(&file, (mesh_format)format, &triangles),
                    file.report->error);
}

void fuzz_mesh(file_text input)
{
    file_bundle bundle;
    const char *path = bundle_split(input, &bundle);
    if (!path) return;
    bundle_write(&bundle);
    arena memory = {0};
    pb_error error = {0};
    load_report report = {.memory = &memory, .error = &error};
    const asset_file file = {&memory, &report, .path = path};
    cell_mesh mesh;
    const quadrilateral_rule rule = input.length % 2 ? CUT_QUADRILATERALS : KEEP_QUADRILATERALS;
    if (succeeded(cell_mesh_read(&file, rule, &mesh), &error)) {
        check_cells(&mesh);
        load_in_scene(&memory, path, mesh.type);
    }
    read_as_asset(file);
    exercise_points(path);
    arena_free(&memory);
    bundle_remove(&bundle);
}
