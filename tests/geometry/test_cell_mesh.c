#include "src/geometry/meshing/lattice.h"
#include "src/geometry/meshing/tetrahedra.h"
#include "tests/support/testing.h"

static cell_mesh made(lattice wanted, arena *memory)
{
    cell_mesh mesh;
    assert_ok(lattice_mesh(&wanted, memory, &mesh, &error));
    return mesh;
}

static double total_measure(const cell_mesh *mesh)
{
    double sum = 0;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        assert_true(cell_measure(mesh, cell) > 0);
        sum += cell_measure(mesh, cell);
    }
    return sum;
}

static vec3 corner_of(const cell_mesh *mesh, int cell, int k)
{
    return vec3_load(mesh->vertices + 3 * mesh->cells[cell_corners(mesh->type) * cell + k]);
}

static void a_box_of_tetrahedra_conforms(void **state)
{
    (void)state;
    arena memory = {0};
    const cell_mesh mesh =
        made((lattice){CELL_TETRAHEDRON, {4, 3, 2}, {1, 0, -1}, {5, 3, 1}}, &memory);
    assert_int_equal(mesh.cell_count, 5 * 24);
    assert_close(total_measure(&mesh), 24, 1e-14);
    const tetrahedra_quality quality = tetrahedra_measure(&mesh);
    assert_close(quality.least_angle, atan(sqrt(2)) * 180 / PI, 1e-12);
    assert_close(quality.greatest_angle, 90, 1e-12);
    assert_close(quality.least_height, 1 / sqrt(3), 1e-12);
    assert_close(quality.volume, 24, 1e-14);

    mesh_boundary boundary;
    cell_mesh edges;
    require(cell_mesh_boundary(&mesh, &memory, &boundary), "no memory");
    require(cell_mesh_edges(&mesh, &memory, &edges), "no memory");
    const cell_mesh *facets = &boundary.facets;
    assert_close(total_measure(facets), 2 * (12 + 8 + 6), 1e-14);
    double enclosed = 0;
    for (int f = 0; f < facets->cell_count; f++) {
        enclosed += vec3_dot(corner_of(facets, f, 0),
                             vec3_cross(corner_of(facets, f, 1), corner_of(facets, f, 2)));
        assert_true(f == 0 || boundary.owners[f - 1] <= boundary.owners[f]);
    }
    assert_close(enclosed / 6, 24, 1e-14);
    const int faces = (4 * mesh.cell_count + facets->cell_count) / 2;
    assert_int_equal(mesh.vertex_count - edges.cell_count + faces - mesh.cell_count, 1);
    for (const int *e = edges.cells + 2; e < edges.cells + 2 * edges.cell_count; e += 2)
        assert_true(e[0] < e[1] && (e[-2] < e[0] || (e[-2] == e[0] && e[-1] < e[1])));

    assert_int_equal(mesh.group_count, 6);
    assert_string_equal(mesh.groups[3].name, "yhigh");
    assert_int_equal(mesh.groups[3].vertex_count, 15);
    for (int i = 0; i < 15; i++)
        assert_close(mesh.vertices[3 * mesh.groups[3].vertices[i] + 1], 3, 0);
    arena_free(&memory);
}

static void rectangles_turn_from_their_first_axis_to_their_second(void **state)
{
    (void)state;
    arena memory = {0};
    for (cell_type type = CELL_TRIANGLE; type <= CELL_QUADRILATERAL; type++) {
        const cell_mesh mesh = made((lattice){type, {4, 0, 2}, {0, 7, 0}, {2, 7, 3}}, &memory);
        assert_close(total_measure(&mesh), 6, 1e-14);
        double bias = 0;
        for (int cell = 0; cell < mesh.cell_count; cell++)
            for (int k = 0, n = cell_corners(type); k < n; k++) {
                const vec3 at = corner_of(&mesh, cell, k);
                const vec3 edge = corner_of(&mesh, cell, (k + 1) % n) - at;
                assert_close(at[1], 7, 0);
                assert_true(vec3_cross(edge, corner_of(&mesh, cell, (k + 2) % n) - at)[1] < 0);
                bias += edge[0] * edge[2];
            }
        assert_close(bias, 0, 0);
        mesh_boundary boundary;
        require(cell_mesh_boundary(&mesh, &memory, &boundary), "no memory");
        assert_close(total_measure(&boundary.facets), 10, 1e-14);
        assert_int_equal(mesh.group_count, 4);
        assert_string_equal(mesh.groups[2].name, "zlow");
    }
    arena_free(&memory);
}

static void segments_have_ends_and_pieces(void **state)
{
    (void)state;
    arena memory = {0};
    cell_mesh mesh = made((lattice){CELL_SEGMENT, {0, 5, 0}, {0, 0, 0}, {0, 2, 0}}, &memory);
    assert_close(cell_mesh_mean_edge(&mesh), 0.4, 1e-15);
    mesh.cells = (int[]){4, 5, 0, 2, 3, 4};
    mesh.cell_count = 3;
    mesh_boundary ends;
    require(cell_mesh_boundary(&mesh, &memory, &ends), "no memory");
    assert_int_equal(ends.facets.cell_count, 4);
    assert_memory_equal(ends.facets.cells, ((int[]){5, 0, 2, 3}), 4 * sizeof(int));
    assert_memory_equal(ends.owners, ((int[]){0, 1, 1, 2}), 4 * sizeof(int));
    assert_memory_equal(cell_mesh_pieces(&mesh, &memory), ((int[]){0, 1, 0, 3, 3, 3}),
                        6 * sizeof(int));
    arena_free(&memory);
}

static void bad_lattices_are_refused(void **state)
{
    (void)state;
    const struct {
        lattice wanted;
        const char *message;
    } cases[] = {
        {{CELL_TRIANGLE, {1, 1, 1}, {0}, {1, 1, 1}}, "need 2 of them"},
        {{CELL_SEGMENT, {1, -1, 0}, {0}, {1, 1, 1}}, "none negative"},
        {{CELL_TETRAHEDRON, {1, 1, 1}, {0}, {1, 0, 1}}, "along y is 0"},
        {{CELL_TETRAHEDRON, {lattice_count(1, 1e-300), 1, 1}, {0}, {1, 1, 1}}, "greater spacing"},
    };
    arena memory = {0};
    cell_mesh mesh;
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_fails(lattice_mesh(&cases[i].wanted, &memory, &mesh, &error), PB_ERROR_ARGUMENT,
                     cases[i].message);
}

SUITE(geometry, cmocka_unit_test(a_box_of_tetrahedra_conforms),
      cmocka_unit_test(rectangles_turn_from_their_first_axis_to_their_second),
      cmocka_unit_test(segments_have_ends_and_pieces), cmocka_unit_test(bad_lattices_are_refused))
