// Opening a body on a mesh: its own attributes, and one mesh from its children.
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/traits.h"

static void check_value_list(const mesh_body *body, attributes *from, const char *name)
{
    const char *list = read_text(from, name);
    for (listed_word word; take_word(&list, &word);) {
        if (word_index(body->value_names, word.text, false) >= 0) continue;
        suggestion nearest = {.given = word.text};
        suggest_from_words(&nearest, body->value_names);
        attributes_fail(from, "%s has \"%s\", which is no property%s", name, word.text,
                        nearest.advice);
    }
}

static pb_status check_children(const mesh_body *body)
{
    const mjcf_reader *reader = body->reader;
    const char *tags =
        arena_format(reader->scratch, MESH_SOURCE_TAGS " paint values %s", body->child_tags);
    if (!tags) return error_no_memory(reader->report->error);
    XML_EACH_CHILD (child, body->element) TRY(element_expect(reader->report, child, tags));
    return PB_OK;
}

// Rounding is taken out, so that all vertices have one coordinate along the normal.
static pb_status flatten(mesh_body *body)
{
    cell_mesh *mesh = &body->mesh;
    const double level = mesh->vertices[body->plane];
    for (int v = 0; v < mesh->vertex_count; v++) {
        double *own = mesh->vertices + 3 * (size_t)v + body->plane;
        if (fabs(*own - level) > MESH_SLACK * body->edge)
            return element_error(body->reader->report, body->sources[body->vertex_sources[v]],
                                 "it leaves its body's plane, since vertex %d has %c = %.6g m and "
                                 "vertex 0 has %.6g m: turn it into the plane, which is along the "
                                 "world's axes",
                                 v, 'x' + body->plane, *own, level);
        *own = level;
    }
    return PB_OK;
}

static pb_status check_corners_differ(const mesh_body *body)
{
    const cell_mesh *mesh = &body->mesh;
    const int corners = cell_corners(mesh->type);
    for (int i = 0; i < mesh->cell_count * corners; i++)
        for (int k = i - i % corners; k < i; k++)
            if (mesh->cells[k] == mesh->cells[i])
                return element_error(body->reader->report,
                                     body->sources[body->cell_sources[i / corners]],
                                     "element %d is flat, since it has the vertex %d twice",
                                     i / corners, mesh->cells[i]);
    return PB_OK;
}

static pb_status make_mesh(mesh_body *body, double spacing)
{
    mjcf_reader *reader = body->reader;
    mesh_piece *pieces = NULL, whole;
    int count = 0;
    TRY(read_pieces(body, spacing, &pieces, &count));
    if (count == 0)
        return element_error(reader->report, body->element,
                             "it is empty: give it a <shape>, <line>, <rectangle>, <polygon>, "
                             "<circle> or <mesh>");
    double cells = 0;
    for (mesh_piece *piece = pieces; piece < pieces + count; piece++) {
        TRY(settle_piece(body, piece));
        cells += piece->mesh.cell_count;
        if (piece->mesh.type != pieces->mesh.type)
            return element_error(reader->report, body->sources[piece->source],
                                 "it makes %s, but its body has %s: a body has one type of element",
                                 cell_plural(piece->mesh.type), cell_plural(pieces->mesh.type));
    }
    TRY(check_cell_count(body, body->element, cells));
    if (!join_pieces(body, pieces, count, &whole)) return error_no_memory(reader->report->error);
    body->mesh = whole.mesh;
    body->cell_sources = whole.cell_sources;
    body->vertex_sources = find_vertex_sources(&whole, reader->scratch);
    if (!body->vertex_sources) return error_no_memory(reader->report->error);
    body->edge = cell_mesh_mean_edge(&body->mesh);
    TRY(check_corners_differ(body));
    if (body->plane != NO_PLANE) TRY(flatten(body));
    return count > 1 ? mention_open_seam(body) : PB_OK;
}

pb_status open_mesh_body(mesh_body *body, attributes *from, int index)
{
    TRY(define_prefix(body->reader, body->element, index, &body->origin));
    placement place = {.pose = POSE_IDENTITY};
    double spacing = 0;
    read_pose(body->reader, from, &place);
    body->frame = place.pose;
    body->plane = read_keyword(from, "plane", "yz xz xy", NO_PLANE);
    read_mesh_spacing(from, &spacing);
    check_value_list(body, from, "per_element");
    check_value_list(body, from, "per_vertex");
    pass_over(from, "name");
    pass_over(from, body->value_names);
    TRY(from->status);
    TRY(check_children(body));
    TRY(make_mesh(body, spacing));
    return check_value_children(body);
}

const mesh_boundary *find_boundary(mesh_body *body)
{
    if (!body->has_boundary)
        body->has_boundary =
            cell_mesh_boundary(&body->mesh, body->reader->scratch, &body->boundary);
    return body->has_boundary ? &body->boundary : NULL;
}

pb_status replace_cells(mesh_body *body, cell_type type, int *cells, int count)
{
    if (!find_boundary(body)) return error_no_memory(body->reader->report->error);
    body->boundary.owners = NULL;
    swap_cells(&body->mesh, &(cell_mesh){.type = type, .cells = cells, .cell_count = count});
    body->cell_sources =
        find_cell_sources(&body->mesh, body->vertex_sources, body->reader->scratch);
    return body->cell_sources ? PB_OK : error_no_memory(body->reader->report->error);
}

pb_status read_surface_child(const mesh_body *body, const xml_element *element, cell_mesh *surface)
{
    mjcf_reader *reader = body->reader;
    mesh_body carrier = {reader,
                         body->element,
                         1U << CELL_TRIANGLE,
                         .frame = body->frame,
                         .plane = NO_PLANE,
                         .sources = &element,
                         .source_count = 1};
    piece_reading job = {.body = &carrier, .from = attributes_of(reader, element)};
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, &job.from, &place);
    mesh_piece piece = {.place = place.pose, .scale = vec3_make(1, 1, 1)}, whole;
    TRY(read_given_mesh(&job, &piece));
    TRY(settle_piece(&carrier, &piece));
    if (!join_pieces(&carrier, &piece, 1, &whole)) return error_no_memory(reader->report->error);
    *surface = whole.mesh;
    return PB_OK;
}
