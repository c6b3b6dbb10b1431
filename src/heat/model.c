#include "src/heat/model.h"

#include "src/base/declare.h"
#include "src/heat/properties.h"

// In iterations of PCG, what a factor may cost. Its dense kernels are fast, and it serves every
// step and its adjoint, of which a steady body has few.
#define STEADY_FACTOR 1500
#define TRANSIENT_FACTOR 1e4

// A field of one number, which its entity's name labels.
static field_plan single(const char *name, const char *unit, pb_role role, const origin *entity)
{
    return (field_plan){name, unit, role, {1}, .labels = &entity->name};
}

static size_t declare_amount(declaration *d, field_plan plan, const double *start)
{
    plan.upper = INFINITY;
    plan.start = start;
    return declare_field(d, plan);
}

static size_t declare_value(const heat_body *body, const heat_term_description *own, declaration *d)
{
    const char *const *words = heat_term_values[own->kind];
    field_plan plan = single(words[0], words[1], PB_INPUT, &own->origin);
    plan.start = own->value.values;
    if (own->value.spread == HEAT_BY_NODE) {
        plan.shape[0] = own->node_count;
        plan.labels = labels_of_numbers(own->nodes, own->node_count, d->memory);
    } else if (own->value.spread == HEAT_BY_ELEMENT) {
        const bool has_facets = own->patch.kind.type != body->elements->kind.type;
        plan.shape[0] = own->patch.count;
        plan.labels =
            has_facets ? NULL : labels_of_numbers(own->patch.owners, own->patch.count, d->memory);
    }
    return declare_field(d, plan);
}

static void declare_term(const heat_body *body, heat_term *term, declaration *d)
{
    const heat_term_description *own = term->description;
    d->prefix = own->origin.name;
    term->value = declare_value(body, own, d);
    if (own->kind == HEAT_SPOT) {
        term->centre = declare_field(
            d, (field_plan){"centre", "m", PB_INPUT, {3}, AXIS_LABELS, .start = own->centre});
        term->width = declare_amount(d, single("width", "m", PB_INPUT, &own->origin), &own->width);
    }
    if (own->kind == HEAT_CONVECTION)
        term->coefficient = declare_amount(
            d, single("coefficient", "W/(m^2 K)", PB_PARAMETER, &own->origin), &own->coefficient);
    term->flow = declare_field(d, single("flow", "W", PB_STATE, &own->origin));
}

static void declare_parameters(heat_body *body, declaration *d)
{
    const heat_body_description *own = body->description;
    body->rest = declare_field(
        d,
        (field_plan){
            "rest", "m", PB_PARAMETER, {body->node_count, 3}, .start = own->mesh.linear.vertices});
    for (int k = 0; k < HEAT_PROPERTY_COUNT; k++) {
        const heat_values *given = &own->properties[k];
        const int count = given->spread == HEAT_BY_NODE ? body->node_count : body->elements->count;
        if (given->values)
            body->properties[k] =
                declare_property(d, &heat_properties[k], &own->origin.name, given->values,
                                 given->spread == HEAT_UNIFORM ? 0 : count);
    }
}

static void declare_outputs(heat_body *body, declaration *d)
{
    const heat_body_description *own = body->description;
    const char **names = ARENA_ARRAY(d->memory, const char *, own->probe_count);
    for (int p = 0; names && p < own->probe_count; p++) names[p] = own->probes[p].origin.name;
    const field_plan plans[HEAT_OUTPUT_COUNT] = {
        [HEAT_STORED] = single("heat", "J", PB_OUTPUT, &own->origin),
        [HEAT_MEAN] = single("mean_temperature", "K", PB_OUTPUT, &own->origin),
        [HEAT_FLUXES] = {"flux", "W/m^2", PB_OUTPUT, .shape = {body->elements->count, 3}},
        [HEAT_PROBES] = {"probes", "K", PB_OUTPUT, .shape = {own->probe_count}, .labels = names},
        [HEAT_ADVECTED] = {
            "advected", "W", PB_OUTPUT, {body->is_advected}, .labels = &own->origin.name}};
    for (int k = 0; k < HEAT_OUTPUT_COUNT; k++) {
        body->output_fields[k] = plans[k].shape[0] ? next_field(d) : -1;
        if (plans[k].shape[0]) body->outputs[k] = declare_field(d, plans[k]);
    }
}

static int *find_slots(const heat_term_description *own, int *places, arena *memory)
{
    const size_t length = (size_t)own->patch.count * (size_t)element_nodes(own->patch.kind);
    int *slots = ARENA_ARRAY(memory, int, length);
    for (int i = 0; i < own->node_count; i++) places[own->nodes[i]] = i;
    for (size_t i = 0; slots && i < length; i++) slots[i] = places[own->patch.nodes[i]];
    return slots;
}

// `places` has room for a number for each node.
static heat_term term_new(const heat_term_description *own, int *places, arena *memory)
{
    heat_term term = {.description = own};
    if (own->kind == HEAT_FIXED) return term;
    const bool is_nodal = own->value.spread == HEAT_BY_NODE;
    term.rule = quadrature_make(own->rule, element_domain(own->patch.kind), memory);
    term.columns = own->kind == HEAT_SPOT                     ? term.rule.count
                   : is_nodal || own->kind == HEAT_CONVECTION ? element_nodes(own->patch.kind)
                                                              : 1;
    term.slots = find_slots(own, places, memory);
    return term;
}

static void declare_body(heat_body *body, declaration *d, arena *scratch)
{
    const heat_body_description *own = body->description;
    d->prefix = own->origin.name;
    body->first_field = next_field(d);
    body->temperature =
        declare_field(d, (field_plan){"temperature", "K", PB_STATE, .shape = {body->node_count}});
    declare_parameters(body, d);
    declare_outputs(body, d);
    body->terms = ARENA_ZEROED(d->memory, heat_term, own->term_count);
    body->first_input = d->model->lengths[PB_INPUT];
    int *places = ARENA_ARRAY(scratch, int, body->node_count);
    for (int t = 0; places && body->terms && t < own->term_count; t++) {
        body->terms[t] = term_new(&own->terms[t], places, d->memory);
        declare_term(body, &body->terms[t], d);
    }
    body->input_count = d->model->lengths[PB_INPUT] - body->first_input;
    body->field_count = next_field(d) - body->first_field;
}

// Lists the fixed nodes, and marks them. NULL if there is no memory.
static uint8_t *fix_nodes(heat_body *body, arena *memory)
{
    uint8_t *held = ARENA_ZEROED(memory, uint8_t, body->node_count);
    for (int t = body->description->term_count - 1; held && t >= 0; t--) {
        const heat_term_description *own = body->terms[t].description;
        for (int i = 0; own->kind == HEAT_FIXED && i < own->node_count; i++) {
            if (held[own->nodes[i]]) continue;
            held[own->nodes[i]] = 1;
            body->fixed = arena_extend(memory, body->fixed, body->fixed_count, sizeof(fixed_node));
            if (!body->fixed) return NULL;
            body->fixed[body->fixed_count++] = (fixed_node){
                own->nodes[i], t, body->terms[t].value + (own->value.spread ? (size_t)i : 0)};
        }
    }
    return held;
}

static sparse_method choose_method(const heat_body *body, const uint8_t *held)
{
    const heat_linear_solver asked = body->description->solver;
    if (asked != HEAT_AUTOMATIC) return asked == HEAT_CHOLMOD ? SPARSE_CHOLMOD : SPARSE_PCG;
    if (body->is_advected) return SPARSE_PCG;
    const double worth = body->is_steady ? STEADY_FACTOR : TRANSIENT_FACTOR;
    return sparse_factor_cost(&body->solved, held) < worth ? SPARSE_CHOLMOD : SPARSE_PCG;
}

// False if there is no memory.
static bool lay_out_matrices(heat_body *body, arena *memory)
{
    const element_list *list = body->elements;
    const clique_list cliques = {list->nodes, element_nodes(list->kind), list->count};
    sparse_pattern *pattern = &body->pattern;
    *pattern = (sparse_pattern){.node_count = body->node_count, .width = 1};
    if (!sparse_pattern_fill(pattern, &cliques, 1, memory)) return false;
    body->solved = *pattern;
    body->solved.is_symmetric = !body->is_advected;
    if (!body->is_advected && !sparse_pattern_fill(&body->solved, &cliques, 1, memory))
        return false;
    int *mirrors = ARENA_ARRAY(memory, int, sparse_length(pattern));
    const uint8_t *held = fix_nodes(body, memory);
    if (!mirrors || !held) return false;
    for (int row = 0; row < body->node_count; row++)
        for (int entry = pattern->starts[row]; entry < pattern->starts[row + 1]; entry++)
            mirrors[entry] = sparse_entry(pattern, pattern->columns[entry], row);
    body->mirrors = mirrors;
    body->plan = sparse_plan_new(&body->solved, held, choose_method(body, held), memory);
    return body->plan != NULL;
}

// A point on a curved surface is a little outside the mesh.
static pb_status place_probes(heat_body *body, load_report *report)
{
    const heat_body_description *own = body->description;
    body->probes = ARENA_ARRAY(report->memory, heat_probe, own->probe_count);
    if (!body->probes) return error_no_memory(report->error);
    for (int p = 0; p < own->probe_count; p++) {
        const origin where = own->probes[p].origin;
        double size;
        const double gap =
            heat_locate(&own->mesh, vec3_load(own->probes[p].pos), &body->probes[p], &size);
        if (!(gap <= size / 4))
            return report_error(report, where, "probe '%s' is outside '%s', by %.3g m", where.name,
                                heat_name(body), gap);
        if (gap > 1e-6 * size)
            TRY(report_warning(report, where,
                               "probe '%s' is %.3g m outside '%s', and was moved into element %d",
                               where.name, gap, heat_name(body), body->probes[p].element));
    }
    return PB_OK;
}

static pb_status complete_body(heat_body *body, const solver_model *declared, arena *scratch,
                               load_report *report)
{
    const heat_body_description *own = body->description;
    const field_values *initial = &declared->initial;
    body->fields = declared->fields;
    if (!lay_out_matrices(body, report->memory)) return error_no_memory(report->error);
    pb_error error;
    const pb_status status = heat_check_body(body, initial->of[PB_PARAMETER], scratch, &error);
    if (status == PB_ERROR_MEMORY) return error_no_memory(report->error);
    if (status != PB_OK) return report_error(report, own->origin, "%s", error.message);

    double *temperature = initial->of[PB_STATE] + body->temperature;
    for (int i = 0; i < body->node_count; i++)
        temperature[i] = own->temperature.values[own->temperature.spread ? i : 0];
    for (const fixed_node *f = body->fixed; f && f < body->fixed + body->fixed_count; f++)
        temperature[f->node] = initial->of[PB_INPUT][f->value];
    return place_probes(body, report);
}

static heat_body body_new(const heat_body_description *own, arena *memory)
{
    const element_type kind = own->mesh.elements.kind;
    const quadrature_choice exact = {.family = QUADRATURE_SIMPLEX, .order = 2 * kind.order};
    return (heat_body){.description = own,
                       .elements = &own->mesh.elements,
                       .node_count = own->mesh.linear.vertex_count,
                       .is_steady = own->integrator == HEAT_STEADY,
                       .is_advected = own->properties[HEAT_VELOCITY].values != NULL,
                       .theta = own->integrator == HEAT_CRANK_NICOLSON ? 0.5 : 1,
                       .rule = quadrature_make(exact, element_domain(kind), memory)};
}

pb_status heat_model_create(const void *description, double substep, load_report *report,
                            solver_model *declared)
{
    (void)substep;
    const heat_description *scene = description;
    *declared = (solver_model){0};
    if (!scene->body_count) return PB_OK;
    arena *memory = report->memory, scratch = {0};
    heat_model *model = ARENA_ARRAY(memory, heat_model, 1);
    heat_body *bodies = ARENA_ARRAY(memory, heat_body, scene->body_count);
    if (!model || !bodies) return error_no_memory(report->error);
    declared->data = model;
    declaration d = {.memory = memory, .model = declared};
    *model = (heat_model){bodies, scene->body_count, scene->timestep, declare_hidden_state(&d, 1)};
    for (int b = 0; b < model->body_count; b++) {
        bodies[b] = body_new(&scene->bodies[b], memory);
        declare_body(&bodies[b], &d, &scratch);
    }
    pb_status status =
        declaration_end(&d) && !scratch.failed ? PB_OK : error_no_memory(report->error);
    for (int b = 0; status == PB_OK && b < model->body_count; b++)
        status = complete_body(&bodies[b], declared, &scratch, report);
    arena_free(&scratch);
    return status;
}
