// <spring>: a network of point masses and springs.
#include "src/io/mjcf/spring_links.h"

#define INTEGRATOR_WORDS "explicit forward_euler midpoint implicit"
#define SOLVER_WORDS "pcg cholmod jacobi gauss_seidel" // in the order of sparse_method

// [bytes] that a spring takes in the description, the model and one implicit simulation.
enum { SPRING_BYTES = 400 };

static void read_stepping(attributes *from, network_description *to)
{
    static const double betas[] = {0, 0, 0.5, 1};
    const int integrator = read_keyword(from, "integrator", INTEGRATOR_WORDS, -1);
    const bool has_beta = read_number(from, "beta", &to->beta);
    if (has_beta && integrator >= 0)
        attributes_fail(from, "integrator and beta say the same thing: give one of them");
    if (!(to->beta >= 0 && to->beta <= 1))
        attributes_fail(from, "beta is %g, but goes from 0, forward Euler, to 1, backward Euler",
                        to->beta);
    if (integrator >= 0) to->beta = betas[integrator];
    to->is_symplectic = !has_beta && integrator <= 0;
    to->solver = read_keyword(from, "solver", SOLVER_WORDS, SPARSE_PCG);
    if (to->solver == SPARSE_CHOLMOD && !sparse_has_cholmod())
        attributes_fail(from, "this build has no CHOLMOD: use solver=\"pcg\", or install "
                              "libsuitesparse-dev and build again");
}

// What nothing has given is NaN.
static pb_status read_property(mesh_body *body, spring_property property, double usual,
                               mesh_values *values)
{
    property_info info = spring_properties[property];
    info.usual[0] = usual;
    const bool of_vertices = property == SPRING_MASS;
    TRY(read_mesh_values(body, &info, of_vertices ? VALUES_OF_VERTICES | VALUES_POSITIVE : 0,
                         values));
    const int count = of_vertices ? body->mesh.vertex_count : body->mesh.cell_count;
    for (int i = 0; i < (values->is_each ? count : 1) && property != SPRING_REST_LENGTH; i++)
        if (isnan(values->numbers[i]))
            return element_error(body->reader->report, body->element,
                                 "%s %d has no %s: give one in %s%s",
                                 of_vertices ? "vertex" : "spring", i, info.name, info.unit,
                                 of_vertices ? " for each vertex, or a total_mass" : "");
    return PB_OK;
}

// Without one, a spring is at rest as the scene has drawn it.
static pb_status settle_rest_lengths(const mesh_body *body, double scale, mesh_values *lengths)
{
    const double *given = lengths->numbers;
    if (!lengths->is_each && !isnan(*given)) {
        *lengths->numbers *= scale;
        return PB_OK;
    }
    double *numbers = ARENA_ARRAY(body->reader->report->memory, double, body->mesh.cell_count);
    if (!numbers) return error_no_memory(body->reader->report->error);
    for (int i = 0; i < body->mesh.cell_count; i++) {
        const double own = given[lengths->is_each ? i : 0];
        numbers[i] = scale * (isnan(own) ? cell_measure(&body->mesh, i) : own);
    }
    *lengths = (mesh_values){numbers, true};
    return PB_OK;
}

static pb_status read_properties(mesh_body *body, attributes *from, network_description *to)
{
    double usual[SPRING_PROPERTY_COUNT] = {NAN, 0, NAN, NAN}, scale = 1;
    read_amount(from, "rest_scale", &scale);
    if (read_amount(from, "total_mass", &usual[SPRING_MASS])) {
        if (usual[SPRING_MASS] == 0) attributes_fail(from, "total_mass is 0: give a positive one");
        if (xml_value(body->element, "mass"))
            attributes_fail(from, "it has both a mass and a total_mass: give one of them");
        usual[SPRING_MASS] /= body->mesh.vertex_count;
    }
    TRY(from->status);
    for (spring_property p = 0; p < SPRING_PROPERTY_COUNT; p++) {
        mesh_values values;
        TRY(read_property(body, p, usual[p], &values));
        if (p == SPRING_REST_LENGTH) TRY(settle_rest_lengths(body, scale, &values));
        to->properties[p] = (network_values){values.numbers, values.is_each};
    }
    return PB_OK;
}

static pb_status read_network(mjcf_reader *reader, const xml_element *element, int index)
{
    // Links across cells need the cells themselves, and not only their edges.
    const unsigned types = xml_value(element, "links") ? ~(1U << CELL_POINT) : 1U << CELL_SEGMENT;
    mesh_body body = {reader,
                      element,
                      types,
                      VERTEX_BODY_TAGS,
                      "stiffness damping rest_length mass",
                      .cell_bytes = SPRING_BYTES * (xml_value(element, "links") ? 6 : 1)};
    network_description made = {0};
    attributes from = attributes_of(reader, element);
    TRY(open_mesh_body(&body, &from, index));
    TRY(read_spring_links(&body, &from));
    read_stepping(&from, &made);
    TRY(read_properties(&body, &from, &made));
    const network_values masses = made.properties[SPRING_MASS];
    TRY(read_vertex_body(&body, &from, masses.is_each ? masses.numbers : NULL, &made.vertices));
    TRY(attributes_end(&from));
    spring_description *networks = &reader->scene->spring;
    APPEND(reader, networks->bodies, networks->body_count, made);
    return PB_OK;
}

pb_status read_springs(mjcf_reader *reader)
{
    XML_EACH_CHILD (element, reader->root)
        if (xml_is(element, "spring"))
            TRY(read_network(reader, element, reader->scene->spring.body_count));
    return PB_OK;
}
