// One mesh from those of a body's children, which share the vertices that coincide.
#include <stdlib.h>

#include "src/base/disjoint_sets.h"
#include "src/base/sort.h"
#include "src/io/mjcf/mesh_pieces.h"

// Vertices coincide within this share of the least mean edge of a piece.
#define COINCIDENT 1e-6

enum { UNUSED = -1, LOOSE = -1 };

typedef struct {
    arena *memory, *scratch;
    const mesh_piece *pieces;
    int count;
    cell_mesh all;   // the pieces' vertices, one after the other
    int *owners;     // for each of those: its piece, or LOOSE
    int *numbers;    // for each of those: its number in the whole, or UNUSED
    int *cell_marks; // for each of the pieces' cells: its number in the whole
    name_table group_names;
    mesh_piece *whole;
} joining;

static bool gather_vertices(joining *job)
{
    size_t total = 0, cells = 0;
    for (int p = 0; p < job->count; p++) {
        total += (size_t)job->pieces[p].mesh.vertex_count;
        cells += (size_t)job->pieces[p].mesh.cell_count;
    }
    job->all.vertices = ARENA_ARRAY(job->scratch, double, 3 * total);
    job->owners = ARENA_ARRAY(job->scratch, int, total);
    job->numbers = ARENA_ARRAY(job->scratch, int, total);
    job->cell_marks = ARENA_ARRAY(job->scratch, int, cells);
    job->whole->cell_sources = ARENA_ARRAY(job->scratch, int, cells);
    job->whole->mesh.cells =
        ARENA_ARRAY(job->memory, int, (size_t)cell_corners(job->whole->mesh.type) * cells);
    if (job->scratch->failed || job->memory->failed) return false;
    for (int p = 0; p < job->count; p++) {
        const cell_mesh *mesh = &job->pieces[p].mesh;
        const int first = job->all.vertex_count;
        for (int v = 0; v < mesh->vertex_count; v++) {
            vec3_store(job->all.vertices + 3 * (size_t)(first + v), vertex_at(mesh, v));
            job->owners[first + v] = job->pieces[p].is_loose ? LOOSE : p;
            job->numbers[first + v] = UNUSED;
        }
        for (int i = 0; i < mesh->cell_count * cell_corners(mesh->type); i++)
            job->numbers[first + mesh->cells[i]] = first + mesh->cells[i];
        job->all.vertex_count += mesh->vertex_count;
    }
    return true;
}

// Points each vertex to one at its place that is no later, by a sweep.
static bool find_twins(joining *job)
{
    double reach = INFINITY;
    for (int p = 0; p < job->count; p++)
        reach = smaller(reach, COINCIDENT * cell_mesh_mean_edge(&job->pieces[p].mesh));
    sort_item *items = ARENA_ARRAY(job->scratch, sort_item, job->all.vertex_count);
    int *run_starts = ARENA_ARRAY(job->scratch, int, job->all.vertex_count);
    if (!items || !run_starts) return false;
    int count = 0;
    for (int v = 0; v < job->all.vertex_count; v++)
        if (job->numbers[v] != UNUSED)
            items[count++] = (sort_item){vec3_dot(SWEEP_DIRECTION, vertex_at(&job->all, v)), v};
    if (!sort_by_key(items, count, job->scratch)) return false;
    // A run of one piece's vertices is passed at once: rounding gives a far piece a single key.
    for (int i = 0; i < count; i++) {
        const bool goes_on = i && job->owners[items[i].index] == job->owners[items[i - 1].index];
        run_starts[i] = goes_on ? run_starts[i - 1] : i;
    }
    for (int i = 1; i < count; i++)
        for (int k = i - 1; k >= 0 && items[i].key - items[k].key <= reach; k--) {
            const int a = items[i].index, b = items[k].index;
            if (job->owners[a] == job->owners[b] && job->owners[a] != LOOSE) {
                k = run_starts[k];
                continue;
            }
            if (vec3_norm(vertex_at(&job->all, a) - vertex_at(&job->all, b)) > reach) continue;
            sets_join(job->numbers, a, b);
            break;
        }
    return true;
}

static bool number_vertices(joining *job)
{
    cell_mesh *mesh = &job->whole->mesh;
    for (int v = 0; v < job->all.vertex_count; v++) {
        const int twin = job->numbers[v];
        if (twin == UNUSED) continue;
        job->numbers[v] = twin == v ? mesh->vertex_count++ : job->numbers[twin];
        if (twin == v)
            vec3_store(job->all.vertices + 3 * (size_t)job->numbers[v], vertex_at(&job->all, v));
    }
    mesh->vertices =
        arena_copy(job->memory, job->all.vertices, 3 * sizeof(double) * (size_t)mesh->vertex_count);
    return mesh->vertices != NULL;
}

static void gather_cells(joining *job)
{
    cell_mesh *mesh = &job->whole->mesh;
    const int corners = cell_corners(mesh->type);
    const int *numbers = job->numbers;
    for (const mesh_piece *piece = job->pieces; piece < job->pieces + job->count; piece++) {
        int *cells = mesh->cells + (size_t)mesh->cell_count * (size_t)corners;
        for (int i = 0; i < piece->mesh.cell_count * corners; i++)
            cells[i] = numbers[piece->mesh.cells[i]];
        for (int c = 0; c < piece->mesh.cell_count; c++, mesh->cell_count++) {
            job->cell_marks[mesh->cell_count] = mesh->cell_count;
            job->whole->cell_sources[mesh->cell_count] = piece_cell_source(piece, c);
        }
        numbers += piece->mesh.vertex_count;
    }
}

// Where two children have one segment, it keeps its first number and belongs to the later child.
static bool drop_repeated_segments(joining *job)
{
    cell_mesh *mesh = &job->whole->mesh;
    int *sources = job->whole->cell_sources, *marks = job->cell_marks;
    const int count = mesh->cell_count;
    sort_item *items = ARENA_ARRAY(job->scratch, sort_item, count);
    if (!items) return false;
    for (int c = 0; c < count; c++) {
        const double a = mesh->cells[2 * c], b = mesh->cells[2 * c + 1];
        items[c] = (sort_item){smaller(a, b) * mesh->vertex_count + larger(a, b), c};
    }
    if (!sort_by_key(items, count, job->scratch)) return false;
    for (int i = 1; i < count; i++)
        if (items[i].key == items[i - 1].key &&
            sources[items[i].index] != sources[items[i - 1].index])
            marks[items[i].index] = marks[items[i - 1].index];
    mesh->cell_count = 0;
    for (int c = 0; c < count; c++) {
        const bool is_first = marks[c] == c;
        marks[c] = is_first ? mesh->cell_count++ : marks[marks[c]];
        sources[marks[c]] = sources[c];
        if (is_first) memmove(mesh->cells + 2 * marks[c], mesh->cells + 2 * c, 2 * sizeof(int));
    }
    return true;
}

// ---- Groups. Those of one name become one, and are gathered in scratch memory.

static mesh_group *group_named(joining *job, const char *name)
{
    cell_mesh *mesh = &job->whole->mesh;
    const name_entry *found = names_find(&job->group_names, name);
    if (found) return &mesh->groups[found->index];
    mesh_group *groups =
        arena_extend(job->memory, mesh->groups, (size_t)mesh->group_count, sizeof *groups);
    const char *kept = arena_format(job->memory, "%s", name);
    if (!groups || !kept ||
        !names_add(&job->group_names, job->scratch, (name_entry){kept, NULL, mesh->group_count}))
        return NULL;
    mesh->groups = groups;
    groups[mesh->group_count] = (mesh_group){.name = kept};
    return &groups[mesh->group_count++];
}

// Check the arena afterwards.
static void add_member(arena *scratch, int **members, int *count, int member)
{
    if (member == UNUSED) return;
    int *grown = arena_extend(scratch, *members, (size_t)*count, sizeof *grown);
    if (grown) (*members = grown)[(*count)++] = member;
}

static bool gather_groups(joining *job)
{
    const int *numbers = job->numbers, *marks = job->cell_marks;
    for (const mesh_piece *piece = job->pieces; piece < job->pieces + job->count; piece++) {
        for (int g = 0; g < piece->mesh.group_count; g++) {
            const mesh_group *own = &piece->mesh.groups[g];
            mesh_group *to = group_named(job, own->name);
            if (!to) return false;
            for (int i = 0; i < own->vertex_count; i++)
                add_member(job->scratch, &to->vertices, &to->vertex_count,
                           numbers[own->vertices[i]]);
            for (int i = 0; i < own->cell_count; i++)
                add_member(job->scratch, &to->cells, &to->cell_count, marks[own->cells[i]]);
        }
        numbers += piece->mesh.vertex_count;
        marks += piece->mesh.cell_count;
    }
    return true;
}

static bool group_named_sources(const mesh_body *body, joining *job)
{
    const cell_mesh *mesh = &job->whole->mesh;
    const int corners = cell_corners(mesh->type);
    int *seen = ARENA_ZEROED(job->scratch, int, mesh->vertex_count); // the last source, from 1
    if (!seen) return false;
    mesh_group *to = NULL;
    for (int c = 0; c < mesh->cell_count; c++) {
        const int source = job->whole->cell_sources[c];
        if (c == 0 || source != job->whole->cell_sources[c - 1]) {
            const char *name = xml_value(body->sources[source], "name");
            to = name && *name ? group_named(job, name) : NULL;
        }
        if (!to) continue;
        add_member(job->scratch, &to->cells, &to->cell_count, c);
        for (const int *v = mesh->cells + c * corners; v < mesh->cells + (c + 1) * corners; v++) {
            if (seen[*v] != source + 1)
                add_member(job->scratch, &to->vertices, &to->vertex_count, *v);
            seen[*v] = source + 1;
        }
    }
    return true;
}

static int compare_members(const void *first, const void *second)
{
    const int a = *(const int *)first, b = *(const int *)second;
    return (a > b) - (a < b);
}

static int keep_distinct_members(int *members, int count)
{
    if (count > 1) qsort(members, (size_t)count, sizeof *members, compare_members);
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (i == 0 || members[i] != members[kept - 1]) members[kept++] = members[i];
    return kept;
}

static void keep_members(arena *memory, int **members, int *count)
{
    *count = keep_distinct_members(*members, *count);
    *members = arena_copy(memory, *members, sizeof(int) * (size_t)*count);
}

bool join_pieces(const mesh_body *body, const mesh_piece *pieces, int count, mesh_piece *whole)
{
    *whole = (mesh_piece){.mesh.type = pieces->mesh.type};
    joining job = {body->reader->report->memory, body->reader->scratch, pieces, count,
                   .whole = whole};
    if (!gather_vertices(&job) || ((count > 1 || pieces->is_loose) && !find_twins(&job)) ||
        !number_vertices(&job))
        return false;
    gather_cells(&job);
    if (count > 1 && whole->mesh.type == CELL_SEGMENT && !drop_repeated_segments(&job))
        return false;
    if (!gather_groups(&job) || !group_named_sources(body, &job)) return false;
    for (int g = 0; g < whole->mesh.group_count; g++) {
        mesh_group *group = &whole->mesh.groups[g];
        keep_members(job.memory, &group->vertices, &group->vertex_count);
        keep_members(job.memory, &group->cells, &group->cell_count);
    }
    return !job.memory->failed && !job.scratch->failed;
}
