#include "tests/fem/solid/specimen.h"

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

static void *take(arena *memory, size_t bytes)
{
    void *taken = arena_take_zeroed(memory, bytes);
    require(taken, "out of memory");
    return taken;
}

static void make_mesh(specimen *s, const recipe *r)
{
    lattice wanted = {.type = r->plane == NO_PLANE ? CELL_TETRAHEDRON : CELL_TRIANGLE};
    for (int axis = 0; axis < 3; axis++) {
        const int usual = r->plane != NO_PLANE && axis == plane_axis(r->plane, 0) ? 3 : 1;
        wanted.counts[axis] = axis == r->plane ? 0 : r->counts[axis] ? r->counts[axis] : usual;
        wanted.upper[axis] = wanted.counts[axis];
    }
    cell_mesh *mesh = &s->body.vertices.mesh;
    assert_ok(lattice_mesh(&wanted, &s->memory, mesh, &error));
    s->vertex_count = mesh->vertex_count, s->element_count = mesh->cell_count;
    for (int i = 0; i < 3 * s->vertex_count; i++)
        mesh->vertices[i] += random_between(&s->stream, -r->jitter, r->jitter);
}

static size_t property_length(const specimen *s, int property)
{
    const element_values *given = &s->body.properties[property];
    return given->values ? (size_t)fem_properties[property].width *
                               (size_t)(given->is_per_element ? s->element_count : 1)
                         : 0;
}

static void give(specimen *s, const recipe *r, int property, double usual)
{
    const int width = fem_properties[property].width;
    const int count = width * (r->is_mixed ? s->element_count : 1);
    double *values = take(&s->memory, sizeof(double) * (size_t)count);
    for (int i = 0; i < count; i++)
        values[i] =
            usual * (1 + i % width) * (r->is_mixed ? random_between(&s->stream, 0.7, 1.3) : 1);
    s->body.properties[property] = (element_values){values, r->is_mixed};
    s->length += (size_t)count;
}

static void give_properties(specimen *s, const recipe *r)
{
    const double usual[] = {[FEM_YOUNG] = YOUNG,
                            [FEM_POISSON] = 0.3,
                            [FEM_LAMBDA] = LAMBDA,
                            [FEM_MU] = MU,
                            [FEM_BULK] = LAMBDA + 2 * MU / 3,
                            [FEM_SHEAR] = MU};
    const int first = r->moduli ? (int)r->moduli : FEM_YOUNG;
    give(s, r, first, usual[first]), give(s, r, first + 1, usual[first + 1]);
    give(s, r, FEM_DENSITY, DENSITY), give(s, r, FEM_DAMPING_BETA, r->beta);
    if (r->plane != NO_PLANE) give(s, r, FEM_THICKNESS, THICKNESS);
    if (!r->has_muscles) return;
    give(s, r, FEM_FIBRE, 0.4);
    int *groups = take(&s->memory, sizeof(int) * (size_t)s->element_count);
    for (int element = 0; element < s->element_count; element++)
        groups[element] = (element + 1) % 3 - 1;
    s->body.groups = groups, s->body.group_count = GROUPS;
}

specimen_values specimen_view(const specimen *s, double *all)
{
    const size_t count = 3 * (size_t)s->vertex_count;
    specimen_values view = {all, all, all + count, all + 3 * count, {.rest = all + 2 * count}};
    double *next = view.activations + GROUPS;
    for (int p = 0; p < FEM_PROPERTY_COUNT; next += property_length(s, p++)) {
        if (!s->body.properties[p].values) continue;
        view.parameters.of[p] = next;
        view.parameters.strides[p] =
            s->body.properties[p].is_per_element ? (size_t)fem_properties[p].width : 0;
    }
    return view;
}

void specimen_create(specimen *s)
{
    assert_ok(solid_elements.create(&s->body, &(load_report){&s->memory, .error = &error},
                                    &s->pattern, &s->layout));
    s->instance = solid_elements.instance_new(s->layout, &s->memory);
    require(s->instance, "out of memory");
    s->pass = solid_adjoint.create(s->instance, &s->memory);
    require(s->pass, "out of memory");
}

void specimen_open(specimen *s, recipe made_of)
{
    *s = (specimen){.stream = {7},
                    .body = {.vertices = {.origin = {.name = "block"}, .plane = made_of.plane},
                             .model = made_of.model,
                             .is_plane_stress = made_of.is_plane_stress,
                             .integrator = FEM_IMPLICIT}};
    make_mesh(s, &made_of);
    s->length = 9 * (size_t)s->vertex_count + GROUPS;
    give_properties(s, &made_of);
    s->values = specimen_view(s, take(&s->memory, sizeof(double) * s->length));
    for (int copy = 0; copy < 3; copy++)
        numbers_copy(s->values.all + 3 * s->vertex_count * copy, s->body.vertices.mesh.vertices,
                     3 * (size_t)s->vertex_count);
    for (int p = 0; p < FEM_PROPERTY_COUNT; p++)
        if (s->body.properties[p].values)
            numbers_copy(s->values.parameters.of[p], s->body.properties[p].values,
                         property_length(s, p));
    specimen_create(s);
    assert_ok(specimen_prepare(s, &error));
}

void specimen_close(specimen *s)
{
    arena_free(&s->memory), arena_free(&s->scratch);
}

vec3 *specimen_vectors(specimen *s)
{
    return take(&s->scratch, sizeof(vec3) * (size_t)s->vertex_count);
}

pb_status specimen_prepare(specimen *s, pb_error *error)
{
    arena_clear(&s->scratch);
    vec3 *positions = specimen_vectors(s), *previous = specimen_vectors(s);
    for (int vertex = 0; vertex < s->vertex_count; vertex++) {
        positions[vertex] = vec3_load(s->values.positions + 3 * vertex);
        previous[vertex] = vec3_load(s->values.previous + 3 * vertex);
    }
    s->state = (element_state){positions, previous, SUBSTEP, s->values.activations, 1, &s->scratch};
    s->masses = take(&s->scratch, sizeof(double) * (size_t)s->vertex_count);
    return solid_elements.prepare(s->instance, &s->values.parameters, s->masses, error);
}

void specimen_stop(specimen *s)
{
    numbers_copy(s->values.previous, s->values.positions, 3 * (size_t)s->vertex_count);
    assert_ok(specimen_prepare(s, &error));
}

void specimen_deform(specimen *s, const double f[9])
{
    for (int i = 0; i < 3 * s->vertex_count; i++)
        s->values.positions[i] =
            vec3_dot(vec3_load(f + i % 3 * 3), vec3_load(s->values.parameters.rest + i / 3 * 3));
    specimen_stop(s);
}

void specimen_shake(specimen *s, double size)
{
    for (int i = 0; i < 6 * s->vertex_count; i++)
        s->values.all[i] += random_between(&s->stream, -size, size);
    s->values.activations[0] += size, s->values.activations[1] -= size / 2;
    assert_ok(specimen_prepare(s, &error));
}

vec3 *specimen_gradient(specimen *s, double *potential)
{
    vec3 *gradient = specimen_vectors(s);
    solid_elements.evaluate(s->instance, &s->state, gradient, potential);
    return gradient;
}

double *specimen_hessian(specimen *s, bool is_clamped)
{
    const size_t size = 3 * (size_t)s->vertex_count;
    double *blocks = take(&s->scratch, sizeof(double) * sparse_length(&s->pattern));
    double *dense = take(&s->scratch, sizeof(double) * size * size);
    solid_elements.add_hessian(s->instance, &s->state, is_clamped, blocks);
    for (int row = 0; row < s->vertex_count; row++)
        for (int entry = s->pattern.starts[row]; entry < s->pattern.starts[row + 1]; entry++)
            for (int k = 0; k < 9; k++) {
                const size_t i = 3 * row + k / 3, j = 3 * s->pattern.columns[entry] + k % 3;
                dense[i * size + j] = dense[j * size + i] = blocks[9 * entry + k];
            }
    return dense;
}

element_stresses specimen_stresses(specimen *s)
{
    element_stresses stresses = {0};
    for (int which = 0; which < STRESS_COUNT; which++)
        stresses.of[which] = take(&s->scratch, sizeof(double) * 9 * (size_t)s->element_count);
    solid_elements.stresses(s->instance, &s->state, &stresses);
    return stresses;
}

element_wants specimen_wants_all(void)
{
    element_wants wants = {.rest = true};
    for (int property = 0; property < FEM_PROPERTY_COUNT; property++) wants.of[property] = true;
    return wants;
}
