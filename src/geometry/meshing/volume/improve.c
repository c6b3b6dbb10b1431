#include "src/geometry/meshing/volume/improve.h"

#include "src/geometry/meshing/volume/flaws.h"

// Distortions above which a tetrahedron's corners move, its edges and faces are edited, and a
// corner may leave its crease.
#define MOVE_ABOVE 1.6
#define EDIT_ABOVE 2.0
#define RELEASE_ABOVE 4.0

// A cap with a greater misfit is edited.
#define MISFIT_ABOVE 0.02

// What a vertex may cost in distortion for coming onto its crease.
#define CREASE_WORTH 60.0

#define LEAST_GAIN 0.5
#define ON_CREASE 1e-3

// The surface over the caps of a star.
typedef struct {
    int count;
    surface_foot feet[MOST_AROUND];
    vec3 outward;
    double misfit, distortion; // the sum of the caps', and the greatest of the tetrahedra's
} surroundings;

static void look_around(const working_mesh *w, const cell_star *star, surroundings *near)
{
    near->count = 0;
    near->outward = VEC3_ZERO;
    near->misfit = near->distortion = 0;
    for (int i = 0; i < star->count; i++) {
        const working_cell *cell = &w->cells[star->cells[i]];
        if (!is_cap(cell)) {
            near->distortion = larger(near->distortion, cell->flaw);
            continue;
        }
        near->feet[near->count++] = w->feet[star->cells[i]];
        near->outward += w->feet[star->cells[i]].normal;
        near->misfit += cell->flaw;
    }
    near->outward /= vec3_norm(near->outward) + TINY;
}

// In a thin part, a cap that cuts off the rim is still nearest to the broad faces. The rim is found
// in the direction of the cap's tilt. False if no more is found.
static bool look_sideways(const working_mesh *w, const cell_star *star, surroundings *near)
{
    const int known = near->count;
    for (int i = 0; i < star->count && near->count < MOST_AROUND; i++) {
        const working_cell *cell = &w->cells[star->cells[i]];
        if (!is_cap(cell) || cell->flaw < MISFIT_ABOVE) continue;
        const triangle t = cap_triangle(w, cell);
        const vec3 tilt =
            vec3_reject(vec3_normalize(triangle_area(&t)), w->feet[star->cells[i]].normal);
        if (vec3_norm(tilt) > 0.3)
            near->count += surface_cast(w->surface, triangle_center(&t), vec3_normalize(tilt),
                                        &near->feet[near->count]);
    }
    return near->count > known;
}

static bool settle(const working_mesh *w, const surroundings *near, bool seeks_crease, vec3 point,
                   surface_site *site)
{
    return surface_settle(w->surface, point, near->outward, near->feet,
                          seeks_crease ? near->count : 0, site);
}

static bool move_to(working_mesh *w, vec3 point, double least_gain, working_edit *move)
{
    move->point = point;
    if (!flaws_weigh(w, least_gain, move)) return false;
    working_apply(w, move);
    return true;
}

// Along its face, or along its crease.
static bool slide(working_mesh *w, const surroundings *near, surface_site site, working_edit *move)
{
    const vec3 start = move->point = w->points[move->apex];
    const bool seeks_crease = site.bar_count > 1;
    if (site.bar_count == 3 || !flaws_relax(w, &site, move)) return false;
    const vec3 step = move->point - start;
    for (int halved = 0; halved < 2; halved++)
        if (settle(w, near, seeks_crease, start + step / (1.0 + halved), &site) &&
            move_to(w, site.point, LEAST_GAIN, move))
            return true;
    return false;
}

static bool move_on_surface(working_mesh *w, const surroundings *near, working_edit *move)
{
    const vec3 start = w->points[move->apex];
    surface_site site;
    const bool has_crease = settle(w, near, true, start, &site) && site.bar_count > 1;
    const bool is_on_crease = has_crease && vec3_norm(site.point - start) < ON_CREASE;
    if (has_crease && !is_on_crease) {
        if (move_to(w, site.point, -CREASE_WORTH, move)) return true;
        if (settle(w, near, false, (start + site.point) / 2, &site) &&
            move_to(w, site.point, LEAST_GAIN, move))
            return true;
    }
    if (near->distortion < MOVE_ABOVE) return false;
    if (is_on_crease && slide(w, near, site, move)) return true;
    if (is_on_crease && near->distortion < RELEASE_ABOVE) return false;
    return settle(w, near, false, start, &site) && slide(w, near, site, move);
}

static void move_vertex(working_mesh *w, int vertex)
{
    cell_star star;
    surroundings near;
    working_edit move;
    if (!working_star(w, &vertex, 1, &star)) return;
    look_around(w, &star, &near);
    if (near.count == 0 && near.distortion < MOVE_ABOVE) return;
    if (!working_plan(w, &vertex, 1, &star, vertex, &move)) return;
    surface_site site = {0};
    if (near.count == 0) {
        if (flaws_relax(w, &site, &move)) (void)move_to(w, move.point, LEAST_GAIN, &move);
    } else if (!move_on_surface(w, &near, &move) && look_sideways(w, &star, &near) &&
               settle(w, &near, true, w->points[vertex], &site)) {
        (void)move_to(w, site.point, LEAST_GAIN, &move);
    }
}

// The best edit so far, and room for the next one.
typedef struct {
    const working_mesh *mesh;
    working_edit *best, *next;
} contest;

static void enter(contest *c)
{
    if (!flaws_weigh(c->mesh, c->best->gain, c->next) || !working_stays_simple(c->mesh, c->next))
        return;
    working_edit *beaten = c->best;
    c->best = c->next;
    c->next = beaten;
}

// No vertex from inside may come to the boundary, since it is not on the surface.
static void try_apex(contest *c, const int *simplex, int size, const cell_star *star, int apex)
{
    const working_mesh *w = c->mesh;
    for (int i = 0; i < star->count && !w->vertices[apex].is_on_surface; i++)
        if (is_cap(&w->cells[star->cells[i]])) return;
    if (working_plan(w, simplex, size, star, apex, c->next)) enter(c);
}

// Removes an edge or a face, towards each other vertex of its cells.
static void try_removals(contest *c, const int *simplex, int size, const cell_star *star)
{
    int seen[3 + 2 * MOST_AROUND], count = size;
    memcpy(seen, simplex, sizeof *seen * (size_t)size);
    for (int i = 0; i < 4 * star->count; i++) {
        const int apex = c->mesh->cells[star->cells[i / 4]].corners[i % 4];
        if (apex == VOID || list_has(seen, count, apex)) continue;
        seen[count++] = apex;
        try_apex(c, simplex, size, star, apex);
    }
}

static void try_split(contest *c, const int edge[2], const cell_star *star)
{
    const working_mesh *w = c->mesh;
    surroundings near;
    look_around(w, star, &near);
    if (near.count == 2 && vec3_dot(near.feet[0].normal, near.feet[1].normal) > 0.9)
        (void)look_sideways(w, star, &near);
    surface_site site = {.point = (w->points[edge[0]] + w->points[edge[1]]) / 2};
    if (near.count > 0 ? near.misfit < MISFIT_ABOVE || !settle(w, &near, true, site.point, &site)
                       : vec3_norm(site.point - w->points[edge[0]]) < 0.5)
        return;
    if (!working_plan(w, edge, 2, star, w->vertex_count, c->next)) return;
    c->next->point = site.point;
    if (near.count == 0) (void)flaws_relax(w, &site, c->next);
    enter(c);
}

static void edit_cell(working_mesh *w, const working_cell *cell)
{
    working_edit edits[2];
    contest c = {w, &edits[0], &edits[1]};
    c.best->gain = LEAST_GAIN;
    c.best->count = 0;
    const int *corners = cell->corners, count = 4 - is_cap(cell);
    cell_star star;
    for (int k = 0; k < count; k++) {
        for (int j = 0; j < k; j++) {
            const int edge[] = {corners[j], corners[k]};
            if (!working_star(w, edge, 2, &star)) continue;
            try_removals(&c, edge, 2, &star);
            try_split(&c, edge, &star);
        }
        const int face[] = {corners[k], corners[(k + 1) % 4], corners[(k + 2) % 4]};
        if (!is_cap(cell) && working_star(w, face, 3, &star) && !is_cap(&w->cells[star.cells[0]]) &&
            !is_cap(&w->cells[star.cells[star.count - 1]]))
            try_removals(&c, face, 3, &star);
        if (!working_star(w, &corners[k], 1, &star)) continue;
        for (int j = 0; j < count; j++)
            if (j != k) try_apex(&c, &corners[k], 1, &star, corners[j]);
    }
    if (c.best->count > 0) working_apply(w, c.best);
}

// What has not changed since it was last tried is left alone.
static bool is_fresh(const working_mesh *w, int vertex)
{
    return w->vertices[vertex].edited >= w->round - 1;
}

static bool wants_edit(const working_mesh *w, const working_cell *cell)
{
    if (cell->corners[0] == NO_CELL || cell->flaw <= (is_cap(cell) ? MISFIT_ABOVE : EDIT_ABOVE))
        return false;
    for (int k = 0; k < 4 - is_cap(cell); k++)
        if (is_fresh(w, cell->corners[k])) return true;
    return false;
}

// The fit weighs most at first, so that creases are reached through meshes that are poor for a
// while. Then a crease that still needs a poor tetrahedron is given up there.
void improve_tetrahedra(working_mesh *w)
{
    static const struct {
        double misfit_weight;
        int rounds;
    } stages[] = {{20000, 6}, {3000, 6}};
    flaws_measure(w);
    for (size_t s = 0; s < sizeof stages / sizeof *stages; s++) {
        w->misfit_weight = stages[s].misfit_weight;
        for (int v = 0; v < w->vertex_count; v++) w->vertices[v].edited = w->round;
        for (int done = 0; done < stages[s].rounds; done++) {
            w->round++;
            for (int v = 0; v < w->vertex_count; v++)
                if (is_fresh(w, v)) move_vertex(w, v);
            if (w->round == 1) continue;
            for (int c = 0; c < w->cell_count; c++)
                if (wants_edit(w, &w->cells[c])) edit_cell(w, &w->cells[c]);
        }
    }
}
