#include "tests/fem/specimen.h"

static void *take(arena *memory, size_t bytes)
{
    void *taken = arena_take_zeroed(memory, bytes);
    require(taken, "out of memory");
    return taken;
}

void specimen_start(specimen *s, const element_kind *kind, const element_adjoint *adjoint,
                    uint64_t seed)
{
    *s = (specimen){kind, adjoint, .stream = {seed}, .is_damped = true};
    s->body.vertices.origin = (origin){"piece", "scene.xml", 7};
    s->body.integrator = FEM_IMPLICIT;
}

void specimen_take_mesh(specimen *s, cell_mesh mesh, int plane)
{
    s->body.vertices.mesh = mesh, s->body.vertices.plane = plane;
    s->vertex_count = mesh.vertex_count, s->element_count = mesh.cell_count;
}

void specimen_give(specimen *s, fem_property property, double value, double spread)
{
    const int width = fem_properties[property].width;
    const int count = width * (spread > 0 ? s->element_count : 1);
    double *values = take(&s->memory, sizeof(double) * (size_t)count);
    for (int i = 0; i < count; i++)
        values[i] = value * (1 + i % width) *
                    (spread > 0 ? random_between(&s->stream, 1 - spread, 1 + spread) : 1);
    s->body.properties[property] = (element_values){values, spread > 0};
}

static size_t property_length(const specimen *s, int property)
{
    const element_values *given = &s->body.properties[property];
    return given->values ? (size_t)fem_properties[property].width *
                               (size_t)(given->is_per_element ? s->element_count : 1)
                         : 0;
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

static void make_values(specimen *s)
{
    const size_t count = 3 * (size_t)s->vertex_count;
    s->length = 3 * count + GROUPS;
    for (int p = 0; p < FEM_PROPERTY_COUNT; p++) s->length += property_length(s, p);
    s->values = specimen_view(s, take(&s->memory, sizeof(double) * s->length));
    for (size_t copy = 0; copy < 3; copy++)
        numbers_copy(s->values.all + count * copy, s->body.vertices.mesh.vertices, count);
    for (int p = 0; p < FEM_PROPERTY_COUNT; p++)
        numbers_copy(s->values.parameters.of[p], s->body.properties[p].values,
                     property_length(s, p));
}

pb_status specimen_create(specimen *s, pb_error *error)
{
    if (!s->values.all) make_values(s);
    TRY(s->kind->create(&s->body, &(load_report){&s->memory, .error = error}, &s->pattern,
                        &s->layout));
    s->instance = s->kind->instance_new(s->layout, &s->memory);
    require(s->instance, "out of memory");
    s->pass = s->adjoint->create(s->instance, &s->memory);
    require(s->pass, "out of memory");
    return specimen_prepare(s, error);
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
    s->state = (element_state){
        positions, s->is_damped ? previous : NULL, SUBSTEP, s->values.activations, 1, &s->scratch};
    s->masses = take(&s->scratch, sizeof(double) * (size_t)s->vertex_count);
    return s->kind->prepare(s->instance, &s->values.parameters, s->masses, error);
}

void specimen_deform(specimen *s, const double f[9])
{
    for (int i = 0; i < 3 * s->vertex_count; i++)
        s->values.positions[i] =
            vec3_dot(vec3_load(f + i % 3 * 3), vec3_load(s->values.parameters.rest + i / 3 * 3));
    numbers_copy(s->values.previous, s->values.positions, 3 * (size_t)s->vertex_count);
    assert_ok(specimen_prepare(s, &error));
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
    s->kind->evaluate(s->instance, &s->state, gradient, potential);
    return gradient;
}

double *specimen_hessian(specimen *s, bool is_clamped)
{
    const size_t size = 3 * (size_t)s->vertex_count;
    double *blocks = take(&s->scratch, sizeof(double) * sparse_length(&s->pattern));
    double *dense = take(&s->scratch, sizeof(double) * size * size);
    s->kind->add_hessian(s->instance, &s->state, is_clamped, blocks);
    for (int row = 0; row < s->vertex_count; row++)
        for (int entry = s->pattern.starts[row]; entry < s->pattern.starts[row + 1]; entry++)
            for (int k = 0; k < 9; k++) {
                const size_t i = 3 * row + k / 3, j = 3 * s->pattern.columns[entry] + k % 3;
                dense[i * size + j] = blocks[9 * entry + k];
                if (s->pattern.columns[entry] != row) dense[j * size + i] = dense[i * size + j];
            }
    return dense;
}

element_stresses specimen_stresses(specimen *s)
{
    element_stresses stresses = {.tensions =
                                     take(&s->scratch, sizeof(double) * (size_t)s->element_count)};
    for (int which = 0; which < STRESS_COUNT; which++)
        stresses.of[which] = take(&s->scratch, sizeof(double) * 9 * (size_t)s->element_count);
    s->kind->stresses(s->instance, &s->state, &stresses);
    return stresses;
}
