// The order of cliques: each comes once, and what threads do at once is apart.
#include "src/geometry/cell_order.h"
#include "src/geometry/meshing/lattice.h"
#include "tests/support/testing.h"

static double count_slots(const void *context, int chunk, int first, int end)
{
    const cell_order *order = context;
    const bool is_whole = first == chunk * order->chunk_size && end % CELL_ORDER_PADDING == 0;
    return is_whole ? end - first : NAN;
}

// The chunks that share a vertex have rising colours, so that both ways to run them add alike.
static void check_colours(const cell_order *order, int size, int vertex_count, arena *memory)
{
    int *colours = ARENA_ZEROED(memory, int, order->chunk_count);
    int *last_chunks = ARENA_ZEROED(memory, int, vertex_count); // counted from 1
    require(colours && last_chunks, "out of memory");
    for (int colour = 0; colour < order->colour_count; colour++)
        for (int k = order->colour_starts[colour]; k < order->colour_starts[colour + 1]; k++)
            colours[order->by_colour[k]] = colour;
    for (int k = 0; k < size * order->slot_count; k++) {
        const int chunk = k / size / order->chunk_size, last = last_chunks[order->corners[k]] - 1;
        assert_true(last < 0 || last == chunk || colours[last] < colours[chunk]);
        last_chunks[order->corners[k]] = chunk + 1;
    }
}

// Gives the count of colours.
static int check_order(const cell_mesh *mesh, arena *memory)
{
    const int size = cell_corners(mesh->type);
    cell_order order;
    bool *is_seen = ARENA_ZEROED(memory, bool, mesh->cell_count);
    require(is_seen && cell_order_fill(&order, (clique_list){mesh->cells, size, mesh->cell_count},
                                       mesh->vertices, mesh->vertex_count, memory),
            "out of memory");
    for (int slot = 0; slot < order.slot_count; slot++) {
        const int clique = order.cliques[slot];
        assert_int_equal(is_seen[clique], slot >= mesh->cell_count);
        is_seen[clique] = true;
        assert_memory_equal(order.corners + size * slot, mesh->cells + size * clique,
                            sizeof(int) * size);
    }
    check_colours(&order, size, mesh->vertex_count, memory);
    assert_true(cell_order_scatter(&order, 2, count_slots, &order) == order.slot_count);
    assert_true(cell_order_visit(&order, 2, count_slots, &order) == order.slot_count);
    return order.colour_count;
}

static void test_chunks_of_a_colour_share_no_vertex(void **state)
{
    (void)state;
    arena memory = {0};
    cell_mesh mesh;
    const lattice block = {CELL_TETRAHEDRON, {15, 15, 15}, .upper = {1, 1, 1}};
    assert_ok(lattice_mesh(&block, &memory, &mesh, &error));
    assert_in_range(check_order(&mesh, &memory), 8, 16);

    // A fan, whose cliques all share one vertex; a lone clique; and none.
    mesh.cell_count = 1001;
    for (int cell = 0; cell < mesh.cell_count; cell++) mesh.cells[4 * cell] = 0;
    assert_int_equal(check_order(&mesh, &memory), 4);
    for (mesh.cell_count = 0; mesh.cell_count < 2; mesh.cell_count++)
        assert_int_equal(check_order(&mesh, &memory), mesh.cell_count);
    arena_free(&memory);
}

SUITE(geometry, cmocka_unit_test(test_chunks_of_a_colour_share_no_vertex))
