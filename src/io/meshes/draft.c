#include "src/io/meshes/draft.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

pb_status draft_open(mesh_draft *draft, asset_file *file, bool may_be_binary)
{
    TRY(asset_read(file));
    const bool has_byte_order_mark = (unsigned char)file->contents.bytes[0] >= 0xef;
    if (!may_be_binary || has_byte_order_mark) {
        const int failure = text_decode_xml(file->memory, &file->contents);
        if (failure == ENOMEM) return error_no_memory(file->report->error);
        if (failure) return asset_error(file, "%s", "is not a text file");
    }
    draft->from = (scanner){.file = file,
                            .c_locale = draft->from.c_locale,
                            .at = file->contents.bytes,
                            .end = file->contents.bytes + file->contents.length,
                            .line = 1,
                            .subject = "the header"};
    return PB_OK;
}

// Room for one more item, or NULL after any failure.
static void *grown(mesh_draft *draft, void *items, int count, size_t item_size)
{
    if (count >= MOST_CELL_CORNERS * MOST_MESH_CELLS)
        scan_write_error(&draft->from, "is too large: a mesh has at most %d cells",
                         MOST_MESH_CELLS);
    if (!scan_is_sound(&draft->from)) return NULL;
    items = arena_extend(draft->memory, items, (size_t)count, item_size);
    if (!items) scan_lacks_memory(&draft->from);
    return items;
}

bool draft_append(mesh_draft *draft, index_list *list, int item)
{
    int *items = grown(draft, list->items, list->count, sizeof item);
    if (!items) return false;
    items[list->count++] = item;
    list->items = items;
    return true;
}

void draft_add_point(mesh_draft *draft, const double point[3])
{
    if (!isfinite(point[0]) || !isfinite(point[1]) || !isfinite(point[2]))
        scan_write_error(&draft->from,
                         "has a coordinate that is not finite, after %d good vertices",
                         draft->point_count);
    double *points = grown(draft, draft->points, draft->point_count, 3 * sizeof *point);
    if (!points) return;
    memcpy(points + 3 * (size_t)draft->point_count++, point, 3 * sizeof *point);
    draft->points = points;
}

void draft_scan_point(mesh_draft *draft, int count, stored_type type)
{
    double point[3] = {0};
    for (int i = 0; i < count; i++) point[i] = scan_real(&draft->from, type);
    draft_add_point(draft, point);
}

void draft_add_cell(mesh_draft *draft, draft_kind kind, int64_t number, bool is_higher_order)
{
    draft_cell *cells = grown(draft, draft->cells, draft->cell_count, sizeof *cells);
    if (!cells) return;
    cells[draft->cell_count++] =
        (draft_cell){kind, draft->from.line, number, draft->corners.count, 0, is_higher_order};
    draft->cells = cells;
}

void draft_add_corner(mesh_draft *draft, int64_t point)
{
    if (!scan_is_sound(&draft->from)) return;
    draft_cell *cell = &draft->cells[draft->cell_count - 1];
    if (point < 0 || point >= INT32_MAX)
        scan_write_error(&draft->from, "has element %jd with vertex %jd, which is out of range",
                         (intmax_t)cell->number, (intmax_t)point + draft->first_number);
    cell->count += draft_append(draft, &draft->corners, (int)point);
}

void draft_refuse_cell(mesh_draft *draft, int64_t number, const char *what)
{
    scan_write_error(&draft->from,
                     "has element %jd as %s: mesh it with tetrahedra, triangles, quadrilaterals or "
                     "segments",
                     (intmax_t)number, what);
}

// Names are UTF-8, whatever the file around them.
static const char *decoded_name(arena *memory, const char *name)
{
    file_text text = {arena_format(memory, "%s", name), strlen(name)};
    return text.bytes && text_decode_xml(memory, &text) != ENOMEM ? text.bytes : NULL;
}

int draft_group_named(mesh_draft *draft, const char *name)
{
    const name_entry *known = names_find(&draft->group_names, name);
    if (known) return known->index;
    draft_group *groups = grown(draft, draft->groups, draft->group_count, sizeof *groups);
    if (!groups) return -1;
    draft->groups = groups;
    const name_entry entry = {arena_format(draft->memory, "%s", name), NULL, draft->group_count};
    groups[entry.index] = (draft_group){.name = decoded_name(draft->memory, name)};
    if (entry.name && groups[entry.index].name &&
        names_add(&draft->group_names, draft->memory, entry))
        return draft->group_count++;
    scan_lacks_memory(&draft->from);
    return -1;
}

int draft_group_numbered(mesh_draft *draft, const char *stem, int64_t number)
{
    char name[sizeof(scanned_word) + 32];
    (void)snprintf(name, sizeof name, "%s.%jd", stem, (intmax_t)number);
    return draft_group_named(draft, name);
}

void draft_group_point(mesh_draft *draft, int group, int point)
{
    if (group >= 0) (void)draft_append(draft, &draft->groups[group].points, point);
}

void draft_group_cell(mesh_draft *draft, int group, int cell)
{
    if (group >= 0) (void)draft_append(draft, &draft->groups[group].cells, cell);
}
