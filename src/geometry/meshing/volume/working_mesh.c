#include "src/geometry/meshing/volume/working_mesh.h"

static int add_cell(working_mesh *w, const working_cell *given)
{
    const int index = w->first_free == NO_CELL ? w->cell_count++ : w->first_free;
    working_cell *cell = &w->cells[index];
    if (index == w->first_free) w->first_free = cell->next[0];
    *cell = *given;
    for (int k = 0; k < 4 - is_cap(cell); k++) {
        working_vertex *vertex = &w->vertices[cell->corners[k]];
        cell->next[k] = vertex->first_cell;
        *vertex = (working_vertex){index, w->round, vertex->is_on_surface || is_cap(cell)};
    }
    return index;
}

static void remove_cell(working_mesh *w, int index)
{
    working_cell *cell = &w->cells[index];
    for (int k = 0; k < 4 - is_cap(cell); k++) {
        const int vertex = cell->corners[k];
        int *link = &w->vertices[vertex].first_cell;
        while (*link != index)
            link = &w->cells[*link].next[corner_number(&w->cells[*link], vertex)];
        *link = cell->next[k];
    }
    cell->corners[0] = NO_CELL;
    cell->next[0] = w->first_free;
    w->first_free = index;
}

bool working_open(const cell_mesh *mesh, const solid_surface *s, arena *memory, working_mesh *w)
{
    mesh_boundary boundary;
    if (!cell_mesh_boundary(mesh, memory, &boundary)) return false;
    const int cap_count = boundary.facets.cell_count;
    *w = (working_mesh){s, .vertex_count = mesh->vertex_count, .first_free = NO_CELL,
                        .most_vertices = mesh->vertex_count + cap_count + MOST_AROUND,
                        .most_cells = mesh->cell_count + 4 * cap_count + 8 * MOST_AROUND};
    w->points = ARENA_ARRAY(memory, vec3, w->most_vertices);
    w->vertices = ARENA_ARRAY(memory, working_vertex, w->most_vertices);
    w->cells = ARENA_ARRAY(memory, working_cell, w->most_cells);
    w->feet = ARENA_ARRAY(memory, surface_foot, w->most_cells);
    if (!w->points || !w->vertices || !w->cells || !w->feet) return false;
    for (int v = 0; v < w->most_vertices; v++)
        w->vertices[v] = (working_vertex){.first_cell = NO_CELL};
    for (size_t v = 0; v < (size_t)mesh->vertex_count; v++)
        w->points[v] = vec3_load(mesh->vertices + 3 * v);
    for (size_t c = 0; c < (size_t)mesh->cell_count; c++) {
        const int *at = mesh->cells + 4 * c;
        (void)add_cell(w, &(working_cell){.corners = {at[0], at[1], at[2], at[3]}});
    }
    for (size_t c = 0; c < (size_t)cap_count; c++) {
        const int *at = boundary.facets.cells + 3 * c;
        (void)add_cell(w, &(working_cell){.corners = {at[0], at[1], at[2], VOID}});
    }
    return true;
}

bool working_star(const working_mesh *w, const int *simplex, int size, cell_star *star)
{
    star->count = 0;
    for (int index = w->vertices[simplex[0]].first_cell; index != NO_CELL;) {
        const working_cell *cell = &w->cells[index];
        int shared = 1;
        while (shared < size && corner_number(cell, simplex[shared]) >= 0) shared++;
        if (shared == size && star->count == MOST_AROUND) return false;
        if (shared == size) star->cells[star->count++] = index;
        index = cell->next[corner_number(cell, simplex[0])];
    }
    return star->count > 0;
}

bool working_plan(const working_mesh *w, const int *simplex, int size, const cell_star *star,
                  int apex, working_edit *edit)
{
    if (apex == w->most_vertices || w->cell_count + MOST_AROUND > w->most_cells) return false;
    edit->old = *star;
    edit->apex = apex;
    edit->point = apex < w->vertex_count ? w->points[apex] : VEC3_ZERO;
    edit->count = 0;
    for (int i = 0; i < star->count; i++) {
        const working_cell *cell = &w->cells[star->cells[i]];
        if (apex != simplex[0] && corner_number(cell, apex) >= 0) continue;
        if (edit->count + size > MOST_AROUND) return false;
        for (int k = 0; k < size; k++) {
            working_cell *made = &edit->cells[edit->count++];
            *made = *cell;
            made->corners[corner_number(cell, simplex[k])] = apex;
        }
    }
    return edit->count > 0;
}

// The faces opposite a vertex, as their directed edges.
typedef struct {
    int count;
    int starts[6 * MOST_AROUND], ends[6 * MOST_AROUND];
} vertex_link;

static void extend_link(vertex_link *link, const working_cell *cell, int vertex)
{
    static const int opposite[4][4] = {{1, 2, 3, 1}, {0, 3, 2, 0}, {0, 1, 3, 0}, {0, 2, 1, 0}};
    const int *face = opposite[corner_number(cell, vertex) & 3];
    for (int k = 0; k < 3; k++, link->count++) {
        link->starts[link->count] = cell->corners[face[k]];
        link->ends[link->count] = cell->corners[face[k + 1]];
    }
}

// No edge comes twice, and Euler's formula holds: V - F / 2 = 2.
static bool is_sphere(const vertex_link *link)
{
    int vertex_count = 0;
    for (int i = 0; i < link->count; i++) {
        int same_start = 0, same_edge = 0;
        for (int j = 0; j < i; j++) {
            same_start |= link->starts[j] == link->starts[i];
            same_edge |= (link->starts[j] == link->starts[i]) & (link->ends[j] == link->ends[i]);
        }
        if (same_edge) return false;
        vertex_count += !same_start;
    }
    return vertex_count >= 4 && 6 * vertex_count - link->count == 12;
}

bool working_stays_simple(const working_mesh *w, const working_edit *edit)
{
    cell_star star;
    if (!working_star(w, &edit->apex, 1, &star) && star.count > 0) return false;
    vertex_link link;
    link.count = 0;
    for (int i = 0; i < star.count; i++)
        if (!list_has(edit->old.cells, edit->old.count, star.cells[i]))
            extend_link(&link, &w->cells[star.cells[i]], edit->apex);
    for (int i = 0; i < edit->count; i++) extend_link(&link, &edit->cells[i], edit->apex);
    return is_sphere(&link);
}

void working_apply(working_mesh *w, const working_edit *edit)
{
    if (edit->apex == w->vertex_count) w->vertex_count++;
    w->points[edit->apex] = edit->point;
    for (int i = 0; i < edit->old.count; i++) remove_cell(w, edit->old.cells[i]);
    for (int i = 0; i < edit->count; i++) {
        const int index = add_cell(w, &edit->cells[i]);
        if (is_cap(&edit->cells[i])) w->feet[index] = edit->feet[i];
    }
}
