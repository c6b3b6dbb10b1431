#include "tests/fem/solid/recipes.h"

#include "src/geometry/meshing/lattice.h"

recipe recipe_numbered(int number)
{
    static const fem_property pairs[] = {FEM_YOUNG, FEM_LAMBDA, FEM_BULK};
    const int model = number % 3, shape = number / 3 % 3, variant = number / 9;
    return (recipe){.model = (elastic_model)model,
                    .plane = shape ? (model + shape + variant) % 3 : NO_PLANE,
                    .is_plane_stress = shape == 2,
                    .has_muscles = variant,
                    .is_mixed = (model + shape + variant) % 2,
                    .moduli = pairs[(model + 2 * shape + variant) % 3],
                    .beta = 0.3,
                    .jitter = 0.15};
}

static cell_mesh make_mesh(const recipe *r, random_stream *stream, arena *memory)
{
    lattice wanted = {.type = r->plane == NO_PLANE ? CELL_TETRAHEDRON : CELL_TRIANGLE};
    for (int axis = 0; axis < 3; axis++) {
        const int usual = r->plane != NO_PLANE && axis == plane_axis(r->plane, 0) ? 3 : 1;
        wanted.counts[axis] = axis == r->plane ? 0 : r->counts[axis] ? r->counts[axis] : usual;
        wanted.upper[axis] = wanted.counts[axis];
    }
    cell_mesh mesh;
    assert_ok(lattice_mesh(&wanted, memory, &mesh, &error));
    for (int i = 0; i < 3 * mesh.vertex_count; i++)
        mesh.vertices[i] += random_between(stream, -r->jitter, r->jitter);
    return mesh;
}

static void give_properties(specimen *s, const recipe *r)
{
    const double usual[] = {[FEM_YOUNG] = YOUNG,
                            [FEM_POISSON] = 0.3,
                            [FEM_LAMBDA] = LAMBDA,
                            [FEM_MU] = MU,
                            [FEM_BULK] = LAMBDA + 2 * MU / 3,
                            [FEM_SHEAR] = MU};
    const double spread = r->is_mixed ? 0.3 : 0;
    const fem_property first = r->moduli ? r->moduli : FEM_YOUNG;
    specimen_give(s, first, usual[first], spread);
    specimen_give(s, first + 1, usual[first + 1], spread);
    specimen_give(s, FEM_DENSITY, DENSITY, spread);
    specimen_give(s, FEM_DAMPING_BETA, r->beta, spread);
    if (r->plane != NO_PLANE) specimen_give(s, FEM_THICKNESS, THICKNESS, spread);
    if (!r->has_muscles) return;
    specimen_give(s, FEM_FIBRE, 0.4, spread);
    int *groups = ARENA_ARRAY(&s->memory, int, s->element_count);
    require(groups, "out of memory");
    for (int element = 0; element < s->element_count; element++)
        groups[element] = (element + 1) % 3 - 1;
    s->body.groups = groups, s->body.group_count = GROUPS;
}

void specimen_open(specimen *s, recipe made_of)
{
    specimen_start(s, &solid_elements, &solid_adjoint, 7);
    specimen_take_mesh(s, make_mesh(&made_of, &s->stream, &s->memory), made_of.plane);
    s->body.model = made_of.model;
    s->body.is_plane_stress = made_of.is_plane_stress;
    give_properties(s, &made_of);
    assert_ok(specimen_create(s, &error));
}
