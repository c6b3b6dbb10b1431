// What a body of finite elements is made of: its model, its muscles and its properties.
#include "src/fem/properties.h"
#include "src/io/mjcf/fem.h"
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/traits.h"

enum { MATERIAL_WITH_MUSCLE = ELASTIC_NEOHOOKEAN + 1, MODULI_PAIRS = 3 };

// Each pair of moduli starts with one of these, and has the next too.
static const fem_property pairs[MODULI_PAIRS] = {FEM_YOUNG, FEM_LAMBDA, FEM_BULK};

static const xml_element *giver_of(const mesh_body *body, fem_property property)
{
    return find_value_giver(body, fem_properties[property].name);
}

// ---- Muscles

static pb_status paint_group(mesh_body *body, const xml_element *child, muscle_groups *groups,
                             int *members)
{
    attributes from = attributes_of(body->reader, child);
    if (xml_is(child, "values"))
        attributes_fail(&from, "groups do not come from a file: give each to a <paint>");
    const int group = read_muscle_group_name(body->reader, &from, groups);
    selection chosen;
    TRY(from.status);
    TRY(select_valued(body, child, SELECT_CELLS, &chosen));
    for (int i = 0; i < chosen.count; i++) members[chosen.indices[i]] = group;
    return PB_OK;
}

// If no element names a group, all cells are in the first. Otherwise the rest are passive.
static pb_status read_muscles(mesh_body *body, bool is_muscle, fem_body_description *to)
{
    mjcf_reader *reader = body->reader;
    muscle_groups groups = {0};
    XML_EACH_CHILD (child, body->element) {
        attributes from = attributes_of(reader, child);
        if (xml_is(child, "group")) TRY(read_muscle_group(reader, &from, &groups));
    }
    if (!is_muscle && groups.count == 0 && !find_value_giver(body, "group")) return PB_OK;
    attributes from = attributes_of(reader, body->element);
    int usual = read_muscle_group_name(reader, &from, &groups);
    TRY(from.status);
    const int count = body->mesh.cell_count;
    int *members = ARENA_ARRAY(reader->report->memory, int, count);
    if (!members) return error_no_memory(reader->report->error);
    for (int c = 0; c < count; c++) members[c] = usual;
    XML_EACH_CHILD (child, body->element)
        if (child_gives_value(child, "group")) TRY(paint_group(body, child, &groups, members));
    usual = 0;
    for (int c = 0; c < count; c++) usual = members[c] >= 0 ? GROUP_NONE : usual;
    for (int c = 0; c < count; c++) members[c] = members[c] == GROUP_UNSAID ? usual : members[c];
    TRY(require_muscle_group(reader, body->element, &groups));
    to->groups = members;
    to->group_names = groups.names;
    to->activations = groups.activations;
    to->group_count = groups.count;
    return mention_empty_groups(reader, &groups, members, count, "element");
}

// ---- Properties

// Gives the first property of the pair.
static pb_status choose_moduli(const mesh_body *body, fem_property *chosen)
{
    const char *earlier = NULL;
    *chosen = FEM_YOUNG;
    for (int p = 0; p < MODULI_PAIRS; p++) {
        const fem_property given = giver_of(body, pairs[p]) ? pairs[p] : pairs[p] + 1;
        const xml_element *giver = giver_of(body, given);
        if (!giver) continue;
        if (earlier)
            return element_error(body->reader->report, giver,
                                 "%s and %s are of different pairs of moduli: give young and "
                                 "poisson, lambda and mu, or bulk and shear",
                                 earlier, fem_properties[given].name);
        earlier = fem_properties[given].name;
        *chosen = pairs[p];
    }
    return PB_OK;
}

// Why the body has no such property, or NULL if it may have it.
static const char *find_refusal(const mesh_body *body, const fem_body_description *to,
                                fem_property property)
{
    const unsigned kinds = fem_properties[property].materials;
    if (!(kinds >> to->kind & 1))
        return kinds == 1U << FEM_BARS    ? "only a <truss> has"
               : kinds == 1U << FEM_CLOTH ? "only a <cloth> has"
                                          : "a <truss> has no";
    if (to->kind != FEM_SOLID) return NULL;
    if (property == FEM_THICKNESS && body->plane == NO_PLANE)
        return "only a solid with a plane has";
    return property == FEM_FIBRE && !to->groups ? "only a solid with muscle groups has" : NULL;
}

// Whether a direction is more than 25 degrees from a triangle's normal.
static bool lies_along(const cell_mesh *mesh, int cell, vec3 direction)
{
    const int *corners = mesh->cells + 3 * (size_t)cell;
    const vec3 first = vertex_at(mesh, corners[0]);
    const vec3 normal =
        vec3_cross(vertex_at(mesh, corners[1]) - first, vertex_at(mesh, corners[2]) - first);
    return fabs(vec3_dot(normal, direction)) <= 0.9 * vec3_norm(normal);
}

// A warp that is not given is the first of the body's axes to lie along all its triangles. A closed
// shell has none, so each triangle takes its own first.
static pb_status settle_warp(const mesh_body *body, mesh_values *warp)
{
    const cell_mesh *mesh = &body->mesh;
    const mat3 frame = quat_to_mat3(body->frame.orientation);
    const vec3 axes[] = {frame.x, frame.y, frame.z};
    if (!warp->is_each && !isnan(*warp->numbers)) return PB_OK;
    int common = 0;
    for (int c = 0; common < 3 && c < mesh->cell_count;)
        if (!lies_along(mesh, c++, axes[common])) common++, c = 0;
    const bool is_each = warp->is_each || common == 3;
    const size_t count = is_each ? (size_t)mesh->cell_count : 1;
    double *numbers = warp->is_each ? warp->numbers
                                    : ARENA_ARRAY(body->reader->report->memory, double, 3 * count);
    if (!numbers) return error_no_memory(body->reader->report->error);
    for (size_t c = 0; c < count; c++)
        if (!warp->is_each || isnan(numbers[3 * c]))
            vec3_store(numbers + 3 * c,
                       axes[common < 3 ? common : !lies_along(mesh, (int)c, axes[0])]);
    *warp = (mesh_values){numbers, is_each};
    return PB_OK;
}

// NaN is the default of a modulus that has none, and of a cloth's warp until that is settled.
static property_info usual_property(const mesh_body *body, fem_kind kind, fem_property property)
{
    static const double of_cloth[FEM_PROPERTY_COUNT] = {
        [FEM_DENSITY] = 200, [FEM_YOUNG] = 1e4, [FEM_POISSON] = 0.49};
    property_info info = fem_properties[property];
    if (kind == FEM_CLOTH && of_cloth[property] != 0) info.usual[0] = of_cloth[property];
    if (property >= FEM_LAMBDA && property <= FEM_SHEAR) info.usual[0] = NAN;
    if (property == FEM_THICKNESS && kind == FEM_SOLID) info.usual[0] = 1;
    if (property == FEM_FIBRE && body->plane == 2) vec3_store(info.usual, vec3_unit(0));
    if (property == FEM_FIBRE && kind == FEM_CLOTH) info.usual[0] = NAN;
    return info;
}

static pb_status read_property(mesh_body *body, fem_property property, fem_body_description *to)
{
    const property_info info = usual_property(body, to->kind, property);
    const bool may_be_zero = info.lower < 0 || property == FEM_DAMPING_BETA ||
                             property == FEM_STRAIN_LIMITING || property == FEM_BENDING_STIFFNESS;
    const unsigned rules = property == FEM_FIBRE ? VALUES_DIRECTION
                           : may_be_zero         ? 0
                                                 : VALUES_POSITIVE;
    mesh_values values;
    TRY(read_mesh_values(body, &info, rules, &values));
    if (property == FEM_FIBRE && to->kind == FEM_CLOTH) TRY(settle_warp(body, &values));
    to->properties[property] = (element_values){values.numbers, values.is_each};
    for (int c = 0; c < (values.is_each ? body->mesh.cell_count : 1); c++) {
        if (!isnan(values.numbers[c])) continue;
        const char *pair = property <= FEM_MU ? "lambda and mu" : "bulk and shear";
        if (c == 0 && !values.is_each)
            return element_error(body->reader->report, body->element,
                                 "%s is missing: %s go together", info.name, pair);
        return element_error(body->reader->report, body->element,
                             "element %d has no %s: %s have no default, so give both to the body",
                             c, info.name, pair);
    }
    return PB_OK;
}

static pb_status read_properties(mesh_body *body, fem_body_description *to)
{
    for (fem_property property = 0; property < FEM_PROPERTY_COUNT; property++) {
        const char *refusal = find_refusal(body, to, property);
        const xml_element *giver = refusal ? giver_of(body, property) : NULL;
        if (giver)
            return element_error(body->reader->report, giver, "%s %s: leave it out", refusal,
                                 fem_properties[property].name);
    }
    fem_property first;
    TRY(choose_moduli(body, &first));
    for (fem_property property = 0; property < FEM_PROPERTY_COUNT; property++) {
        const bool is_modulus = property >= FEM_YOUNG && property <= FEM_SHEAR;
        if (find_refusal(body, to, property) ||
            (is_modulus && property != first && property != first + 1) ||
            (property == FEM_BENDING_STIFFNESS && !giver_of(body, property)))
            continue;
        TRY(read_property(body, property, to));
    }
    return PB_OK;
}

// ---- Materials

static pb_status read_law(mesh_body *body, law_description *law)
{
    for (law_property *own = law->properties; own < law->properties + law->property_count; own++) {
        mesh_values values;
        TRY(read_mesh_values(body, &own->info, own->info.width == 3 ? VALUES_DIRECTION : 0,
                             &values));
        own->values = values.numbers;
        own->is_each = values.is_each;
    }
    return PB_OK;
}

pb_status choose_fem_material(mesh_body *body, attributes *from, fem_material *chosen)
{
    const int material =
        read_body_material(from, &body->reader->extensions, "linear corotated neohookean muscle",
                           ELASTIC_LINEAR, &chosen->law);
    const law_description *law = chosen->law;
    chosen->has_muscles = material == MATERIAL_WITH_MUSCLE;
    chosen->model = law || chosen->has_muscles ? ELASTIC_NEOHOOKEAN : material;
    if (law && !law->material->energy)
        attributes_fail(from, "the material \"%s\" has no `energy`, so it serves <mpm> alone",
                        law->material->name);
    for (int p = 0; law && p < law->property_count; p++) {
        body->value_names = arena_format(body->reader->scratch, "%s %s", body->value_names,
                                         law->properties[p].info.name);
        if (!body->value_names) return error_no_memory(from->report->error);
    }
    return from->status;
}

pb_status read_fem_material(mesh_body *body, attributes *from, fem_material chosen,
                            fem_body_description *to)
{
    const xml_element *giver = find_value_giver(body, "group");
    if (to->kind != FEM_SOLID && giver)
        return element_error(from->report, giver, "only a <fem> has muscle groups");
    if (to->kind != FEM_SOLID) return read_properties(body, to);
    to->model = chosen.model;
    to->law = chosen.law;
    to->is_plane_stress = read_keyword(from, "assume", "plane_strain plane_stress", 0);
    if (body->plane == NO_PLANE && xml_value(body->element, "assume"))
        attributes_fail(from, "only a solid with a plane has assume: leave it out");
    TRY(from->status);
    TRY(read_muscles(body, chosen.has_muscles, to));
    if (chosen.law) TRY(read_law(body, chosen.law));
    return read_properties(body, to);
}
