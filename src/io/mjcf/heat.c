// <heat>: a body that conducts heat.
#include "src/io/mjcf/heat.h"

#include "src/heat/properties.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/math/sparse_solver.h"

double *values_at_nodes(const heat_reading *reading, const double *values, int width,
                        const int *vertices, int count, arena *memory)
{
    const heat_mesh *mesh = &reading->made.mesh;
    const size_t size = (size_t)width;
    double *nodal = ARENA_ZEROED(memory, double, size *(size_t)mesh->linear.vertex_count);
    for (size_t i = 0; nodal && i < (size_t)count; i++)
        memcpy(nodal + size * (vertices ? (size_t)vertices[i] : i), values + size * i,
               size * sizeof *nodal);
    if (nodal) heat_mesh_interpolate(mesh, width, nodal);
    return nodal;
}

static pb_status read_values(heat_reading *reading, const property_info *info, unsigned rules,
                             heat_values *values)
{
    load_report *report = reading->body.reader->report;
    mesh_values given;
    TRY(read_mesh_values(&reading->body, info, rules, &given));
    *values = (heat_values){given.numbers, given.is_each ? HEAT_BY_ELEMENT : HEAT_UNIFORM};
    if (given.is_each && rules & VALUES_OF_VERTICES)
        *values = (heat_values){values_at_nodes(reading, given.numbers, info->width, NULL,
                                                reading->body.mesh.vertex_count, report->memory),
                                HEAT_BY_NODE};
    return values->values ? PB_OK : error_no_memory(report->error);
}

// A turn about the body's origin adds to the velocity at each node.
static pb_status read_velocity(heat_reading *reading, attributes *from)
{
    const property_info *info = &heat_properties[HEAT_VELOCITY];
    heat_values *velocity = &reading->made.properties[HEAT_VELOCITY];
    double turn[3];
    const bool turns = read_numbers(from, "angvel", 3, 3, turn);
    if (!turns && !find_value_giver(&reading->body, info->name)) return PB_OK;
    const bool is_nodal = turns || lists_word(from->element, "per_vertex", info->name);
    TRY(read_values(reading, info, is_nodal ? VALUES_OF_VERTICES : 0, velocity));
    if (!turns) return PB_OK;
    const cell_mesh *nodes = &reading->made.mesh.linear;
    double *sums = ARENA_ARRAY(from->report->memory, double, 3 * (size_t)nodes->vertex_count);
    if (!sums) return error_no_memory(from->report->error);
    for (size_t i = 0; i < 3 * (size_t)nodes->vertex_count; i += 3) {
        const vec3 arm = vec3_load(nodes->vertices + i) - reading->body.frame.position;
        vec3_store(sums + i, vec3_load(velocity->values + (velocity->spread ? i : 0)) +
                                 vec3_cross(vec3_load(turn), arm));
    }
    *velocity = (heat_values){sums, HEAT_BY_NODE};
    return PB_OK;
}

static pb_status read_properties(heat_reading *reading, attributes *from)
{
    static const property_info temperature = {
        "temperature", "K", 1, -1e10, 1e10, 0, {0}, "give it in kelvin, or in degrees Celsius"};
    for (heat_property k = 0; k < HEAT_VELOCITY; k++) {
        const property_info *info = &heat_properties[k];
        const xml_element *giver = find_value_giver(&reading->body, info->name);
        if (info->materials >> reading->body.mesh.type & 1)
            TRY(read_values(reading, info, VALUES_POSITIVE, &reading->made.properties[k]));
        else if (giver)
            return element_error(from->report, giver,
                                 "this mesh has no %s: segments have an area, triangles and "
                                 "quadrilaterals a thickness, and tetrahedra neither",
                                 info->name);
    }
    TRY(read_velocity(reading, from));
    return read_values(reading, &temperature, VALUES_OF_VERTICES, &reading->made.temperature);
}

static pb_status read_method(heat_reading *reading, attributes *from)
{
    heat_body_description *made = &reading->made;
    const cell_mesh *cells = &reading->body.mesh;
    made->integrator = read_keyword(from, "integrator", HEAT_INTEGRATOR_WORDS, HEAT_BACKWARD_EULER);
    made->solver = read_keyword(from, "solver", HEAT_SOLVER_WORDS, HEAT_AUTOMATIC);
    if (made->solver == HEAT_CHOLMOD && !sparse_has_cholmod())
        attributes_fail(from, "this build has no CHOLMOD: use solver=\"auto\"");
    read_boolean(from, "lumped", &made->is_lumped);
    read_boolean(from, "upwind", &made->is_stabilised);
    const int order = 1 + read_keyword(from, "basis", "linear quadratic", 0);
    if (order == 2 && cells->type != CELL_SEGMENT && cells->type != CELL_QUADRILATERAL)
        attributes_fail(from, "a quadratic basis needs segments or quadrilaterals, such as a "
                              "<line> or a <rectangle cells=\"quadrilaterals\">");
    TRY(from->status);
    return heat_mesh_make(cells, order, from->report->memory, &made->mesh)
               ? PB_OK
               : error_no_memory(from->report->error);
}

static pb_status read_probe(heat_reading *reading, const xml_element *element, name_table *names)
{
    mjcf_reader *reader = reading->body.reader;
    heat_body_description *made = &reading->made;
    heat_probe_description probe = {0};
    TRY(define_entity(reader, names, "probe", made->probe_count, element, &probe.origin));
    attributes from = attributes_of(reader, element);
    pass_over(&from, "name");
    read_numbers(&from, "pos", 3, 3, probe.pos);
    require(&from, "pos");
    TRY(attributes_end_leaf(&from));
    vec3_store(probe.pos, pose_apply(reading->body.frame, vec3_load(probe.pos)));
    APPEND(reader, made->probes, made->probe_count, probe);
    return PB_OK;
}

static pb_status read_body(mjcf_reader *reader, const xml_element *element)
{
    heat_description *scene = &reader->scene->heat;
    heat_reading reading = {{reader, element,
                             .cell_types = 1U << CELL_SEGMENT | 1U << CELL_TRIANGLE |
                                           1U << CELL_QUADRILATERAL | 1U << CELL_TETRAHEDRON,
                             .child_tags = HEAT_TERM_WORDS " probe",
                             .value_names = "conductivity capacity area thickness vel temperature",
                             .cell_bytes = 1500},
                            {.is_stabilised = true}};
    attributes from = attributes_of(reader, element);
    TRY(open_mesh_body(&reading.body, &from, scene->body_count));
    reading.made.origin = reading.body.origin;
    TRY(read_method(&reading, &from));
    TRY(read_properties(&reading, &from));
    if (reading.made.solver == HEAT_CHOLMOD && reading.made.properties[HEAT_VELOCITY].values)
        attributes_fail(&from, "a velocity makes the matrix unsymmetric, which CHOLMOD cannot "
                               "factor: use solver=\"auto\"");
    TRY(attributes_end(&from));
    name_table probes = {0};
    XML_EACH_CHILD (child, element) {
        const int kind = word_index(HEAT_TERM_WORDS, child->tag, false);
        if (kind >= 0) TRY(read_heat_term(&reading, child, kind));
        if (xml_is(child, "probe")) TRY(read_probe(&reading, child, &probes));
    }
    APPEND(reader, scene->bodies, scene->body_count, reading.made);
    return PB_OK;
}

pb_status read_heat(mjcf_reader *reader)
{
    reader->scene->heat.timestep = reader->scene->timestep;
    EACH_SECTION (element, reader, "heat") TRY(read_body(reader, element));
    return PB_OK;
}
