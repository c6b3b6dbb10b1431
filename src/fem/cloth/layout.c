// Finds the triangles' wings, puts the patches in order, and lays out the matrix.
#include "src/base/key_table.h"
#include "src/fem/cloth/cloth.h"

// A side of a triangle has the number of the corner that faces it, counted through the mesh.
static int side_end(const cell_mesh *mesh, int side, int which)
{
    return mesh->cells[side - side % 3 + (side + 1 + which) % 3];
}

static pb_status find_wings(const fem_body_description *body, load_report *report, arena *scratch,
                            int *patches)
{
    const cell_mesh *mesh = &body->vertices.mesh;
    const int side_count = 3 * mesh->cell_count;
    key_table edges = key_table_new((size_t)side_count, scratch);
    int(*sides)[2] = arena_take(scratch, sizeof *sides * (size_t)side_count); // of each edge
    if (!edges.slots || !sides) return error_no_memory(report->error);
    for (int side = 0; side < side_count; side++) {
        int *corner = patches + PATCH * (size_t)(side / 3) + side % 3;
        corner[0] = corner[TRIANGLE] = mesh->cells[side];

        const int a = side_end(mesh, side, 0), b = side_end(mesh, side, 1), known = edges.count;
        const int low = a < b ? a : b, high = a < b ? b : a;
        if (a == b || a == *corner || b == *corner) continue; // cloth_prepare reports it as flat
        const int edge = key_table_enter(&edges, (uint64_t)low << 32 | (uint64_t)high);
        int *own = sides[edge];
        if (edge == known) {
            own[0] = side, own[1] = -1;
        } else if (own[1] < 0) {
            own[1] = side;
            corner[TRIANGLE] = mesh->cells[own[0]];
            patches[PATCH * (size_t)(own[0] / 3) + TRIANGLE + own[0] % 3] = mesh->cells[side];
        } else {
            return report_error(report, body->vertices.origin,
                                "elements %d, %d and %d of '%s' share the edge between vertices %d "
                                "and %d, but a hinge joins two: split the mesh there, or give no "
                                "bending_stiffness",
                                own[0] / 3, own[1] / 3, side / 3, body->vertices.origin.name, low,
                                high);
        }
    }
    return PB_OK;
}

static bool lay_out_matrix(cloth_layout *layout, sparse_pattern *pattern, arena *memory)
{
    const int size = layout->size, count = layout->order.count;
    const int *corners = layout->order.corners;
    *pattern =
        (sparse_pattern){.node_count = layout->vertex_count, .width = 3, .is_symmetric = true};
    int *entry = ARENA_ARRAY(memory, int, (size_t)count *(size * (size + 1) / 2));
    if (!entry || !sparse_pattern_fill(pattern, &(clique_list){corners, size, count}, 1, memory))
        return false;
    layout->entries = entry;
    for (int slot = 0; slot < count; slot++, corners += size)
        for (int k = 0; k < size; k++)
            for (int l = k; l < size; l++)
                *entry++ = corners[k] < corners[l] ? sparse_entry(pattern, corners[k], corners[l])
                                                   : sparse_entry(pattern, corners[l], corners[k]);
    return true;
}

static pb_status order_patches(const fem_body_description *body, load_report *report,
                               arena *scratch, cloth_layout *layout)
{
    const cell_mesh *mesh = &body->vertices.mesh;
    clique_list patches = {mesh->cells, layout->size, mesh->cell_count};
    if (layout->size == PATCH) {
        int *corners = ARENA_ARRAY(scratch, int, PATCH *(size_t)mesh->cell_count);
        if (!corners) return error_no_memory(report->error);
        TRY(find_wings(body, report, scratch, corners));
        patches.nodes = corners;
    }
    if (!cell_order_fill(&layout->order, patches, mesh->vertices, mesh->vertex_count,
                         report->memory))
        return error_no_memory(report->error);
    return PB_OK;
}

pb_status cloth_create(const fem_body_description *body, load_report *report,
                       sparse_pattern *pattern, const void **result)
{
    cloth_layout *layout = ARENA_ARRAY(report->memory, cloth_layout, 1);
    const char *name = arena_format(report->memory, "%s", body->vertices.origin.name);
    if (!layout || !name) return error_no_memory(report->error);
    *layout =
        (cloth_layout){name, body->vertices.mesh.vertex_count,
                       .size = body->properties[FEM_BENDING_STIFFNESS].values ? PATCH : TRIANGLE,
                       .follows_hinges = has_implicit_hinges(body)};
    arena scratch = {0};
    const pb_status status = order_patches(body, report, &scratch, layout);
    arena_free(&scratch);
    TRY(status);
    if (body->integrator != FEM_EXPLICIT && !lay_out_matrix(layout, pattern, report->memory))
        return error_no_memory(report->error);
    *result = layout;
    return PB_OK;
}
