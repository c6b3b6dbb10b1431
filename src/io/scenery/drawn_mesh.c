// Each solver's description becomes drawn meshes here. One whose bodies have a
// vertex_body_description needs only add_vertex_body, and the names of its own quantities.
#include "src/io/scenery/drawn_mesh.h"

#include "src/engine/model.h"
#include "src/fem/properties.h"
#include "src/geometry/embedding.h"

typedef struct {
    pb_model *model;
    arena *memory; // a lack of it shows at the end
    drawn_mesh *last;
    int cells_in_element;
} lister;

static const double usual_colors[][3] = {{0.3, 0.72, 0.5},  {0.95, 0.6, 0.3}, {0.6, 0.48, 0.88},
                                         {0.88, 0.4, 0.44}, {0.25, 0.7, 0.8}, {0.9, 0.75, 0.25}};

static pb_field field_of(const lister *job, const char *body, const char *name)
{
    return pb_model_field(job->model, arena_format(job->memory, "%s.%s", body, name), NULL);
}

static void append_part(const lister *job, pb_mesh_part part)
{
    pb_mesh *shown = &job->last->shown;
    pb_mesh_part *parts =
        arena_extend(job->memory, (void *)shown->parts, shown->part_count, sizeof part);
    if (!parts) return;
    parts[shown->part_count++] = part;
    shown->parts = parts;
}

// A pin, say, takes the place of a part of the mesh that has its name.
static void add_part(const lister *job, pb_mesh_part part)
{
    const pb_mesh *shown = &job->last->shown;
    size_t p = 0;
    while (p < shown->part_count && strcmp(shown->parts[p].name, part.name) != 0) p++;
    if (p < shown->part_count)
        ((pb_mesh_part *)shown->parts)[p] = part;
    else
        append_part(job, part);
}

static drawn_mesh *add_mesh(lister *job, const char *name, const cell_mesh *mesh)
{
    static const char *const types[] = {"point", "segment", "triangle", "quadrilateral",
                                        "tetrahedron"};
    const size_t number = job->model->mesh_count++;
    drawn_mesh *made = job->last = &job->model->meshes[number];
    *made =
        (drawn_mesh){{name, types[mesh->type], (size_t)mesh->vertex_count, (size_t)mesh->cell_count,
                      (size_t)cell_corners(mesh->type), .cells = mesh->cells},
                     *mesh,
                     .color[3] = 1,
                     .position = field_of(job, name, "pos"),
                     .velocity = field_of(job, name, "vel"),
                     .rest = field_of(job, name, "rest")};
    made->state = made->position;
    memcpy(made->color, usual_colors[number % (sizeof usual_colors / sizeof *usual_colors)],
           sizeof *usual_colors);
    job->cells_in_element = 1;
    for (const mesh_group *own = mesh->groups; own < mesh->groups + mesh->group_count; own++)
        append_part(job, (pb_mesh_part){own->name, own->vertices, own->cells,
                                        (size_t)own->vertex_count, (size_t)own->cell_count});
    return made;
}

// Unless there is no such field.
static void append_quantity(const lister *job, mesh_quantity quantity)
{
    drawn_mesh *mesh = job->last;
    if (quantity.field < 0) return;
    mesh_quantity *all =
        arena_extend(job->memory, (void *)mesh->quantities, mesh->quantity_count, sizeof quantity);
    if (!all) return;
    all[mesh->quantity_count++] = quantity;
    mesh->quantities = all;
}

enum { AT_VERTICES, IN_CELLS };

static mesh_quantity quantity_of(const lister *job, const char *name, int width, int place)
{
    const pb_field field = field_of(job, job->last->shown.name, name);
    const pb_field_info *info = pb_model_field_info(job->model, field);
    const bool is_shared = info && info->role == PB_PARAMETER && info->length == (size_t)width;
    const int run = place == IN_CELLS ? job->cells_in_element : 1;
    return (mesh_quantity){name, field, width, place == IN_CELLS, .run = is_shared ? 0 : run};
}

static void add_quantity(const lister *job, const char *name, int width, int place)
{
    append_quantity(job, quantity_of(job, name, width, place));
}

static void add_vertex_body(lister *job, const vertex_body_description *body)
{
    drawn_mesh *made = add_mesh(job, body->origin.name, &body->mesh);
    if (body->has_color) memcpy(made->color, body->color, sizeof made->color);
    uint8_t *is_pinned =
        body->pin_count ? ARENA_ZEROED(job->memory, uint8_t, body->mesh.vertex_count) : NULL;
    made->is_pinned = is_pinned;
    for (const pin_description *pin = body->pins; pin < body->pins + body->pin_count; pin++) {
        add_part(job, (pb_mesh_part){pin->origin.name, pin->vertices, NULL, (size_t)pin->count, 0});
        for (int i = 0; is_pinned && i < pin->count; i++) is_pinned[pin->vertices[i]] = 1;
    }
    for (const load_description *load = body->loads; load < body->loads + body->load_count; load++)
        add_part(job,
                 (pb_mesh_part){load->origin.name, load->vertices, NULL, (size_t)load->count, 0});
    mesh_quantity reaction = quantity_of(job, "reaction", 3, AT_VERTICES);
    reaction.has_history = true;
    append_quantity(job, reaction);
}

static void add_muscles(const lister *job, const fem_body_description *body)
{
    const int count = body->vertices.mesh.cell_count;
    int *cells = ARENA_ARRAY(job->memory, int, count), *next = cells;
    for (int g = 0; cells && g < body->group_count; g++) {
        const int *first = next;
        for (int c = 0; c < count; c++)
            if (body->groups[c] == g) *next++ = c;
        add_part(job, (pb_mesh_part){body->group_names[g], NULL, first, 0, (size_t)(next - first)});
    }
    mesh_quantity activation = quantity_of(job, "activation", 1, IN_CELLS);
    activation.rows = body->groups;
    append_quantity(job, activation);
}

// A triangle of the skin has the single numbers of the cell that carries its first corner.
static void add_skin(lister *job, const embedding *skin)
{
    const drawn_mesh *carrier = job->last;
    const char *name = arena_format(job->memory, "%s.skin", carrier->shown.name);
    if (!name) return;
    drawn_mesh *made = add_mesh(job, name, &skin->surface);
    made->carrier = carrier;
    made->binding = skin;
    made->position = pb_model_field(job->model, name, NULL);
    made->state = carrier->state;
    memcpy(made->color, carrier->color, sizeof made->color);
    for (size_t i = 0; i < carrier->quantity_count; i++) {
        mesh_quantity own = carrier->quantities[i];
        if (!own.is_of_cells || own.width > 1 || !own.run) continue;
        int *rows = ARENA_ARRAY(job->memory, int, skin->surface.cell_count);
        for (int t = 0; rows && t < skin->surface.cell_count; t++) {
            const int cell = skin->cells[skin->surface.cells[3 * (size_t)t]];
            rows[t] = own.rows ? own.rows[cell] : cell;
        }
        own.rows = rows;
        append_quantity(job, own);
    }
}

static void add_fem(lister *job, const fem_body_description *body)
{
    add_vertex_body(job, &body->vertices);
    add_quantity(job, "tension", 1, IN_CELLS);
    add_quantity(job, "von_mises", 1, IN_CELLS);
    add_quantity(job, "stress", 9, IN_CELLS);
    add_quantity(job, "kirchhoff", 9, IN_CELLS);
    add_quantity(job, "piola", 9, IN_CELLS);
    if (body->group_count) add_muscles(job, body);
    for (int i = 0; i < FEM_PROPERTY_COUNT; i++)
        add_quantity(job, fem_properties[i].name, fem_properties[i].width, IN_CELLS);
    for (int i = 0; body->law && i < body->law->property_count; i++)
        add_quantity(job, body->law->properties[i].info.name, body->law->properties[i].info.width,
                     IN_CELLS);
    if (body->skin) add_skin(job, body->skin);
}

static void add_network(lister *job, const network_description *body)
{
    add_vertex_body(job, &body->vertices);
    add_quantity(job, "tension", 1, IN_CELLS);
    add_quantity(job, "stiffness", 1, IN_CELLS);
    add_quantity(job, "damping", 1, IN_CELLS);
    add_quantity(job, "rest_length", 1, IN_CELLS);
    add_quantity(job, "mass", 1, AT_VERTICES);
}

static void add_pbd(lister *job, const pbd_body_description *body)
{
    if (pbd_is_loose(body)) return;
    add_vertex_body(job, &body->vertices);
    mesh_quantity tension = quantity_of(job, "tension", 1, IN_CELLS);
    tension.has_history = true;
    append_quantity(job, tension);
    for (int i = 0; i < PBD_PROPERTY_COUNT; i++)
        add_quantity(job, pbd_properties[i].name, pbd_properties[i].width, IN_CELLS);
}

// Users get the elements, and not the linear cells that they are cut into.
static void show_elements(const lister *job, const element_list *elements)
{
    pb_mesh *shown = &job->last->shown;
    const size_t run = (size_t)job->cells_in_element;
    shown->cells = elements->nodes;
    shown->cell_count = (size_t)elements->count;
    shown->cell_width = (size_t)element_nodes(elements->kind);
    for (size_t p = 0; run > 1 && p < shown->part_count; p++) {
        pb_mesh_part *part = (pb_mesh_part *)&shown->parts[p];
        int *cells = ARENA_ARRAY(job->memory, int, part->cell_count /= run);
        for (size_t i = 0; cells && i < part->cell_count; i++)
            cells[i] = part->cells[i * run] / (int)run;
        part->cells = cells;
    }
}

static void add_heat(lister *job, const heat_body_description *body)
{
    const element_list *elements = &body->mesh.elements;
    drawn_mesh *made = add_mesh(job, body->origin.name, &body->mesh.linear);
    made->state = field_of(job, body->origin.name, "temperature");
    made->velocity = -1; // its `vel` is that of what flows through it
    job->cells_in_element = made->mesh.cell_count / elements->count;
    show_elements(job, elements);
    for (const heat_term_description *term = body->terms; term < body->terms + body->term_count;
         term++) {
        const bool is_inside = term->patch.owners && term->patch.kind.type == elements->kind.type;
        add_part(job, (pb_mesh_part){term->origin.name, term->nodes, term->patch.owners,
                                     (size_t)term->node_count,
                                     is_inside ? (size_t)term->patch.count : 0});
    }
    add_quantity(job, "temperature", 1, AT_VERTICES);
    add_quantity(job, "flux", 3, IN_CELLS);
    static const char *const properties[] = {"conductivity", "capacity", "area", "thickness"};
    for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
        add_quantity(job, properties[i], 1, IN_CELLS);
    const bool is_nodal = body->properties[HEAT_VELOCITY].spread == HEAT_BY_NODE;
    mesh_quantity flow = quantity_of(job, "vel", 3, is_nodal ? AT_VERTICES : IN_CELLS);
    flow.name = "flow_velocity";
    append_quantity(job, flow);
}

bool drawn_meshes_list(pb_model *model)
{
    const scene_description *scene = &model->scene;
    lister job = {model, &model->memory, NULL, 1};
    const int most = 2 * scene->fem.body_count + scene->spring.body_count + scene->heat.body_count +
                     scene->pbd.body_count;
    if (most == 0) return true;
    model->meshes = ARENA_ARRAY(job.memory, drawn_mesh, most);
    if (!model->meshes) return false;
    for (int b = 0; b < scene->fem.body_count; b++) add_fem(&job, &scene->fem.bodies[b]);
    for (int b = 0; b < scene->spring.body_count; b++) add_network(&job, &scene->spring.bodies[b]);
    for (int b = 0; b < scene->heat.body_count; b++) add_heat(&job, &scene->heat.bodies[b]);
    for (int b = 0; b < scene->pbd.body_count; b++) add_pbd(&job, &scene->pbd.bodies[b]);
    return !job.memory->failed;
}

const mesh_quantity *mesh_quantity_named(const drawn_mesh *of, const char *name)
{
    for (size_t i = 0; i < of->quantity_count; i++)
        if (strcmp(of->quantities[i].name, name) == 0) return &of->quantities[i];
    return NULL;
}

const pb_mesh *pb_model_mesh(const pb_model *model, int index)
{
    return index >= 0 && (size_t)index < model->mesh_count ? &model->meshes[index].shown : NULL;
}
