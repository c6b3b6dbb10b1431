// Wavefront OBJ. A vertex is a `v` line, whatever normals and texture coordinates go with it.
#include <stdlib.h>

#include "src/io/meshes/draft.h"

enum { OBJECT, MATERIAL, FIRST_GROUP, MOST_NAMES = 64 };

typedef struct {
    mesh_draft *draft;
    int groups[MOST_NAMES], group_count; // that new elements join, or -1
} obj_reader;

static void read_element(obj_reader *reader, draft_kind kind)
{
    mesh_draft *draft = reader->draft;
    scanner *from = &draft->from;
    draft_add_cell(draft, kind, draft->cell_count + 1, false);
    while (scan_has_word(from)) {
        const scanned_word word = scan_word(from);
        char *end;
        const long long number = strtoll_l(word.text, &end, 10, from->c_locale);
        if (end == word.text || (*end && *end != '/') || number == 0 ||
            number < -(long long)draft->point_count)
            scan_write_error(from, "has element %d with \"%.40s\", which is no vertex%s",
                             draft->cell_count, word.text, number ? "" : ": they count from 1");
        else
            draft_add_corner(draft, number < 0 ? draft->point_count + number : number - 1);
    }
    for (int i = 0; i < reader->group_count; i++)
        draft_group_cell(draft, reader->groups[i], draft->cell_count - 1);
}

static int read_name(mesh_draft *draft)
{
    if (!scan_has_word(&draft->from)) return -1;
    scanner ahead = draft->from;
    return draft_group_named(draft, scan_rest_of_line(&ahead).text);
}

static void read_groups(obj_reader *reader)
{
    scanner *from = &reader->draft->from;
    for (reader->group_count = FIRST_GROUP; scan_has_word(from);) {
        const scanned_word name = scan_word(from);
        if (reader->group_count == MOST_NAMES)
            scan_write_error(from, "has more than %d groups at once", MOST_NAMES - FIRST_GROUP);
        else if (strcmp(name.text, "default") != 0)
            reader->groups[reader->group_count++] = draft_group_named(reader->draft, name.text);
    }
}

pb_status obj_read(mesh_draft *draft)
{
    enum { VERTEX, POINTS, LINE, FACE, OBJECT_NAME, MATERIAL_NAME, GROUPS, CURVE, SURFACE };
    obj_reader reader = {draft, {-1, -1}, FIRST_GROUP};
    scanner *from = &draft->from;
    from->is_by_line = draft->expects_polygons = true;
    from->subject = "a vertex";
    draft->first_number = 1;
    for (; scan_next_record(from); (void)scan_rest_of_line(from))
        switch (word_index("v p l f o usemtl g curv surf", scan_word(from).text, true)) {
        case VERTEX: draft_scan_point(draft, 3, STORED_DOUBLE); break;
        case POINTS: read_element(&reader, DRAFT_POINTS); break;
        case LINE: read_element(&reader, DRAFT_LINE); break;
        case FACE: read_element(&reader, DRAFT_POLYGON); break;
        case OBJECT_NAME: reader.groups[OBJECT] = read_name(draft); break;
        case MATERIAL_NAME: reader.groups[MATERIAL] = read_name(draft); break;
        case GROUPS: read_groups(&reader); break;
        case CURVE:
        case SURFACE: return scan_error(from, "has a free-form shape: export it as polygons");
        default: break;
        }
    return from->status;
}
