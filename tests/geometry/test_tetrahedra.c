#include "src/geometry/meshing/tetrahedra.h"
#include "tests/geometry/meshes.h"
#include "tests/support/draws.h"
#include "tests/support/testing.h"

static region_part primitive(shape_type type, vec3 size, vec3 position, combination combine)
{
    const double r = size[0], product = size[0] * size[1] * size[2];
    const double volumes[] = {[SHAPE_SPHERE] = 4 * PI / 3 * r * r * r,
                              [SHAPE_CAPSULE] = PI * r * r * (4 * r / 3 + 2 * size[1]),
                              [SHAPE_ELLIPSOID] = 4 * PI / 3 * product,
                              [SHAPE_CYLINDER] = 2 * PI * r * r * size[1],
                              [SHAPE_BOX] = 8 * product};
    region_part part = {
        combine, {{position, MAT3_IDENTITY, size}, .type = type}, .volume = volumes[type]};
    region_part_bound(&part);
    return part;
}

static region_part centred(shape_type type, double x, double y, double z)
{
    return primitive(type, vec3_make(x, y, z), VEC3_ZERO, COMBINE_ADD);
}

static region_part enclosed(triangle_soup *soup, mat3 turn)
{
    solid_mesh *solid = ARENA_ARRAY(&soup->memory, solid_mesh, 1);
    double *points = ARENA_ARRAY(&soup->memory, double, 9 * soup->count);
    require(solid && points, "no memory");
    for (int i = 0; i < 3 * soup->count; i++) {
        vec3 *corner = &soup->triangles[i / 3].corners[i % 3];
        vec3_store(points + 3 * i, *corner = mat3_apply(turn, *corner));
    }
    assert_int_equal(soup_build(soup, solid), SOLID_MESH_OK);
    region_part part = {COMBINE_ADD,
                        {{VEC3_ZERO, MAT3_IDENTITY, {1, 1, 1}}, SHAPE_MESH, .solid = solid},
                        points,
                        3 * soup->count,
                        .volume = solid->volume};
    region_part_bound(&part);
    return part;
}

static vec3 vertex_at(const cell_mesh *mesh, int vertex)
{
    return vec3_load(mesh->vertices + 3 * vertex);
}

typedef struct {
    double volume, area;
    int euler; // V - E + F of the boundary: 2 for each piece and cavity, less 2 for each tunnel
} outcome;

// Asserts what holds for every solid that is thicker than the spacing.
static outcome fill_well(region whole, double spacing, arena *memory, cell_mesh *mesh)
{
    const char *warning;
    assert_ok(tetrahedra_fill(whole, spacing, memory, mesh, &warning, &error));
    require(!warning, "%s", warning);
    const tetrahedra_quality quality = tetrahedra_measure(mesh);
    require(quality.least_angle > 22 && quality.greatest_angle < 140 &&
                quality.least_height > 0.3 * spacing,
            "angles from %g to %g, heights from %g", quality.least_angle, quality.greatest_angle,
            quality.least_height / spacing);
    assert_close(cell_mesh_mean_edge(mesh) / spacing - 1, 0, 0.25);

    mesh_boundary boundary;
    cell_mesh edges;
    bool *is_outer = ARENA_ZEROED(memory, bool, mesh->vertex_count);
    require(is_outer && cell_mesh_boundary(mesh, memory, &boundary) &&
                cell_mesh_edges(&boundary.facets, memory, &edges),
            "no memory");
    const cell_mesh *facets = &boundary.facets;
    assert_int_equal(2 * edges.cell_count, 3 * facets->cell_count);
    outcome got = {quality.volume, 0, facets->cell_count - edges.cell_count};
    for (int f = 0; f < facets->cell_count; f++) got.area += cell_measure(facets, f);
    for (int i = 0; i < 3 * facets->cell_count; i++) is_outer[facets->cells[i]] = true;
    for (int v = 0; v < mesh->vertex_count; v++) {
        got.euler += is_outer[v];
        assert_true(is_outer[v] ? region_clearance(whole, vertex_at(mesh, v)) < 1e-9
                                : region_owner(whole, vertex_at(mesh, v)) != NO_PART);
    }
    return got;
}

static outcome outcome_of(const region_part *parts, int count, double spacing)
{
    arena memory = {0};
    cell_mesh mesh;
    const outcome got = fill_well((region){parts, count}, spacing, &memory, &mesh);
    arena_free(&memory);
    return got;
}

static void the_volumes_of_primitives_converge_at_second_order(void **state)
{
    (void)state;
    const region_part parts[] = {
        centred(SHAPE_SPHERE, 1, 0, 0), centred(SHAPE_CAPSULE, 0.8, 0.5, 0),
        centred(SHAPE_ELLIPSOID, 1.3, 1, 0.7), centred(SHAPE_CYLINDER, 1, 0.6, 0)};
    for (size_t i = 0; i < COUNT(parts); i++) {
        const outcome coarse = outcome_of(&parts[i], 1, 0.3), fine = outcome_of(&parts[i], 1, 0.15);
        assert_int_equal(coarse.euler, 2);
        assert_int_equal(fine.euler, 2);
        const double lack = parts[i].volume - fine.volume;
        assert_true(lack > 0 && lack < 0.01 * parts[i].volume);
        assert_close(log2((parts[i].volume - coarse.volume) / lack) - 2, 0, 0.25);
    }
}

static void a_cylinder_keeps_its_rims(void **state)
{
    (void)state;
    const double half_lengths[] = {0.1, 0.33, 1};
    for (size_t i = 0; i < COUNT(half_lengths); i++) {
        arena memory = {0};
        const region_part part = centred(SHAPE_CYLINDER, 0.7, half_lengths[i], 0);
        cell_mesh mesh;
        mesh_boundary boundary;
        (void)fill_well((region){&part, 1}, 0.2, &memory, &mesh);
        require(cell_mesh_boundary(&mesh, &memory, &boundary), "no memory");
        for (int f = 0; f < boundary.facets.cell_count; f++) {
            int on_side = 0, on_ends = 0;
            for (int k = 0; k < 3; k++) {
                const vec3 at = vertex_at(&mesh, boundary.facets.cells[3 * f + k]);
                on_side += fabs(hypot(at[0], at[1]) - 0.7) < 1e-4;
                on_ends += fabs(at[2]) > half_lengths[i] - 1e-9 ? (at[2] > 0 ? 1 : -1) : 0;
            }
            assert_true(on_side == 3 || on_ends == 3 || on_ends == -3);
        }
        arena_free(&memory);
    }
}

static void add_bracket(triangle_soup *soup)
{
    const vec3 outline[] = {{0, 0}, {2, 0}, {2, 0.5}, {0.6, 0.5}, {0.6, 1.7}, {0, 1.7}};
    const vec3 up = {0, 0, 0.8};
    for (int i = 0; i < 6; i++) {
        const vec3 a = outline[i], b = outline[(i + 1) % 6];
        add_triangle(soup, a, b, b + up);
        add_triangle(soup, a, b + up, a + up);
        if (i == 0 || i == 5) continue;
        add_triangle(soup, outline[0], b, a);
        add_triangle(soup, up, a + up, b + up);
    }
}

static void a_bracket_keeps_its_edges_at_any_slant(void **state)
{
    (void)state;
    random_stream stream = {1};
    for (int draw = 0; draw < 4; draw++) {
        triangle_soup soup = {0};
        add_bracket(&soup);
        const region_part part =
            enclosed(&soup, draw ? quat_to_mat3(draw_rotation(&stream)) : MAT3_IDENTITY);
        const outcome got = outcome_of(&part, 1, 0.25);
        assert_close(got.volume, 1.72 * 0.8, 1e-7);
        assert_close(got.area, 2 * 1.72 + 7.4 * 0.8, 1e-7);
        arena_free(&soup.memory);
    }
}

static void tunnels_cavities_and_pieces_are_kept(void **state)
{
    (void)state;
    triangle_soup ring = {0}, boxes = {0};
    add_torus(&ring, 24);
    const region_part torus = enclosed(&ring, MAT3_IDENTITY);
    outcome got = outcome_of(&torus, 1, 0.2);
    assert_int_equal(got.euler, 0);
    assert_close(got.volume / torus.volume - 1, 0, 0.025);

    add_box(&boxes, VEC3_ZERO, vec3_make(1, 1, 1), 0);
    add_box(&boxes, VEC3_ZERO, vec3_make(0.5, 0.4, 0.3), 0);
    for (int t = 12; t < 24; t++) turn_over(&boxes.triangles[t]);
    add_box(&boxes, vec3_make(2, 0, 0), vec3_make(0.5, 0.5, 0.5), 0);
    const region_part pieces = enclosed(&boxes, MAT3_IDENTITY);
    got = outcome_of(&pieces, 1, 0.3);
    assert_int_equal(got.euler, 6);
    assert_close(got.volume, 8 - 0.48 + 1, 1e-7);

    const region_part hollow[] = {
        centred(SHAPE_SPHERE, 1, 0, 0),
        primitive(SHAPE_SPHERE, vec3_make(0.7, 0, 0), VEC3_ZERO, COMBINE_SUBTRACT)};
    got = outcome_of(hollow, 2, 0.22);
    assert_int_equal(got.euler, 4);
    assert_close(got.volume / (hollow[0].volume - hollow[1].volume) - 1, 0, 0.01);
    arena_free(&ring.memory);
    arena_free(&boxes.memory);
}

static void faces_that_coincide_leave_no_seam(void **state)
{
    (void)state;
    const region_part parts[] = {
        centred(SHAPE_BOX, 1, 0.8, 0.25),
        primitive(SHAPE_BOX, vec3_make(0.3, 0.8, 0.3), vec3_make(-0.7, 0, 0.55), COMBINE_ADD),
        primitive(SHAPE_BOX, vec3_make(0.3, 0.3, 0.25), vec3_make(0.3, 0, 0), COMBINE_SUBTRACT),
        primitive(SHAPE_BOX, vec3_make(1, 0.8, 0.7), VEC3_ZERO, COMBINE_INTERSECT),
        primitive(SHAPE_SPHERE, vec3_make(5, 0, 0), VEC3_ZERO, COMBINE_NOTHING)};
    const outcome got = outcome_of(parts, COUNT(parts), 0.2);
    assert_int_equal(got.euler, 0);
    assert_close(got.volume, 1.6 + 0.6 * 1.6 * 0.45 - 0.18, 1e-7);

    triangle_soup soup = {0};
    add_box(&soup, VEC3_ZERO, vec3_make(1, 0.3, 0.3), 0);
    add_box(&soup, VEC3_ZERO, vec3_make(0.3, 1, 0.6), 0);
    const region_part overlapping = enclosed(&soup, MAT3_IDENTITY);
    assert_close(outcome_of(&overlapping, 1, 0.25).volume, 0.72 + 1.44 - 0.216, 1e-7);
    arena_free(&soup.memory);
}

static void a_solid_has_the_same_mesh_in_any_pose(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (shape_type type = SHAPE_CYLINDER; type <= SHAPE_BOX; type++) {
        arena memory = {0};
        region_part part = centred(type, 0.6, 0.9, 0.4);
        cell_mesh plain, posed;
        (void)fill_well((region){&part, 1}, 0.2, &memory, &plain);
        shape *pose = &part.form.shape;
        pose->position = draw_vector(&stream, 10);
        pose->axes = quat_to_mat3(draw_rotation(&stream));
        (void)fill_well((region){&part, 1}, 0.2, &memory, &posed);
        assert_int_equal(posed.group_count, type == SHAPE_BOX ? 6 : 0);
        assert_int_equal(posed.cell_count, plain.cell_count);
        assert_memory_equal(posed.cells, plain.cells, 4 * sizeof(int) * (size_t)plain.cell_count);
        for (int v = 0; v < plain.vertex_count; v++) {
            const vec3 wanted = pose->position + mat3_apply(pose->axes, vertex_at(&plain, v));
            assert_close(vec3_norm(vertex_at(&posed, v) - wanted), 0, 1e-13);
        }
        double travel = 0;
        for (int v = 1; v < plain.vertex_count; v++)
            travel += vec3_norm(vertex_at(&plain, v) - vertex_at(&plain, v - 1));
        assert_true(travel < 2 * 0.2 * plain.vertex_count);
        arena_free(&memory);
    }
}

// With a spacing of 1.
static void assert_warns(const region_part *parts, int count, const char *text, int piece_count)
{
    arena memory = {0};
    cell_mesh mesh;
    const char *warning;
    assert_ok(tetrahedra_fill((region){parts, count}, 1, &memory, &mesh, &warning, &error));
    require(warning && strstr(warning, text), "the warning is: %s", warning ? warning : "none");
    assert_true(tetrahedra_measure(&mesh).least_height > 0);
    const int *pieces = cell_mesh_pieces(&mesh, &memory);
    require(pieces, "no memory");
    for (int v = 0; v < mesh.vertex_count; v++) piece_count -= pieces[v] == v;
    assert_int_equal(piece_count, 0);
    arena_free(&memory);
}

static void what_is_too_thin_gets_a_warning(void **state)
{
    (void)state;
    const region_part block = centred(SHAPE_BOX, 2, 2, 2);
    const region_part others[] = {
        primitive(SHAPE_BOX, vec3_make(1, 1, 0.01), vec3_make(2.5, 0, 0.3), COMBINE_ADD),
        primitive(SHAPE_CYLINDER, vec3_make(0.2, 5, 0), VEC3_ZERO, COMBINE_ADD),
        primitive(SHAPE_SPHERE, vec3_make(0.05, 0, 0), vec3_make(0.2, 0.1, 0), COMBINE_SUBTRACT),
        primitive(SHAPE_BOX, vec3_make(1, 2, 2), vec3_make(3.05, 0, 0), COMBINE_ADD)};
    for (size_t i = 0; i < COUNT(others); i++)
        assert_warns((region_part[]){block, others[i]}, 2, "thin part, gap or hole near (", 1);
    const region_part neck[] = {
        block, primitive(SHAPE_BOX, vec3_make(2, 2, 2), vec3_make(4.9, 0, 0), COMBINE_ADD),
        primitive(SHAPE_BOX, vec3_make(1, 0.1, 0.1), vec3_make(2.4, 0.2, 0.2), COMBINE_ADD)};
    assert_warns(neck, 3, "near (2.", 2);
    assert_warns((region_part[]){centred(SHAPE_SPHERE, 1, 0, 0)}, 1, "of the solid's volume", 1);
    assert_warns((region_part[]){centred(SHAPE_BOX, 2, 2, 0.01)}, 1, "0.01 m or less", 1);
}

static void assert_refused(const region_part *parts, int count, double spacing, const char *text)
{
    arena memory = {0};
    cell_mesh mesh;
    const char *warning;
    assert_fails(tetrahedra_fill((region){parts, count}, spacing, &memory, &mesh, &warning, &error),
                 PB_ERROR_ARGUMENT, text);
    arena_free(&memory);
}

static void absurd_spacings_and_open_surfaces_are_refused(void **state)
{
    (void)state;
    region_part parts[] = {centred(SHAPE_SPHERE, 1, 0, 0), centred(SHAPE_SPHERE, 0.99, 0, 0)};
    assert_refused(parts, 1, 0, "the spacing is 0");
    assert_refused(parts, 1, NAN, "give the length of the edges");
    assert_refused(parts, 1, 1e-4, "about 5e+13 tetrahedra");
    assert_refused(parts, 1, 100, "use a spacing of 1 m or less");
    assert_refused((region_part[]){centred(SHAPE_BOX, 1, 1, 1)}, 1, 1e-300, "a greater spacing");
    parts[1].combine = COMBINE_SUBTRACT;
    assert_refused(parts, 2, 0.3, "thinner than the spacing");
    assert_refused(parts + 1, 1, 0.3, "no solid");
    parts[1] = primitive(SHAPE_SPHERE, vec3_make(1, 0, 0), vec3_make(1e3, 1e3, 1e3), COMBINE_ADD);
    assert_refused(parts, 2, 0.3, "a body of each piece");

    triangle_soup soup = {0};
    add_box(&soup, VEC3_ZERO, vec3_make(1, 1, 1), 0.002);
    const region_part cracked = enclosed(&soup, MAT3_IDENTITY);
    cell_mesh mesh;
    const char *warning;
    assert_ok(tetrahedra_fill((region){&cracked, 1}, 0.5, &soup.memory, &mesh, &warning, &error));
    assert_close(tetrahedra_measure(&mesh).volume / 8 - 1, 0, 0.01);
    soup.count -= 2;
    assert_refused((region_part[]){enclosed(&soup, MAT3_IDENTITY)}, 1, 0.5, "the surface is open");
    arena_free(&soup.memory);
}

SUITE(geometry, cmocka_unit_test(the_volumes_of_primitives_converge_at_second_order),
      cmocka_unit_test(a_cylinder_keeps_its_rims),
      cmocka_unit_test(a_bracket_keeps_its_edges_at_any_slant),
      cmocka_unit_test(tunnels_cavities_and_pieces_are_kept),
      cmocka_unit_test(faces_that_coincide_leave_no_seam),
      cmocka_unit_test(a_solid_has_the_same_mesh_in_any_pose),
      cmocka_unit_test(what_is_too_thin_gets_a_warning),
      cmocka_unit_test(absurd_spacings_and_open_surfaces_are_refused))
