#include "src/rigid/geoms.h"
#include "src/rigid/model.h"
#include "tests/support/testing.h"

// The hull is given, since qhull takes seconds to find one so large.
static void a_hull_may_have_65535_vertices(void **state)
{
    (void)state;
    arena memory = {0};
    hull given = {.vertex_count = 65535};
    mesh_description mesh = {.origin = {.name = "ball"}, .quat = {1}, .hull = &given};
    geom_description geom = {.type = SHAPE_MESH};
    const rigid_description scene = {
        .meshes = &mesh, .mesh_count = 1, .geoms = &geom, .geom_count = 1};
    rigid_model model = {.scene = &scene};
    assert_int_equal(meshes_build(&model, &(load_report){.memory = &memory}), PB_OK);
    given.vertex_count++;
    assert_fails(meshes_build(&model, &(load_report){.memory = &memory, .error = &error}),
                 PB_ERROR_SCENE, "the hull of mesh 'ball' has 65536 vertices; the most is 65535");
    arena_free(&memory);
}

SUITE(rigid, cmocka_unit_test(a_hull_may_have_65535_vertices))
