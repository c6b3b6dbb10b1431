#include "src/fem/system.h"

#include "src/fem/moduli.h"

static solve_space *space_new(const fem_body *body, arena *memory)
{
    const solve_space space = {.solver = sparse_solver_new(body->plan, memory),
                               .matrix =
                                   ARENA_ARRAY(memory, double, sparse_length(&body->pattern))};
    return space.solver ? arena_copy(memory, &space, sizeof space) : NULL;
}

fem_system *fem_system_new(const fem_model *model, arena *memory)
{
    const fem_system system = {model, vertex_system_new(&model->vertices, memory),
                               ARENA_ZEROED(memory, body_system, model->vertices.body_count)};
    for (int b = 0; system.bodies && b < model->vertices.body_count; b++) {
        const fem_body *body = &model->bodies[b];
        body_system *own = &system.bodies[b];
        own->body = body;
        own->elements = body->kind->instance_new(body->layout, memory);
        if (!is_explicit(body) && !(own->space = space_new(body, memory))) return NULL;
    }
    return memory->failed ? NULL : arena_copy(memory, &system, sizeof system);
}

// Of values that a property has: 1, or one for each element.
static int value_count(const fem_body *body, const element_parameters *parameters, fem_property p)
{
    if (!parameters->of[p]) return 0;
    return parameters->strides[p] ? body->description->vertices.mesh.cell_count : 1;
}

static pb_status refuse_value(const fem_body *body, const element_parameters *parameters,
                              fem_property p, int element, pb_error *error)
{
    return error_set(error, PB_ERROR_ARGUMENT, "%s.%s is %g at element %d: %s", fem_body_name(body),
                     fem_properties[p].name, *element_property(parameters, p, element), element,
                     fem_properties[p].remedy);
}

// What the fields' bounds let through.
static pb_status check_material(const fem_body *body, const element_parameters *parameters,
                                pb_error *error)
{
    static const fem_property positive[] = {FEM_DENSITY, FEM_YOUNG,     FEM_MU,  FEM_BULK,
                                            FEM_SHEAR,   FEM_THICKNESS, FEM_AREA};
    for (size_t k = 0; k < sizeof positive / sizeof *positive; k++)
        for (int e = 0; e < value_count(body, parameters, positive[k]); e++)
            if (!(*element_property(parameters, positive[k], e) > 0))
                return refuse_value(body, parameters, positive[k], e, error);
    const int lambdas = value_count(body, parameters, FEM_LAMBDA);
    const int mus = value_count(body, parameters, FEM_MU);
    for (int e = 0; e < lambdas || e < mus; e++) {
        const moduli own = moduli_of(parameters, e);
        if (!(3 * own.lambda + 2 * own.mu > 0))
            return refuse_value(body, parameters, FEM_LAMBDA, e, error);
    }
    return PB_OK;
}

static pb_status prepare_body(body_system *own, double *values, double *masses, pb_error *error)
{
    const fem_body *body = own->body;
    const element_parameters parameters = body_parameters(body, values);
    TRY(check_material(body, &parameters, error));
    own->needs_previous = has_implicit_hinges(body->description);
    for (int e = 0; e < value_count(body, &parameters, FEM_DAMPING_BETA); e++)
        own->needs_previous |= *element_property(&parameters, FEM_DAMPING_BETA, e) > 0;
    own->needs_previous &= !body->vertices->is_static;
    if (own->space) own->space->is_constant = false;
    memset(masses, 0, sizeof *masses * (size_t)body->vertices->count);
    return body->kind->prepare(own->elements, &parameters, masses, error);
}

pb_status fem_system_prepare(const fem_system *system, const solver_context *context)
{
    const vertex_set *set = &system->model->vertices;
    for (int b = 0; b < set->body_count; b++)
        TRY(prepare_body(&system->bodies[b], context->values.of[PB_PARAMETER],
                         system->vertices.masses + set->bodies[b].first, context->error));
    return vertex_system_prepare(&system->vertices, context);
}

pb_status body_try(const fem_body *body, double *parameters, double *stable, pb_error *error)
{
    arena memory = {0};
    body_system own = {body, .elements = body->kind->instance_new(body->layout, &memory)};
    double *masses = ARENA_ARRAY(&memory, double, body->vertices->count);
    pb_status status = memory.failed ? PB_OK : prepare_body(&own, parameters, masses, error);
    if (stable && status == PB_OK && !memory.failed)
        *stable = body->kind->stable_substep(own.elements, masses, &memory);
    if (memory.failed) status = error_no_memory(error);
    arena_free(&memory);
    return status;
}
