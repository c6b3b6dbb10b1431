#include "src/geometry/meshing/volume/pieces.h"

enum { MOST_CRUMB_VERTICES = 16 };

static bool share_face(const working_cell *a, const working_cell *b)
{
    int shared = 0;
    for (int k = 0; k < 4 - is_cap(a); k++) shared += corner_number(b, a->corners[k]) >= 0;
    return shared == 3;
}

// Reorders a star so that it starts with the cells that faces join to its first, and counts them.
static int gather_fan(const working_mesh *w, cell_star *star)
{
    int count = 1;
    for (int done = 0; done < count; done++)
        for (int i = count; i < star->count; i++) {
            const int cell = star->cells[i];
            if (!share_face(&w->cells[star->cells[done]], &w->cells[cell])) continue;
            star->cells[i] = star->cells[count];
            star->cells[count++] = cell;
        }
    return count;
}

// Gives each fan but one a copy of the vertex.
static void part_fans(working_mesh *w, int vertex)
{
    cell_star star;
    working_edit edit;
    while (working_star(w, &vertex, 1, &star)) {
        const int count = gather_fan(w, &star);
        if (count == star.count) return;
        star.count = count;
        if (!working_plan(w, &vertex, 1, &star, w->vertex_count, &edit)) return;
        edit.point = w->points[vertex];
        memset(edit.feet, 0, sizeof edit.feet);
        working_apply(w, &edit);
    }
}

// Lists the vertices of a vertex's piece and counts them, or gives 0 if that is no crumb.
static int gather_crumb(const working_mesh *w, int vertex, int crumb[MOST_CRUMB_VERTICES])
{
    int count = 1;
    crumb[0] = vertex;
    for (int done = 0; done < count; done++) {
        cell_star star;
        if (!w->vertices[crumb[done]].is_on_surface || !working_star(w, &crumb[done], 1, &star))
            return 0;
        for (int i = 0; i < 4 * star.count; i++) {
            const int other = w->cells[star.cells[i / 4]].corners[i % 4];
            if (other == VOID || list_has(crumb, count, other)) continue;
            if (count == MOST_CRUMB_VERTICES) return 0;
            crumb[count++] = other;
        }
    }
    return count;
}

static void drop_crumbs(working_mesh *w)
{
    int crumb[MOST_CRUMB_VERTICES];
    bool has_larger = false;
    for (int v = 0; v < w->vertex_count && !has_larger; v++)
        has_larger = is_used(w, v) && gather_crumb(w, v, crumb) == 0;
    working_edit removal = {.count = 0};
    for (int v = 0; has_larger && v < w->vertex_count; v++)
        for (int left = gather_crumb(w, v, crumb); left > 0; left--) {
            removal.apex = crumb[left - 1];
            removal.point = w->points[removal.apex];
            if (working_star(w, &removal.apex, 1, &removal.old)) working_apply(w, &removal);
        }
}

void tidy_pieces(working_mesh *w)
{
    for (int v = 0; v < w->vertex_count; v++)
        if (w->vertices[v].is_on_surface) part_fans(w, v);
    drop_crumbs(w);
}
