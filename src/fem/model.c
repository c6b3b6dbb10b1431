#include "src/fem/model.h"

#include "src/fem/moduli.h"
#include "src/fem/support.h"
#include "src/fem/system.h"
#include "src/geometry/embedding.h"

// A vertex's contact is this much stiffer than its elements.
static const double CONTACT_STIFFENING = 100;

// For `auto`, a factorisation's operations over those of an iteration of PCG: up to the first it
// factors at once, as a linear body does up to the second, and beyond the third never.
static const double CHEAP_FACTOR = 20, LASTING_FACTOR = 600, DEAR_FACTOR = 20000;

static const element_kind *const kinds[FEM_KIND_COUNT] = {&solid_elements, &bar_elements,
                                                          &cloth_elements};

element_parameters body_parameters(const fem_body *body, double *parameters)
{
    element_parameters view = {.rest = parameters + body->vertices->rest,
                               .law = body->law.material ? &body->law : NULL,
                               .all = parameters};
    for (fem_property p = 0; p < FEM_PROPERTY_COUNT; p++) {
        const element_values *given = &body->description->properties[p];
        if (given->values) view.of[p] = parameters + body->properties[p];
        if (given->is_per_element) view.strides[p] = (size_t)fem_properties[p].width;
    }
    return view;
}

pb_status refuse_law_result(const fem_body *body, const char *result, const char *item,
                            size_t index, pb_error *error)
{
    return error_set(error, PB_ERROR_DIVERGED,
                     "the material \"%s\" gives no finite %s at %s %zu of '%s': check the "
                     "extension, its parameters and the substep",
                     body->law.material->name, result, item, index, fem_body_name(body));
}

// [N/m] about that of the stiffest element.
static double element_stiffness(const fem_body *body)
{
    const fem_body_description *given = body->description;
    const double edge = body->vertices->edge;
    element_parameters written = {0};
    for (fem_property p = 0; p < FEM_PROPERTY_COUNT; p++) {
        written.of[p] = (double *)given->properties[p].values;
        written.strides[p] = given->properties[p].is_per_element;
    }
    double most = 0;
    for (int e = 0; e < given->vertices.mesh.cell_count; e++) {
        const double young = written.of[FEM_YOUNG] ? *element_property(&written, FEM_YOUNG, e)
                                                   : moduli_of(&written, e).young;
        const double length = written.of[FEM_AREA] ? *element_property(&written, FEM_AREA, e) / edge
                              : written.of[FEM_THICKNESS]
                                  ? *element_property(&written, FEM_THICKNESS, e)
                                  : edge;
        most = larger(most, young * length);
    }
    return most;
}

static void declare_parameters(declaration *d, fem_body *body)
{
    const fem_body_description *given = body->description;
    const char *const *name = &given->vertices.origin.name;
    for (fem_property p = 0; p < FEM_PROPERTY_COUNT; p++) {
        if (!given->properties[p].values) continue;
        body->property_fields[p] = next_field(d);
        body->properties[p] = declare_property(
            d, &fem_properties[p], name, given->properties[p].values,
            given->properties[p].is_per_element ? given->vertices.mesh.cell_count : 0);
    }
    body->law = law_declare(d, given->law, name, given->vertices.mesh.cell_count);
    if (is_explicit(body)) return;
    body->usual_contact_stiffness = given->contact_stiffness > 0
                                        ? given->contact_stiffness
                                        : CONTACT_STIFFENING * element_stiffness(body);
    body->contact_stiffness = declare_field(d, (field_plan){"contact_stiffness",
                                                            "N/m",
                                                            PB_PARAMETER,
                                                            {1},
                                                            name,
                                                            0,
                                                            INFINITY,
                                                            &body->usual_contact_stiffness});
}

static void declare_outputs(declaration *d, fem_body *body)
{
    static const char *const measures[STRESS_COUNT] = {"stress", "kirchhoff", "piola", "von_mises"};
    const fem_body_description *given = body->description;
    const size_t count = given->vertices.mesh.cell_count;
    body->first_output = next_field(d);
    body->energy = declare_field(
        d, (field_plan){"energy", "J", PB_OUTPUT, {1}, .labels = &given->vertices.origin.name});
    for (stress_measure m = 0; m < STRESS_COUNT; m++) {
        const size_t side = m == STRESS_VON_MISES ? 0 : 3;
        body->stresses[m] = declare_field(
            d, (field_plan){measures[m], "Pa", PB_OUTPUT, {count, side, side}, .labels = NULL});
    }
    if (given->kind == FEM_BARS)
        body->tension =
            declare_field(d, (field_plan){"tension", "N", PB_OUTPUT, {count}, .labels = NULL});
    if (!given->skin) return;
    const size_t points = given->skin->surface.vertex_count;
    body->skin_field = next_field(d);
    body->skin =
        declare_field(d, (field_plan){"skin", "m", PB_OUTPUT, {points, 3}, .labels = NULL});
}

static double mesh_extent(const cell_mesh *mesh)
{
    vec3 lower = vec3_load(mesh->vertices), upper = lower;
    for (size_t i = 1; i < (size_t)mesh->vertex_count; i++) {
        const vec3 vertex = vec3_load(mesh->vertices + 3 * i);
        lower = wide_select(vertex < lower, vertex, lower);
        upper = wide_select(vertex > upper, vertex, upper);
    }
    return vec3_norm(upper - lower);
}

// Which method is faster depends on the stiffness and the substep. If PCG runs for as long as a
// factorisation would take, the solve takes at most twice as long as the better of them.
static void choose_patience(fem_body *body, double cost)
{
    if (cost <= CHEAP_FACTOR || cost > DEAR_FACTOR) return;
    body->patience = lround(120 + cost / 2); // dense blocks go faster, and small ones slower
    body->factors_constant_matrix = cost <= LASTING_FACTOR;
}

static pb_status plan_solves(fem_body *body, load_report *report)
{
    const fem_body_description *given = body->description;
    const uint8_t *held = body->vertices->held;
    bool factors = given->solver == FEM_CHOLMOD;
    if (factors && !sparse_has_cholmod())
        return report_error(report, given->vertices.origin,
                            "this build has no CHOLMOD: give '%s' solver=\"auto\"",
                            fem_body_name(body));
    if (given->solver == FEM_AUTOMATIC) {
        const double cost = sparse_factor_cost(&body->pattern, held);
        factors = cost <= DEAR_FACTOR;
        choose_patience(body, cost);
    }
    body->plan = sparse_plan_new(&body->pattern, held, factors ? SPARSE_CHOLMOD : SPARSE_PCG,
                                 report->memory);
    return body->plan ? PB_OK : error_no_memory(report->error);
}

static pb_status create_body(fem_model *model, const fem_body_description *given, declaration *d,
                             load_report *report)
{
    static const uint8_t meets[] = {
        [FEM_EXPLICIT] = MEETS_ALL, [FEM_IMPLICIT] = MEETS_LINKS_BY_TIES, [FEM_STATIC] = 0};
    fem_body *body = &model->bodies[model->vertices.body_count];
    vertex_body *vertices = &model->vertices.bodies[model->vertices.body_count];
    *vertices = (vertex_body){.description = &given->vertices,
                              .is_static = given->integrator == FEM_STATIC,
                              .meets = meets[given->integrator],
                              .margin = given->margin};
    TRY(vertex_body_declare(&model->vertices, d, report));
    *body = (fem_body){given, vertices, kinds[given->kind],
                       .extent = mesh_extent(&given->vertices.mesh)};
    if (given->group_count)
        body->activation = declare_field(d, (field_plan){"activation",
                                                         "1",
                                                         PB_INPUT,
                                                         {given->group_count},
                                                         given->group_names,
                                                         .start = given->activations});
    declare_parameters(d, body);
    declare_outputs(d, body);
    body->pattern = (sparse_pattern){vertices->count, 3, .is_symmetric = true};
    TRY(body->kind->create(given, report, &body->pattern, &body->layout));
    return is_explicit(body) ? PB_OK : plan_solves(body, report);
}

// So that an error has the body's file and line.
static pb_status try_body(const fem_body *body, double *parameters, load_report *report)
{
    pb_error error;
    const pb_status status = body_try(body, parameters, NULL, &error);
    if (status == PB_ERROR_MEMORY) return error_no_memory(report->error);
    if (status != PB_OK)
        return report_error(report, body->description->vertices.origin, "%s", error.message);
    return body->vertices->is_static ? check_support(body, report) : PB_OK;
}

pb_status fem_model_create(const fem_description *scene, load_report *report,
                           solver_model *declared)
{
    if (scene->body_count == 0) return PB_OK;
    arena *memory = report->memory;
    fem_model *model = ARENA_ZEROED(memory, fem_model, 1);
    if (!model) return error_no_memory(report->error);
    model->bodies = ARENA_ARRAY(memory, fem_body, scene->body_count);
    model->vertices.bodies = ARENA_ARRAY(memory, vertex_body, scene->body_count);
    if (memory->failed) return error_no_memory(report->error);
    *declared = (solver_model){.data = model};
    declaration d = {.memory = memory, .model = declared};
    for (int b = 0; b < scene->body_count; b++)
        TRY(create_body(model, &scene->bodies[b], &d, report));
    TRY(vertex_set_end(&model->vertices, &d, report));
    for (int b = 0; b < scene->body_count; b++)
        TRY(try_body(&model->bodies[b], declared->initial.of[PB_PARAMETER], report));
    return PB_OK;
}
