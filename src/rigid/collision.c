#include "src/rigid/collision.h"

#include "src/geometry/contact/collide.h"
#include "src/geometry/sweep.h"
#include "src/rigid/material.h"

typedef struct {
    const rigid_system *system;
    collider *colliders; // of the colliding geoms, by geom index
    vec3 *centers;       // of their bounding spheres
    const double *leads; // [m] by geom, or NULL
    bool keeps_gap;
    arena *scratch;
    contact_list found;
    sort_item *overlaps;
    int overlap_count;
    pb_error *error;
} search;

static double reach_of(const search *s, int g)
{
    return s->system->geoms[g].reach + (s->leads ? s->leads[g] : 0);
}

static pb_status collide_pair(search *s, geom_pair geoms)
{
    const rigid_model *model = s->system->model;
    if (s->leads && model->is_taken && model->is_taken(model->taker, geoms.first, geoms.second))
        return PB_OK;
    const collider *first = &s->colliders[geoms.first], *second = &s->colliders[geoms.second];
    const double margin = contact_margin(&s->system->parameters, geoms);
    const double gap = contact_gap(model->scene, geoms) +
                       (s->leads ? s->leads[geoms.first] + s->leads[geoms.second] : 0);
    // As in MuJoCo, points in the gap use up a closed form's count. The other pairs choose among
    // the points that bear load.
    const double limit = s->keeps_gap ? margin + gap : margin;
    const double reach = touch_has_closed_form(first->type, second->type) ? margin + gap : limit;
    touch room[MOST_MANIFOLD_POINTS];
    const touch_list points = collide(first, second, reach, s->scratch, room);
    if (s->scratch->failed) return error_no_memory(s->error);
    for (int k = 0; k < points.count; k++) {
        const touch *point = &points.items[k];
        if (!(point->distance < limit)) continue;
        contact *items = arena_extend(s->scratch, s->found.items, s->found.count, sizeof *items);
        if (!items) return error_no_memory(s->error);
        const vec3 hint = tangent_follows_axis(first->type, second->type)
                              ? second->shape.axes.z
                              : touch_default_hint(point->normal);
        items[s->found.count++] = (contact){*point, touch_axes(point->normal, hint), geoms};
        s->found.items = items;
    }
    return PB_OK;
}

static pb_status collide_listed(search *s)
{
    const rigid_model *model = s->system->model;
    for (int i = 0; i < model->filter.listed_count; i++) {
        const geom_pair geoms = model->filter.listed[i];
        const collider *first = &s->colliders[geoms.first];
        const vec3 apart = s->centers[geoms.second] - s->centers[geoms.first];
        const double reach = reach_of(s, geoms.first) + reach_of(s, geoms.second);
        const bool is_near = first->type == SHAPE_PLANE
                                 ? vec3_dot(apart, first->shape.axes.z) <= reach
                                 : vec3_dot(apart, apart) <= reach * reach;
        if (is_near || geoms.pair >= 0) TRY(collide_pair(s, geoms));
    }
    return PB_OK;
}

static void note_overlap(void *context, int a, int b)
{
    search *s = context;
    const rigid_model *model = s->system->model;
    if (s->scratch->failed || !contact_filter_allows(model, a, b)) return;
    s->overlaps = arena_extend(s->scratch, s->overlaps, s->overlap_count, sizeof *s->overlaps);
    if (s->overlaps)
        s->overlaps[s->overlap_count++] =
            (sort_item){pair_key(a, b, model->scene->geom_count), a < b ? a : b};
}

static pb_status collide_swept(search *s)
{
    const rigid_model *model = s->system->model;
    const contact_filter *filter = &model->filter;
    const int geom_count = model->scene->geom_count;
    double *radii = ARENA_ARRAY(s->scratch, double, geom_count);
    if (s->scratch->failed) return error_no_memory(s->error);
    for (int i = 0; i < filter->swept_count; i++)
        radii[filter->swept[i]] = reach_of(s, filter->swept[i]);
    if (!sweep_overlaps(s->centers, radii, filter->swept, filter->swept_count, s->scratch,
                        note_overlap, s) ||
        s->scratch->failed || !sort_by_key(s->overlaps, s->overlap_count, s->scratch))
        return error_no_memory(s->error);
    for (int i = 0; i < s->overlap_count; i++) {
        const int a = s->overlaps[i].index, b = (int)(s->overlaps[i].key - (double)a * geom_count);
        TRY(collide_pair(s, geom_pair_make(model->scene, a, b, -1)));
    }
    return PB_OK;
}

static pb_status find(const rigid_system *system, const kinematics *placed, bool keeps_gap,
                      const double *leads, arena *memory, arena *scratch, contact_list *contacts,
                      pb_error *error)
{
    const contact_filter *filter = &system->model->filter;
    const int geom_count = system->model->scene->geom_count;
    search s = {.system = system,
                .colliders = ARENA_ARRAY(scratch, collider, geom_count),
                .centers = ARENA_ARRAY(scratch, vec3, geom_count),
                .leads = leads,
                .keeps_gap = keeps_gap,
                .scratch = scratch,
                .error = error};
    if (!s.colliders || !s.centers) return error_no_memory(error);
    for (int i = 0; i < filter->colliding_count; i++) {
        const int g = filter->colliding[i];
        s.colliders[g].shape = geom_shape(system, placed, g);
        s.centers[g] = s.colliders[g].shape.position;
        collider_complete(system, g, &s.colliders[g]);
    }
    TRY(collide_listed(&s));
    if (filter->swept_count) TRY(collide_swept(&s));
    *contacts = (contact_list){arena_copy(memory, s.found.items, s.found.count * sizeof(contact)),
                               s.found.count};
    return contacts->items ? PB_OK : error_no_memory(error);
}

pb_status collision_find(const rigid_system *system, const kinematics *placed, arena *memory,
                         arena *scratch, contact_list *contacts, pb_error *error)
{
    return find(system, placed, false, NULL, memory, scratch, contacts, error);
}

pb_status collision_find_with_gap(const rigid_system *system, const kinematics *placed,
                                  arena *memory, arena *scratch, contact_list *contacts,
                                  pb_error *error)
{
    return find(system, placed, true, NULL, memory, scratch, contacts, error);
}

// A contact that slides pushes once v_n + gap / h is below mu |v_t|.
pb_status collision_find_ahead(const rigid_system *system, const kinematics *placed,
                               const spatial *velocities, arena *memory, arena *scratch,
                               contact_list *contacts, pb_error *error)
{
    const rigid_model *model = system->model;
    const rigid_description *scene = model->scene;
    double *leads = ARENA_ZEROED(scratch, double, scene->geom_count), friction = 1;
    if (!leads) return error_no_memory(error);
    for (int g = 0; g < scene->geom_count; g++)
        friction = larger(friction, system->parameters.geom_friction[3 * g]);
    for (int p = 0; p < scene->pair_count; p++)
        friction = larger(friction, system->parameters.pair_friction[5 * p]);
    for (int i = 0; i < model->filter.colliding_count; i++) {
        const int g = model->filter.colliding[i], body = scene->geoms[g].body;
        if (model->bodies[body].dof < 0) continue;
        const spatial motion = velocities[model->bodies[body].dof];
        const vec3 center =
            geom_shape(system, placed, g).position - body_origin(model, placed, body);
        const double speed = vec3_norm(spatial_velocity_at(motion, center)) +
                             vec3_norm(motion.angular) * system->geoms[g].reach +
                             model->substep * vec3_norm(system->gravity);
        leads[g] = (1 + friction) * model->substep * speed;
    }
    return find(system, placed, true, leads, memory, scratch, contacts, error);
}
