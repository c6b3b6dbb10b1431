// Gmsh's formats 2.2 and 4.1, as its manual's section "MSH file format" has them.
#include <stdio.h>
#include <stdlib.h>

#include "src/base/key_table.h"
#include "src/io/meshes/draft.h"

// The draft's groups of each physical group or entity, by its dimension and tag.
typedef struct {
    index_list *groups;
    int count;
    name_table index;
} part_list;

typedef struct {
    mesh_draft *draft;
    scanner *from;
    bool is_old, is_binary;
    stored_type size_type; // of counts, and of the tags of nodes and elements
    key_table nodes;       // by their tags
    part_list physicals, entities;
} gmsh_reader;

typedef struct {
    cell_type type;
    int nodes; // 0 for a type that is not read
} element_type;

static const element_type element_types[] = {
    [1] = {CELL_SEGMENT, 2},         [8] = {CELL_SEGMENT, 3},
    [26] = {CELL_SEGMENT, 4},        [27] = {CELL_SEGMENT, 5},
    [28] = {CELL_SEGMENT, 6},        [2] = {CELL_TRIANGLE, 3},
    [9] = {CELL_TRIANGLE, 6},        [20] = {CELL_TRIANGLE, 9},
    [21] = {CELL_TRIANGLE, 10},      [22] = {CELL_TRIANGLE, 12},
    [23] = {CELL_TRIANGLE, 15},      [24] = {CELL_TRIANGLE, 15},
    [25] = {CELL_TRIANGLE, 21},      [3] = {CELL_QUADRILATERAL, 4},
    [16] = {CELL_QUADRILATERAL, 8},  [10] = {CELL_QUADRILATERAL, 9},
    [36] = {CELL_QUADRILATERAL, 16}, [37] = {CELL_QUADRILATERAL, 25},
    [38] = {CELL_QUADRILATERAL, 36}, [4] = {CELL_TETRAHEDRON, 4},
    [11] = {CELL_TETRAHEDRON, 10},   [29] = {CELL_TETRAHEDRON, 20},
    [30] = {CELL_TETRAHEDRON, 35},   [31] = {CELL_TETRAHEDRON, 56},
    [15] = {CELL_POINT, 1}};

static const draft_kind draft_kinds[] = {DRAFT_POINTS, DRAFT_LINE, DRAFT_POLYGON, DRAFT_POLYGON,
                                         DRAFT_TETRAHEDRON};

static int64_t next_int(const gmsh_reader *reader)
{
    return scan_integer(reader->from, STORED_INT32);
}

static int next_count(const gmsh_reader *reader)
{
    return scan_count(reader->from, reader->size_type);
}

static void skip(const gmsh_reader *reader, int64_t count, stored_type type)
{
    for (; count > 0 && scan_is_sound(reader->from); count--) (void)scan_real(reader->from, type);
}

// Binary data starts after the end of the line.
static void start_data(const gmsh_reader *reader)
{
    if (reader->is_binary) (void)scan_rest_of_line(reader->from);
    reader->from->is_binary = reader->is_binary;
}

// The groups of a part, which is made if need be. They move when another is. NULL after a failure.
static index_list *groups_of(const gmsh_reader *reader, part_list *list, int64_t dimension,
                             int64_t tag)
{
    if (dimension < 0 || dimension > 3)
        scan_write_error(reader->from, "has a part of %jd dimensions", (intmax_t)dimension);
    if (!scan_is_sound(reader->from)) return NULL;
    char key[48];
    (void)snprintf(key, sizeof key, "%d %jd", (int)dimension, (intmax_t)tag);
    const name_entry *known = names_find(&list->index, key);
    if (known) return &list->groups[known->index];
    arena *memory = reader->draft->memory;
    const name_entry entry = {arena_format(memory, "%s", key), NULL, list->count};
    index_list *groups = arena_extend(memory, list->groups, (size_t)list->count, sizeof *groups);
    if (!entry.name || !groups || !names_add(&list->index, memory, entry)) {
        scan_lacks_memory(reader->from);
        return NULL;
    }
    list->groups = groups;
    groups[list->count] = (index_list){0};
    return &groups[list->count++];
}

// One with no name is called "surface.3", say. A negative tag only reverses it.
static int physical_group(gmsh_reader *reader, int64_t dimension, int64_t tag)
{
    static const char *const stems[] = {"point", "curve", "surface", "volume"};
    const index_list *named = groups_of(reader, &reader->physicals, dimension, llabs(tag));
    if (!named) return -1;
    return named->count ? named->items[0]
                        : draft_group_numbered(reader->draft, stems[dimension], llabs(tag));
}

static pb_status read_format(gmsh_reader *reader)
{
    scanner *from = reader->from;
    const scanned_word version = scan_word(from);
    const int known = word_index("4.1 2.2 2.1 2.0 2", version.text, false);
    if (known < 0)
        return scan_error(from, "has the version \"%.20s\": save it as 4.1 or 2.2", version.text);
    reader->is_old = known > 0;
    reader->is_binary = next_int(reader) != 0;
    const int64_t size = next_int(reader);
    reader->size_type = reader->is_old ? STORED_INT32 : (stored_type){STORED_UNSIGNED, (int)size};
    if (!reader->is_binary) return from->status;
    if (size != 8 && (size != 4 || reader->is_old))
        return scan_error(from, "has binary numbers of %jd bytes", (intmax_t)size);
    start_data(reader);
    const int64_t one = next_int(reader);
    from->is_big_endian = one != 1;
    return one == 1 || one == 1 << 24 ? PB_OK : scan_error(from, "has a damaged binary header");
}

static void read_names(gmsh_reader *reader)
{
    for (int count = scan_count(reader->from, STORED_INT32); count > 0; count--) {
        const int64_t dimension = next_int(reader), tag = next_int(reader);
        scanned_word line = scan_rest_of_line(reader->from);
        char *name = line.text + (line.text[0] == '"'), *quote = strrchr(name, '"');
        if (quote) *quote = '\0';
        index_list *groups = groups_of(reader, &reader->physicals, dimension, tag);
        if (!groups) return;
        if (*name)
            (void)draft_append(reader->draft, groups, draft_group_named(reader->draft, name));
    }
}

static void read_entity(gmsh_reader *reader, int dimension, bool is_partition)
{
    index_list *groups = groups_of(reader, &reader->entities, dimension, next_int(reader));
    int64_t parent_dimension = dimension;
    if (is_partition) {
        parent_dimension = next_int(reader);
        (void)next_int(reader);
        skip(reader, next_count(reader), STORED_INT32);
    }
    skip(reader, dimension ? 6 : 3, STORED_DOUBLE);
    for (int count = next_count(reader); count > 0 && groups; count--) {
        const int64_t tag = next_int(reader);
        if (parent_dimension != dimension) continue; // a cut between partitions
        if (!draft_append(reader->draft, groups, physical_group(reader, dimension, tag))) return;
    }
    if (dimension) skip(reader, next_count(reader), STORED_INT32);
}

static void read_entities(gmsh_reader *reader, bool are_partitions)
{
    start_data(reader);
    if (are_partitions) {
        skip(reader, 1, reader->size_type);
        skip(reader, 2 * (int64_t)next_count(reader), STORED_INT32);
    }
    int counts[4];
    for (int dimension = 0; dimension < 4; dimension++) counts[dimension] = next_count(reader);
    for (int dimension = 0; dimension < 4; dimension++)
        for (int i = 0; i < counts[dimension] && scan_is_sound(reader->from); i++)
            read_entity(reader, dimension, are_partitions);
}

static void read_node_tag(gmsh_reader *reader, int most)
{
    const int64_t tag = scan_integer(reader->from, reader->size_type);
    const int before = reader->nodes.count;
    if (before == most)
        scan_write_error(reader->from, "has more than the %d nodes that it promises", most);
    else if (key_table_enter(&reader->nodes, (uint64_t)tag) < before)
        scan_write_error(reader->from, "has node %jd twice", (intmax_t)tag);
}

static void read_node_block(gmsh_reader *reader, int most)
{
    const int64_t dimension = next_int(reader);
    (void)next_int(reader);
    const int64_t parameters = next_int(reader) ? dimension : 0;
    const int count = next_count(reader);
    for (int i = 0; i < count && scan_is_sound(reader->from); i++) read_node_tag(reader, most);
    for (int i = 0; i < count && scan_is_sound(reader->from); i++) {
        draft_scan_point(reader->draft, 3, STORED_DOUBLE);
        skip(reader, parameters, STORED_DOUBLE);
    }
}

static pb_status read_nodes(gmsh_reader *reader)
{
    if (reader->nodes.slots) return scan_error(reader->from, "has $Nodes twice");
    if (!reader->is_old) start_data(reader);
    const int blocks = reader->is_old ? 0 : next_count(reader), count = next_count(reader);
    reader->nodes = key_table_new((size_t)count, reader->draft->memory);
    if (!reader->nodes.slots) return error_no_memory(reader->from->file->report->error);
    reader->draft->tags = reader->nodes.keys;
    if (reader->is_old) {
        start_data(reader);
        for (int i = 0; i < count && scan_is_sound(reader->from); i++) {
            read_node_tag(reader, count);
            draft_scan_point(reader->draft, 3, STORED_DOUBLE);
        }
    } else {
        skip(reader, 2, reader->size_type);
        for (int i = 0; i < blocks && scan_is_sound(reader->from); i++)
            read_node_block(reader, count);
    }
    return reader->from->status;
}

static element_type type_numbered(const gmsh_reader *reader, int64_t type, int64_t element)
{
    if (type > 0 && type < (int64_t)(sizeof element_types / sizeof *element_types) &&
        element_types[type].nodes)
        return element_types[type];
    char other[48];
    (void)snprintf(other, sizeof other, "Gmsh's type %jd", (intmax_t)type);
    draft_refuse_cell(reader->draft, element,
                      type == 5 || type == 12 || type == 17   ? "a hexahedron"
                      : type == 6 || type == 13 || type == 18 ? "a prism"
                      : type == 7 || type == 14 || type == 19 ? "a pyramid"
                                                              : other);
    return (element_type){0};
}

static void read_element_nodes(gmsh_reader *reader, element_type type, int64_t number)
{
    const int corners = cell_corners(type.type);
    draft_add_cell(reader->draft, draft_kinds[type.type], number, type.nodes > corners);
    for (int i = 0; i < type.nodes; i++) {
        const int64_t tag = scan_integer(reader->from, reader->size_type);
        const int point = *key_table_slot(&reader->nodes, (uint64_t)tag);
        if (point < 0)
            scan_write_error(reader->from, "has element %jd with node %jd, which is not in $Nodes",
                             (intmax_t)number, (intmax_t)tag);
        if (i < corners) draft_add_corner(reader->draft, point);
    }
}

// Format 2 writes an element once for each of its physical groups.
static void merge_with_last(mesh_draft *draft)
{
    if (draft->cell_count < 2 || !scan_is_sound(&draft->from)) return;
    const draft_cell *cell = &draft->cells[draft->cell_count - 1], *last = cell - 1;
    const int *corners = draft->corners.items;
    if (cell->kind != last->kind || cell->count != last->count ||
        memcmp(corners + cell->first, corners + last->first, sizeof(int) * cell->count) != 0)
        return;
    draft->corners.count = cell->first;
    draft->cell_count--;
}

// Binary elements share their type and their number of tags in runs.
static void read_old_elements(gmsh_reader *reader)
{
    const int count = next_count(reader);
    start_data(reader);
    int64_t type_number = 0, tag_count = 0;
    for (int i = 0, run = 0; i < count && scan_is_sound(reader->from); i++, run--) {
        if (reader->is_binary && run <= 0) {
            type_number = next_int(reader);
            run = next_count(reader);
            tag_count = next_count(reader);
        }
        const int64_t number = next_int(reader);
        if (!reader->is_binary) {
            type_number = next_int(reader);
            tag_count = next_count(reader);
        }
        const element_type type = type_numbered(reader, type_number, number);
        const int64_t physical = tag_count ? next_int(reader) : 0;
        skip(reader, tag_count - 1, STORED_INT32);
        read_element_nodes(reader, type, number);
        merge_with_last(reader->draft);
        const int dimension = (int)type.type - (type.type >= CELL_QUADRILATERAL);
        if (physical)
            draft_group_cell(reader->draft, physical_group(reader, dimension, physical),
                             reader->draft->cell_count - 1);
    }
}

static void read_element_block(gmsh_reader *reader)
{
    const int64_t dimension = next_int(reader), tag = next_int(reader), type = next_int(reader);
    const index_list *groups = groups_of(reader, &reader->entities, dimension, tag);
    for (int count = next_count(reader); count > 0 && groups && scan_is_sound(reader->from);
         count--) {
        const int64_t number = scan_integer(reader->from, reader->size_type);
        read_element_nodes(reader, type_numbered(reader, type, number), number);
        for (int g = 0; g < groups->count; g++)
            draft_group_cell(reader->draft, groups->items[g], reader->draft->cell_count - 1);
    }
}

static pb_status read_elements(gmsh_reader *reader)
{
    if (!reader->nodes.slots) return scan_error(reader->from, "has $Elements before any $Nodes");
    if (reader->is_old) {
        read_old_elements(reader);
        return reader->from->status;
    }
    start_data(reader);
    const int blocks = next_count(reader);
    skip(reader, 3, reader->size_type);
    for (int i = 0; i < blocks && scan_is_sound(reader->from); i++) read_element_block(reader);
    return reader->from->status;
}

static pb_status read_section(gmsh_reader *reader, const char *name)
{
    enum { FORMAT, NAMES, ENTITIES, PARTITIONS, NODES, ELEMENTS };
    scanner *from = reader->from;
    char end[sizeof(scanned_word) + 4];
    (void)snprintf(end, sizeof end, "$End%s", name + 1);
    const int section = word_index(
        "$MeshFormat $PhysicalNames $Entities $PartitionedEntities $Nodes $Elements", name, false);
    if (*name != '$' || (section > FORMAT && !reader->size_type.bytes))
        return scan_error(from, "has \"%.40s\" where Gmsh's format 2.2 or 4.1 has %s", name,
                          reader->size_type.bytes ? "a section" : "$MeshFormat");
    from->subject = name;
    switch (section) {
    case FORMAT: TRY(read_format(reader)); break;
    case NAMES: read_names(reader); break;
    case ENTITIES:
    case PARTITIONS: read_entities(reader, section == PARTITIONS); break;
    case NODES: TRY(read_nodes(reader)); break;
    case ELEMENTS: TRY(read_elements(reader)); break;
    default: scan_past(from, end); return from->status;
    }
    from->is_binary = false;
    if (!scan_has_word(from)) return scan_error(from, "is truncated: it lacks %s", end);
    if (!scan_accept(from, end)) return scan_error(from, "has more in %s than it promises", name);
    return PB_OK;
}

pb_status gmsh_read(mesh_draft *draft)
{
    gmsh_reader reader = {.draft = draft, .from = &draft->from};
    while (scan_has_word(reader.from)) TRY(read_section(&reader, scan_word(reader.from).text));
    return reader.from->status;
}
