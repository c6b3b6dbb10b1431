// A mesh with too many cells is coarsened by a grid: the vertices in each of its cubes become the
// one nearest to the cube's middle, and cells that collapse or repeat are dropped.
#include "src/jobs/report/shown_mesh.h"

#include "src/base/key_table.h"
#include "src/jobs/report/record.h"

enum { CELL_BUDGET = 100000, FEWEST_CELLS = 2000 }; // of a model, and of each of its meshes

typedef struct {
    cell_mesh whole;
    const int *owners; // or NULL
    int *leaders;      // the vertex that stands for each
    int *cells, *sources, cell_count;
} coarsening;

static vec3 vertex_at(const cell_mesh *mesh, int vertex)
{
    return vec3_load(mesh->vertices + 3 * (size_t)vertex);
}

static bool choose_leaders(coarsening *job, double side, arena *scratch)
{
    const cell_mesh *mesh = &job->whole;
    const int corner_count = mesh->cell_count * cell_corners(mesh->type);
    key_table cubes = key_table_new((size_t)mesh->vertex_count, scratch);
    int *best = ARENA_ARRAY(scratch, int, mesh->vertex_count);
    double *gaps = ARENA_ARRAY(scratch, double, mesh->vertex_count);
    int *own_cubes = ARENA_ZEROED(scratch, int, mesh->vertex_count); // from 1
    if (!cubes.slots || !best || !gaps || !own_cubes) return false;
    for (int i = 0; i < corner_count; i++) {
        const int vertex = mesh->cells[i], known = cubes.count;
        if (own_cubes[vertex]) continue;
        const vec3 place = (vertex_at(mesh, vertex) - vertex_at(mesh, 0)) / side;
        uint64_t key = 0;
        double gap = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double middle = rint(place[axis]);
            key = key << 21 | ((uint64_t)llrint(middle) & 0x1fffff);
            gap += fabs(place[axis] - middle);
        }
        const int cube = key_table_enter(&cubes, key);
        own_cubes[vertex] = cube + 1;
        if (cube < known && gap >= gaps[cube]) continue;
        best[cube] = vertex;
        gaps[cube] = gap;
    }
    for (int v = 0; v < mesh->vertex_count; v++)
        job->leaders[v] = own_cubes[v] ? best[own_cubes[v] - 1] : v;
    return true;
}

static bool keep_cells(coarsening *job, bool merges, arena *scratch)
{
    const int width = cell_corners(job->whole.type);
    key_table seen = key_table_new(merges ? (size_t)job->whole.cell_count : 0, scratch);
    if (!seen.slots) return false;
    job->cell_count = 0;
    for (int c = 0; c < job->whole.cell_count; c++) {
        int *corners = job->cells + width * job->cell_count, distinct = 0;
        uint64_t key = 1;
        for (int i = 0; i < width; i++) corners[i] = job->leaders[job->whole.cells[width * c + i]];
        for (int i = 0; i < width; i++) {
            distinct += corners[i] != corners[(i + 1) % width];
            key *= (2 * (uint64_t)corners[i] + 1) * 0x9e3779b97f4a7c15 + 2;
        }
        if (merges &&
            (distinct < (width > 2 ? 3 : 2) || key_table_enter(&seen, key) < job->cell_count))
            continue;
        job->sources[job->cell_count++] = job->owners ? job->owners[c] : c;
    }
    return true;
}

static bool coarsen(coarsening *job, int limit, double *edge, arena *scratch)
{
    job->leaders = ARENA_ARRAY(scratch, int, job->whole.vertex_count);
    job->cells = ARENA_ARRAY(scratch, int, cell_corners(job->whole.type) * job->whole.cell_count);
    job->sources = ARENA_ARRAY(scratch, int, job->whole.cell_count);
    if (!job->leaders || !job->cells || !job->sources) return false;
    for (int v = 0; v < job->whole.vertex_count; v++) job->leaders[v] = v;
    if (!keep_cells(job, false, scratch)) return false;
    const arena_mark start = arena_position(scratch);
    for (*edge = cell_mesh_mean_edge(&job->whole); job->cell_count > limit && *edge > 0;) {
        *edge *= larger(1.1, cbrt((double)job->cell_count / limit));
        if (!choose_leaders(job, *edge, scratch) || !keep_cells(job, true, scratch)) return false;
        arena_rewind(scratch, start);
    }
    return true;
}

static bool keep_shown(const coarsening *job, shown_mesh *shown, arena *memory, arena *scratch)
{
    const int corner_count = shown->width * job->cell_count, count = job->whole.vertex_count;
    int *numbers = ARENA_ZEROED(scratch, int, count); // from 1
    if (!numbers) return false;
    for (int i = 0; i < corner_count; i++) numbers[job->cells[i]] = 1;
    for (int v = 0; v < count; v++) numbers[v] = numbers[v] ? ++shown->vertex_count : 0;
    shown->cell_count = job->cell_count;
    shown->sources = arena_copy(memory, job->sources, sizeof(int) * (size_t)job->cell_count);
    shown->cells = ARENA_ARRAY(memory, int, corner_count);
    shown->vertices = ARENA_ARRAY(memory, int, shown->vertex_count);
    const uint8_t *is_pinned = shown->of->is_pinned;
    shown->is_pinned = ARENA_ZEROED(memory, uint8_t, shown->vertex_count);
    if (memory->failed) return false;
    for (int i = 0; i < corner_count; i++) shown->cells[i] = numbers[job->cells[i]] - 1;
    for (int v = 0; v < count; v++) {
        const int leader = numbers[job->leaders[v]];
        if (numbers[v]) shown->vertices[numbers[v] - 1] = v;
        if (is_pinned && leader) shown->is_pinned[leader - 1] |= is_pinned[v];
    }
    return true;
}

static bool make_all(const scenery *all, shown_mesh *meshes, arena *memory, arena *scratch)
{
    coarsening *jobs = ARENA_ZEROED(scratch, coarsening, all->mesh_count);
    if (!jobs) return false;
    double total = 0;
    for (size_t i = 0; i < all->mesh_count; i++) {
        mesh_boundary boundary = {all->meshes[i].mesh, NULL};
        if (boundary.facets.type == CELL_TETRAHEDRON &&
            !cell_mesh_boundary(&all->meshes[i].mesh, scratch, &boundary))
            return false;
        jobs[i] = (coarsening){boundary.facets, .owners = boundary.owners};
        total += boundary.facets.cell_count;
    }
    for (size_t i = 0; i < all->mesh_count; i++) {
        const cell_mesh *whole = &jobs[i].whole;
        meshes[i] = (shown_mesh){&all->meshes[i], .width = cell_corners(whole->type),
                                 .whole_count = whole->cell_count};
        const int limit = (int)larger(whole->cell_count * (CELL_BUDGET / total), FEWEST_CELLS);
        if (!coarsen(&jobs[i], limit, &meshes[i].edge, scratch) ||
            !keep_shown(&jobs[i], &meshes[i], memory, scratch))
            return false;
    }
    return true;
}

shown_mesh *shown_meshes_make(const scenery *all, arena *memory)
{
    shown_mesh *meshes = ARENA_ARRAY(memory, shown_mesh, all->mesh_count);
    arena scratch = {0};
    const bool is_made = meshes && make_all(all, meshes, memory, &scratch);
    arena_free(&scratch);
    return is_made ? meshes : NULL;
}

void shown_mesh_write(const shown_mesh *shown, FILE *stream)
{
    const drawn_mesh *of = shown->of;
    const pack_type type = shown->vertex_count > UINT16_MAX ? PACK_U32 : PACK_U16;
    record_open(stream, "mesh");
    record_text(stream, "name", of->shown.name);
    if (of->carrier) record_text(stream, "carrier", of->carrier->shown.name);
    record_numbers(stream, "color", of->color, 4);
    record_flag(stream, "isFaceted", of->mesh.type == CELL_TETRAHEDRON);
    record_number(stream, "edge", shown->edge);
    record_number(stream, "width", shown->width);
    record_number(stream, "wholeCount", shown->whole_count);
    packer list = pack_open(stream, "cells", type);
    for (int i = 0; i < shown->width * shown->cell_count; i++) pack_add(&list, shown->cells[i]);
    pack_close(&list);
    list = pack_open(stream, "pins", type);
    for (int v = 0; v < shown->vertex_count; v++)
        if (shown->is_pinned[v]) pack_add(&list, v);
    pack_close(&list);
    record_close(stream);
}
