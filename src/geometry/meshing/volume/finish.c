#include "src/geometry/meshing/volume/finish.h"

#include "src/geometry/extent.h"
#include "src/geometry/median.h"

static void order_by_halves(tree_point *points, int first, int end)
{
    if (end - first <= 4) return;
    extent box = EXTENT_EMPTY;
    for (int i = first; i < end; i++) box = extent_add(box, vec3_load(points[i].at));
    const int middle = (first + end) / 2;
    median_part(points, first, middle, end, box.upper - box.lower);
    order_by_halves(points, first, middle);
    order_by_halves(points, middle, end);
}

// Takes back the growth of the parts, and what is left of the way to a crease.
static vec3 final_point(const working_mesh *w, int vertex)
{
    solid_surface exact = *w->surface;
    exact.growth = 0;
    const vec3 point = w->points[vertex];
    cell_star star;
    if (!w->vertices[vertex].is_on_surface || !working_star(w, &vertex, 1, &star))
        return exact.spacing * point;
    surface_foot around[MOST_AROUND];
    int count = 0;
    for (int i = 0; i < star.count; i++)
        if (is_cap(&w->cells[star.cells[i]])) around[count++] = w->feet[star.cells[i]];
    surface_site site;
    for (int seeks_crease = 1; seeks_crease >= 0; seeks_crease--)
        if (surface_settle(&exact, point, VEC3_ZERO, around, seeks_crease * count, &site) &&
            vec3_norm(site.point - point) < 0.005)
            return exact.spacing * site.point;
    return exact.spacing * point;
}

// A tetrahedron is listed with the last of its corners.
static void list_cells(const working_mesh *w, int vertex, const int *numbers, cell_mesh *mesh)
{
    for (int index = w->vertices[vertex].first_cell; index != NO_CELL;) {
        const working_cell *cell = &w->cells[index];
        index = cell->next[corner_number(cell, vertex) & 3];
        bool is_last = !is_cap(cell);
        for (int k = 0; is_last && k < 4; k++)
            is_last = numbers[cell->corners[k]] <= numbers[vertex];
        if (!is_last) continue;
        int *corners = mesh->cells + 4 * (size_t)mesh->cell_count++;
        for (int k = 0; k < 4; k++) corners[k] = numbers[cell->corners[k]];
    }
}

bool finish_tetrahedra(const working_mesh *w, arena *memory, arena *scratch, cell_mesh *mesh)
{
    tree_point *order = ARENA_ARRAY(scratch, tree_point, w->vertex_count);
    int *numbers = ARENA_ARRAY(scratch, int, w->vertex_count);
    if (!order || !numbers) return false;
    int count = 0;
    size_t cell_count = 0;
    for (int v = 0; v < w->vertex_count; v++) {
        if (!is_used(w, v)) continue;
        vec3_store(order[count].at, final_point(w, v));
        order[count++].index = v;
    }
    for (const working_cell *cell = w->cells; cell < w->cells + w->cell_count; cell++)
        cell_count += cell->corners[0] != NO_CELL && !is_cap(cell);
    *mesh = (cell_mesh){CELL_TETRAHEDRON, count, 0, ARENA_ARRAY(memory, double, 3 * (size_t)count),
                        .cells = ARENA_ARRAY(memory, int, 4 * cell_count)};
    if (!mesh->vertices || !mesh->cells) return false;
    order_by_halves(order, 0, count);
    for (int i = 0; i < count; i++) {
        numbers[order[i].index] = i;
        memcpy(mesh->vertices + 3 * (size_t)i, order[i].at, sizeof order[i].at);
    }
    for (int i = 0; i < count; i++) list_cells(w, order[i].index, numbers, mesh);
    return true;
}
