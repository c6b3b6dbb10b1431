#include "src/geometry/meshing/volume/audit.h"

#include "src/geometry/triangle_tree.h"

// A point of the surface is lost if it is farther than this from a boundary that runs along the
// surface, or from one that runs across it, as at the stump of a thin part.
#define NEAR_ALONG 0.4
#define NEAR_ACROSS 0.16

typedef struct {
    const solid_surface *surface;
    const collider *form;
    const triangle_tree *boundary;
    vec3 size;
    stray_point *found;
} survey;

static bool runs_across(const triangle *t, vec3 normal)
{
    return vec3_dot(vec3_normalize(triangle_area(t)), normal) < 0.35;
}

// Notes a point of a part's surface if it is the most lost so far. False if it is on the boundary,
// or nearly so.
static bool try_point(const survey *s, vec3 point)
{
    const vec3 unit = vec3_make(1, 1, 1);
    if (triangle_tree_closest(s->boundary, unit, point, NEAR_ACROSS / 2) >= 0) return false;
    const double least = larger(s->found->distance, NEAR_ACROSS);
    surface_foot foot;
    if (triangle_tree_closest(s->boundary, unit, point, least) >= 0 ||
        !surface_has(s->surface, point, &foot))
        return least < NEAR_ALONG;
    const int closest = triangle_tree_closest(s->boundary, unit, point, INFINITY);
    if (closest < 0) return false;
    const triangle t = tree_triangle(s->boundary, closest, unit);
    const double distance = triangle_closest(&t, point).distance;
    if (runs_across(&t, foot.normal) || distance > NEAR_ALONG)
        *s->found = (stray_point){distance, point};
    return true;
}

// Tries one point of a part's surface for each half spacing, however thin the part is, and twice as
// many each way where it leaves the boundary.
static void search_cube(const survey *s, vec3 lower, double side)
{
    const double spacing = s->surface->spacing, radius = 0.87 * side;
    const vec3 centre = lower + vec3_make(side, side, side) / 2;
    surface_distance near;
    if (wide_any(lower > s->size) ||
        !distance_find(s->form, spacing * centre, spacing * radius, &near) ||
        near.distance < -spacing * radius)
        return;
    if (side <= 0.5 && !try_point(s, centre - near.distance / spacing * near.normal)) return;
    for (int k = 0; side > 0.25 && k < 8; k++)
        search_cube(s, lower + side / 2 * vec3_make(k & 1, k >> 1 & 1, k >> 2), side / 2);
}

static bool build_boundary(const working_mesh *w, arena *scratch, triangle_tree *tree)
{
    triangle *triangles = NULL;
    int count = 0;
    for (const working_cell *cell = w->cells; cell < w->cells + w->cell_count; cell++) {
        if (cell->corners[0] == NO_CELL || !is_cap(cell)) continue;
        triangles = arena_extend(scratch, triangles, count, sizeof *triangles);
        if (!triangles) return false;
        triangles[count++] = cap_triangle(w, cell);
    }
    int *order = ARENA_ARRAY(scratch, int, count);
    return order && triangle_tree_build(triangles, count, scratch, scratch, tree, order);
}

// The wall of a pinhole in a thin part is near to all of the surface, but runs across it.
static stray_point find_pinhole(const working_mesh *w)
{
    stray_point found = {0};
    for (int c = 0; c < w->cell_count; c++) {
        const working_cell *cell = &w->cells[c];
        if (cell->corners[0] == NO_CELL || !is_cap(cell)) continue;
        const triangle t = cap_triangle(w, cell);
        const double distance = vec3_norm(triangle_center(&t) - w->feet[c].point);
        if (distance > larger(found.distance, 0.1) && runs_across(&t, w->feet[c].normal))
            found = (stray_point){distance, triangle_center(&t)};
    }
    return found;
}

bool audit_lost_surface(const working_mesh *w, vec3 size, arena *scratch, stray_point *found)
{
    triangle_tree boundary;
    if (!build_boundary(w, scratch, &boundary)) return false;
    *found = (stray_point){0};
    double side = 1;
    while (wide_any(size + 0.25 > side)) side *= 2;
    const region whole = w->surface->whole;
    for (const region_part *part = whole.parts; part < whole.parts + whole.count; part++)
        search_cube(&(survey){w->surface, &part->form, &boundary, size, found},
                    vec3_make(-0.25, -0.25, -0.25), side);
    if (found->distance == 0) *found = find_pinhole(w);
    return true;
}

stray_point audit_holes(const working_mesh *w)
{
    const solid_surface *s = w->surface;
    stray_point found = {0};
    bool has_gaps = false;
    for (const region_part *part = s->whole.parts; part < s->whole.parts + s->whole.count; part++)
        has_gaps |= part->form.solid && part->form.solid->gap_count > 0;
    for (int v = 0; has_gaps && v < w->vertex_count; v++) {
        if (!w->vertices[v].is_on_surface) continue;
        const double distance = region_clearance(s->whole, s->spacing * w->points[v]) / s->spacing;
        if (distance > larger(found.distance, 0.5)) found = (stray_point){distance, w->points[v]};
    }
    return found;
}
