// The files of TetGen and Triangle: NAME.node with NAME.ele, and the markers of NAME.face or
// NAME.edge if that is there.
#include <math.h>

#include "src/io/meshes/draft.h"
#include "src/io/path.h"
#include "src/io/sources.h"

typedef struct {
    mesh_draft *draft;
    const asset_file *given;
    int dimension;
    bool is_quadratic;
} tetgen_reader;

// Its extension is in capitals if that of the given file is. NULL when there is no memory.
static asset_file *sibling(const tetgen_reader *reader, const char *lower, const char *upper)
{
    const char *path = reader->given->path, *extension = path_extension(path);
    asset_file *file = arena_copy(reader->draft->memory, reader->given, sizeof *file);
    if (!file || word_index(lower, extension, true) == 0) return file;
    file->path = arena_format(reader->draft->memory, "%.*s%s", (int)(extension - path), path,
                              extension[1] < 'a' ? upper : lower);
    return file->path ? file : NULL;
}

// Gives the number of records, and stays in the header's line.
static pb_status open_table(mesh_draft *draft, asset_file *file, int *count)
{
    if (!file) return error_no_memory(draft->from.file->report->error);
    TRY(draft_open(draft, file, false));
    draft->from.is_by_line = true;
    (void)scan_next_record(&draft->from);
    *count = scan_count(&draft->from, STORED_INT32);
    return draft->from.status;
}

static int64_t optional_integer(scanner *from, int otherwise)
{
    return scan_has_word(from) ? scan_integer(from, STORED_INT32) : otherwise;
}

// Gives the record's own number.
static int64_t start_record(scanner *from, const char *subject)
{
    (void)scan_rest_of_line(from);
    (void)scan_next_record(from);
    from->subject = subject;
    return scan_integer(from, STORED_INT32);
}

static pb_status end_table(scanner *from, int count)
{
    (void)scan_rest_of_line(from);
    if (scan_next_record(from))
        return scan_error(from, "has more than its header's %d rows", count);
    return from->status;
}

static pb_status read_nodes(tetgen_reader *reader)
{
    mesh_draft *draft = reader->draft;
    scanner *from = &draft->from;
    int count = 0;
    TRY(open_table(draft, sibling(reader, "node", "NODE"), &count));
    const int64_t dimension = optional_integer(from, 3), extra_count = optional_integer(from, 0);
    const bool has_markers = optional_integer(from, 0) != 0;
    if (dimension != 2 && dimension != 3)
        return scan_error(from, "has %jd dimensions, and not 2 or 3", (intmax_t)dimension);
    reader->dimension = (int)dimension;
    for (int p = 0; p < count && scan_is_sound(from); p++) {
        const int64_t number = start_record(from, "a node");
        if (p == 0) draft->first_number = number != 0;
        if (number != p + draft->first_number)
            return scan_error(from, "has node %jd where %d is due: they count up from 0 or 1",
                              (intmax_t)number, p + draft->first_number);
        draft_scan_point(draft, reader->dimension, STORED_DOUBLE);
        for (int64_t i = 0; i < extra_count && scan_is_sound(from); i++)
            (void)scan_real(from, STORED_DOUBLE);
        const int64_t marker = has_markers ? optional_integer(from, 0) : 0;
        if (marker) draft_group_point(draft, draft_group_numbered(draft, "marker", marker), p);
    }
    return end_table(from, count);
}

// The range is checked here, so that the message names this file.
static void read_cell(mesh_draft *draft, const char *subject, int corners, int nodes)
{
    const draft_kind kind = corners == 4   ? DRAFT_TETRAHEDRON
                            : corners == 3 ? DRAFT_POLYGON
                                           : DRAFT_LINE;
    scanner *from = &draft->from;
    const int64_t number = start_record(from, subject);
    draft_add_cell(draft, kind, number, nodes > corners);
    for (int i = 0; i < nodes; i++) {
        const int64_t node = scan_integer(from, STORED_INT32), point = node - draft->first_number;
        if (point < 0 || point >= draft->point_count)
            scan_write_error(from, "has element %jd with node %jd, but the nodes are %d to %d",
                             (intmax_t)number, (intmax_t)node, draft->first_number,
                             draft->first_number + draft->point_count - 1);
        if (i < corners) draft_add_corner(draft, point);
    }
}

static pb_status read_elements(tetgen_reader *reader)
{
    mesh_draft *draft = reader->draft;
    scanner *from = &draft->from;
    int count = 0;
    TRY(open_table(draft, sibling(reader, "ele", "ELE"), &count));
    const int64_t nodes = optional_integer(from, reader->dimension + 1);
    const int64_t extra_count = optional_integer(from, 0);
    const bool is_solid = reader->dimension == 3 && (nodes == 4 || nodes == 10);
    if (!is_solid && nodes != 3 && nodes != 6)
        return scan_error(from, "has elements of %jd nodes in %d dimensions", (intmax_t)nodes,
                          reader->dimension);
    reader->is_quadratic = nodes > 4;
    for (int c = 0; c < count && scan_is_sound(from); c++) {
        read_cell(draft, "an element", 3 + is_solid, (int)nodes);
        double region = NAN; // the last attribute
        for (int64_t i = 0; i < extra_count && scan_is_sound(from); i++)
            region = scan_real(from, STORED_DOUBLE);
        if (region == floor(region) && fabs(region) < INT32_MAX)
            draft_group_cell(draft, draft_group_numbered(draft, "region", (int64_t)region), c);
    }
    return end_table(from, count);
}

static pb_status read_facets(const tetgen_reader *reader, int corners)
{
    mesh_draft *draft = reader->draft;
    scanner *from = &draft->from;
    asset_file *file =
        corners == 3 ? sibling(reader, "face", "FACE") : sibling(reader, "edge", "EDGE");
    if (file && !source_exists(file->report, file->path)) return PB_OK;
    int count = 0;
    TRY(open_table(draft, file, &count));
    if (!optional_integer(from, 0)) return from->status;
    for (int c = 0; c < count && scan_is_sound(from); c++) {
        read_cell(draft, "a facet", corners, corners == 3 && reader->is_quadratic ? 6 : corners);
        const int64_t marker = scan_integer(from, STORED_INT32);
        if (marker)
            draft_group_cell(draft, draft_group_numbered(draft, "marker", marker),
                             draft->cell_count - 1);
    }
    return end_table(from, count);
}

pb_status tetgen_read(mesh_draft *draft)
{
    tetgen_reader reader = {.draft = draft, .given = draft->from.file};
    TRY(read_nodes(&reader));
    TRY(read_elements(&reader));
    const asset_file *elements = draft->from.file;
    if (draft->cell_count) TRY(read_facets(&reader, draft->cells[0].count - 1));
    draft->from.file = elements; // which later messages are about
    return PB_OK;
}
