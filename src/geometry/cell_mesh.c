#include "src/geometry/cell_mesh.h"

#include "src/base/disjoint_sets.h"
#include "src/math/vec3.h"

// The edges or the facets of one cell, as lists of its corners.
typedef struct {
    int count, width;
    int corners[6][3];
} cell_parts;

static const cell_parts facets_of[] = {
    [CELL_SEGMENT] = {2, 1, {{0}, {1}}},
    [CELL_TRIANGLE] = {3, 2, {{0, 1}, {1, 2}, {2, 0}}},
    [CELL_QUADRILATERAL] = {4, 2, {{0, 1}, {1, 2}, {2, 3}, {3, 0}}},
    [CELL_TETRAHEDRON] = {4, 3, {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}}},
};

static const cell_parts *edges_of(cell_type type)
{
    static const cell_parts of_segment = {1, 2, {{0, 1}}};
    static const cell_parts of_tetrahedron = {
        6, 2, {{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}}};
    return type == CELL_SEGMENT       ? &of_segment
           : type == CELL_TETRAHEDRON ? &of_tetrahedron
                                      : &facets_of[type];
}

static const int *corners_of(const cell_mesh *mesh, int cell)
{
    return mesh->cells + (size_t)cell_corners(mesh->type) * cell;
}

typedef struct {
    int vertices[3]; // rising, and zero past the part's width
    int index;       // the cell times the parts of one, plus the part
} part_key;

static part_key key_of(const cell_mesh *mesh, const cell_parts *parts, int cell, int part)
{
    part_key key = {.index = cell * parts->count + part};
    for (int k = 0; k < parts->width; k++) {
        const int vertex = corners_of(mesh, cell)[parts->corners[part][k]];
        int at = k;
        for (; at > 0 && key.vertices[at - 1] > vertex; at--)
            key.vertices[at] = key.vertices[at - 1];
        key.vertices[at] = vertex;
    }
    return key;
}

static bool keys_match(const part_key *a, const part_key *b)
{
    return memcmp(a->vertices, b->vertices, sizeof a->vertices) == 0;
}

// The parts of all cells in rising order, by a radix sort whose digits are vertices.
static part_key *sorted_parts(const cell_mesh *mesh, const cell_parts *parts, arena *scratch)
{
    const int count = mesh->cell_count * parts->count;
    part_key *keys = ARENA_ARRAY(scratch, part_key, count);
    part_key *spare = ARENA_ARRAY(scratch, part_key, count);
    int *starts = ARENA_ARRAY(scratch, int, mesh->vertex_count + 1);
    if (!keys || !spare || !starts) return NULL;
    for (int i = 0; i < count; i++)
        keys[i] = key_of(mesh, parts, i / parts->count, i % parts->count);
    for (int k = parts->width - 1; k >= 0; k--) {
        memset(starts, 0, sizeof *starts * ((size_t)mesh->vertex_count + 1));
        for (int i = 0; i < count; i++) starts[keys[i].vertices[k] + 1]++;
        for (int v = 0; v < mesh->vertex_count; v++) starts[v + 1] += starts[v];
        for (int i = 0; i < count; i++) spare[starts[keys[i].vertices[k]]++] = keys[i];
        part_key *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}

// A mesh of other cells on the same vertices.
static cell_mesh mesh_beside(const cell_mesh *mesh, cell_type type, int count, arena *memory)
{
    return (cell_mesh){type, mesh->vertex_count, count, mesh->vertices,
                       .cells = ARENA_ARRAY(memory, int, (size_t)cell_corners(type) * count)};
}

static bool gather_boundary(const cell_mesh *mesh, arena *memory, arena *scratch,
                            mesh_boundary *boundary)
{
    const cell_parts *parts = &facets_of[mesh->type];
    const int count = mesh->cell_count * parts->count;
    const part_key *keys = sorted_parts(mesh, parts, scratch);
    bool *is_alone = ARENA_ZEROED(scratch, bool, count);
    if (!keys || !is_alone) return false;
    int found = 0;
    for (int i = 0; i < count; i++) {
        is_alone[keys[i].index] = !(i > 0 && keys_match(&keys[i - 1], &keys[i])) &&
                                  !(i + 1 < count && keys_match(&keys[i], &keys[i + 1]));
        found += is_alone[keys[i].index];
    }
    const cell_type type = parts->width ? (cell_type)(parts->width - 1) : CELL_POINT;
    *boundary =
        (mesh_boundary){mesh_beside(mesh, type, found, memory), ARENA_ARRAY(memory, int, found)};
    int *corner = boundary->facets.cells, *owner = boundary->owners;
    if (!corner || !owner) return false;
    for (int i = 0; i < count; i++) {
        if (!is_alone[i]) continue;
        const int cell = *owner++ = i / parts->count;
        for (int k = 0; k < parts->width; k++)
            *corner++ = corners_of(mesh, cell)[parts->corners[i % parts->count][k]];
    }
    return true;
}

bool cell_mesh_boundary(const cell_mesh *mesh, arena *memory, mesh_boundary *boundary)
{
    arena scratch = {0};
    const bool is_done = gather_boundary(mesh, memory, &scratch, boundary);
    arena_free(&scratch);
    return is_done;
}

static bool gather_edges(const cell_mesh *mesh, arena *memory, arena *scratch, cell_mesh *edges)
{
    const cell_parts *parts = edges_of(mesh->type);
    part_key *keys = sorted_parts(mesh, parts, scratch);
    if (!keys) return false;
    int found = 0;
    for (int i = 0; i < mesh->cell_count * parts->count; i++)
        if (found == 0 || !keys_match(&keys[found - 1], &keys[i])) keys[found++] = keys[i];
    *edges = mesh_beside(mesh, CELL_SEGMENT, found, memory);
    if (!edges->cells) return false;
    for (size_t e = 0; e < (size_t)found; e++)
        memcpy(edges->cells + 2 * e, keys[e].vertices, 2 * sizeof(int));
    return true;
}

bool cell_mesh_edges(const cell_mesh *mesh, arena *memory, cell_mesh *edges)
{
    arena scratch = {0};
    const bool is_done = gather_edges(mesh, memory, &scratch, edges);
    arena_free(&scratch);
    return is_done;
}

int *cell_mesh_pieces(const cell_mesh *mesh, arena *memory)
{
    int *lower = ARENA_ARRAY(memory, int, mesh->vertex_count);
    if (!lower) return NULL;
    for (int v = 0; v < mesh->vertex_count; v++) lower[v] = v;
    for (int cell = 0; cell < mesh->cell_count; cell++)
        for (int k = 1; k < cell_corners(mesh->type); k++)
            sets_join(lower, corners_of(mesh, cell)[0], corners_of(mesh, cell)[k]);
    for (int v = 0; v < mesh->vertex_count; v++) lower[v] = lower[lower[v]];
    return lower;
}

// From one corner of a cell to another.
static vec3 span(const cell_mesh *mesh, int cell, int from, int to)
{
    const int *corners = corners_of(mesh, cell);
    return vec3_load(mesh->vertices + 3 * (size_t)corners[to]) -
           vec3_load(mesh->vertices + 3 * (size_t)corners[from]);
}

double cell_measure(const cell_mesh *mesh, int cell)
{
    if (mesh->type == CELL_POINT) return 0;
    if (mesh->type == CELL_QUADRILATERAL)
        return vec3_norm(vec3_cross(span(mesh, cell, 0, 2), span(mesh, cell, 1, 3))) / 2;
    const vec3 edge = span(mesh, cell, 0, 1);
    if (mesh->type == CELL_SEGMENT) return vec3_norm(edge);
    const vec3 area = vec3_cross(edge, span(mesh, cell, 0, 2));
    if (mesh->type == CELL_TRIANGLE) return vec3_norm(area) / 2;
    return vec3_dot(area, span(mesh, cell, 0, 3)) / 6;
}

double cell_mesh_mean_edge(const cell_mesh *mesh)
{
    const cell_parts *edges = edges_of(mesh->type);
    double sum = 0;
    for (int cell = 0; cell < mesh->cell_count; cell++)
        for (int e = 0; e < edges->count; e++)
            sum += vec3_norm(span(mesh, cell, edges->corners[e][0], edges->corners[e][1]));
    return sum > 0 ? sum / ((double)mesh->cell_count * edges->count) : 0;
}
