// Some of a body's vertices, boundary facets or cells, as an element's attributes choose them.
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/shapes.h"
#include "src/io/mjcf/traits.h"

#define SIDE_WORDS "-x +x -y +y -z +z"

typedef struct {
    mesh_body *body;
    attributes *from;
    selection_kind kind;
    const cell_mesh *items; // whose cells are selected, unless its vertices are
    int count;
    bool *is_out;  // for each item: some attribute has excluded it
    bool *is_near; // for each vertex: the attribute in hand takes it
    bool *is_in;   // the same for each of the body's cells
    int *listed;   // items in the order in which the element gives them, or NULL
    int listed_count;
    bool is_narrowed;
} selector;

// Keeps the items with so many corners that are marked, and clears the marks.
static void keep_by_corners(selector *job, int needed)
{
    const int corners = cell_corners(job->items->type);
    for (int i = 0; i < job->count; i++) {
        int marked = 0;
        for (int k = 0; k < corners && job->kind != SELECT_VERTICES; k++)
            marked += job->is_near[job->items->cells[(size_t)i * (size_t)corners + (size_t)k]];
        job->is_out[i] |= job->kind == SELECT_VERTICES ? !job->is_near[i] : marked < needed;
    }
    memset(job->is_near, 0, sizeof(bool) * (size_t)job->body->mesh.vertex_count);
    job->is_narrowed = true;
}

static void keep_marked_vertices(selector *job)
{
    keep_by_corners(job, cell_corners(job->items->type));
}

// The marks are on a surface or an edge, so a cell needs only a facet there.
static void keep_marked_rim(selector *job)
{
    if (job->kind == SELECT_CELLS)
        keep_by_corners(job, job->items->type == CELL_TETRAHEDRON ? 3 : 2);
    else
        keep_marked_vertices(job);
}

static void keep_cells(selector *job, const int *cells, int count)
{
    const cell_mesh *mesh = &job->body->mesh;
    const size_t corners = (size_t)cell_corners(mesh->type);
    memset(job->is_in, 0, sizeof(bool) * (size_t)mesh->cell_count);
    for (int i = 0; i < count; i++) {
        job->is_in[cells[i]] = true;
        for (size_t k = 0; k < corners; k++)
            job->is_near[mesh->cells[(size_t)cells[i] * corners + k]] = true;
    }
    keep_marked_vertices(job);
    for (int c = 0; c < job->count && job->kind == SELECT_CELLS; c++)
        job->is_out[c] |= !job->is_in[c];
}

// Gives how many there are.
static int read_indices(selector *job, const char *name, const char *thing, int most, int **indices)
{
    arena *scratch = job->body->reader->scratch;
    double *numbers;
    const int count = read_many_numbers(job->from, scratch, name, &numbers);
    if (count == 0 && xml_value(job->from->element, name))
        attributes_fail(job->from, "%s is empty", name);
    *indices = ARENA_ARRAY(scratch, int, count);
    if (!*indices) job->from->status = error_no_memory(job->from->report->error);
    for (int i = 0; i < count && job->from->status == PB_OK; i++)
        if (numbers[i] >= 0 && numbers[i] < most && numbers[i] == floor(numbers[i]))
            (*indices)[i] = (int)numbers[i];
        else
            attributes_fail(job->from,
                            "%s %.10g is out of range: the body has %d, which count from 0", thing,
                            numbers[i], most);
    return job->from->status == PB_OK ? count : 0;
}

static void select_listed(selector *job)
{
    const cell_mesh *mesh = &job->body->mesh;
    int *vertices, *cells;
    const bool is_loose = mesh->type == CELL_POINT && xml_value(job->from->element, "particles");
    const int vertex_count =
        read_indices(job, is_loose ? "particles" : "vertices", is_loose ? "particle" : "vertex",
                     mesh->vertex_count, &vertices);
    const int cell_count = read_indices(job, "elements", "element", mesh->cell_count, &cells);
    for (int i = 0; i < vertex_count; i++) job->is_near[vertices[i]] = true;
    if (vertex_count) keep_marked_vertices(job);
    if (cell_count) keep_cells(job, cells, cell_count);
    if (job->kind == SELECT_FACETS) return;
    job->listed = job->kind == SELECT_VERTICES ? vertices : cells;
    job->listed_count = job->kind == SELECT_VERTICES ? vertex_count : cell_count;
}

static void select_boundary(selector *job)
{
    const mesh_boundary *boundary = find_boundary(job->body);
    if (!boundary) {
        job->from->status = error_no_memory(job->from->report->error);
        return;
    }
    const cell_mesh *facets = &boundary->facets;
    if (job->kind == SELECT_CELLS && boundary->owners) {
        keep_cells(job, boundary->owners, facets->cell_count);
        return;
    }
    for (int i = 0; i < facets->cell_count * cell_corners(facets->type); i++)
        job->is_near[facets->cells[i]] = true;
    keep_marked_vertices(job);
}

static void refuse_part(selector *job, const char *name)
{
    enum { MOST_NAMED = 12 };
    const cell_mesh *mesh = &job->body->mesh;
    const char *names = "all, boundary";
    suggestion nearest = {.given = name};
    suggest_from_words(&nearest, "all boundary");
    for (int g = 0; g < mesh->group_count; g++) {
        suggest_name(&nearest, mesh->groups[g].name);
        if (names && g <= MOST_NAMED)
            names = arena_format(job->body->reader->scratch, "%s, %.30s", names,
                                 g < MOST_NAMED ? mesh->groups[g].name : "...");
    }
    attributes_fail(job->from, "unknown part \"%.80s\"%s: the mesh has %s", name, nearest.advice,
                    names ? names : "others");
}

static void select_part(selector *job)
{
    const cell_mesh *mesh = &job->body->mesh;
    const char *name = read_text(job->from, "part");
    if (!name) return;
    for (int g = 0; g < mesh->group_count; g++) {
        const mesh_group *group = &mesh->groups[g];
        if (strcmp(group->name, name) != 0) continue;
        if (job->kind == SELECT_CELLS && group->cell_count) {
            keep_cells(job, group->cells, group->cell_count);
            return;
        }
        for (int i = 0; i < group->vertex_count; i++) job->is_near[group->vertices[i]] = true;
        keep_marked_rim(job);
        return;
    }
    job->is_narrowed = true;
    if (strcmp(name, "boundary") == 0)
        select_boundary(job);
    else if (strcmp(name, "all") != 0)
        refuse_part(job, name);
}

static void mark_side(selector *job, int side)
{
    const mesh_body *body = job->body;
    const vec3 outward = pose_turn(body->frame, (side % 2 ? 1.0 : -1.0) * vec3_unit(side / 2));
    double farthest = -INFINITY;
    for (int v = 0; v < body->mesh.vertex_count; v++)
        farthest = larger(farthest, vec3_dot(outward, vertex_at(&body->mesh, v)));
    for (int v = 0; v < body->mesh.vertex_count; v++)
        job->is_near[v] |=
            vec3_dot(outward, vertex_at(&body->mesh, v)) >= farthest - MESH_SLACK * body->edge;
}

static void select_sides(selector *job)
{
    const char *list = read_text(job->from, "side");
    if (!list) return;
    for (listed_word word; take_word(&list, &word);) {
        const int side = word_index(SIDE_WORDS, word.text, false);
        if (side >= 0)
            mark_side(job, side);
        else
            attributes_fail(job->from, "side has \"%s\", but takes any of: " SIDE_WORDS, word.text);
    }
    keep_marked_rim(job);
}

static vec3 item_centre(const selector *job, int item)
{
    return job->kind == SELECT_VERTICES ? vertex_at(job->items, item)
                                        : cell_centre(job->items, item);
}

static bool reaches(const region_part *part, vec3 point, double slack)
{
    surface_distance found;
    return region_part_holds(part, point) || distance_find(&part->form, point, slack, &found);
}

static void select_in_shape(selector *job)
{
    static const char *const signs = "type size fromto mesh file pos";
    const xml_element *element = job->from->element;
    bool has_shape = xml_is(element, "shape");
    for (int i = 0; i < element->attribute_count; i++)
        has_shape |= word_index(signs, element->attributes[i].name, false) >= 0;
    if (!has_shape) {
        pass_over(job->from, signs);
        return;
    }
    region_part part;
    const mesh_body *body = job->body;
    read_shape(body->reader, job->from, body->frame, &part);
    if (job->from->status != PB_OK) return;
    const double slack = MESH_SLACK * body->edge;
    job->is_narrowed = true;
    if (job->kind == SELECT_CELLS) {
        for (int c = 0; c < job->count; c++)
            job->is_out[c] = job->is_out[c] || !reaches(&part, item_centre(job, c), slack);
        return;
    }
    for (int v = 0; v < body->mesh.vertex_count; v++)
        job->is_near[v] = reaches(&part, vertex_at(&body->mesh, v), slack);
    keep_marked_vertices(job);
}

// Among the items that are left, and the first of equals.
static int find_nearest(const selector *job, vec3 point)
{
    int nearest = -1;
    double least = INFINITY;
    for (int i = 0; i < job->count; i++) {
        if (job->is_out[i]) continue;
        const vec3 way = item_centre(job, i) - point;
        if (nearest < 0 || vec3_dot(way, way) < least) nearest = i, least = vec3_dot(way, way);
    }
    return nearest;
}

static void select_nearest(selector *job)
{
    arena *scratch = job->body->reader->scratch;
    double *points;
    const int numbers = read_many_numbers(job->from, scratch, "near", &points), count = numbers / 3;
    if (!xml_value(job->from->element, "near")) return;
    if (numbers == 0 || numbers % 3)
        attributes_fail(job->from, "near takes three numbers for each point, but has %d", numbers);
    job->is_narrowed = true;
    job->listed = ARENA_ARRAY(scratch, int, count);
    if (!job->listed) job->from->status = error_no_memory(job->from->report->error);
    if (job->from->status != PB_OK) return;
    for (job->listed_count = 0; job->listed_count < count; job->listed_count++) {
        const vec3 point = vec3_load(points + 3 * (size_t)job->listed_count);
        job->listed[job->listed_count] = find_nearest(job, pose_apply(job->body->frame, point));
        if (job->listed[job->listed_count] < 0) return;
    }
    memset(job->is_out, true, sizeof(bool) * (size_t)job->count);
    for (int i = 0; i < count; i++) job->is_out[job->listed[i]] = false;
}

static pb_status collect(const selector *job, selection *chosen)
{
    mjcf_reader *reader = job->body->reader;
    *chosen = (selection){0};
    for (int i = 0; i < job->count; i++) chosen->count += !job->is_out[i];
    int *indices = chosen->indices = ARENA_ARRAY(reader->report->memory, int, chosen->count);
    int *places = ARENA_ZEROED(reader->scratch, int, job->listed_count ? job->count : 0);
    if (!indices || !places) return error_no_memory(reader->report->error);
    for (int i = 0; i < job->listed_count; i++) places[job->listed[i]] = i;
    for (int i = 0, kept = 0; i < job->count; i++) {
        if (job->is_out[i]) continue;
        if (job->listed_count) places[kept] = places[i];
        indices[kept++] = i;
    }
    chosen->places = job->listed_count ? places : NULL;
    chosen->place_count = job->listed_count ? job->listed_count : chosen->count;
    return PB_OK;
}

static pb_status refuse_empty(const selector *job)
{
    static const char *const things[] = {"vertex", "facet of the boundary", "element"};
    static const char *const needs[] = {"", ", and hold all the corners of a facet",
                                        ", and hold the centre of an element"};
    TRY(attributes_end(job->from));
    if (!job->is_narrowed)
        attributes_fail(job->from,
                        "say where it acts, by vertices, elements, part, side, near or a "
                        "shape. part=\"all\" is the whole body");
    attributes_fail(job->from,
                    "it selects no %s: a shape must lie on the body, in the body's frame%s. Edges "
                    "are about %.3g m long",
                    things[job->kind], needs[job->kind], job->body->edge);
    return job->from->status;
}

pb_status read_selection(mesh_body *body, attributes *from, selection_kind kind, selection *chosen)
{
    arena *scratch = body->reader->scratch;
    const mesh_boundary *boundary = kind == SELECT_FACETS ? find_boundary(body) : NULL;
    selector job = {body, from, kind, .items = boundary ? &boundary->facets : &body->mesh};
    job.count = kind == SELECT_VERTICES ? body->mesh.vertex_count : job.items->cell_count;
    job.is_out = ARENA_ZEROED(scratch, bool, job.count);
    job.is_near = ARENA_ZEROED(scratch, bool, body->mesh.vertex_count);
    job.is_in = ARENA_ARRAY(scratch, bool, body->mesh.cell_count);
    if (scratch->failed || (kind == SELECT_FACETS && !boundary))
        return error_no_memory(from->report->error);
    select_listed(&job);
    select_part(&job);
    select_sides(&job);
    select_in_shape(&job);
    select_nearest(&job);
    TRY(from->status);
    TRY(collect(&job, chosen));
    return job.is_narrowed && chosen->count ? PB_OK : refuse_empty(&job);
}

double *read_selected_numbers(const mesh_body *body, attributes *from, const char *name, int width,
                              const selection *chosen, bool *is_each)
{
    const trait given =
        read_trait(body->reader, from, name, width, chosen->place_count, "that it selects");
    *is_each = given.is_list;
    if (!given.numbers) return NULL;
    const size_t count = given.is_list ? (size_t)chosen->count : 1, size = (size_t)width;
    double *numbers = ARENA_ARRAY(body->reader->report->memory, double, count *size);
    if (!numbers) from->status = error_no_memory(from->report->error);
    for (size_t i = 0; i < count && numbers; i++)
        memcpy(numbers + i * size, given.numbers + size * selection_place(chosen, given.is_list, i),
               size * sizeof *numbers);
    return numbers;
}
