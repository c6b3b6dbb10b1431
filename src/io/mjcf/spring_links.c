#include "src/io/mjcf/spring_links.h"

#include "src/io/mjcf/traits.h"
#include "src/math/sparse.h"

enum { STRETCH, SHEAR, BEND, LINK_KINDS };

// In scratch memory. Check the arena after each call.
typedef struct {
    const cell_mesh *mesh;
    arena *scratch;
    cell_mesh links[LINK_KINDS];
} linking;

static void add_link(linking *job, int kind, int a, int b)
{
    cell_mesh *links = &job->links[kind];
    int *cells =
        arena_extend(job->scratch, links->cells, (size_t)links->cell_count, 2 * sizeof *cells);
    if (!cells) return;
    links->cells = cells;
    cells += 2 * (size_t)links->cell_count++;
    cells[0] = a, cells[1] = b;
}

// Each vertex's row has itself and those that share a cell of the mesh with it.
static bool find_neighbours(const cell_mesh *mesh, arena *scratch, sparse_pattern *neighbours)
{
    *neighbours = (sparse_pattern){mesh->vertex_count, .width = 1};
    const clique_list cells = {mesh->cells, cell_corners(mesh->type), mesh->cell_count};
    return sparse_pattern_fill(neighbours, &cells, 1, scratch);
}

static bool are_apart(const sparse_pattern *neighbours, int a, int b)
{
    return neighbours->columns[sparse_entry(neighbours, a, b)] != b;
}

static void link_diagonals(linking *job)
{
    for (size_t c = 0; c < (size_t)job->mesh->cell_count; c++)
        for (size_t k = 4 * c; k < 4 * c + 2; k++)
            add_link(job, SHEAR, job->mesh->cells[k], job->mesh->cells[k + 2]);
}

// Joins the two vertices that face each other across an edge.
static void link_across_edges(linking *job, const sparse_pattern *joined)
{
    int *facing = ARENA_ZEROED(job->scratch, int, joined->starts[joined->node_count]); // from 1
    for (size_t c = 0; facing && c < (size_t)job->mesh->cell_count; c++)
        for (int k = 0; k < 3; k++) {
            const int *corners = job->mesh->cells + 3 * c;
            const int own = corners[k], a = corners[(k + 1) % 3], b = corners[(k + 2) % 3];
            int *other = &facing[sparse_entry(joined, a < b ? a : b, a < b ? b : a)];
            if (*other && are_apart(joined, own, *other - 1)) add_link(job, BEND, own, *other - 1);
            *other = own + 1;
        }
}

// Joins two neighbours of a vertex that share no cell, unless a line or a grid branches there.
static bool link_over_vertices(linking *job, const sparse_pattern *joined)
{
    const int most = job->mesh->type == CELL_SEGMENT ? 2 : 4;
    sparse_pattern edges;
    if (!find_neighbours(&job->links[STRETCH], job->scratch, &edges)) return false;
    for (int v = 0; v < edges.node_count; v++) {
        const int *near = edges.columns + edges.starts[v];
        const int count = edges.starts[v + 1] - edges.starts[v];
        for (int i = 0; i < count && count <= most + 1; i++)
            for (int j = 0; j < i; j++)
                if (are_apart(joined, near[i], near[j])) add_link(job, BEND, near[i], near[j]);
    }
    return true;
}

// Listed segments keep their numbers. All other links go by their vertices, and each comes once.
static bool find_links(linking *job, const bool is_wanted[LINK_KINDS])
{
    const cell_mesh *mesh = job->mesh;
    sparse_pattern joined;
    for (int kind = 0; kind < LINK_KINDS; kind++)
        job->links[kind] =
            (cell_mesh){CELL_SEGMENT, mesh->vertex_count, .vertices = mesh->vertices};
    if (mesh->type == CELL_SEGMENT)
        job->links[STRETCH] = *mesh;
    else if (!cell_mesh_edges(mesh, job->scratch, &job->links[STRETCH]))
        return false;
    if (!find_neighbours(mesh, job->scratch, &joined)) return false;
    if (is_wanted[SHEAR]) link_diagonals(job);
    if (is_wanted[BEND] && mesh->type == CELL_TRIANGLE)
        link_across_edges(job, &joined);
    else if (is_wanted[BEND] && !link_over_vertices(job, &joined))
        return false;
    for (int kind = SHEAR; kind < LINK_KINDS; kind++) {
        const cell_mesh found = job->links[kind];
        if (found.cell_count && !cell_mesh_edges(&found, job->scratch, &job->links[kind]))
            return false;
    }
    return !job->scratch->failed;
}

// Check the arenas afterwards.
static mesh_group group_of(const linking *job, int kind, int first, arena *memory)
{
    static const char *const names[LINK_KINDS] = {"stretch", "shear", "bend"};
    const cell_mesh *links = &job->links[kind];
    mesh_group group = {names[kind], ARENA_ZEROED(memory, int, links->vertex_count), 0,
                        ARENA_ARRAY(memory, int, links->cell_count), links->cell_count};
    if (!group.vertices || !group.cells) return group;
    for (int k = 0; k < links->cell_count; k++) group.cells[k] = first + k;
    for (int k = 0; k < 2 * links->cell_count; k++) group.vertices[links->cells[k]] = 1;
    for (int v = 0; v < links->vertex_count; v++)
        if (group.vertices[v]) group.vertices[group.vertex_count++] = v;
    return group;
}

static pb_status take_links(mesh_body *body, const linking *job)
{
    load_report *report = body->reader->report;
    int count = 0;
    for (int kind = 0; kind < LINK_KINDS; kind++) count += job->links[kind].cell_count;
    int *cells = ARENA_ARRAY(report->memory, int, 2 * (size_t)count);
    mesh_group *groups =
        ARENA_ARRAY(report->memory, mesh_group, body->mesh.group_count + LINK_KINDS);
    if (!cells || !groups) return error_no_memory(report->error);
    for (size_t kind = 0, at = 0; kind < LINK_KINDS; kind++)
        for (int k = 0; k < 2 * job->links[kind].cell_count; k++)
            cells[at++] = job->links[kind].cells[k];
    TRY(replace_cells(body, CELL_SEGMENT, cells, count));
    cell_mesh *mesh = &body->mesh;
    for (int g = 0; g < mesh->group_count; g++) groups[g] = mesh->groups[g];
    mesh->groups = groups;
    for (int kind = 0, first = 0; kind < LINK_KINDS; first += job->links[kind++].cell_count)
        if (job->links[kind].cell_count)
            groups[mesh->group_count++] = group_of(job, kind, first, report->memory);
    return report->memory->failed ? error_no_memory(report->error) : PB_OK;
}

pb_status read_spring_links(mesh_body *body, attributes *from)
{
    const char *list = read_text(from, "links");
    if (!list) return PB_OK;
    bool is_wanted[LINK_KINDS] = {true};
    for (listed_word word; take_word(&list, &word);) {
        const int kind = word_index("stretch shear bend", word.text, false);
        if (kind >= 0)
            is_wanted[kind] = true;
        else
            attributes_fail(from, "links has \"%s\", but takes any of: shear, bend", word.text);
    }
    if (is_wanted[SHEAR] && body->mesh.type != CELL_QUADRILATERAL)
        attributes_fail(from, "shear links cross quadrilaterals, and its mesh has none: give a "
                              "<rectangle cells=\"quadrilaterals\">, or leave them out");
    if (is_wanted[BEND] && body->mesh.type == CELL_TETRAHEDRON)
        attributes_fail(from, "the edges of tetrahedra resist bending by themselves: leave the "
                              "bend links out");
    TRY(from->status);
    linking job = {&body->mesh, .scratch = body->reader->scratch};
    return find_links(&job, is_wanted) ? take_links(body, &job)
                                       : error_no_memory(from->report->error);
}
