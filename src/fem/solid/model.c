#include "src/fem/solid/model.h"

#include "src/fem/solid/constants.h"

// That of most elements, so that an error names one of the few.
static double find_winding(const solid_layout *layout)
{
    const cell_mesh *mesh = &layout->body->vertices.mesh;
    int balance = 0;
    for (int element = 0; solid_is_planar(layout) && element < mesh->cell_count; element++) {
        const double determinant = rest_shape_of(layout, mesh->vertices, element).determinant;
        balance += (determinant > 0) - (determinant < 0);
    }
    return balance < 0 ? -1 : 1;
}

static void find_varying(solid_layout *layout)
{
    const element_values *given = layout->body->properties;
    bool moduli_vary = false;
    for (int property = FEM_YOUNG; property <= FEM_SHEAR; property++)
        moduli_vary |= given[property].values && given[property].is_per_element;
    bool *varies = layout->varies;
    varies[SOLID_MU] = varies[SOLID_LAMBDA] = varies[SOLID_YOUNG] = moduli_vary;
    varies[SOLID_THICKNESS] = solid_is_planar(layout) && given[FEM_THICKNESS].is_per_element;
    varies[SOLID_BETA] = given[FEM_DAMPING_BETA].is_per_element;
    for (int axis = 0; axis < 3; axis++)
        varies[SOLID_FIBRE + axis] = layout->body->group_count && given[FEM_FIBRE].is_per_element;
}

// With rising corners, each pair's block lies above the matrix's diagonal as it is.
static bool order_elements(solid_layout *layout, arena *memory)
{
    const cell_mesh *mesh = &layout->body->vertices.mesh;
    const int size = layout->corner_count;
    arena scratch = {0};
    int *sorted = arena_copy(&scratch, mesh->cells, sizeof(int) * size * (size_t)mesh->cell_count);
    for (int element = 0; sorted && element < mesh->cell_count; element++) {
        int *corners = sorted + size * (size_t)element;
        for (int k = 1; k < size; k++)
            for (int at = k; at > 0 && corners[at] < corners[at - 1]; at--) {
                const int held = corners[at];
                corners[at] = corners[at - 1], corners[at - 1] = held;
            }
    }
    const bool is_done =
        sorted && cell_order_fill(&layout->order, (clique_list){sorted, size, mesh->cell_count},
                                  mesh->vertices, mesh->vertex_count, memory);
    arena_free(&scratch);
    return is_done;
}

static bool order_groups(solid_layout *layout, arena *memory)
{
    int *groups = ARENA_ARRAY(memory, int, layout->order.slot_count);
    for (int slot = 0; groups && slot < layout->order.slot_count; slot++)
        groups[slot] = layout->body->groups[layout->order.cliques[slot]];
    layout->groups = groups;
    return groups != NULL;
}

static bool find_entries(solid_layout *layout, sparse_pattern *pattern, arena *memory)
{
    const cell_order *order = &layout->order;
    const int size = layout->corner_count;
    *pattern = (sparse_pattern){layout->body->vertices.mesh.vertex_count, 3, .is_symmetric = true};
    if (!sparse_pattern_fill(pattern, &(clique_list){order->corners, size, order->count}, 1,
                             memory))
        return false;
    int *entry = ARENA_ARRAY(memory, int, (size_t)solid_pair_count(layout) * order->slot_count);
    if (!entry) return false;
    layout->entries = entry;
    for (int slot = 0; slot < order->slot_count; slot++) {
        const int *corners = order->corners + size * (size_t)slot;
        for (int a = 0; a < size; a++)
            for (int b = a; b < size; b++) *entry++ = sparse_entry(pattern, corners[a], corners[b]);
    }
    return true;
}

// In slots: how far ahead to fetch, and how long the cache keeps a vertex.
enum { CACHED_VERTICES = 8192, FETCHED_AHEAD = 64, REMEMBERED = 4096 };

// Gives the count. `coming` may be NULL.
static int list_coming(const solid_layout *layout, int *last_uses, int *coming, int *starts)
{
    const cell_order *order = &layout->order;
    for (int vertex = 0; vertex < layout->body->vertices.mesh.vertex_count; vertex++)
        last_uses[vertex] = -REMEMBERED;
    int count = 0;
    for (int slot = 0; slot < order->slot_count; slot++) {
        const int ahead = slot + FETCHED_AHEAD;
        for (int k = 0; ahead < order->count && k < layout->corner_count; k++) {
            const int vertex = order->corners[layout->corner_count * (size_t)ahead + k];
            if (ahead - last_uses[vertex] >= REMEMBERED) {
                if (coming) coming[count] = vertex;
                count++;
            }
            last_uses[vertex] = ahead;
        }
        starts[slot / SOLID_BATCH_SLOTS + 1] = count;
    }
    return count;
}

static bool find_coming(solid_layout *layout, arena *memory)
{
    const int vertex_count = layout->body->vertices.mesh.vertex_count;
    if (vertex_count <= CACHED_VERTICES) return true;
    arena scratch = {0};
    int *last_uses = ARENA_ARRAY(&scratch, int, vertex_count), *coming = NULL;
    int *starts = ARENA_ZEROED(memory, int, layout->order.slot_count / SOLID_BATCH_SLOTS + 2);
    if (last_uses && starts)
        coming = ARENA_ARRAY(memory, int, list_coming(layout, last_uses, NULL, starts));
    if (coming) list_coming(layout, last_uses, coming, starts);
    arena_free(&scratch);
    layout->coming = coming, layout->coming_starts = starts;
    return coming != NULL;
}

pb_status solid_create(const fem_body_description *body, load_report *report,
                       sparse_pattern *pattern, const void **made)
{
    solid_layout *layout = ARENA_ARRAY(report->memory, solid_layout, 1);
    if (!layout) return error_no_memory(report->error);
    const bool is_planar = body->vertices.mesh.type == CELL_TRIANGLE;
    *layout = (solid_layout){.body = body,
                             .model = body->model,
                             .plane = is_planar ? body->vertices.plane : NO_PLANE,
                             .corner_count = is_planar ? 3 : 4,
                             .is_plane_stress = is_planar && body->is_plane_stress};
    layout->winding = find_winding(layout);
    find_varying(layout);
    if (!order_elements(layout, report->memory) || !find_coming(layout, report->memory) ||
        (body->group_count && !order_groups(layout, report->memory)) ||
        (body->integrator != FEM_EXPLICIT && !find_entries(layout, pattern, report->memory)))
        return error_no_memory(report->error);
    *made = layout;
    return PB_OK;
}

void *solid_instance_new(const void *made, arena *memory)
{
    const solid_layout *layout = made;
    solid_instance *instance = ARENA_ZEROED(memory, solid_instance, 1);
    if (!instance) return NULL;
    instance->layout = layout;
    instance->rest = ARENA_ARRAY(memory, vec3, layout->body->vertices.mesh.vertex_count);
    for (int which = 0; which < SOLID_CONSTANT_COUNT; which++) {
        const int count = layout->varies[which] ? layout->order.slot_count / LANES : 1;
        instance->constants[which] = ARENA_ARRAY(memory, lanes, count);
        if (!instance->constants[which]) return NULL;
    }
    return instance->rest ? instance : NULL;
}
