// The children of <heat> that let heat in: <fixed>, <flux>, <convection>, <source> and <spot>.
#include "src/heat/properties.h"
#include "src/heat/sample.h"
#include "src/io/mjcf/heat.h"

enum { MOST_GAUSS_POINTS = 64, MOST_DEGREE = 2 * MOST_GAUSS_POINTS - 1, MOST_SAMPLES = 1000000 };

// Over all the elements of a term. A spot keeps about 100 bytes for each.
#define MOST_RULE_POINTS 3e7

typedef struct {
    heat_reading *reading;
    attributes from;
    heat_term_description term;
    selection_kind kind;
    selection chosen;
} term_reading;

// A flux or convection acts on the boundary, or on the sides of a rod or a plate.
static void read_sides(term_reading *job)
{
    attributes *from = &job->from;
    const cell_type type = job->reading->body.mesh.type;
    int faces = 0;
    if (read_number(from, "perimeter", &job->term.sides) &&
        (type != CELL_SEGMENT || !(job->term.sides > 0)))
        attributes_fail(from, "perimeter is a length above 0, around a body of segments");
    if (read_integer(from, "faces", &faces)) {
        if (type == CELL_SEGMENT || type == CELL_TETRAHEDRON || faces < 1 || faces > 2)
            attributes_fail(from, "faces is 1 or 2, on a body of triangles or quadrilaterals");
        job->term.sides = faces;
    }
    job->kind = job->term.sides > 0 ? SELECT_CELLS : SELECT_FACETS;
}

static void read_spot(term_reading *job)
{
    attributes *from = &job->from;
    heat_term_description *term = &job->term;
    if (!read_numbers(from, "centre", 3, 3, term->centre) && xml_value(from->element, "pos"))
        attributes_fail(from, "centre is missing: pos is that of a shape that selects elements");
    vec3_store(term->centre, pose_apply(job->reading->body.frame, vec3_load(term->centre)));
    if (read_number(from, "width", &term->width) && !(term->width > 0))
        attributes_fail(from, "width must be a length above 0");
    if (read_keyword(from, "on", "elements boundary", 0)) job->kind = SELECT_FACETS;
}

static void read_rule_number(attributes *from, const char *name, bool belongs, int least, int most,
                             int *number)
{
    if (!read_integer(from, name, number)) return;
    if (!belongs)
        attributes_fail(from,
                        "this quadrature has no %s: simplex takes a degree, gauss points, and "
                        "monte_carlo points and a seed",
                        name);
    else if (*number < least || *number > most)
        attributes_fail(from, "%s must be from %d to %d", name, least, most);
}

static void read_rule(attributes *from, quadrature_choice *rule)
{
    const quadrature_family family = rule->family =
        read_keyword(from, "quadrature", QUADRATURE_WORDS, QUADRATURE_SIMPLEX);
    const bool is_random = family == QUADRATURE_MONTE_CARLO;
    if (family != QUADRATURE_SIMPLEX) rule->order = is_random ? 64 : 3;
    int seed = 0;
    read_rule_number(from, "degree", family == QUADRATURE_SIMPLEX, 1, MOST_DEGREE, &rule->order);
    read_rule_number(from, "points", is_random || family == QUADRATURE_GAUSS, 1,
                     is_random ? MOST_SAMPLES : MOST_GAUSS_POINTS, &rule->order);
    read_rule_number(from, "seed", is_random, 0, INT32_MAX, &seed);
    rule->seed = (uint64_t)seed;
}

// All but the selection and the value.
static void read_settings_of(term_reading *job)
{
    attributes *from = &job->from;
    heat_term_description *term = &job->term;
    const int order = job->reading->made.mesh.elements.kind.order;
    job->kind = term->kind == HEAT_FIXED ? SELECT_VERTICES : SELECT_CELLS;
    term->rule = (quadrature_choice){.order = term->kind == HEAT_SPOT ? 3 + 2 * order : 2 * order};
    if (term->kind == HEAT_FLUX || term->kind == HEAT_CONVECTION) read_sides(job);
    if (term->kind != HEAT_FIXED && term->kind != HEAT_CONVECTION) read_rule(from, &term->rule);
    if (term->kind == HEAT_CONVECTION) read_amount(from, "coefficient", &term->coefficient);
    if (term->kind == HEAT_SPOT) {
        read_spot(job);
        return;
    }
    bool is_nodal = false, is_by_element = false;
    read_boolean(from, "per_vertex", &is_nodal);
    if (term->kind != HEAT_FIXED) read_boolean(from, "per_element", &is_by_element);
    if (is_nodal && is_by_element)
        attributes_fail(from, "give per_vertex or per_element, not both");
    term->value.spread = is_nodal ? HEAT_BY_NODE : is_by_element ? HEAT_BY_ELEMENT : HEAT_UNIFORM;
}

static const element_list *list_of(const term_reading *job)
{
    const heat_mesh *mesh = &job->reading->made.mesh;
    return job->kind == SELECT_FACETS ? &mesh->boundary : &mesh->elements;
}

// What acts inside the body, and a spot, is everywhere unless it says otherwise.
static pb_status select_place(term_reading *job)
{
    static const char *const signs =
        "vertices elements part side near type size fromto mesh file pos";
    const xml_element *element = job->from.element;
    bool is_everywhere = job->kind == SELECT_CELLS || job->term.kind == HEAT_SPOT;
    for (int i = 0; i < element->attribute_count; i++)
        is_everywhere &= word_index(signs, element->attributes[i].name, false) < 0;
    if (!is_everywhere)
        return read_selection(&job->reading->body, &job->from, job->kind, &job->chosen);
    pass_over(&job->from, signs);
    const int count = list_of(job)->count;
    if (!count) attributes_fail(&job->from, "the body is closed, and has no boundary");
    int *indices = ARENA_ARRAY(job->reading->body.reader->scratch, int, count);
    if (!indices) return error_no_memory(job->from.report->error);
    for (int i = 0; i < count; i++) indices[i] = i;
    job->chosen = (selection){indices, count, NULL, count};
    return job->from.status;
}

// False if there is no memory.
static bool make_patch(term_reading *job)
{
    mjcf_reader *reader = job->reading->body.reader;
    heat_term_description *term = &job->term;
    const element_list *list = list_of(job);
    const int count = job->chosen.count, size = element_nodes(list->kind);
    const int node_count = job->reading->made.mesh.linear.vertex_count;
    int *nodes = ARENA_ARRAY(reader->report->memory, int, (size_t)size *(size_t)count);
    int *owners = ARENA_ARRAY(reader->report->memory, int, count);
    bool *is_used = ARENA_ZEROED(reader->scratch, bool, node_count);
    if (!nodes || !owners || !is_used) return false;
    term->patch = (element_list){list->kind, count, nodes, owners};
    for (int i = 0; i < count; i++) {
        const int index = job->chosen.indices[i];
        owners[i] = list->owners ? list->owners[index] : index;
        for (int a = 0; a < size; a++) {
            const int node = *nodes++ = nodes_of(list, index)[a];
            term->node_count += !is_used[node];
            is_used[node] = true;
        }
    }
    int *used = ARENA_ARRAY(reader->report->memory, int, term->node_count);
    term->nodes = used;
    for (int node = 0; used && node < node_count; node++)
        if (is_used[node]) *used++ = node;
    return used != NULL;
}

static bool find_nodes(term_reading *job)
{
    if (job->kind != SELECT_VERTICES) return make_patch(job);
    job->term.node_count = job->chosen.count;
    job->term.nodes = heat_mesh_nodes_among(&job->reading->made.mesh, job->chosen.indices,
                                            &job->term.node_count, job->from.report->memory);
    return job->term.nodes != NULL;
}

// The vertices are the first of the nodes.
static selection vertices_of(const term_reading *job)
{
    int count = 0;
    while (count < job->term.node_count &&
           job->term.nodes[count] < job->reading->body.mesh.vertex_count)
        count++;
    return (selection){(int *)job->term.nodes, count, NULL, count};
}

static pb_status read_value(term_reading *job, attributes *from)
{
    heat_term_description *term = &job->term;
    const bool is_nodal = term->value.spread == HEAT_BY_NODE || job->kind == SELECT_VERTICES;
    const selection valued =
        is_nodal && job->kind != SELECT_VERTICES ? vertices_of(job) : job->chosen;
    const char *name = heat_term_values[term->kind][0];
    bool is_each = false;
    double single = 0;
    const double *given = &single;
    if (term->kind == HEAT_SPOT)
        read_number(from, name, &single);
    else
        given = read_selected_numbers(&job->reading->body, from, name, 1, &valued, &is_each);
    TRY(from->status);
    if (is_each) term->value.spread = is_nodal ? HEAT_BY_NODE : HEAT_BY_ELEMENT;
    const int count = !term->value.spread ? 1 : is_nodal ? term->node_count : valued.count;
    double *values = ARENA_ARRAY(from->report->memory, double, count);
    const bool has_middles = is_each && is_nodal;
    if (has_middles)
        given = values_at_nodes(job->reading, given, 1, valued.indices, valued.count,
                                job->reading->body.reader->scratch);
    if (!values || !given) return error_no_memory(from->report->error);
    for (int i = 0; i < count; i++)
        values[i] = given[has_middles ? term->nodes[i] : is_each ? i : 0];
    term->value.values = values;
    return PB_OK;
}

static pb_status check_rule(const term_reading *job)
{
    const heat_term_description *term = &job->term;
    const mesh_body *body = &job->reading->body;
    if (term->kind == HEAT_FIXED) return PB_OK;
    const arena_mark mark = arena_position(body->reader->scratch);
    const double points =
        (double)term->patch.count *
        quadrature_make(term->rule, element_domain(term->patch.kind), body->reader->scratch).count;
    arena_rewind(body->reader->scratch, mark);
    if (points > MOST_RULE_POINTS)
        return element_error(job->from.report, job->from.element,
                             "its quadrature has %.3g points in all: take a lower order, or "
                             "select fewer elements",
                             points);
    const bool is_default =
        !xml_value(job->from.element, "quadrature") && !xml_value(job->from.element, "degree");
    if (term->kind != HEAT_SPOT || !is_default || term->width >= body->edge / 4) return PB_OK;
    return element_warning(job->from.report, job->from.element,
                           "it is narrow for edges of %.3g m, so its flow may miss its power: "
                           "refine the mesh, or give it a quadrature with more points",
                           body->edge);
}

pb_status read_heat_term(heat_reading *reading, const xml_element *element, heat_term_kind kind)
{
    mjcf_reader *reader = reading->body.reader;
    heat_body_description *made = &reading->made;
    term_reading job = {reading, attributes_of(reader, element), .term = {.kind = kind}};
    int index = 0;
    for (int t = 0; t < made->term_count; t++) index += made->terms[t].kind == kind;
    TRY(define_child_prefix(&reading->body, element, index, &job.term.origin));
    pass_over(&job.from, "name");
    pass_over(&job.from, heat_term_values[kind][0]);
    read_settings_of(&job);
    TRY(job.from.status);
    TRY(select_place(&job));
    require(&job.from, heat_term_values[kind][0]);
    if (kind == HEAT_CONVECTION) require(&job.from, "coefficient");
    if (kind == HEAT_SPOT) require(&job.from, "centre width");
    TRY(attributes_end_leaf(&job.from));
    if (!find_nodes(&job)) return error_no_memory(reader->report->error);
    attributes again = attributes_of(reader, element);
    TRY(read_value(&job, &again));
    TRY(check_rule(&job));
    APPEND(reader, made->terms, made->term_count, job.term);
    return PB_OK;
}
