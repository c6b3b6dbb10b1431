#include "src/coupling/sap/contact/facets.h"

#include "src/geometry/triangle_tree.h"

// A list that lacks memory leaves its arena failed.
typedef struct {
    rigid_facet *items;
    int count;
    arena *memory;
} facet_list;

static void add_facet(facet_list *list, shape_place a, shape_place b, shape_place c)
{
    if (list->memory->failed) return;
    list->items = arena_extend(list->memory, list->items, list->count, sizeof *list->items);
    if (list->items) list->items[list->count++] = (rigid_facet){{a, b, c}};
}

static void add_quadrilateral(facet_list *list, const shape_place x[4])
{
    add_facet(list, x[0], x[1], x[2]);
    add_facet(list, x[0], x[2], x[3]);
}

// A cube's sides have `count` squares each way, at even angles from its centre.
static shape_place cube_place(int side, int count, int i, int j)
{
    const int axis = side / 2, first = (axis + 1 + side % 2) % 3, second = 3 - axis - first;
    return (side % 2 ? -1 : 1) * vec3_unit(axis) +
           tan(PI / 4 * (2 * i - count) / count) * vec3_unit(first) +
           tan(PI / 4 * (2 * j - count) / count) * vec3_unit(second);
}

// A round shape is a cube, blown up. A capsule's halves move apart.
static void add_cube(facet_list *list, shape_type type, int count)
{
    for (int square = 0; square < 6 * count * count; square++) {
        const int side = square / (count * count), i = square % count, j = square / count % count;
        shape_place x[4] = {cube_place(side, count, i, j), cube_place(side, count, i + 1, j),
                            cube_place(side, count, i + 1, j + 1),
                            cube_place(side, count, i, j + 1)};
        const double half = x[0][2] + x[2][2] > 0 ? 1 : -1;
        for (int k = 0; k < 4; k++) {
            x[k] = type == SHAPE_BOX ? wide_sign(x[k]) : vec3_normalize(x[k]);
            if (type == SHAPE_CAPSULE) x[k][3] = half;
        }
        add_quadrilateral(list, x);
    }
}

// A cylinder, or what lies between a capsule's halves.
static void add_barrel(facet_list *list, shape_type type, int count)
{
    const shape_place up = type == SHAPE_CAPSULE ? (wide){0, 0, 0, 1} : vec3_unit(2);
    for (int k = 0; k < count; k++) {
        const double from = 2 * PI * k / count, to = 2 * PI * (k + 1) / count;
        const vec3 a = vec3_make(cos(from), sin(from), 0), b = vec3_make(cos(to), sin(to), 0);
        add_quadrilateral(list, (const shape_place[]){a - up, b - up, b + up, a + up});
        if (type == SHAPE_CAPSULE) continue;
        add_facet(list, up, a + up, b + up);
        add_facet(list, -up, b - up, a - up);
    }
}

static void add_hull(facet_list *list, const hull *h)
{
    for (int f = 0; f < h->face_count; f++)
        for (int k = 0, v[3]; k < hull_fan_count(h, f); k++) {
            hull_fan_triangle(h, f, k, v);
            add_facet(list, h->vertices[v[0]], h->vertices[v[1]], h->vertices[v[2]]);
        }
}

static void add_solid(facet_list *list, const triangle_tree *tree)
{
    for (int i = 0; i < tree->triangle_count; i++) {
        const triangle t = tree_triangle(tree, i, vec3_make(1, 1, 1));
        add_facet(list, t.corners[0], t.corners[1], t.corners[2]);
    }
}

faceted_shape facet_shape(const collider *c, int resolution, arena *scratch)
{
    facet_list list = {.memory = scratch};
    const int count = resolution + resolution % 2; // even, so that an equator is made of edges
    if (c->hull) add_hull(&list, c->hull);
    if (c->solid) add_solid(&list, c->solid->tree);
    if (c->type == SHAPE_BOX) add_cube(&list, c->type, 1);
    if (has_balls(c->type) || c->type == SHAPE_ELLIPSOID) add_cube(&list, c->type, count);
    if (c->type == SHAPE_CAPSULE || c->type == SHAPE_CYLINDER)
        add_barrel(&list, c->type, 4 * count);
    return (faceted_shape){c->type, c->shape.size, list.items, scratch->failed ? 0 : list.count};
}

static void add_halves(facet_list *list, const shape_place x[3], double longest)
{
    int k = 0;
    for (int i = 1; i < 3; i++)
        if (vec3_norm(x[(i + 1) % 3] - x[i]) > vec3_norm(x[(k + 1) % 3] - x[k])) k = i;
    const shape_place a = x[k], b = x[(k + 1) % 3], c = x[(k + 2) % 3], middle = (a + b) / 2;
    if (!(vec3_norm(b - a) > longest)) {
        add_facet(list, a, b, c);
        return;
    }
    add_halves(list, (const shape_place[]){a, middle, c}, longest);
    add_halves(list, (const shape_place[]){middle, b, c}, longest);
}

faceted_shape facets_refined(const faceted_shape *given, double longest, arena *scratch)
{
    facet_list list = {.memory = scratch};
    for (int f = 0; f < given->count; f++) add_halves(&list, given->facets[f].corners, longest);
    return (faceted_shape){given->type, given->size, list.items, scratch->failed ? 0 : list.count};
}
