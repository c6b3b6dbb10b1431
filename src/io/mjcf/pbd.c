// <pbd>: position-based bodies, on meshes or of loose particles.
#include "src/io/mjcf/mesh_pieces.h"
#include "src/io/mjcf/particle_body.h"
#include "src/io/mjcf/shared_setting.h"

// Those that a mesh may have for each element.
#define VALUE_NAMES "density thickness area stretch_compliance bending_compliance volume_compliance"

enum { ELEMENT_BYTES = 600 }; // in the description, the model and one simulation
enum { MESH_MATERIALS = 1U << PBD_CLOTH | 1U << PBD_ELASTIC | 1U << PBD_ROPE };

static const double USUAL_PBD_SPACING = 0.01;  // [m]
static const double USUAL_CLOTH_DENSITY = 200; // [kg/m^3]

_Static_assert((int)PBD_PROPERTY_COUNT <= (int)MOST_PARTICLE_PROPERTIES,
               "a draft holds all properties");

static const particle_rules rules = {
    {"material", PBD_MATERIAL_WORDS, pbd_properties, PBD_PROPERTY_COUNT},
    .positive = 1U << PBD_DENSITY | 1U << PBD_THICKNESS | 1U << PBD_AREA | 1U << PBD_RADIUS,
    .of_whole_body = ~(1U << PBD_DENSITY),
    .density = PBD_DENSITY,
    .volume = NO_PROPERTY,
    .liquids = 1U << PBD_LIQUID,
    .child_tags = VERTEX_BODY_TAGS,
    .particle_bytes = 1000};

// ---- Settings

// Fails if the element has an attribute that only other materials may have.
static void restrict_to(attributes *from, const pbd_body_description *body, const char *name,
                        unsigned materials)
{
    if (xml_value(from->element, name))
        require_material(&rules.table, (int)body->material, from, name, materials);
}

static void read_sweeps(attributes *from, const char *name, int *sweeps)
{
    if (read_integer(from, name, sweeps) && (*sweeps < 1 || *sweeps > MOST_PBD_SWEEPS))
        attributes_fail(from, "%s is %d: give from 1 to %d", name, *sweeps, MOST_PBD_SWEEPS);
}

static void read_shared_sweeps(attributes *from, const char *name, int *sweeps)
{
    const int before = *sweeps;
    read_sweeps(from, name, sweeps);
    check_shared_setting(from, name, *sweeps != before);
}

static void read_body_settings(attributes *from, pbd_description *all, pbd_body_description *to)
{
    if (!xml_value(from->element, "material"))
        attributes_fail(from, "it needs a material, which is one of: " PBD_MATERIAL_WORDS);
    *to = (pbd_body_description){read_keyword(from, "material", PBD_MATERIAL_WORDS, PBD_CLOTH),
                                 .sweeps = 4, .bending_sweeps = 1, .collides = true};
    to->self_collision = to->material != PBD_ELASTIC && to->material != PBD_LIQUID;
    restrict_to(from, to, "sweeps", MESH_MATERIALS);
    restrict_to(from, to, "margin", MESH_MATERIALS);
    restrict_to(from, to, "bending_sweeps", 1U << PBD_CLOTH);
    restrict_to(from, to, "density_sweeps", 1U << PBD_LIQUID);
    restrict_to(from, to, "self_collision", MESH_MATERIALS | 1U << PBD_PARTICLES);
    read_sweeps(from, "sweeps", &to->sweeps);
    read_sweeps(from, "bending_sweeps", &to->bending_sweeps);
    read_shared_sweeps(from, "density_sweeps", &all->density_sweeps);
    read_shared_sweeps(from, "collision_sweeps", &all->collision_sweeps);
    read_boolean(from, "collides", &to->collides);
    read_boolean(from, "self_collision", &to->self_collision);
}

// ---- Meshes

// [m] of the least balls at the corners that cover every segment or triangle: the radius of the
// smallest circle around one, which is the circumcircle only of an acute triangle.
static double closing_radius(const cell_mesh *mesh)
{
    const int corners = cell_corners(mesh->type);
    double most = 0;
    for (int c = 0; c < mesh->cell_count; c++) {
        const int *at = mesh->cells + (size_t)c * (size_t)corners;
        double longest = 0, sum = 0, product = 1; // of the edges' squares
        for (int k = 0; k < corners; k++) {
            const vec3 edge = vertex_at(mesh, at[(k + 1) % corners]) - vertex_at(mesh, at[k]);
            const double square = vec3_dot(edge, edge);
            longest = larger(longest, square), sum += square, product *= square;
        }
        const bool is_acute = corners == 3 && 2 * longest < sum;
        most = larger(most,
                      is_acute ? sqrt(product) / (4 * cell_measure(mesh, c)) : sqrt(longest) / 2);
    }
    return most;
}

static pb_status read_mesh_property(mesh_body *body, attributes *from, pbd_property property,
                                    pbd_body_description *to)
{
    property_info info = pbd_properties[property];
    const xml_element *giver = find_value_giver(body, info.name);
    if (giver) {
        attributes said = attributes_of(body->reader, giver);
        require_material(&rules.table, (int)to->material, &said, info.name, info.materials);
        TRY(said.status);
    }
    if (!(info.materials >> to->material & 1) || (property == PBD_BENDING_COMPLIANCE && !giver))
        return PB_OK;
    if (property == PBD_DENSITY && to->material == PBD_CLOTH) info.usual[0] = USUAL_CLOTH_DENSITY;
    if (property == PBD_RADIUS && !giver) {
        const cell_mesh *skin = &body->mesh;
        if (skin->type == CELL_TETRAHEDRON && !find_boundary(body))
            return error_no_memory(from->report->error);
        info.usual[0] =
            closing_radius(skin->type == CELL_TETRAHEDRON ? &body->boundary.facets : skin);
    }
    // The children can give only what is among the value names.
    if (word_index(VALUE_NAMES, info.name, false) < 0) read_number(from, info.name, &(double){0});
    TRY(from->status);
    mesh_values values;
    TRY(read_mesh_values(body, &info, rules.positive >> property & 1 ? VALUES_POSITIVE : 0,
                         &values));
    to->properties[property] = (property_values){values.numbers, values.is_each};
    return PB_OK;
}

// [m] half of what a sheet or a rope is across, where it is thickest.
static double usual_margin(const cell_mesh *mesh, const pbd_body_description *body)
{
    const bool is_cloth = body->material == PBD_CLOTH;
    const property_values given = body->properties[is_cloth ? PBD_THICKNESS : PBD_AREA];
    double most = 0;
    for (int c = 0; given.values && c < (given.is_per_particle ? mesh->cell_count : 1); c++)
        most = larger(most, given.values[c]);
    return is_cloth ? most / 2 : sqrt(most / PI);
}

static pb_status check_mesh_in_walls(const mesh_body *body)
{
    const cell_mesh *mesh = &body->mesh;
    for (int wall = 0; wall < WALL_COUNT; wall++) {
        if (!domain_has_wall(&body->reader->scene->domain, wall)) continue;
        const double *along = mesh->vertices + wall / 2;
        size_t farthest = 0;
        for (size_t v = 1; v < (size_t)mesh->vertex_count; v++)
            if (wall_inward(wall) * (along[3 * v] - along[3 * farthest]) < 0) farthest = v;
        TRY(check_wall(body->reader, body->sources[body->vertex_sources[farthest]], wall,
                       along[3 * farthest], body->edge));
    }
    return PB_OK;
}

static pb_status read_mesh_body(mjcf_reader *reader, attributes *from, int index,
                                pbd_body_description *to)
{
    static const cell_type types[] = {
        [PBD_CLOTH] = CELL_TRIANGLE, [PBD_ELASTIC] = CELL_TETRAHEDRON, [PBD_ROPE] = CELL_SEGMENT};
    mesh_body body = {reader,           from->element, 1U << types[to->material],
                      VERTEX_BODY_TAGS, VALUE_NAMES,   .cell_bytes = ELEMENT_BYTES};
    if (xml_value(from->element, "plane"))
        attributes_fail(from, "it moves in space, so leave plane out. A <fem> may have one");
    TRY(open_mesh_body(&body, from, index));
    TRY(check_mesh_in_walls(&body));
    for (pbd_property property = 0; property < PBD_PROPERTY_COUNT; property++)
        TRY(read_mesh_property(&body, from, property, to));
    to->margin = usual_margin(&body.mesh, to);
    read_amount(from, "margin", &to->margin);
    const property_values *all = to->properties;
    const property_values factors[] = {all[PBD_DENSITY], all[PBD_THICKNESS], all[PBD_AREA]};
    const double *masses = lump_masses(&body, factors, 3);
    if (!masses) return error_no_memory(reader->report->error);
    TRY(read_vertex_body(&body, from, masses, &to->vertices));
    return attributes_end(from);
}

// ---- Loose particles

static pb_status open_loose_body(body_draft *draft, attributes *from, int index,
                                 pbd_body_description *to)
{
    read_amount(from, "damping_alpha", &to->vertices.damping);
    draft->is_ghostly = !to->collides;
    attributes early = attributes_of(draft->reader, draft->element);
    if (to->material == PBD_PARTICLES && read_number(&early, "radius", &draft->radius) &&
        draft->radius > LEAST_LENGTH && draft->radius < MOST_LENGTH / 2)
        draft->how.spacing = 2 * draft->radius;
    TRY(open_particle_body(draft, from, index));
    trait *radius = &draft->own.properties[PBD_RADIUS];
    if (!radius->numbers)
        radius->numbers = arena_copy(draft->reader->scratch, &draft->radius, sizeof(double));
    if (!radius->numbers) return error_no_memory(from->report->error);
    if (!to->self_collision || !draft->has_solid || 2 * draft->radius <= 1.01 * draft->how.spacing)
        return PB_OK;
    return element_warning(from->report, from->element,
                           "its particles overlap at the start, with a radius of %.3g m and a "
                           "spacing of %.3g m: leave out one of the two",
                           draft->radius, draft->how.spacing);
}

// The first element to ask for what only bodies of vertices have, or NULL.
static const xml_element *find_vertex_user(const body_draft *draft)
{
    const xml_element *element = draft->element;
    XML_EACH_CHILD (child, element)
        if (word_index(VERTEX_BODY_TAGS, child->tag, false) >= 0) return child;
    return xml_value(element, "damping_alpha")
               ? element
               : find_attachment_of(draft->reader, draft->body.origin.name);
}

static pb_status read_as_vertices(const body_draft *draft, vertex_body_description *to)
{
    mjcf_reader *reader = draft->reader;
    const particle_body_description *made = &draft->body;
    const xml_element *user = find_vertex_user(draft);
    if (!user) return PB_OK;
    if (made->release_times)
        return element_error(reader->report, user,
                             "a body with an <emitter> has no pins, loads or damping_alpha, and no "
                             "attachments: make the emitter a body of its own");
    int *cells = ARENA_ARRAY(reader->report->memory, int, made->count);
    if (!cells) return error_no_memory(reader->report->error);
    for (int p = 0; p < made->count; p++) cells[p] = p;
    const cell_mesh points = {CELL_POINT, made->count, made->count, (double *)made->positions,
                              .cells = cells};
    mesh_body body = {reader,
                      draft->element,
                      .origin = made->origin,
                      .frame = draft->frame,
                      .plane = NO_PLANE,
                      .mesh = points,
                      .edge = made->spacing};
    *to = (vertex_body_description){made->origin, points,      made->velocities,
                                    NO_PLANE,     to->damping, .has_color = made->has_color};
    memcpy(to->color, made->color, sizeof to->color);
    return read_pins_and_loads(&body, to);
}

static pb_status take_loose_body(const body_draft *draft, pbd_body_description *to)
{
    to->particles = draft->body;
    memcpy(to->properties, draft->properties, sizeof to->properties);
    return read_as_vertices(draft, &to->vertices);
}

pb_status read_pbd(mjcf_reader *reader)
{
    pbd_description *pbd = &reader->scene->pbd;
    pbd->density_sweeps = 4;
    pbd->collision_sweeps = 4;
    body_draft *drafts = NULL;
    int count = 0;
    EACH_SECTION (element, reader, "pbd") {
        attributes from = attributes_of(reader, element);
        pbd_body_description body;
        read_body_settings(&from, pbd, &body);
        TRY(from.status);
        if (pbd_is_loose(&body)) {
            body_draft draft = {reader, element, &rules, (int)body.material,
                                .how = {SAMPLING_REGULAR, .spacing = USUAL_PBD_SPACING}};
            TRY(open_loose_body(&draft, &from, pbd->body_count, &body));
            APPEND_IN(reader, reader->scratch, drafts, count, draft);
        } else {
            TRY(read_mesh_body(reader, &from, pbd->body_count, &body));
        }
        APPEND(reader, pbd->bodies, pbd->body_count, body);
    }
    TRY(fill_particle_bodies(reader, drafts, count));
    for (int b = 0, d = 0; d < count; b++)
        if (pbd_is_loose(&pbd->bodies[b])) TRY(take_loose_body(&drafts[d++], &pbd->bodies[b]));
    return PB_OK;
}
