#include "src/coupling/sap/contact/search.h"

#include "src/geometry/contact/convex.h"

// Substeps. Speeds change within one, and a contact that is missed acts late and with a jump.
static const double HORIZON = 2;

static bool side_can_move(const contact_search *s, const sap_side *side)
{
    for (int k = 0; k < side->count; k++)
        if (!s->held[side->vertices[k]]) return true;
    return side->carrier >= 0 && carrier_yields(s->view.scene->model, side->carrier);
}

void search_keep(contact_search *s, const contact_source *source, const sap_contact *contact)
{
    if (s->scratch->failed || !(contact->stiffness > 0)) return;
    if (!side_can_move(s, &contact->sides[0]) && !side_can_move(s, &contact->sides[1])) return;
    s->items = arena_extend(s->scratch, s->items, s->count, sizeof *contact);
    s->sources = arena_extend(s->scratch, s->sources, s->count, sizeof *source);
    if (!s->items || !s->sources) return;
    s->items[s->count] = *contact;
    s->items[s->count].friction = source_friction(&s->view, source);
    s->sources[s->count++] = *source;
}

vec3 carrier_velocity(const contact_search *s, int carrier_number, vec3 point)
{
    if (carrier_number < 0) return VEC3_ZERO;
    const carrier *own = &s->view.coupled->carriers[carrier_number];
    return spatial_velocity_at(own->start_motion, point - own->center);
}

static vec3 side_velocity(const contact_search *s, const sap_side *side, vec3 point)
{
    vec3 velocity = carrier_velocity(s, side->carrier, point);
    for (int k = 0; k < side->count; k++)
        velocity += side->weights[k] * s->velocities[side->vertices[k]];
    return velocity;
}

// A side that draws away counts as standing, since something else may stop it.
void search_keep_closing(contact_search *s, const contact_source *source,
                         const sap_contact *contact, double slack)
{
    const vec3 n = contact->normal, first = side_velocity(s, &contact->sides[0], contact->point);
    const vec3 second = side_velocity(s, &contact->sides[1], contact->point);
    const double speed =
        larger(vec3_dot(first, n), 0) + larger(-vec3_dot(second, n), 0) +
        source_friction(&s->view, source) * vec3_norm(vec3_reject(second - first, n));
    if (contact->gap < slack + s->horizon * speed) search_keep(s, source, contact);
}

// With the most friction that any contact has, a body reaches no farther.
static extent body_reach(const contact_search *s, const soft_surface *body, double friction)
{
    extent box = EXTENT_EMPTY;
    double square = 0;
    for (const int *v = body->surface; v < body->surface + body->surface_count; v++) {
        box = extent_add(box, s->view.positions[*v]);
        square = larger(square, vec3_dot(s->velocities[*v], s->velocities[*v]));
    }
    return extent_grown(box, CONTACT_SLACK * body->vertices->edge + body->vertices->margin +
                                 closing_reach(s, sqrt(square), friction));
}

static double most_friction(const contact_search *s)
{
    const obstacle_set *met = &s->view.coupled->shown[MATTER_FEM];
    double most = 0;
    for (int o = 0; o < met->count; o++) most = larger(most, met->items[o].friction);
    for (int w = 0; w < WALL_COUNT; w++) most = larger(most, s->view.scene->own.wall_friction[w]);
    return most;
}

// Holds the shape, or all that a plane or a height field could touch.
static extent rigid_extent(const collider *c, extent all)
{
    if (c->type <= SHAPE_HEIGHT_FIELD) return all;
    const mat3 axes = c->shape.axes;
    const vec3 half = c->type == SHAPE_MESH ? wide_absolute(c->shape.size) *
                                                  wide_larger(-c->solid->lower, c->solid->upper)
                                            : convex_extent(c);
    const vec3 spread = mat3_apply(
        (mat3){wide_absolute(axes.x), wide_absolute(axes.y), wide_absolute(axes.z)}, half);
    return (extent){c->shape.position - spread, c->shape.position + spread};
}

typedef struct {
    contact_search *search;
    party who;
    rigid_party rigid;
    double reach; // [m] by its own motion
    extent near;  // about the bodies that it may touch
} rigid_visit;

static void meet_rigid_and_soft(void *context, int body)
{
    rigid_visit *v = context;
    contact_search *s = v->search;
    const extent box = s->boxes[body];
    if (!distance_may_reach(&v->rigid.collider, box.lower, box.upper, v->reach)) return;
    const bool has_field = v->rigid.surface && v->rigid.surface->facet_count;
    v->near = extent_join(v->near, box);
    if (has_field || (s->view.surfaces->is_hydroelastic && v->rigid.collider.type == SHAPE_PLANE))
        find_soft_patches(s, v->who, body);
    if (!has_field) find_vertex_contacts(s, v->who, &v->rigid, body);
}

static void meet_rigid(contact_search *s, party who, const box_tree *bodies, extent all)
{
    rigid_visit v = {s, who, rigid_party_of(&s->view, who), .near = EXTENT_EMPTY};
    const extent box = rigid_extent(&v.rigid.collider, all);
    if (who.kind == PARTY_OBSTACLE) {
        const double spin =
            vec3_norm(s->view.coupled->carriers[v.rigid.carrier].start_motion.angular);
        const double speed =
            vec3_norm(carrier_velocity(s, v.rigid.carrier, (box.lower + box.upper) / 2)) +
            spin * vec3_norm(box.upper - box.lower) / 2;
        v.reach = closing_reach(s, speed, s->view.coupled->obstacles[who.index].friction);
    }
    box_tree_query(bodies, extent_grown(box, v.reach), meet_rigid_and_soft, &v);
    if (v.rigid.surface && v.rigid.surface->probe_count && v.near.lower[0] <= v.near.upper[0])
        find_probe_contacts(s, who, &v.rigid, extent_grown(v.near, v.reach));
}

static void meet_soft_pair(void *context, int a, int b)
{
    find_soft_patches(context, (party){PARTY_SOFT, .index = a}, b);
}

static void find_soft_contacts(contact_search *s)
{
    const sap_surfaces *surfaces = s->view.surfaces;
    const coupler_model *model = surfaces->coupler;
    const double friction = most_friction(s);
    extent all = EXTENT_EMPTY;
    for (int b = 0; b < surfaces->body_count; b++)
        all = extent_join(all, s->boxes[b] = body_reach(s, &surfaces->bodies[b], friction));
    box_tree bodies;
    if (!box_tree_build(s->boxes, NULL, surfaces->body_count, s->scratch, s->scratch, &bodies))
        return;
    for (int wall = 0; wall < WALL_COUNT; wall++)
        if (domain_has_wall(model->partners.domain, wall))
            meet_rigid(s, (party){PARTY_WALL, .index = wall}, &bodies, all);
    const obstacle_range met = model->met[MATTER_FEM];
    for (int o = met.first; o < met.first + met.count; o++)
        meet_rigid(s, (party){PARTY_OBSTACLE, .index = o}, &bodies, all);
    if (!pair_meets(model, MATTER_FEM, MATTER_FEM)) return;
    if (!surfaces->is_hydroelastic) {
        find_crossing_contacts(s);
        return;
    }
    box_tree_pairs(&bodies, &bodies, meet_soft_pair, s);
    for (int b = 0; b < surfaces->body_count; b++) meet_soft_pair(s, b, b);
}

static bool show_points(contact_search *s, const meeting *met)
{
    const sap_surfaces *surfaces = s->view.surfaces;
    const point_set *points = met->coupled->sets[met->of[MATTER_FEM].set].points;
    uint8_t *held = ARENA_ARRAY(s->scratch, uint8_t, surfaces->point_count);
    s->boxes = ARENA_ARRAY(s->scratch, extent, surfaces->body_count);
    if (!held || !s->boxes) return false;
    for (int b = 0; b < surfaces->body_count; b++) {
        const vertex_body *body = surfaces->bodies[b].vertices;
        for (int i = 0; i < body->count; i++) held[body->first + i] = body->held[i] == ALL_AXES;
    }
    s->held = held;
    s->view.positions = (const vec3 *)points->positions;
    s->velocities = (const vec3 *)points->results;
    return view_find_areas(&s->view, s->scratch);
}

// What the fields' bounds let through.
static pb_status check_parameters(const contact_view *view, pb_error *error)
{
    const sap_surfaces *s = view->surfaces;
    for (int b = 0; b < s->body_count; b++)
        if (!(soft_stiffness(view, b) > 0))
            return error_set(error, PB_ERROR_ARGUMENT, "%s.%s must be positive",
                             vertex_body_name(s->bodies[b].vertices),
                             s->is_hydroelastic ? "hydroelastic_modulus" : "surface_stiffness");
    for (int r = 0, g = -s->coupler->tool_count; r < s->coupler->surface_count; r++, g++)
        if (s->rigid[r].facet_count && !(view->parameters[s->rigid[r].modulus] > 0))
            return error_set(error, PB_ERROR_ARGUMENT,
                             "the hydroelastic modulus of '%s' must be positive",
                             g < 0 ? s->coupler->tools[r].origin.name
                                   : s->coupler->partners.rigid->scene->geoms[g].origin.name);
    return PB_OK;
}

pb_status sap_contacts_find(const sap_surfaces *surfaces, const meeting *met, sap_contacts *found)
{
    const solver_context *context = met->own.context;
    const arena_mark mark = arena_position(context->scratch);
    contact_search s = {
        {surfaces, met->scene, met->coupled, .parameters = context->values.of[PB_PARAMETER]},
        .horizon = HORIZON * coupled_substep(met->scene),
        .scratch = context->scratch};
    TRY(check_parameters(&s.view, context->error));
    if (surfaces->body_count && show_points(&s, met)) find_soft_contacts(&s);
    if (surfaces->is_hydroelastic && couples_geoms(surfaces->coupler))
        find_geom_patches(&s, context->error);
    if (s.scratch->failed) return error_no_memory(context->error);
    *found = (sap_contacts){arena_copy(context->frame, s.items, sizeof *s.items * s.count), s.count,
                            arena_copy(context->frame, s.sources, sizeof *s.sources * s.count)};
    if (!found->items || !found->sources) return error_no_memory(context->error);
    arena_rewind(s.scratch, mark);
    return PB_OK;
}
