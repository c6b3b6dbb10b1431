#include "src/geometry/embedding.h"

#include "src/geometry/extent.h"
#include "src/geometry/median.h"
#include "src/geometry/meshing/tetrahedron.h"

enum { LEAF_CELLS = 4 };

// Cells whose distances differ by less than this share are equally near.
#define TIE 1e-9

// Node 1 has all cells, and node k has the halves 2 k and 2 k + 1.
typedef struct {
    const cell_mesh *carrier;
    tree_point *cells;
    extent *boxes;
} cell_tree;

typedef struct {
    int cell;
    wide weights;
    double distance;
    double lever; // the sum of the corners' weights by size: 1 over the cell, and more beside it
} seat;

static vec3 corner_of(const cell_mesh *carrier, const double *vertices, int cell, int k)
{
    const size_t vertex = carrier->cells[(size_t)cell_corners(carrier->type) * cell + k];
    return vec3_load(vertices + 3 * vertex);
}

static extent box_of(const cell_mesh *carrier, int cell)
{
    extent box = EXTENT_EMPTY;
    for (int k = 0; k < cell_corners(carrier->type); k++)
        box = extent_add(box, corner_of(carrier, carrier->vertices, cell, k));
    return box;
}

static extent fill_node(const cell_tree *tree, int node, int first, int end)
{
    extent box = EXTENT_EMPTY;
    if (end - first <= LEAF_CELLS) {
        for (int i = first; i < end; i++)
            box = extent_join(box, box_of(tree->carrier, tree->cells[i].index));
        return tree->boxes[node] = box;
    }
    for (int i = first; i < end; i++) box = extent_add(box, vec3_load(tree->cells[i].at));
    const int middle = (first + end) / 2;
    median_part(tree->cells, first, middle, end, box.upper - box.lower);
    box = fill_node(tree, 2 * node, first, middle);
    return tree->boxes[node] = extent_join(box, fill_node(tree, 2 * node + 1, middle, end));
}

// A flat cell gives an infinite distance.
static seat seat_on_triangle(const vec3 corners[3], vec3 point)
{
    const triangle t = {{corners[0], corners[1], corners[2]}};
    const vec3 area = triangle_area(&t);
    const double square = vec3_dot(area, area);
    if (!(square > 0)) return (seat){.distance = INFINITY};
    seat found = {.distance = triangle_closest(&t, point).distance};
    const vec3 offset = point - corners[0];
    found.weights[1] = vec3_dot(vec3_cross(offset, corners[2] - corners[0]), area) / square;
    found.weights[2] = vec3_dot(vec3_cross(corners[1] - corners[0], offset), area) / square;
    found.weights[0] = 1 - found.weights[1] - found.weights[2];
    found.lever = wide_sum(wide_absolute(found.weights));
    found.weights[3] = vec3_dot(offset, area) / sqrt(square);
    return found;
}

static seat seat_on_tetrahedron(const vec3 corners[4], vec3 point)
{
    const tetrahedron t = tetrahedron_make(corners[0], corners[1], corners[2], corners[3]);
    if (t.volume == 0) return (seat){.distance = INFINITY};
    seat found = {.distance = INFINITY};
    for (int k = 1; k < 4; k++)
        found.weights[k] = vec3_dot(t.areas[k], point - corners[0]) / t.volume;
    found.weights[0] = 1 - wide_sum(found.weights);
    found.lever = wide_sum(wide_absolute(found.weights));
    if (!wide_any(found.weights < 0)) found.distance = 0;
    for (int k = 0; k < 4; k++) {
        if (found.weights[k] >= 0) continue;
        const triangle face = {{corners[(k + 1) % 4], corners[(k + 2) % 4], corners[(k + 3) % 4]}};
        found.distance = smaller(found.distance, triangle_closest(&face, point).distance);
    }
    return found;
}

// Of cells that are equally near, the one with the least lever carries the point most calmly.
static void try_cell(const cell_mesh *carrier, int cell, vec3 point, seat *best)
{
    vec3 corners[MOST_CELL_CORNERS] = {0};
    for (int k = 0; k < cell_corners(carrier->type); k++)
        corners[k] = corner_of(carrier, carrier->vertices, cell, k);
    seat found = carrier->type == CELL_TRIANGLE ? seat_on_triangle(corners, point)
                                                : seat_on_tetrahedron(corners, point);
    found.cell = cell;
    if (found.distance < (1 - TIE) * best->distance ||
        (found.distance <= (1 + TIE) * best->distance && found.lever < best->lever))
        *best = found;
}

static void search(const cell_tree *tree, int node, int first, int end, vec3 point, seat *best)
{
    const double reach = (1 + TIE) * best->distance;
    if (reach == 0 || extent_square(tree->boxes[node], point) > reach * reach) return;
    if (end - first <= LEAF_CELLS) {
        for (int i = first; i < end; i++)
            try_cell(tree->carrier, tree->cells[i].index, point, best);
        return;
    }
    const int cuts[] = {first, (first + end) / 2, end};
    const int near = extent_square(tree->boxes[2 * node + 1], point) <
                     extent_square(tree->boxes[2 * (size_t)node], point);
    search(tree, 2 * node + near, cuts[near], cuts[near + 1], point, best);
    search(tree, 2 * node + 1 - near, cuts[1 - near], cuts[2 - near], point, best);
}

static void bind_points(const cell_tree *tree, embedding *skin)
{
    const int count = tree->carrier->cell_count;
    for (int cell = 0; cell < count; cell++) {
        const extent box = box_of(tree->carrier, cell);
        vec3_store(tree->cells[cell].at, box.lower + box.upper);
        tree->cells[cell].index = cell;
    }
    (void)fill_node(tree, 1, 0, count);
    for (size_t i = 0; i < (size_t)skin->surface.vertex_count; i++) {
        seat best = {.weights = {1}, .distance = INFINITY};
        search(tree, 1, 0, count, vec3_load(skin->surface.vertices + 3 * i), &best);
        skin->cells[i] = best.cell;
        wide_store(skin->weights + 4 * i, best.weights);
    }
}

bool embedding_bind(const cell_mesh *carrier, arena *memory, embedding *skin)
{
    arena scratch = {0};
    const cell_tree tree = {carrier, ARENA_ARRAY(&scratch, tree_point, carrier->cell_count),
                            ARENA_ARRAY(&scratch, extent, carrier->cell_count + 2)};
    skin->cells = ARENA_ARRAY(memory, int, skin->surface.vertex_count);
    skin->weights = ARENA_ARRAY(memory, double, 4 * (size_t)skin->surface.vertex_count);
    const bool has_room = tree.cells && tree.boxes && skin->cells && skin->weights;
    if (has_room) bind_points(&tree, skin);
    arena_free(&scratch);
    return has_room;
}

void embedding_place(const embedding *skin, const cell_mesh *carrier, const double *vertices,
                     double *points)
{
    for (size_t i = 0; i < (size_t)skin->surface.vertex_count; i++) {
        const double *weights = skin->weights + 4 * i;
        triangle base;
        vec3 point = VEC3_ZERO;
        for (int k = 0; k < 3; k++) {
            base.corners[k] = corner_of(carrier, vertices, skin->cells[i], k);
            point += weights[k] * base.corners[k];
        }
        if (carrier->type == CELL_TETRAHEDRON) {
            point += weights[3] * corner_of(carrier, vertices, skin->cells[i], 3);
        } else {
            const vec3 area = triangle_area(&base);
            const double size = vec3_norm(area);
            if (size > 0) point += weights[3] / size * area;
        }
        vec3_store(points + 3 * i, point);
    }
}
