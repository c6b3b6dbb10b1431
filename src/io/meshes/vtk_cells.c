#include "src/io/meshes/vtk_cells.h"

#include <stdio.h>

#include "src/base/key_table.h"

enum { MOST_LABELS = 256, PIXEL = 8 };

stored_type vtk_type_named(const char *name)
{
    static const struct {
        const char *names;
        stored_type type;
    } types[] = {{"Int8 char signed_char vtktypeint8", {STORED_SIGNED, 1}},
                 {"UInt8 unsigned_char vtktypeuint8", {STORED_UNSIGNED, 1}},
                 {"Int16 short vtktypeint16", {STORED_SIGNED, 2}},
                 {"UInt16 unsigned_short vtktypeuint16", {STORED_UNSIGNED, 2}},
                 {"Int32 int vtkIdType vtktypeint32", {STORED_SIGNED, 4}},
                 {"UInt32 unsigned_int vtktypeuint32", {STORED_UNSIGNED, 4}},
                 {"Int64 long vtktypeint64", {STORED_SIGNED, 8}},
                 {"UInt64 unsigned_long vtktypeuint64", {STORED_UNSIGNED, 8}},
                 {"Float32 float", {STORED_REAL, 4}},
                 {"Float64 double", {STORED_REAL, 8}}};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (word_index(types[i].names, name, true) >= 0) return types[i].type;
    return (stored_type){0};
}

static void refuse(mesh_draft *draft, int type)
{
    char other[48];
    (void)snprintf(other, sizeof other, "VTK's type %d", type);
    draft_refuse_cell(draft, draft->cell_count,
                      type == 11 || type == 12 || type == 25 || type == 29 ? "a hexahedron"
                      : type == 13 || type == 26                           ? "a wedge"
                      : type == 14 || type == 27                           ? "a pyramid"
                      : type == 42                                         ? "a polyhedron"
                                                                           : other);
}

static void add_cell(mesh_draft *draft, int type, const int *nodes, int count)
{
    static const struct {
        draft_kind kind;
        int corners; // -1 for any number, and 0 for a type that is not read
    } types[] = {[1] = {DRAFT_POINTS, 1},       [2] = {DRAFT_POINTS, -1},
                 [3] = {DRAFT_LINE, 2},         [4] = {DRAFT_LINE, -1},
                 [21] = {DRAFT_LINE, 2},        [35] = {DRAFT_LINE, 2},
                 [68] = {DRAFT_LINE, 2},        [5] = {DRAFT_POLYGON, 3},
                 [22] = {DRAFT_POLYGON, 3},     [34] = {DRAFT_POLYGON, 3},
                 [69] = {DRAFT_POLYGON, 3},     [6] = {DRAFT_STRIP, -1},
                 [7] = {DRAFT_POLYGON, -1},     [PIXEL] = {DRAFT_POLYGON, 4},
                 [9] = {DRAFT_POLYGON, 4},      [23] = {DRAFT_POLYGON, 4},
                 [28] = {DRAFT_POLYGON, 4},     [70] = {DRAFT_POLYGON, 4},
                 [10] = {DRAFT_TETRAHEDRON, 4}, [24] = {DRAFT_TETRAHEDRON, 4},
                 [71] = {DRAFT_TETRAHEDRON, 4}};
    if (type < 0 || type >= (int)(sizeof types / sizeof *types) || !types[type].corners) {
        refuse(draft, type);
        return;
    }
    const int corners = types[type].corners < 0 ? count : types[type].corners;
    if (count < corners || (count > corners && type <= 10))
        scan_write_error(&draft->from, "has element %d with %d vertices, where its type has %d",
                         draft->cell_count, count, corners);
    draft_add_cell(draft, types[type].kind, draft->cell_count, count > corners);
    for (int i = 0; i < corners && scan_is_sound(&draft->from); i++)
        draft_add_corner(draft, nodes[type == PIXEL && i >= 2 ? 5 - i : i]);
}

index_list vtk_scan_indices(mesh_draft *draft, int count, stored_type type)
{
    index_list list = {0};
    for (int i = 0; i < count; i++) {
        const int64_t value = scan_integer(&draft->from, type);
        if (value < 0 || value > INT32_MAX)
            scan_write_error(&draft->from, "has %jd in %s, which is out of range", (intmax_t)value,
                             draft->from.subject);
        if (!draft_append(draft, &list, (int)value)) break;
    }
    return list;
}

void vtk_add_cells(mesh_draft *draft, index_list types, index_list ends, index_list nodes)
{
    // A cell is spread over three arrays, so it has no line.
    const int line = draft->from.line;
    draft->from.line = 0;
    for (int c = 0, start = 0; c < ends.count && scan_is_sound(&draft->from); c++) {
        const int end = ends.items[c];
        if (end <= start || end > nodes.count)
            scan_write_error(&draft->from, "has element %d with an offset that is out of order",
                             draft->cell_count);
        else
            add_cell(draft, types.items[types.count > 1 ? c : 0], nodes.items + start, end - start);
        start = end;
    }
    draft->from.line = line;
}

void vtk_scan_groups(mesh_draft *draft, const char *name, stored_type type, bool is_of_cells)
{
    const int count = is_of_cells ? draft->cell_count : draft->point_count;
    key_table labels = key_table_new(MOST_LABELS + 1, draft->memory);
    int *places = ARENA_ARRAY(draft->memory, int, count); // of each item's value in the labels
    if (!labels.slots || !places) {
        scan_lacks_memory(&draft->from);
        return;
    }
    bool is_mask = type.kind == STORED_UNSIGNED && type.bytes == 1;
    bool is_wanted = strncmp(name, "vtk", 3) != 0; // those are VTK's own
    for (int i = 0; i < count && scan_is_sound(&draft->from); i++) {
        const double value = scan_real(&draft->from, type);
        is_wanted &= value >= INT32_MIN && value <= INT32_MAX && labels.count <= MOST_LABELS;
        is_mask &= value == 0 || value == 1;
        places[i] = is_wanted ? key_table_enter(&labels, (uint64_t)(int64_t)value) : 0;
    }
    if (!is_wanted || labels.count > MOST_LABELS || !scan_is_sound(&draft->from)) return;
    int groups[MOST_LABELS] = {0};
    for (int k = 0; k < labels.count; k++)
        groups[k] = !is_mask         ? draft_group_numbered(draft, name, (int64_t)labels.keys[k])
                    : labels.keys[k] ? draft_group_named(draft, name)
                                     : -1;
    for (int i = 0; i < count; i++)
        (is_of_cells ? draft_group_cell : draft_group_point)(draft, groups[places[i]], i);
}
