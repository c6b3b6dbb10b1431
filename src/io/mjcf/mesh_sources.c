// The children that make a body's mesh: <shape> and <rectangle>, and the way to the others.
#include "src/base/memory.h"
#include "src/geometry/meshing/lattice.h"
#include "src/geometry/meshing/tetrahedra.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/shapes.h"

void read_mesh_spacing(attributes *from, double *spacing)
{
    if (read_number(from, "spacing", spacing) &&
        (*spacing < LEAST_LENGTH || *spacing > MOST_LENGTH))
        attributes_fail(from, "spacing is %g: give the length of an edge, such as 0.01", *spacing);
}

pb_status check_cell_count(const mesh_body *body, const xml_element *element, double count)
{
    enum { SURELY_FITS = 10000 };
    if (count <= SURELY_FITS) return PB_OK;
    if (!(count <= MOST_MESH_CELLS))
        return element_error(body->reader->report, element,
                             "it has about %.3g elements, and a body may have %d: make the mesh "
                             "coarser",
                             count, MOST_MESH_CELLS);
    const memory_room room = memory_available();
    if (count * body->cell_bytes <= room.bytes) return PB_OK;
    return element_error(body->reader->report, element,
                         "it has about %.3g elements, which need %.3g GB of memory, but %s %.3g "
                         "GB: make the mesh coarser",
                         count, 1e-9 * count * body->cell_bytes, room.limit, 1e-9 * room.bytes);
}

pb_status refuse_meshing(const mesh_body *body, const xml_element *element, const pb_error *cause)
{
    load_report *report = body->reader->report;
    if (cause->status == PB_ERROR_MEMORY) return error_no_memory(report->error);
    return element_error(report, element, "%s", cause->message);
}

// ---- Lattices

static void read_counts(attributes *from, int dimensions, int *counts)
{
    if (!read_integers(from, "counts", dimensions, dimensions, counts)) return;
    for (int i = 0; i < dimensions; i++)
        if (counts[i] < 1)
            attributes_fail(from, "counts has %d: give 1 or more intervals along each side",
                            counts[i]);
    if (xml_value(from->element, "spacing"))
        attributes_fail(from, "give it either counts or a spacing");
}

static pb_status make_lattice(piece_reading *job, const lattice *wanted, mesh_piece *piece)
{
    double count = wanted->type == CELL_TETRAHEDRON ? 5 : wanted->type == CELL_TRIANGLE ? 2 : 1;
    for (int i = 0; i < 3; i++) count *= larger(wanted->counts[i], 1);
    TRY(check_cell_count(job->body, job->from.element, count));
    pb_error cause;
    if (lattice_mesh(wanted, job->body->reader->scratch, &piece->mesh, &cause) == PB_OK)
        return PB_OK;
    return refuse_meshing(job->body, job->from.element, &cause);
}

static pb_status read_rectangle(piece_reading *job, mesh_piece *piece)
{
    attributes *from = &job->from;
    double size[2] = {0};
    int counts[2] = {0};
    if (read_numbers(from, "size", 1, 2, size) == 1) size[1] = size[0];
    read_counts(from, 2, counts);
    lattice wanted = {.type = CELL_TRIANGLE +
                              read_keyword(from, "cells", "triangles quadrilaterals", 0)};
    require(from, "size");
    if (smaller(size[0], size[1]) < LEAST_LENGTH || larger(size[0], size[1]) > MOST_LENGTH)
        attributes_fail(from, "size is %g %g: give its positive half widths", size[0], size[1]);
    TRY(attributes_end_leaf(from));
    const double spacing = job->spacing ? job->spacing : sqrt(4 * size[0] * size[1] / USUAL_BLOCKS);
    for (int i = 0; i < 2; i++) {
        const int axis = plane_axis(job->body->plane == NO_PLANE ? 2 : job->body->plane, i);
        wanted.counts[axis] = counts[i] ? counts[i] : lattice_count(2 * size[i], spacing);
        wanted.lower[axis] = -size[i];
        wanted.upper[axis] = size[i];
    }
    return make_lattice(job, &wanted, piece);
}

// ---- <shape>

// The shapes that have no counts, which are meshed together.
typedef struct {
    region_part *parts;
    int *sources;
    int count;
    int piece;      // its place among the body's
    double spacing; // [m] the least that any has; 0 if none has one
} solid_draft;

static pb_status read_box_lattice(piece_reading *job, mesh_piece *piece)
{
    region_part box;
    lattice wanted = {.type = CELL_TETRAHEDRON};
    read_combined_shape(job->body->reader, &job->from, POSE_IDENTITY, &box);
    read_counts(&job->from, 3, wanted.counts);
    require(&job->from, "counts");
    if (box.form.type != SHAPE_BOX || box.combine != COMBINE_ADD)
        attributes_fail(&job->from, "only a box that adds material has counts: give a spacing");
    TRY(attributes_end_leaf(&job->from));
    vec3_store(wanted.lower, box.lower);
    vec3_store(wanted.upper, box.upper);
    piece->place = (pose){box.form.shape.position, quat_from_mat3(box.form.shape.axes)};
    return make_lattice(job, &wanted, piece);
}

static pb_status read_solid_part(piece_reading *job, int source, solid_draft *solid)
{
    mjcf_reader *reader = job->body->reader;
    region_part part;
    read_combined_shape(reader, &job->from, POSE_IDENTITY, &part);
    pass_over(&job->from, "counts");
    const xml_element *element = job->from.element;
    if (part.combine != COMBINE_ADD && solid->count == 0)
        attributes_fail(&job->from, "it cuts the shapes before it that have no counts, and there "
                                    "is none: move it down, or give those a spacing");
    for (int i = 0; i < element->attribute_count && part.combine != COMBINE_ADD; i++)
        if (word_index(job->body->value_names, element->attributes[i].name, false) >= 0)
            attributes_fail(&job->from, "it only cuts, so it takes no values: give those to a "
                                        "shape that adds or paints");
    TRY(attributes_end_leaf(&job->from));
    if (job->spacing && (!solid->spacing || job->spacing < solid->spacing))
        solid->spacing = job->spacing;
    int index = solid->count;
    APPEND_IN(reader, reader->scratch, solid->parts, index, part);
    APPEND_IN(reader, reader->scratch, solid->sources, solid->count, source);
    return PB_OK;
}

// A cell may reach out of a hollow surface, so it belongs to the last shape that holds its centre,
// or else to the nearest.
static int find_owner(const solid_draft *solid, vec3 centre)
{
    int nearest = 0;
    double least = INFINITY;
    for (int p = solid->count - 1; p >= 0; p--)
        if (solid->parts[p].combine == COMBINE_ADD && region_part_holds(&solid->parts[p], centre))
            return p;
    for (int p = 0; p < solid->count; p++) {
        surface_distance found;
        if (solid->parts[p].combine == COMBINE_ADD &&
            distance_find(&solid->parts[p].form, centre, least, &found))
            nearest = p, least = larger(found.distance, 0);
    }
    return nearest;
}

static pb_status fill_solid(mesh_body *body, const solid_draft *solid, mesh_piece *piece)
{
    mjcf_reader *reader = body->reader;
    const xml_element *element = solid->count > 1 ? body->element : body->sources[piece->source];
    const region whole = {solid->parts, solid->count};
    const double volume = region_volume(whole);
    if (!(volume > 0))
        return element_error(reader->report, element,
                             "its shapes leave nothing: each cuts those before it, so cut less");
    const double spacing = solid->spacing ? solid->spacing : cbrt(volume / USUAL_BLOCKS);
    const bool is_lattice = solid->count == 1 && solid->parts->form.type == SHAPE_BOX;
    TRY(check_cell_count(body, element, (is_lattice ? 5 : 12) * volume / pow(spacing, 3)));
    const char *warning;
    pb_error cause;
    if (tetrahedra_fill(whole, spacing, reader->scratch, &piece->mesh, &warning, &cause) != PB_OK)
        return refuse_meshing(body, element, &cause);
    if (warning) TRY(element_warning(reader->report, element, "%s", warning));
    if (solid->count == 1) return PB_OK;
    piece->cell_sources = ARENA_ARRAY(reader->scratch, int, piece->mesh.cell_count);
    if (!piece->cell_sources) return error_no_memory(reader->report->error);
    for (int c = 0; c < piece->mesh.cell_count; c++)
        piece->cell_sources[c] = solid->sources[find_owner(solid, cell_centre(&piece->mesh, c))];
    return PB_OK;
}

// ---- All of them

static pb_status read_placed_piece(piece_reading *job, mesh_piece *piece)
{
    const xml_element *element = job->from.element;
    placement place = {.pose = POSE_IDENTITY};
    read_pose(job->body->reader, &job->from, &place);
    piece->place = place.pose;
    if (xml_is(element, "rectangle")) return read_rectangle(job, piece);
    if (xml_is(element, "mesh")) return read_given_mesh(job, piece);
    return xml_is(element, "line") ? read_line(job, piece) : read_outline(job, piece);
}

pb_status read_pieces(mesh_body *body, double spacing, mesh_piece **pieces, int *count)
{
    mjcf_reader *reader = body->reader;
    solid_draft solid = {0};
    size_t children = 0;
    XML_EACH_CHILD (child, body->element) children++;
    body->sources = ARENA_ARRAY(reader->scratch, const xml_element *, children);
    if (!body->sources) return error_no_memory(reader->report->error);
    XML_EACH_CHILD (child, body->element) {
        if (word_index(MESH_SOURCE_TAGS, child->tag, false) < 0 || is_paint(child)) continue;
        mesh_piece piece = {
            .source = body->source_count, .place = POSE_IDENTITY, .scale = vec3_make(1, 1, 1)};
        body->sources[body->source_count++] = child;
        piece_reading job = {body, attributes_of(reader, child), spacing};
        pass_over(&job.from, "name");
        pass_over(&job.from, body->value_names);
        if (!xml_is(child, "mesh")) read_mesh_spacing(&job.from, &job.spacing);
        if (!xml_is(child, "shape")) {
            TRY(read_placed_piece(&job, &piece));
        } else if (xml_value(child, "counts")) {
            TRY(read_box_lattice(&job, &piece));
        } else {
            TRY(read_solid_part(&job, piece.source, &solid));
            if (solid.count > 1) continue;
            solid.piece = *count;
        }
        APPEND_IN(reader, reader->scratch, *pieces, *count, piece);
    }
    return solid.count ? fill_solid(body, &solid, *pieces + solid.piece) : PB_OK;
}
