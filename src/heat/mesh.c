#include "src/heat/mesh.h"

#include "src/math/sparse.h"

static int edge_count(element_type kind)
{
    return kind.order == 1 ? 0 : kind.type == CELL_SEGMENT ? 1 : kind.type == CELL_POINT ? 0 : 4;
}

// The middles of edges, which are numbered as they are met.
typedef struct {
    sparse_pattern pairs; // of vertices that share a cell
    int *nodes;           // for each pair, or 0
    int node_count;
} edge_middles;

// The nodes of quadratic elements, but for their centres.
static int *add_middles(const cell_mesh *cells, edge_middles *middles, arena *memory)
{
    const element_type kind = {cells->type, 2};
    const int corners = cell_corners(kind.type), size = element_nodes(kind);
    int *nodes = ARENA_ARRAY(memory, int, (size_t)size *(size_t)cells->cell_count);
    for (size_t e = 0; nodes && e < (size_t)cells->cell_count; e++) {
        int *own = memcpy(nodes + size * e, cells->cells + corners * e, sizeof *own * corners);
        for (int k = 0; k < edge_count(kind); k++) {
            const int a = own[k], b = own[(k + 1) % corners];
            int *middle =
                &middles->nodes[sparse_entry(&middles->pairs, a < b ? a : b, a < b ? b : a)];
            if (!*middle) *middle = middles->node_count++;
            own[corners + k] = *middle;
        }
    }
    return nodes;
}

static bool raise_order(const cell_mesh *cells, const cell_mesh *facets, arena *memory,
                        heat_mesh *mesh)
{
    arena scratch = {0};
    const clique_list corners = {cells->cells, cell_corners(cells->type), cells->cell_count};
    edge_middles middles = {.pairs = {cells->vertex_count, 1, true, NULL, NULL},
                            .node_count = cells->vertex_count};
    if (sparse_pattern_fill(&middles.pairs, &corners, 1, &scratch))
        middles.nodes = ARENA_ZEROED(&scratch, int, sparse_length(&middles.pairs));
    int *nodes = middles.nodes ? add_middles(cells, &middles, memory) : NULL;
    if (nodes) mesh->boundary.nodes = add_middles(facets, &middles, memory);
    arena_free(&scratch);
    if (!nodes || memory->failed) return false;
    for (size_t e = 0; cells->type == CELL_QUADRILATERAL && e < (size_t)cells->cell_count; e++)
        nodes[9 * e + 8] = middles.node_count++;
    mesh->elements.nodes = nodes;
    mesh->linear.vertex_count = middles.node_count;
    return true;
}

static bool cut_groups(heat_mesh *mesh, int pieces, arena *memory)
{
    cell_mesh *linear = &mesh->linear;
    linear->groups = arena_copy(memory, linear->groups, sizeof(mesh_group) * linear->group_count);
    for (int g = 0; !memory->failed && g < linear->group_count; g++) {
        mesh_group *group = &linear->groups[g];
        int *cells = ARENA_ARRAY(memory, int, group->cell_count *= pieces);
        for (int c = 0; cells && c < group->cell_count; c++)
            cells[c] = pieces * group->cells[c / pieces] + c % pieces;
        group->cells = cells;
        group->vertices =
            heat_mesh_nodes_among(mesh, group->vertices, &group->vertex_count, memory);
        if (!group->vertices) return false;
    }
    return !memory->failed;
}

static bool cut_elements(const cell_mesh *cells, arena *memory, heat_mesh *mesh)
{
    static const int halves[] = {0, 2, 2, 1};
    static const int quarters[] = {0, 4, 8, 7, 4, 1, 5, 8, 8, 5, 2, 6, 7, 8, 6, 3};
    const int pieces = cell_corners(cells->type), length = pieces * pieces;
    cell_mesh *linear = &mesh->linear;
    linear->cell_count *= pieces;
    linear->cells = ARENA_ARRAY(memory, int, (size_t)length *(size_t)cells->cell_count);
    linear->vertices = ARENA_ARRAY(memory, double, 3 * (size_t)linear->vertex_count);
    if (memory->failed) return false;
    for (int e = 0, *next = linear->cells; e < cells->cell_count; e++)
        for (int k = 0; k < length; k++)
            *next++ = nodes_of(&mesh->elements, e)[pieces == 2 ? halves[k] : quarters[k]];
    memcpy(linear->vertices, cells->vertices, sizeof(double) * 3 * (size_t)cells->vertex_count);
    heat_mesh_interpolate(mesh, 3, linear->vertices);
    return cut_groups(mesh, pieces, memory);
}

bool heat_mesh_make(const cell_mesh *cells, int order, arena *memory, heat_mesh *mesh)
{
    mesh_boundary boundary;
    if (!cell_mesh_boundary(cells, memory, &boundary)) return false;
    const cell_mesh *facets = &boundary.facets;
    *mesh =
        (heat_mesh){*cells,
                    {{cells->type, order}, cells->cell_count, cells->cells, NULL},
                    {{facets->type, order}, facets->cell_count, facets->cells, boundary.owners}};
    return order == 1 ||
           (raise_order(cells, facets, memory, mesh) && cut_elements(cells, memory, mesh));
}

void heat_mesh_interpolate(const heat_mesh *mesh, int width, double *values)
{
    const element_type kind = mesh->elements.kind;
    const int corners = cell_corners(kind.type);
    for (int e = 0; e < mesh->elements.count; e++) {
        const int *own = nodes_of(&mesh->elements, e);
        for (int k = corners; k < element_nodes(kind); k++) {
            // A centre is halfway between the middles of opposite edges.
            const size_t a = own[k < 8 ? k - corners : 4], b = own[k < 8 ? (k + 1) % corners : 6];
            for (size_t i = 0; i < (size_t)width; i++)
                values[width * (size_t)own[k] + i] =
                    (values[width * a + i] + values[width * b + i]) / 2;
        }
    }
}

enum { IS_CHOSEN = 1, IS_OUTER = 2 };

static void choose_middles(const heat_mesh *mesh, char *marks)
{
    const element_type kind = mesh->elements.kind;
    const int corners = cell_corners(kind.type);
    for (int i = 0; i < mesh->boundary.count * element_nodes(mesh->boundary.kind); i++)
        marks[mesh->boundary.nodes[i]] |= IS_OUTER;
    for (int e = 0; e < mesh->elements.count; e++) {
        const int *own = nodes_of(&mesh->elements, e);
        int chosen = 0;
        for (int k = 0; k < edge_count(kind); k++) {
            const int ends = marks[own[k]] & marks[own[(k + 1) % corners]];
            char *middle = &marks[own[corners + k]];
            if (!(ends & IS_OUTER) || *middle & IS_OUTER) *middle |= ends & IS_CHOSEN;
            chosen += *middle & IS_CHOSEN;
        }
        if (chosen == 4) marks[own[8]] |= IS_CHOSEN;
    }
}

int *heat_mesh_nodes_among(const heat_mesh *mesh, const int *vertices, int *count, arena *memory)
{
    arena scratch = {0};
    const int node_count = mesh->linear.vertex_count;
    char *marks = ARENA_ZEROED(&scratch, char, node_count);
    if (!marks) return NULL;
    for (int i = 0; i < *count; i++) marks[vertices[i]] = IS_CHOSEN;
    choose_middles(mesh, marks);
    *count = 0;
    for (int node = 0; node < node_count; node++) *count += marks[node] & IS_CHOSEN;
    int *nodes = ARENA_ARRAY(memory, int, *count);
    for (int node = 0, *next = nodes; nodes && node < node_count; node++)
        if (marks[node] & IS_CHOSEN) *next++ = node;
    arena_free(&scratch);
    return nodes;
}
