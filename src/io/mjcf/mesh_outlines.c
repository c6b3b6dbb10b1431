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

static pb_status trace_circle(piece_reading *job, const xml_element *element, const double *centre,
                              double radius, polygon_loop *loop)
{
    enum { LEAST_SIDES = 12, USUAL_SIDES = 24 };
    mjcf_reader *reader = job->body->reader;
    if (radius < LEAST_LENGTH || radius + fabs(centre[0]) + fabs(centre[1]) > MOST_LENGTH)
        return element_error(reader->report, element, "radius is %g: give a positive length",
                             radius);
    // A multiple of 4 has vertices at the ends of both axes.
    const double sides = job->spacing
                             ? larger(4 * round(PI * radius / (2 * job->spacing)), LEAST_SIDES)
                             : USUAL_SIDES;
    TRY(check_cell_count(job->body, element, sides));
    double *points = ARENA_ARRAY(reader->scratch, double, 2 * sides);
    if (!points) return error_no_memory(reader->report->error);
    for (size_t i = 0; i < (size_t)sides; i++) {
        points[2 * i] = centre[0] + radius * cos(2 * PI * (double)i / sides);
        points[2 * i + 1] = centre[1] + radius * sin(2 * PI * (double)i / sides);
    }
    loop->points = points;
    loop->count = (int)sides;
    return PB_OK;
}

// It leaves the element open.
static pb_status read_loop(piece_reading *job, attributes *from, polygon_loop *loop)
{
    const xml_element *element = from->element;
    double radius = 0, centre[2] = {0}, *points = NULL;
    const bool is_round =
        xml_is(element, "circle") || (loop->is_hole && !xml_value(element, "points"));
    if (is_round) {
        read_number(from, "radius", &radius);
        if (loop->is_hole) read_numbers(from, "center", 2, 2, centre);
    } else {
        loop->count = read_points(job, from, "points", 2, 3, &points);
        loop->points = points;
    }
    if (loop->is_hole && is_round == !xml_value(element, "radius"))
        attributes_fail(from, "give it either points, or a radius and a center");
    require(from, is_round ? "radius" : "points");
    TRY(from->status);
    return is_round ? trace_circle(job, element, centre, radius, loop) : PB_OK;
}

// [m^2]
static double loop_area(const polygon_loop *loop)
{
    double twice = 0;
    for (int i = 0; i < loop->count; i++) {
        const double *a = loop->points + 2 * i, *b = loop->points + 2 * ((i + 1) % loop->count);
        twice +=
            (a[0] - loop->points[0]) * (b[1] - a[1]) - (a[1] - loop->points[1]) * (b[0] - a[0]);
    }
    return fabs(twice) / 2;
}

pb_status read_outline(piece_reading *job, mesh_piece *piece)
{
    mesh_body *body = job->body;
    mjcf_reader *reader = body->reader;
    const xml_element *element = job->from.element;
    polygon_loop *loops = NULL, outline = {0};
    polygon whole = {.normal = body->plane == NO_PLANE ? 2 : body->plane};
    TRY(read_loop(job, &job->from, &outline));
    APPEND_IN(reader, reader->scratch, loops, whole.loop_count, outline);
    double area = loop_area(&outline);
    XML_EACH_CHILD (child, element) {
        TRY(element_expect(reader->report, child, "hole"));
        attributes from = attributes_of(reader, child);
        polygon_loop hole = {.name = read_text(&from, "name"), .is_hole = true};
        if (hole.name && !*hole.name) hole.name = NULL;
        TRY(read_loop(job, &from, &hole));
        TRY(attributes_end_leaf(&from));
        APPEND_IN(reader, reader->scratch, loops, whole.loop_count, hole);
        area -= loop_area(&hole);
    }
    whole.loops = loops;
    if (job->spacing)
        TRY(check_cell_count(body, element, area / (sqrt(3) / 4 * job->spacing * job->spacing)));
    pb_error cause;
    if (triangulate_polygon(&whole, (triangulation_settings){job->spacing, DEFAULT_SMOOTHING},
                            reader->scratch, &piece->mesh, &cause) != PB_OK)
        return refuse_meshing(body, element, &cause);
    // The first group is this piece's boundary, which need not be the body's.
    piece->mesh.groups++;
    piece->mesh.group_count--;
    return PB_OK;
}
