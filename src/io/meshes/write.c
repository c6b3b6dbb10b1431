#include "src/io/decimal.h"
#include "src/io/meshes/vtk_cells.h"
#include "src/io/path.h"
#include "src/io/staged_file.h"
#include "src/io/vtk/grid.h"

// Each writer returns false if there is no memory. The caller checks the stream.

static uint8_t *mask_of(const int *items, int count, int size, arena *memory)
{
    uint8_t *mask = ARENA_ZEROED(memory, uint8_t, size);
    for (int i = 0; mask && i < count; i++) mask[items[i]] = 1;
    return mask;
}

// A mask takes a byte for each vertex, and an outline may have thousands of edges as groups.
enum { MOST_MASKS = 64 };

static bool write_vtu(const cell_mesh *mesh, arena *memory, FILE *stream)
{
    vtk_array *of_points = ARENA_ARRAY(memory, vtk_array, mesh->group_count);
    vtk_array *of_cells = ARENA_ARRAY(memory, vtk_array, mesh->group_count);
    vtk_array *lists = ARENA_ARRAY(memory, vtk_array, mesh->group_count);
    if (!of_points || !of_cells || !lists) return false;
    const vtk_cells cells = {vtk_cell_of(mesh->type), mesh->cells, (size_t)mesh->cell_count};
    vtk_grid grid = {mesh->vertices,
                     VTK_FLOAT64,
                     (size_t)mesh->vertex_count,
                     &cells,
                     1,
                     .point_arrays = of_points,
                     .cell_arrays = of_cells,
                     .global_arrays = lists};
    for (const mesh_group *group = mesh->groups; group < mesh->groups + mesh->group_count;
         group++) {
        if (mesh->group_count > MOST_MASKS && !group->cell_count) {
            lists[grid.global_array_count++] =
                (vtk_array){arena_format(memory, POINT_LIST_PREFIX "%s", group->name), VTK_INT32, 1,
                            group->vertices, (size_t)group->vertex_count};
            continue;
        }
        of_points[grid.point_array_count++] =
            (vtk_array){group->name, VTK_UINT8, 1,
                        mask_of(group->vertices, group->vertex_count, mesh->vertex_count, memory),
                        grid.point_count};
        if (!group->cell_count) continue;
        of_cells[grid.cell_array_count++] = (vtk_array){
            group->name, VTK_UINT8, 1,
            mask_of(group->cells, group->cell_count, mesh->cell_count, memory), cells.count};
    }
    if (!memory->failed) vtk_write_grid(stream, &grid);
    return !memory->failed;
}

// ---- Text

static const int *corners_of(const cell_mesh *mesh, int cell)
{
    return mesh->cells + (size_t)cell_corners(mesh->type) * (size_t)cell;
}

static void write_point(FILE *stream, const cell_mesh *mesh, int vertex)
{
    for (int i = 0; i < 3; i++)
        (void)fprintf(stream, " %s", decimal_from(mesh->vertices[3 * (size_t)vertex + i]).text);
    (void)fputc('\n', stream);
}

// Both formats count from 1.
static void write_corners(FILE *stream, const int *corners, cell_type type)
{
    for (int i = 0; i < cell_corners(type); i++) (void)fprintf(stream, " %d", corners[i] + 1);
    (void)fputc('\n', stream);
}

// What the format cannot have in a name becomes an underscore.
static void write_name(FILE *stream, const char *name, const char *forbidden)
{
    for (; *name; name++)
        (void)fputc((unsigned char)*name < ' ' || strchr(forbidden, *name) ? '_' : *name, stream);
}

// Cells are asked for in rising order: `places` has how far each group's list is taken.
static bool takes_cell(const cell_mesh *mesh, int group, int cell, int *places)
{
    const mesh_group *own = &mesh->groups[group];
    const bool is_next = places[group] < own->cell_count && own->cells[places[group]] == cell;
    places[group] += is_next;
    return is_next;
}

// Marks the group's vertices that none of its cells has.
static uint8_t *loose_vertices(const cell_mesh *mesh, const mesh_group *group, arena *memory)
{
    uint8_t *loose = mask_of(group->vertices, group->vertex_count, mesh->vertex_count, memory);
    for (int c = 0; loose && c < group->cell_count; c++)
        for (int i = 0; i < cell_corners(mesh->type); i++)
            loose[corners_of(mesh, group->cells[c])[i]] = 0;
    return loose;
}

// A mesh of the boundary alone, with no groups.
static bool keep_boundary(const cell_mesh *solid, arena *memory, cell_mesh *surface)
{
    mesh_boundary boundary;
    int *numbers = ARENA_ZEROED(memory, int, solid->vertex_count);
    double *points = ARENA_ARRAY(memory, double, 3 * (size_t)solid->vertex_count);
    if (!numbers || !points || !cell_mesh_boundary(solid, memory, &boundary)) return false;
    *surface = (cell_mesh){CELL_TRIANGLE, 0, boundary.facets.cell_count, points,
                           .cells = boundary.facets.cells};
    for (int i = 0; i < 3 * surface->cell_count; i++) numbers[surface->cells[i]] = 1;
    for (int v = 0; v < solid->vertex_count; v++) {
        if (!numbers[v]) continue;
        numbers[v] = surface->vertex_count++;
        memcpy(points + 3 * numbers[v], solid->vertices + 3 * v, 3 * sizeof *points);
    }
    for (int i = 0; i < 3 * surface->cell_count; i++)
        surface->cells[i] = numbers[surface->cells[i]];
    return true;
}

// Says which groups the next elements are in, if that has changed.
static void switch_groups(const cell_mesh *mesh, int cell, int *places, bool *is_in, FILE *stream)
{
    bool differs = false, has_any = false;
    for (int g = 0; g < mesh->group_count; g++) {
        const bool takes = takes_cell(mesh, g, cell, places);
        differs |= takes != is_in[g];
        has_any |= is_in[g] = takes;
    }
    if (!differs) return;
    (void)fputc('g', stream);
    for (int g = 0; g < mesh->group_count; g++) {
        if (!is_in[g]) continue;
        (void)fputc(' ', stream);
        write_name(stream, mesh->groups[g].name, " #\\");
    }
    (void)fputs(has_any ? "\n" : " default\n", stream);
}

static bool write_obj(const cell_mesh *mesh, arena *memory, FILE *stream)
{
    cell_mesh surface;
    if (mesh->type == CELL_TETRAHEDRON)
        return keep_boundary(mesh, memory, &surface) && write_obj(&surface, memory, stream);
    int *places = ARENA_ZEROED(memory, int, mesh->group_count);
    bool *is_in = ARENA_ZEROED(memory, bool, mesh->group_count);
    if (!places || !is_in) return false;
    for (int v = 0; v < mesh->vertex_count; v++) {
        (void)fputc('v', stream);
        write_point(stream, mesh, v);
    }
    for (int c = 0; c < mesh->cell_count; c++) {
        switch_groups(mesh, c, places, is_in, stream);
        (void)fputc("plff"[mesh->type], stream);
        write_corners(stream, corners_of(mesh, c), mesh->type);
    }
    const arena_mark start = arena_position(memory);
    for (const mesh_group *group = mesh->groups; group < mesh->groups + mesh->group_count;
         group++) {
        const uint8_t *loose = loose_vertices(mesh, group, memory);
        if (!loose) return false;
        if (memchr(loose, 1, (size_t)mesh->vertex_count)) {
            (void)fputs("g ", stream);
            write_name(stream, group->name, " #\\");
            (void)fputc('\n', stream);
        }
        for (int i = 0; i < group->vertex_count; i++)
            if (loose[group->vertices[i]]) (void)fprintf(stream, "p %d\n", group->vertices[i] + 1);
        arena_rewind(memory, start);
    }
    return true;
}

// ---- Gmsh's format 2.2, which most solvers read. Group g is the physical group g + 1 in each
// dimension where it has elements: its cells, then facets of the boundary, then single points.

typedef struct {
    const cell_mesh *mesh;
    cell_mesh facets;
    FILE *stream; // NULL while the elements are counted
    int count;
    unsigned *dimensions; // of each group, a bit for each in which it has elements
} gmsh_writer;

static void add_element(gmsh_writer *writer, cell_type type, const int *corners, int group)
{
    static const int numbers[] = {15, 1, 2, 3, 4}, dimensions[] = {0, 1, 2, 2, 3};
    writer->count++;
    if (group >= 0) writer->dimensions[group] |= 1U << dimensions[type];
    if (!writer->stream) return;
    (void)fprintf(writer->stream, "%d %d 2 %d %d", writer->count, numbers[type], group + 1,
                  group >= 0 ? group + 1 : writer->mesh->group_count + 1);
    write_corners(writer->stream, corners, type);
}

static bool add_loose_parts(gmsh_writer *writer, int g, arena *memory)
{
    enum { LOOSE = 1, ON_A_FACET };
    const mesh_group *group = &writer->mesh->groups[g];
    const cell_mesh *facets = &writer->facets;
    const int width = cell_corners(facets->type);
    const arena_mark start = arena_position(memory);
    uint8_t *marks = loose_vertices(writer->mesh, group, memory);
    if (!marks) return false;
    for (int f = 0; f < facets->cell_count; f++) {
        const int *corners = corners_of(facets, f);
        bool is_in = true;
        for (int i = 0; i < width; i++) is_in &= marks[corners[i]] != 0;
        if (!is_in) continue;
        add_element(writer, facets->type, corners, g);
        for (int i = 0; i < width; i++) marks[corners[i]] = ON_A_FACET;
    }
    for (int i = 0; i < group->vertex_count; i++)
        if (marks[group->vertices[i]] == LOOSE)
            add_element(writer, CELL_POINT, &group->vertices[i], g);
    arena_rewind(memory, start);
    return true;
}

static bool add_elements(gmsh_writer *writer, arena *memory)
{
    const cell_mesh *mesh = writer->mesh;
    int *places = ARENA_ZEROED(memory, int, mesh->group_count);
    if (!places) return false;
    writer->count = 0;
    for (int c = 0; c < mesh->cell_count; c++) {
        const int before = writer->count;
        for (int g = 0; g < mesh->group_count; g++)
            if (takes_cell(mesh, g, c, places))
                add_element(writer, mesh->type, corners_of(mesh, c), g);
        if (writer->count == before) add_element(writer, mesh->type, corners_of(mesh, c), -1);
    }
    for (int g = 0; g < mesh->group_count; g++)
        if (!add_loose_parts(writer, g, memory)) return false;
    return true;
}

static void write_physical_names(const gmsh_writer *writer, FILE *stream)
{
    int count = 0;
    for (int g = 0; g < writer->mesh->group_count; g++)
        count += __builtin_popcount(writer->dimensions[g]);
    if (!count) return;
    (void)fprintf(stream, "$PhysicalNames\n%d\n", count);
    for (int g = 0; g < writer->mesh->group_count; g++)
        for (int dimension = 0; dimension < 4; dimension++) {
            if (!(writer->dimensions[g] >> dimension & 1)) continue;
            (void)fprintf(stream, "%d %d \"", dimension, g + 1);
            write_name(stream, writer->mesh->groups[g].name, "\"");
            (void)fputs("\"\n", stream);
        }
    (void)fputs("$EndPhysicalNames\n", stream);
}

static bool write_gmsh(const cell_mesh *mesh, arena *memory, FILE *stream)
{
    mesh_boundary boundary = {0};
    if (mesh->group_count && !cell_mesh_boundary(mesh, memory, &boundary)) return false;
    gmsh_writer writer = {mesh, boundary.facets,
                          .dimensions = ARENA_ZEROED(memory, unsigned, mesh->group_count)};
    if (!writer.dimensions || !add_elements(&writer, memory)) return false;
    (void)fputs("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", stream);
    write_physical_names(&writer, stream);
    (void)fprintf(stream, "$Nodes\n%d\n", mesh->vertex_count);
    for (int v = 0; v < mesh->vertex_count; v++) {
        (void)fprintf(stream, "%d", v + 1);
        write_point(stream, mesh, v);
    }
    (void)fprintf(stream, "$EndNodes\n$Elements\n%d\n", writer.count);
    writer.stream = stream;
    if (!add_elements(&writer, memory)) return false;
    (void)fputs("$EndElements\n", stream);
    return true;
}

static int format_of(const char *path)
{
    return word_index(WRITTEN_MESH_EXTENSIONS, path_extension(path), true);
}

pb_status cell_mesh_check_path(const char *path, pb_error *error)
{
    if (format_of(path) >= 0) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "a mesh needs a name that ends in .msh, .vtu or .obj, not '%s'", path);
}

pb_status cell_mesh_write(const cell_mesh *mesh, const char *path, pb_error *error)
{
    static bool (*const writers[])(const cell_mesh *, arena *, FILE *) = {write_gmsh, write_vtu,
                                                                          write_obj};
    staged_file file;
    TRY(cell_mesh_check_path(path, error));
    TRY(staged_file_open(&file, path, error));
    arena scratch = {0};
    const bool is_written = writers[format_of(path)](mesh, &scratch, file.stream);
    arena_free(&scratch);
    if (is_written) return staged_file_commit(&file, error);
    staged_file_discard(&file);
    return error_no_memory(error);
}
