// <line>, and <polygon> and <circle> with their <hole>s.
#include "src/geometry/meshing/lattice.h"
#include "src/geometry/meshing/polygon.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/shapes.h"

// Gives the number of points.
static int read_points(piece_reading *job, attributes *from, const char *name, int width, int least,
                       double **points)
{
    const int numbers = read_many_numbers(from, job->body->reader->scratch, name, points);
    if (numbers % width || (numbers && numbers < least * width))
        attributes_fail(from, "%s takes %d numbers for each of %d or more points, but has %d", name,
                        width, least, numbers);
    for (int i = 0; i < numbers; i++)
        if (fabs((*points)[i]) > MOST_LENGTH)
            attributes_fail(from, "point %d is too far away: lengths are in metres", i / width);
    return numbers / width;
}

// ---- <line>

typedef struct {
    double *points;
    int point_count, stretch_count;
    int cuts; // the segments in each stretch; 0 if they follow from the spacing
    double spacing;
} polyline;

static vec3 line_point(const polyline *line, int index)
{
    return vec3_load(line->points + 3 * (size_t)(index % line->point_count));
}

static int count_segments(const polyline *line, int stretch)
{
    if (line->cuts || !line->spacing) return line->cuts ? line->cuts : 1;
    return lattice_count(vec3_norm(line_point(line, stretch + 1) - line_point(line, stretch)),
                         line->spacing);
}

static void trace_line(const polyline *line, cell_mesh *mesh)
{
    int vertex = 0;
    for (int s = 0; s < line->stretch_count; s++) {
        const vec3 start = line_point(line, s), way = line_point(line, s + 1) - start;
        const int cuts = count_segments(line, s);
        for (int k = 0; k < cuts; k++, vertex++) {
            vec3_store(mesh->vertices + 3 * (size_t)vertex, start + way * (double)k / (double)cuts);
            mesh->cells[2 * vertex] = vertex;
            mesh->cells[2 * vertex + 1] = vertex + 1;
        }
    }
    vec3_store(mesh->vertices + 3 * (size_t)vertex, line_point(line, line->stretch_count));
}

pb_status read_line(piece_reading *job, mesh_piece *piece)
{
    attributes *from = &job->from;
    polyline line = {.spacing = job->spacing};
    bool is_closed = false;
    const bool has_ends = xml_value(from->element, "fromto") != NULL;
    line.point_count = read_points(job, from, has_ends ? "fromto" : "points", 3, 2, &line.points);
    pass_over(from, "fromto points");
    read_boolean(from, "closed", &is_closed);
    if (read_integer(from, "counts", &line.cuts) && line.cuts < 1)
        attributes_fail(from, "counts is %d: give 1 or more segments between points", line.cuts);
    TRY(attributes_end_leaf(from));
    if (has_ends ? line.point_count != 2 || xml_value(from->element, "points") : !line.point_count)
        attributes_fail(from, "give it either points, or the six numbers of fromto");
    if (is_closed && line.point_count < 3)
        attributes_fail(from, "a closed line needs 3 or more points");
    TRY(from->status);
    line.stretch_count = line.point_count - !is_closed;
    double count = 0;
    for (int s = 0; s < line.stretch_count; s++) {
        if (!wide_any(line_point(&line, s) != line_point(&line, s + 1)))
            return element_error(from->report, from->element,
                                 "points %d and %d are at one place: leave one out", s,
                                 (s + 1) % line.point_count);
        count += count_segments(&line, s);
    }
    TRY(check_cell_count(job->body, from->element, count));
    arena *scratch = job->body->reader->scratch;
    piece->is_loose = true;
    piece->mesh = (cell_mesh){CELL_SEGMENT, (int)count + 1, (int)count,
                              ARENA_ARRAY(scratch, double, 3 * (count + 1)),
                              .cells = ARENA_ARRAY(scratch, int, 2 * count)};
    if (scratch->failed) return error_no_memory(from->report->error);
    trace_line(&line, &piece->mesh);
    return PB_OK;
}

// ---- <polygon> and <circle>

// It ends the attributes, and leaves the children.
static pb_status read_loop(piece_reading *job, attributes *from, polygon_loop *loop)
{
    const xml_element *element = from->element;
    double radius = 0, centre[2] = {0}, *points = NULL;
    const bool is_round =
        xml_is(element, "circle") || (loop->is_hole && !xml_value(element, "points"));
    if (is_round) {
        read_number(from, "radius", &radius);
        read_numbers(from, "centre", 2, 2, centre);
        if (radius + fabs(centre[0]) + fabs(centre[1]) > MOST_LENGTH)
            attributes_fail(from, "it is too large, or too far away: lengths are in metres");
    } else {
        loop->count = read_points(job, from, "points", 2, 3, &points);
        loop->points = points;
    }
    if (loop->is_hole && is_round == !xml_value(element, "radius"))
        attributes_fail(from, "give it either points, or a radius and a centre");
    require(from, is_round ? "radius" : "points");
    if (from->status != PB_OK || !is_round) return from->status;
    pb_error cause;
    if (polygon_circle(centre, radius, job->spacing, job->body->reader->scratch, loop, &cause) ==
        PB_OK)
        return PB_OK;
    return refuse_meshing(job->body, element, &cause);
}

pb_status read_outline(piece_reading *job, mesh_piece *piece)
{
    mesh_body *body = job->body;
    mjcf_reader *reader = body->reader;
    const xml_element *element = job->from.element;
    polygon_loop *loops = NULL, outline = {0};
    polygon whole = {.normal = body->plane == NO_PLANE ? 2 : body->plane};
    triangulation_settings settings = {job->spacing, DEFAULT_SMOOTHING};
    read_integer(&job->from, "smoothing", &settings.smoothing);
    if (settings.smoothing < 0 || settings.smoothing > MOST_SMOOTHING)
        attributes_fail(&job->from, "smoothing is %d: give from 0 to %d sweeps", settings.smoothing,
                        MOST_SMOOTHING);
    TRY(read_loop(job, &job->from, &outline));
    APPEND_IN(reader, reader->scratch, loops, whole.loop_count, outline);
    XML_EACH_CHILD (child, element) {
        TRY(element_expect(reader->report, child, "hole"));
        attributes from = attributes_of(reader, child);
        polygon_loop hole = {.name = read_text(&from, "name"), .is_hole = true};
        if (hole.name && !*hole.name) hole.name = NULL;
        TRY(read_loop(job, &from, &hole));
        TRY(attributes_end_leaf(&from));
        APPEND_IN(reader, reader->scratch, loops, whole.loop_count, hole);
    }
    whole.loops = loops;
    if (job->spacing)
        TRY(check_cell_count(body, element,
                             polygon_area(&whole) / (sqrt(3) / 4 * job->spacing * job->spacing)));
    pb_error cause;
    if (triangulate_polygon(&whole, settings, reader->scratch, &piece->mesh, &cause) != PB_OK)
        return refuse_meshing(body, element, &cause);
    // The first group is this piece's boundary, which need not be the body's.
    piece->mesh.groups++;
    piece->mesh.group_count--;
    return PB_OK;
}
