#include "src/vertices/model.h"

#include <limits.h>
#include <math.h>

// Of the mean edge. An explicit vertex moves less than this in a substep, so it finds the onset.
static const double USUAL_SOFTNESS = 0.1;

static pb_status check_cells(const vertex_body_description *given, load_report *report)
{
    const cell_mesh *mesh = &given->mesh;
    const int corners = cell_corners(mesh->type);
    bool *is_used = ARENA_ZEROED(report->memory, bool, mesh->vertex_count);
    if (!is_used) return error_no_memory(report->error);
    for (size_t k = 0; k < (size_t)corners * (size_t)mesh->cell_count; k++) {
        const int vertex = mesh->cells[k];
        if (vertex < 0 || vertex >= mesh->vertex_count)
            return report_error(report, given->origin,
                                "element %zu of '%s' has the vertex %d, but there are only %d",
                                k / corners, given->origin.name, vertex, mesh->vertex_count);
        is_used[vertex] = true;
    }
    for (int i = 0; i < mesh->vertex_count; i++)
        if (!is_used[i])
            return report_error(report, given->origin,
                                "vertex %d of '%s' is in no element: join it or leave it out", i,
                                given->origin.name);
    return PB_OK;
}

// For one vector, or one for each of `count` vertices.
static field_plan vectors_plan(const char *name, const char *unit, pb_role role, int count,
                               const char *const *labels)
{
    if (!labels) return (field_plan){name, unit, role, {3}, .labels = AXIS_LABELS};
    return (field_plan){name, unit, role, {count, 3}, .labels = labels};
}

// Gives the pin those axes of its vertices that `owners` says are its own.
static void declare_pin(vertex_body *body, int p, const int *owners, declaration *d)
{
    const pin_description *pin = &body->description->pins[p];
    const char *const *labels =
        pin->is_per_vertex ? labels_of_numbers(pin->vertices, pin->count, d->memory) : NULL;
    d->prefix = pin->origin.name;
    field_plan plan = vectors_plan("offset", "m", PB_INPUT, pin->count, labels);
    plan.start = pin->offsets;
    hold made = {.pin = p, .is_hard = pin->stiffness == 0, .offset = declare_field(d, plan)};
    if (!made.is_hard) {
        made.anchor = declare_field(d, vectors_plan("anchor", "m", PB_STATE, pin->count, labels));
        body->anchors[p] =
            (pin_anchors){made.anchor, made.offset, 3 * (size_t)(labels ? pin->count : 1)};
        made.stiffness = declare_field(d, (field_plan){"stiffness",
                                                       "N/m",
                                                       PB_PARAMETER,
                                                       {1},
                                                       &pin->origin.name,
                                                       0,
                                                       INFINITY,
                                                       &pin->stiffness});
    }
    made.force = declare_field(d, vectors_plan("force", "N", PB_OUTPUT, 0, NULL));
    for (int k = 0; k < pin->count; k++)
        for (int axis = 0; axis < 3; axis++) {
            const int vertex = pin->vertices[k];
            if (owners[3 * (size_t)vertex + axis] != p + 1) continue;
            const size_t entry = (pin->is_per_vertex ? 3 * (size_t)k : 0) + axis;
            hold *own = &body->holds[body->hold_count++];
            *own = made;
            own->vertex = vertex, own->axis = axis;
            own->offset += entry, own->anchor += entry, own->force += axis;
            if (made.is_hard) body->held[vertex] |= 1 << axis;
        }
}

static void declare_pins(vertex_body *body, declaration *d)
{
    const vertex_body_description *given = body->description;
    const unsigned across = given->plane == NO_PLANE ? 0 : 1U << given->plane;
    size_t most = 0;
    for (int p = 0; p < given->pin_count; p++) most += 3 * (size_t)given->pins[p].count;
    int *owners = ARENA_ZEROED(d->memory, int, most ? 3 * (size_t)body->count : 0);
    body->holds = ARENA_ARRAY(d->memory, hold, most);
    body->held = ARENA_ARRAY(d->memory, uint8_t, body->count);
    body->anchors = ARENA_ZEROED(d->memory, pin_anchors, given->pin_count);
    if (d->memory->failed) return;
    memset(body->held, (int)across, (size_t)body->count);
    for (int p = 0; p < given->pin_count; p++)
        for (int k = 0; k < given->pins[p].count; k++)
            for (int axis = 0; axis < 3; axis++)
                if ((given->pins[p].axes & ~across) >> axis & 1)
                    owners[3 * (size_t)given->pins[p].vertices[k] + axis] = p + 1;
    for (int p = 0; p < given->pin_count; p++) declare_pin(body, p, owners, d);
    body->reactions = declare_hidden_state(d, (size_t)body->hold_count);
}

static void declare_loads(vertex_body *body, declaration *d)
{
    const vertex_body_description *given = body->description;
    body->loads = ARENA_ARRAY(d->memory, size_t, given->load_count);
    for (int l = 0; body->loads && l < given->load_count; l++) {
        const load_description *load = &given->loads[l];
        field_plan plan = vectors_plan(
            "force", "N", PB_INPUT, load->count,
            load->shares ? NULL : labels_of_numbers(load->vertices, load->count, d->memory));
        plan.start = load->forces;
        d->prefix = load->origin.name;
        body->loads[l] = declare_field(d, plan);
    }
}

static void declare_own_fields(vertex_body *body, declaration *d)
{
    const vertex_body_description *given = body->description;
    const size_t count = body->count;
    const char *const *name = &given->origin.name;
    d->prefix = *name;
    body->position = declare_field(
        d, (field_plan){"pos", "m", PB_STATE, {count, 3}, .start = given->mesh.vertices});
    body->velocity = declare_field(
        d, (field_plan){"vel", "m/s", PB_STATE, {count, 3}, .start = given->velocities});
    body->rest_field = next_field(d);
    body->rest = declare_field(
        d, (field_plan){"rest", "m", PB_PARAMETER, {count, 3}, .start = given->mesh.vertices});
    if (!body->is_static)
        body->damping = declare_field(
            d, (field_plan){
                   "damping_alpha", "1/s", PB_PARAMETER, {1}, name, 0, INFINITY, &given->damping});
    body->first_output = next_field(d);
    body->com = declare_field(d, vectors_plan("com", "m", PB_OUTPUT, 0, NULL));
    body->com_velocity = declare_field(d, vectors_plan("com_vel", "m/s", PB_OUTPUT, 0, NULL));
    body->kinetic_energy =
        declare_field(d, (field_plan){"kinetic_energy", "J", PB_OUTPUT, {1}, .labels = name});
    body->reaction =
        declare_field(d, (field_plan){"reaction", "N", PB_OUTPUT, {count, 3}, .labels = NULL});
}

// A solid's inner vertices touch nothing.
static bool find_surface(vertex_body *body, arena *memory)
{
    const cell_mesh *mesh = &body->description->mesh;
    const bool is_solid = mesh->type == CELL_TETRAHEDRON ||
                          (mesh->type == CELL_TRIANGLE && body->description->plane != NO_PLANE);
    int *surface = body->surface = ARENA_ZEROED(memory, int, body->count);
    const arena_mark mark = arena_position(memory);
    mesh_boundary boundary = {0};
    if (!surface || (is_solid && !cell_mesh_boundary(mesh, memory, &boundary))) return false;
    const cell_mesh *facets = &boundary.facets;
    for (int k = 0; k < facets->cell_count * cell_corners(facets->type); k++)
        surface[facets->cells[k]] = 1;
    arena_rewind(memory, mark);
    for (int i = 0; i < body->count; i++)
        if ((surface[i] || !is_solid) && body->held[i] != ALL_AXES &&
            !is_attached(body->description, i))
            surface[body->surface_count++] = i;
    return true;
}

pb_status vertex_body_declare(vertex_set *set, declaration *d, load_report *report)
{
    vertex_body *body = &set->bodies[set->body_count++];
    const vertex_body_description *given = body->description;
    TRY(check_cells(given, report));
    body->count = given->mesh.vertex_count;
    if (body->count > INT_MAX / 4 - set->point_count)
        return report_error(report, given->origin, "with '%s' the scene has too many vertices",
                            given->origin.name);
    body->first = set->point_count;
    set->point_count += body->count;
    body->edge = cell_mesh_mean_edge(&given->mesh);
    d->model->softness = fmax(d->model->softness, USUAL_SOFTNESS * body->edge);
    d->model->reads_start_motions = true;
    declare_own_fields(body, d);
    declare_pins(body, d);
    declare_loads(body, d);
    d->prefix = given->origin.name;
    if (d->memory->failed || !find_surface(body, d->memory)) return error_no_memory(report->error);
    return PB_OK;
}

pb_status vertex_set_end(vertex_set *set, declaration *d, load_report *report)
{
    set->names = ARENA_ARRAY(d->memory, uint64_t, set->point_count);
    set->meets = ARENA_ZEROED(d->memory, uint8_t, set->point_count);
    set->margins = ARENA_ZEROED(d->memory, double, set->point_count);
    if (!declaration_end(d)) return error_no_memory(report->error);
    for (int i = 0; i < set->point_count; i++) set->names[i] = (uint64_t)i;
    for (const vertex_body *body = set->bodies; body < set->bodies + set->body_count; body++)
        for (int k = 0; k < body->surface_count; k++) {
            set->meets[body->first + body->surface[k]] = body->meets;
            set->margins[body->first + body->surface[k]] = body->margin;
            set->most_margin = fmax(set->most_margin, body->margin);
        }
    return PB_OK;
}
