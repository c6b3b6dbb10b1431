// <mesh> and <skin>: cells that a scene lists, or that a file has.
#include "src/io/meshes/meshes.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/path.h"

#define CELL_WORDS "segments triangles quadrilaterals tetrahedra"

static void read_corners(attributes *from, arena *memory, cell_mesh *mesh)
{
    const char *name = cell_plural(mesh->type);
    const int corners = cell_corners(mesh->type);
    double *numbers;
    const int count = read_many_numbers(from, memory, name, &numbers);
    if (count == 0 || count % corners)
        attributes_fail(from, "%s takes %d numbers for each element, but has %d", name, corners,
                        count);
    mesh->cell_count = count / corners;
    mesh->cells = ARENA_ARRAY(memory, int, count);
    if (!mesh->cells && from->status == PB_OK) from->status = error_no_memory(from->report->error);
    for (int i = 0; i < count && from->status == PB_OK; i++) {
        const double number = numbers[i];
        if (number >= 0 && number < mesh->vertex_count && number == floor(number))
            mesh->cells[i] = (int)number;
        else
            attributes_fail(from,
                            "element %d has the vertex %.10g, which is out of range: there are %d, "
                            "which count from 0",
                            i / corners, number, mesh->vertex_count);
    }
}

static pb_status check_vertices_are_used(piece_reading *job, const cell_mesh *mesh)
{
    bool *is_used = ARENA_ZEROED(job->body->reader->scratch, bool, mesh->vertex_count);
    if (!is_used) return error_no_memory(job->from.report->error);
    for (int i = 0; i < mesh->cell_count * cell_corners(mesh->type); i++)
        is_used[mesh->cells[i]] = true;
    for (int v = 0; v < mesh->vertex_count; v++)
        if (!is_used[v])
            return element_error(job->from.report, job->from.element,
                                 "vertex %d is in no element: use it, or leave it out. Vertices "
                                 "count from 0",
                                 v);
    return PB_OK;
}

static pb_status read_listed_mesh(piece_reading *job, cell_mesh *mesh)
{
    attributes *from = &job->from;
    arena *scratch = job->body->reader->scratch;
    const int numbers = read_many_numbers(from, scratch, "vertices", &mesh->vertices);
    if (numbers % 3)
        attributes_fail(from, "vertices takes three numbers for each, but has %d", numbers);
    mesh->vertex_count = numbers / 3;
    int kinds = 0;
    for (cell_type type = CELL_SEGMENT; type <= CELL_TETRAHEDRON; type++)
        if (xml_value(from->element, cell_plural(type))) mesh->type = type, kinds++;
    if (kinds == 1 && numbers) read_corners(from, scratch, mesh);
    pass_over(from, CELL_WORDS);
    TRY(attributes_end_leaf(from));
    if (kinds != 1 || !numbers)
        return element_error(from->report, from->element,
                             "give it a file, or vertices and one of: " CELL_WORDS);
    return check_vertices_are_used(job, mesh);
}

// A file that only the readers of surfaces know, such as STL.
static bool is_surface_file(const char *name)
{
    return word_index(MESH_EXTENSIONS, path_extension(name), true) >= 0 &&
           word_index(READ_MESH_EXTENSIONS, path_extension(name), true) < 0;
}

static pb_status read_cell_file(mjcf_reader *reader, attributes *from, bool keeps_quadrilaterals,
                                mesh_piece *piece)
{
    const char *name = xml_value(from->element, "file");
    if (!name || xml_value(from->element, "mesh") || is_surface_file(name)) {
        triangle_mesh surface;
        TRY(mesh_surface(reader, from, &surface));
        piece->mesh = (cell_mesh){CELL_TRIANGLE, surface.point_count, surface.triangle_count,
                                  surface.points, .cells = surface.triangles};
        piece->is_loose = true;
        return attributes_end_leaf(from);
    }
    piece->scale = read_scaling(from);
    pass_over(from, "file");
    require(from, "file");
    TRY(attributes_end_leaf(from));
    const asset_file file = {.memory = reader->scratch,
                             .report = reader->report,
                             .element = from->element,
                             .path = locate_asset(reader, from->element, name)};
    if (!file.path) return error_no_memory(reader->report->error);
    return cell_mesh_read(&file, keeps_quadrilaterals ? KEEP_QUADRILATERALS : CUT_QUADRILATERALS,
                          &piece->mesh);
}

pb_status read_given_mesh(piece_reading *job, mesh_piece *piece)
{
    attributes *from = &job->from;
    const bool takes_cuts = (job->body->cell_types >> CELL_TRIANGLE & 1) &&
                            !(job->body->cell_types >> CELL_QUADRILATERAL & 1);
    piece->is_given = true;
    if (xml_value(from->element, "file") || xml_value(from->element, "mesh")) {
        TRY(read_cell_file(job->body->reader, from, !takes_cuts, piece));
    } else {
        piece->scale = read_scaling(from);
        pass_over(from, "file mesh");
        TRY(read_listed_mesh(job, &piece->mesh));
    }
    return PB_OK;
}
