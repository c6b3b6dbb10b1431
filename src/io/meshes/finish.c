// From a draft to a mesh: its cells of the highest dimension are cut into pieces of one type, and
// repeated pieces and unused points are left out.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/base/key_table.h"
#include "src/base/sort.h"
#include "src/io/meshes/draft.h"

typedef struct {
    mesh_draft *draft;
    arena *memory;
    cell_mesh *mesh;
    int dimension;
    index_list pieces;  // their corners
    int *first_pieces;  // of each of the draft's cells, and their end
    int *piece_cells;   // the mesh's cell that each piece is
    int *point_numbers; // the mesh's vertex that each point is, or -1
    const draft_cell *higher_order;
} finishing;

static int dimension_of(const draft_cell *cell)
{
    return (int)cell->kind - (cell->kind >= DRAFT_STRIP);
}

static intmax_t number_of_point(const mesh_draft *draft, int point)
{
    return draft->tags ? (intmax_t)draft->tags[point] : (intmax_t)point + draft->first_number;
}

static scanner *scanner_at(mesh_draft *draft, const draft_cell *cell)
{
    draft->from.line = cell ? cell->line : 0;
    return &draft->from;
}

PRINTF_LIKE(3)
static pb_status warn(const mesh_draft *draft, const draft_cell *cell, const char *format, ...)
{
    char text[sizeof(pb_error)], place[32] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const asset_file *file = draft->from.file;
    const origin where = {.file = file->path, .line = cell ? cell->line : 0};
    if (!file->element) return report_warning(file->report, where, "%s", text);
    if (where.line) (void)snprintf(place, sizeof place, " line %d", where.line);
    return element_warning(file->report, file->element, "\"%s\"%s: %s", file->path, place, text);
}

static pb_status check_cell(mesh_draft *draft, const draft_cell *cell)
{
    const intmax_t number = cell->number;
    if (cell->count <= dimension_of(cell) || (cell->kind == DRAFT_TETRAHEDRON && cell->count != 4))
        return scan_error(scanner_at(draft, cell), "has element %jd with only %d vertices", number,
                          cell->count);
    if (cell->kind == DRAFT_POLYGON && cell->count > MOST_POLYGON_CORNERS)
        return scan_error(scanner_at(draft, cell), "has element %jd with more than %d corners",
                          number, MOST_POLYGON_CORNERS);
    for (int i = 0; i < cell->count; i++) {
        const int point = draft->corners.items[cell->first + i];
        if (point >= draft->point_count)
            return scan_error(scanner_at(draft, cell),
                              "has element %jd with vertex %jd, but only %d vertices, from %d",
                              number, number_of_point(draft, point), draft->point_count,
                              draft->first_number);
    }
    return PB_OK;
}

// Some programs write a triangle as a quadrilateral with a corner twice.
static void squeeze(mesh_draft *draft, draft_cell *cell)
{
    int *corners = draft->corners.items + cell->first, kept = 0;
    for (int i = 0; i < cell->count; i++) kept += corners[i] != corners[(i + 1) % cell->count];
    if (kept < 3 || kept == cell->count) return;
    const int first = corners[0];
    kept = 0;
    for (int i = 0; i < cell->count; i++)
        if (corners[i] != (i + 1 < cell->count ? corners[i + 1] : first))
            corners[kept++] = corners[i];
    cell->count = kept;
}

static pb_status choose_type(finishing *f, quadrilateral_rule rule)
{
    mesh_draft *draft = f->draft;
    for (draft_cell *cell = draft->cells; cell < draft->cells + draft->cell_count; cell++) {
        TRY(check_cell(draft, cell));
        if (cell->kind == DRAFT_POLYGON) squeeze(draft, cell);
        if (dimension_of(cell) > f->dimension) f->dimension = dimension_of(cell);
    }
    if (f->dimension == 0)
        return scan_error(scanner_at(draft, NULL), "has %d vertices, but no cells that join them",
                          draft->point_count);
    f->mesh->type = f->dimension == 3 ? CELL_TETRAHEDRON : (cell_type)f->dimension;
    const draft_cell *first_polygon = NULL;
    int polygons = 0;
    bool has_quadrilaterals_alone = true;
    for (const draft_cell *cell = draft->cells; cell < draft->cells + draft->cell_count; cell++) {
        if (dimension_of(cell) != f->dimension) continue;
        if (cell->is_higher_order && !f->higher_order) f->higher_order = cell;
        const bool is_polygon = cell->kind == DRAFT_POLYGON && cell->count > 3;
        if (is_polygon && !polygons++) first_polygon = cell;
        has_quadrilaterals_alone &= is_polygon && cell->count == 4;
    }
    if (has_quadrilaterals_alone && rule == KEEP_QUADRILATERALS)
        f->mesh->type = CELL_QUADRILATERAL;
    else if (first_polygon && !draft->expects_polygons)
        return warn(
            draft, first_polygon,
            "%d cells with four or more corners are cut into triangles, from element %jd on",
            polygons, (intmax_t)first_polygon->number);
    return PB_OK;
}

// A point that is there twice, or -1.
static int repeated_corner(const int *corners, int count)
{
    for (int i = 1; i < count; i++)
        for (int j = 0; j < i; j++)
            if (corners[i] == corners[j]) return corners[i];
    return -1;
}

static void add_piece(finishing *f, const draft_cell *cell, const int *corners)
{
    const int count = cell_corners(f->mesh->type), twice = repeated_corner(corners, count);
    if (twice >= 0 && cell->kind == DRAFT_STRIP) return; // which is how a strip turns
    if (twice >= 0)
        scan_write_error(scanner_at(f->draft, cell), "has element %jd with vertex %jd twice",
                         (intmax_t)cell->number, number_of_point(f->draft, twice));
    for (int i = 0; i < count; i++) (void)draft_append(f->draft, &f->pieces, corners[i]);
}

static void cut_cell(finishing *f, const draft_cell *cell)
{
    const int *corners = f->draft->corners.items + cell->first;
    if (cell->count == cell_corners(f->mesh->type)) {
        add_piece(f, cell, corners);
    } else if (cell->kind == DRAFT_LINE) {
        for (int i = 0; i + 1 < cell->count; i++) add_piece(f, cell, corners + i);
    } else if (cell->kind == DRAFT_STRIP) {
        for (int i = 0; i + 2 < cell->count; i++)
            add_piece(f, cell, (int[]){corners[i + i % 2], corners[i + 1 - i % 2], corners[i + 2]});
    } else {
        int ring[MOST_POLYGON_CORNERS], triangles[3 * MOST_POLYGON_CORNERS];
        memcpy(ring, corners, sizeof *ring * (size_t)cell->count);
        cut_polygon(f->draft->points, ring, cell->count, triangles);
        for (int i = 0; i < cell->count - 2; i++) add_piece(f, cell, triangles + 3 * i);
    }
}

static pb_status cut_cells(finishing *f)
{
    mesh_draft *draft = f->draft;
    f->first_pieces = ARENA_ZEROED(draft->memory, int, draft->cell_count + 1);
    if (!f->first_pieces) return error_no_memory(draft->from.file->report->error);
    for (int c = 0; c < draft->cell_count && scan_is_sound(&draft->from); c++) {
        if (dimension_of(&draft->cells[c]) == f->dimension) cut_cell(f, &draft->cells[c]);
        f->first_pieces[c + 1] = f->pieces.count / cell_corners(f->mesh->type);
    }
    const int count = f->first_pieces[draft->cell_count];
    if (count == 0 || count > MOST_MESH_CELLS)
        return scan_error(scanner_at(draft, NULL), "has %d cells: a mesh has from 1 to %d", count,
                          MOST_MESH_CELLS);
    return draft->from.status;
}

// The same for any order of the corners.
static uint64_t key_of(const int *corners, int count)
{
    uint64_t key = 0;
    for (int i = 0; i < count; i++) {
        uint64_t mixed = ((uint64_t)corners[i] + 1) * 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 31) * 0xbf58476d1ce4e5b9;
        key += mixed ^ mixed >> 29;
    }
    return key;
}

static bool have_same_corners(const int *first, const int *second, int count)
{
    int matches = 0;
    for (int i = 0; i < count * count; i++) matches += first[i / count] == second[i % count];
    return matches == count;
}

// A cell that is there twice would count twice in the stiffness and the mass.
static pb_status keep_distinct_cells(finishing *f)
{
    const mesh_draft *draft = f->draft;
    cell_mesh *mesh = f->mesh;
    const int width = cell_corners(mesh->type), count = f->first_pieces[draft->cell_count];
    key_table seen = key_table_new((size_t)count, draft->memory);
    f->piece_cells = ARENA_ARRAY(draft->memory, int, count);
    mesh->cells = ARENA_ARRAY(f->memory, int, f->pieces.count);
    if (!seen.slots || !f->piece_cells || !mesh->cells)
        return error_no_memory(draft->from.file->report->error);
    const draft_cell *repeated = NULL;
    for (int c = 0; c < draft->cell_count; c++)
        for (int piece = f->first_pieces[c]; piece < f->first_pieces[c + 1]; piece++) {
            const int *corners = f->pieces.items + (size_t)width * (size_t)piece;
            uint64_t key = key_of(corners, width);
            int cell;
            do cell = key_table_enter(&seen, key++);
            while (cell < mesh->cell_count &&
                   !have_same_corners(corners, mesh->cells + width * cell, width));
            f->piece_cells[piece] = cell;
            if (cell == mesh->cell_count)
                memcpy(mesh->cells + width * mesh->cell_count++, corners, sizeof(int) * width);
            else if (!repeated)
                repeated = &draft->cells[c];
        }
    if (!repeated) return PB_OK;
    return warn(draft, repeated,
                "%d cells repeat earlier ones and are left out, from element %jd on",
                count - mesh->cell_count, (intmax_t)repeated->number);
}

static pb_status keep_used_points(finishing *f)
{
    const mesh_draft *draft = f->draft;
    cell_mesh *mesh = f->mesh;
    const int corner_count = mesh->cell_count * cell_corners(mesh->type);
    int *numbers = f->point_numbers = ARENA_ZEROED(draft->memory, int, draft->point_count);
    if (!numbers) return error_no_memory(draft->from.file->report->error);
    for (int i = 0; i < corner_count; i++) numbers[mesh->cells[i]] = 1;
    int first_unused = -1;
    for (int p = 0; p < draft->point_count; p++) {
        if (!numbers[p] && first_unused < 0) first_unused = p;
        numbers[p] = numbers[p] ? mesh->vertex_count++ : -1;
    }
    mesh->vertices = ARENA_ARRAY(f->memory, double, 3 * (size_t)mesh->vertex_count);
    if (!mesh->vertices) return error_no_memory(draft->from.file->report->error);
    for (int p = 0; p < draft->point_count; p++)
        if (numbers[p] >= 0)
            memcpy(mesh->vertices + 3 * numbers[p], draft->points + 3 * p, 3 * sizeof(double));
    for (int i = 0; i < corner_count; i++) mesh->cells[i] = numbers[mesh->cells[i]];
    if (first_unused < 0) return PB_OK;
    const int unused = draft->point_count - mesh->vertex_count;
    const char *shift = first_unused < mesh->vertex_count ? ", and later ones move down" : "";
    if (f->higher_order)
        return warn(draft, f->higher_order,
                    "cells of higher order, from element %jd on, are taken by their corners: %d "
                    "other vertices are left out%s",
                    (intmax_t)f->higher_order->number, unused, shift);
    return warn(draft, NULL, "%d vertices that no cell uses are left out, from vertex %jd on%s",
                unused, number_of_point(draft, first_unused), shift);
}

// A set of numbers: `stamps` says which group last took each.
typedef struct {
    int *stamps, *items, count, stamp;
} gathering;

static void gather(gathering *set, int item)
{
    if (item < 0 || set->stamps[item] == set->stamp) return;
    set->stamps[item] = set->stamp;
    set->items[set->count++] = item;
}

static int *take_sorted(gathering *set, arena *memory, int *count)
{
    qsort(set->items, (size_t)set->count, sizeof(int), compare_ints);
    *count = set->count;
    set->count = 0;
    set->stamp++;
    return arena_copy(memory, set->items, sizeof(int) * (size_t)*count);
}

static void gather_group(const finishing *f, const draft_group *group, gathering *vertices,
                         gathering *cells)
{
    const mesh_draft *draft = f->draft;
    for (int i = 0; i < group->points.count; i++)
        gather(vertices, f->point_numbers[group->points.items[i]]);
    for (int i = 0; i < group->cells.count; i++) {
        const int c = group->cells.items[i];
        const draft_cell *cell = &draft->cells[c];
        for (int k = 0; k < cell->count; k++)
            gather(vertices, f->point_numbers[draft->corners.items[cell->first + k]]);
        for (int piece = f->first_pieces[c]; piece < f->first_pieces[c + 1]; piece++)
            gather(cells, f->piece_cells[piece]);
    }
}

static gathering gathering_new(arena *memory, int most)
{
    return (gathering){ARENA_ZEROED(memory, int, most), ARENA_ARRAY(memory, int, most), 0, 1};
}

// A group with none of the mesh's vertices is left out.
static bool keep_groups(const finishing *f)
{
    const mesh_draft *draft = f->draft;
    cell_mesh *mesh = f->mesh;
    gathering vertices = gathering_new(draft->memory, mesh->vertex_count);
    gathering cells = gathering_new(draft->memory, mesh->cell_count);
    mesh->groups = ARENA_ARRAY(f->memory, mesh_group, draft->group_count);
    if (draft->memory->failed || !mesh->groups) return false;
    for (int g = 0; g < draft->group_count; g++) {
        gather_group(f, &draft->groups[g], &vertices, &cells);
        if (!vertices.count) continue;
        mesh_group *group = &mesh->groups[mesh->group_count++];
        group->name = arena_format(f->memory, "%s", draft->groups[g].name);
        group->vertices = take_sorted(&vertices, f->memory, &group->vertex_count);
        group->cells = take_sorted(&cells, f->memory, &group->cell_count);
    }
    return !f->memory->failed;
}

pb_status draft_finish(mesh_draft *draft, quadrilateral_rule rule, arena *memory, cell_mesh *mesh)
{
    *mesh = (cell_mesh){0};
    finishing f = {.draft = draft, .memory = memory, .mesh = mesh};
    TRY(choose_type(&f, rule));
    TRY(cut_cells(&f));
    TRY(keep_distinct_cells(&f));
    TRY(keep_used_points(&f));
    return keep_groups(&f) ? PB_OK : error_no_memory(draft->from.file->report->error);
}
