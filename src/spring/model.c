#include "src/spring/model.h"

const property_info spring_properties[SPRING_PROPERTY_COUNT] = {
    [SPRING_STIFFNESS] = {"stiffness", "N/m", 1, 0, INFINITY,
                          .remedy = "give the force per metre of stretch"},
    [SPRING_DAMPING] = {"damping", "N s/m", 1, 0, INFINITY, .remedy = "give 0 for no damping"},
    [SPRING_REST_LENGTH] = {"rest_length", "m", 1, 0, INFINITY,
                            .remedy = "leave it out for the distance between the ends"},
    [SPRING_MASS] = {"mass", "kg", 1, 0, INFINITY, .remedy = "give the mass of one vertex"},
};

static void declare_fields(network *net, declaration *d)
{
    const network_description *given = net->description;
    const char *const *name = &given->vertices.origin.name;
    const size_t springs = (size_t)given->vertices.mesh.cell_count;
    for (spring_property p = 0; p < SPRING_PROPERTY_COUNT; p++) {
        const network_values *values = &given->properties[p];
        const int count = p == SPRING_MASS ? net->body->count : (int)springs;
        net->properties[p] = declare_property(d, &spring_properties[p], name, values->numbers,
                                              values->is_each ? count : 0);
    }
    net->energy_field = next_field(d);
    net->energy = declare_field(d, (field_plan){"energy", "J", PB_OUTPUT, {1}, .labels = name});
    net->tension =
        declare_field(d, (field_plan){"tension", "N", PB_OUTPUT, {springs}, .labels = NULL});
}

static pb_status measure_springs(network *net, load_report *report)
{
    const vertex_body_description *given = &net->description->vertices;
    double *lengths = ARENA_ARRAY(report->memory, double, given->mesh.cell_count);
    if (!lengths) return error_no_memory(report->error);
    net->axes = vec3_make(1, 1, 1) - vec3_unit(given->plane);
    for (int i = 0; i < given->mesh.cell_count; i++) {
        const int *ends = spring_ends(net, i);
        lengths[i] = vec3_norm(spring_span(net, given->mesh.vertices, i));
        if (!(lengths[i] > 0))
            return report_error(report, given->origin,
                                "spring %d of '%s' joins the vertices %d and %d, which coincide: "
                                "move them apart, or make them one",
                                i, given->origin.name, ends[0], ends[1]);
    }
    net->lengths = lengths;
    return PB_OK;
}

static bool list_links(network *net, const clique_list *springs, arena *memory)
{
    int *starts = ARENA_ZEROED(memory, int, net->body->count + 2);
    int *links = ARENA_ARRAY(memory, int, 2 * springs->count);
    if (!starts || !links) return false;
    for (int k = 0; k < 2 * springs->count; k++) starts[springs->nodes[k] + 2]++;
    for (int i = 0; i < net->body->count; i++) starts[i + 2] += starts[i + 1];
    for (int k = 0; k < 2 * springs->count; k++) links[starts[springs->nodes[k] + 1]++] = k / 2;
    net->link_starts = starts;
    net->links = links;
    return true;
}

static bool plan_solves(network *net, const clique_list *springs, arena *memory)
{
    net->pattern = (sparse_pattern){net->body->count, 3, .is_symmetric = true};
    int *entries = ARENA_ARRAY(memory, int, springs->count);
    if (!entries || !sparse_pattern_fill(&net->pattern, springs, 1, memory)) return false;
    for (size_t slot = 0; slot < (size_t)springs->count; slot++) {
        const int a = net->order.corners[2 * slot], b = net->order.corners[2 * slot + 1];
        entries[slot] = sparse_entry(&net->pattern, a < b ? a : b, a < b ? b : a);
    }
    net->entries = entries;
    net->plan = sparse_plan_new(&net->pattern, net->body->held, net->description->solver, memory);
    return net->plan != NULL;
}

static pb_status add_network(spring_model *model, const network_description *given, declaration *d,
                             load_report *report)
{
    vertex_body *body = &model->set.bodies[model->set.body_count];
    network *net = &model->networks[model->set.body_count];
    *body = (vertex_body){&given->vertices, .lag = given->is_symplectic ? 0 : 1 - given->beta,
                          .meets = MEETS_ALL};
    *net = (network){given, .body = body};
    if (is_implicit(net)) body->meets = MEETS_PRESCRIBED | MEETS_LINKS_BY_TIES;
    TRY(vertex_body_declare(&model->set, d, report));
    TRY(measure_springs(net, report));
    declare_fields(net, d);
    const cell_mesh *mesh = &given->vertices.mesh;
    const clique_list springs = {mesh->cells, 2, mesh->cell_count};
    if (!cell_order_fill(&net->order, springs, mesh->vertices, mesh->vertex_count, d->memory) ||
        !list_links(net, &springs, d->memory) ||
        (is_implicit(net) && !plan_solves(net, &springs, d->memory)))
        return error_no_memory(report->error);
    return PB_OK;
}

pb_status spring_model_create(const spring_description *given, load_report *report,
                              solver_model *declared)
{
    if (given->body_count == 0) return PB_OK;
    arena *memory = report->memory;
    spring_model *model = ARENA_ZEROED(memory, spring_model, 1);
    if (!model) return error_no_memory(report->error);
    model->set.bodies = ARENA_ZEROED(memory, vertex_body, given->body_count);
    model->networks = ARENA_ZEROED(memory, network, given->body_count);
    if (memory->failed) return error_no_memory(report->error);
    declaration d = {memory, .model = declared};
    for (int b = 0; b < given->body_count; b++)
        TRY(add_network(model, &given->bodies[b], &d, report));
    declared->data = model;
    return vertex_set_end(&model->set, &d, report);
}
