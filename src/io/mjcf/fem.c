// <fem>, <cloth> and <truss>: bodies of finite elements.
#include "src/io/mjcf/fem.h"

#include "src/geometry/embedding.h"

#define FEM_TAGS "fem truss cloth" // in the order of fem_kind

// [bytes] that an element takes in the description, the model and one explicit simulation.
enum { ELEMENT_BYTES = 600 };

static const double USUAL_STICTION_SPEED = 1e-3; // [m/s]

static void find_bounds(const cell_mesh *mesh, vec3 *lower, vec3 *upper)
{
    *lower = *upper = vec3_load(mesh->vertices);
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i++) {
        (*lower)[i % 3] = smaller((*lower)[i % 3], mesh->vertices[i]);
        (*upper)[i % 3] = larger((*upper)[i % 3], mesh->vertices[i]);
    }
}

// Such a skin is likely in other units or another frame, and would swing wildly.
static pb_status mention_far_skin(const mesh_body *body, const xml_element *element,
                                  const cell_mesh *surface)
{
    vec3 lower, upper, skin_lower, skin_upper;
    find_bounds(&body->mesh, &lower, &upper);
    find_bounds(surface, &skin_lower, &skin_upper);
    double beyond = 0;
    for (int i = 0; i < 3; i++)
        beyond = larger(beyond, larger(lower[i] - skin_lower[i], skin_upper[i] - upper[i]));
    if (beyond <= vec3_norm(upper - lower) / 2) return PB_OK;
    return element_warning(body->reader->report, element,
                           "it reaches %.3g m beyond its body, which is %.3g m across: give it the "
                           "scale and pos that put it on the body",
                           beyond, vec3_norm(upper - lower));
}

static pb_status read_skin(mesh_body *body, const xml_element *element, fem_body_description *to)
{
    mjcf_reader *reader = body->reader;
    if (to->skin) return element_error(reader->report, element, "a body has only one skin");
    embedding *skin = ARENA_ZEROED(reader->report->memory, embedding, 1);
    if (!skin) return error_no_memory(reader->report->error);
    TRY(read_surface_child(body, element, &skin->surface));
    TRY(mention_far_skin(body, element, &skin->surface));
    to->skin = skin;
    return embedding_bind(&body->mesh, reader->report->memory, skin)
               ? PB_OK
               : error_no_memory(reader->report->error);
}

static void read_positive(attributes *from, const char *name, double *value)
{
    if (read_amount(from, name, value) && *value == 0)
        attributes_fail(from, "%s is 0: give a positive one, or leave it out", name);
}

static void read_stepping(const mesh_body *body, attributes *from, fem_body_description *to)
{
    to->integrator = read_keyword(from, "integrator", FEM_INTEGRATOR_WORDS, FEM_EXPLICIT);
    to->solver = read_keyword(from, "solver", FEM_SOLVER_WORDS, FEM_AUTOMATIC);
    to->stiction_speed = USUAL_STICTION_SPEED;
    const element_values thickness = to->properties[FEM_THICKNESS];
    const int count = thickness.is_per_element ? body->mesh.cell_count : 1;
    for (int c = 0; c < count && to->kind == FEM_CLOTH; c++)
        to->margin = larger(to->margin, thickness.values[c] / 2);
    read_amount(from, "margin", &to->margin);
    read_positive(from, "contact_stiffness", &to->contact_stiffness);
    read_positive(from, "stiction_speed", &to->stiction_speed);
}

static double *lump_fem_masses(const mesh_body *body, const fem_body_description *of)
{
    static const fem_property names[] = {FEM_DENSITY, FEM_THICKNESS, FEM_AREA};
    property_values factors[3];
    for (int i = 0; i < 3; i++)
        factors[i] = (property_values){of->properties[names[i]].values,
                                       of->properties[names[i]].is_per_element};
    return lump_masses(body, factors, 3);
}

static pb_status read_body(mjcf_reader *reader, const xml_element *element, fem_kind kind,
                           int index)
{
    static const char *const child_tags[] = {[FEM_SOLID] = VERTEX_BODY_TAGS " skin group",
                                             [FEM_BARS] = VERTEX_BODY_TAGS,
                                             [FEM_CLOTH] = VERTEX_BODY_TAGS " skin"};
    const bool is_flat = kind == FEM_CLOTH || xml_value(element, "plane");
    const cell_type type = kind == FEM_BARS ? CELL_SEGMENT
                           : is_flat        ? CELL_TRIANGLE
                                            : CELL_TETRAHEDRON;
    mesh_body body = {reader,           element,         1U << type,
                      child_tags[kind], FEM_VALUE_NAMES, .cell_bytes = ELEMENT_BYTES};
    fem_body_description made = {.kind = kind};
    attributes from = attributes_of(reader, element);
    if (kind == FEM_CLOTH && xml_value(element, "plane"))
        attributes_fail(&from, "a cloth moves in space: for a sheet that stays in a plane, write "
                               "<fem plane assume=\"plane_stress\">");
    fem_material chosen = {0};
    if (kind == FEM_SOLID) TRY(choose_fem_material(&body, &from, &chosen));
    TRY(open_mesh_body(&body, &from, index));
    TRY(read_fem_material(&body, &from, chosen, &made));
    read_stepping(&body, &from, &made);
    const bool spins = xml_value(element, "angvel") != NULL;
    const double *masses = spins ? lump_fem_masses(&body, &made) : NULL;
    if (spins && !masses) return error_no_memory(reader->report->error);
    TRY(read_vertex_body(&body, &from, masses, &made.vertices));
    TRY(attributes_end(&from));
    XML_EACH_CHILD (child, element)
        if (xml_is(child, "skin")) TRY(read_skin(&body, child, &made));
    fem_description *fem = &reader->scene->fem;
    APPEND(reader, fem->bodies, fem->body_count, made);
    return PB_OK;
}

pb_status read_fem(mjcf_reader *reader)
{
    int counts[FEM_KIND_COUNT] = {0};
    XML_EACH_CHILD (element, reader->root) {
        const int kind = word_index(FEM_TAGS, element->tag, false);
        if (kind >= 0) TRY(read_body(reader, element, (fem_kind)kind, counts[kind]++));
    }
    return PB_OK;
}
