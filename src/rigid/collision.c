#include "src/rigid/collision.h"

#include "src/geometry/convex.h"
#include "src/geometry/sweep.h"
#include "src/rigid/material.h"

typedef struct {
    const rigid_system *system;
    shape *shapes; // of the colliding geoms, by geom index
    arena *scratch;
    contact_list found;
    sort_item *overlaps;
    int overlap_count;
    pb_error *error;
} search;

static pb_status refuse_if_touching(const search *s, geom_pair geoms, double margin)
{
    const rigid_model *model = s->system->model;
    const geom_description *first = &model->scene->geoms[geoms.first];
    const geom_description *second = &model->scene->geoms[geoms.second];
    if (model->is_lenient || !convex_are_near(first->type, &s->shapes[geoms.first], second->type,
                                              &s->shapes[geoms.second], margin))
        return PB_OK;
    return error_set(
        s->error, PB_ERROR_UNSUPPORTED,
        "geoms '%s' (%s:%d) and '%s' (%s:%d) touch, and %s-%s contact is not supported "
        "(a lenient load leaves it out)",
        first->origin.name, first->origin.file, first->origin.line, second->origin.name,
        second->origin.file, second->origin.line, shape_name(first->type),
        shape_name(second->type));
}

static pb_status collide(search *s, geom_pair geoms)
{
    const rigid_description *scene = s->system->model->scene;
    const geom_description *first = &scene->geoms[geoms.first],
                           *second = &scene->geoms[geoms.second];
    const double margin = contact_margin(&s->system->parameters, geoms);
    if (!touch_has_closed_form(first->type, second->type))
        return refuse_if_touching(s, geoms, margin);

    const double gap = geoms.pair < 0 ? first->gap + second->gap : scene->pairs[geoms.pair].gap;
    const shape *second_shape = &s->shapes[geoms.second];
    touch points[MOST_TOUCHES];
    const int count = touch_find(first->type, &s->shapes[geoms.first], second->type, second_shape,
                                 margin + gap, points);
    for (int k = 0; k < count; k++) {
        if (!(points[k].distance < margin)) continue;
        contact *items = arena_extend(s->scratch, s->found.items, s->found.count, sizeof *items);
        if (!items) return error_no_memory(s->error);
        const vec3 hint = tangent_follows_axis(first->type, second->type)
                              ? second_shape->axes.z
                              : touch_default_hint(points[k].normal);
        items[s->found.count++] = (contact){points[k], touch_axes(points[k].normal, hint), geoms};
        s->found.items = items;
    }
    return PB_OK;
}

static pb_status collide_listed(search *s)
{
    const rigid_model *model = s->system->model;
    const geom_constants *constants = s->system->geoms;
    for (int i = 0; i < model->filter.listed_count; i++) {
        const geom_pair geoms = model->filter.listed[i];
        const shape *first = &s->shapes[geoms.first];
        const vec3 apart = s->shapes[geoms.second].position - first->position;
        const double reach = constants[geoms.first].reach + constants[geoms.second].reach;
        const bool is_near = model->scene->geoms[geoms.first].type == SHAPE_PLANE
                                 ? vec3_dot(apart, first->axes.z) <= reach
                                 : vec3_dot(apart, apart) <= reach * reach;
        if (is_near || geoms.pair >= 0) TRY(collide(s, geoms));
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
    vec3 *centers = ARENA_ARRAY(s->scratch, vec3, geom_count);
    double *radii = ARENA_ARRAY(s->scratch, double, geom_count);
    if (s->scratch->failed) return error_no_memory(s->error);
    for (int i = 0; i < filter->swept_count; i++) {
        const int g = filter->swept[i];
        centers[g] = s->shapes[g].position;
        radii[g] = s->system->geoms[g].reach;
    }
    if (!sweep_overlaps(centers, radii, filter->swept, filter->swept_count, s->scratch,
                        note_overlap, s) ||
        s->scratch->failed || !sort_by_key(s->overlaps, s->overlap_count, s->scratch))
        return error_no_memory(s->error);
    for (int i = 0; i < s->overlap_count; i++) {
        const int a = s->overlaps[i].index, b = (int)(s->overlaps[i].key - (double)a * geom_count);
        TRY(collide(s, geom_pair_make(model->scene, a, b, -1)));
    }
    return PB_OK;
}

pb_status collision_find(const rigid_system *system, const kinematics *placed, arena *memory,
                         arena *scratch, contact_list *contacts, pb_error *error)
{
    const contact_filter *filter = &system->model->filter;
    search s = {.system = system,
                .shapes = ARENA_ARRAY(scratch, shape, system->model->scene->geom_count),
                .scratch = scratch,
                .error = error};
    if (!s.shapes) return error_no_memory(error);
    for (int i = 0; i < filter->colliding_count; i++)
        s.shapes[filter->colliding[i]] = geom_shape(system, placed, filter->colliding[i]);
    TRY(collide_listed(&s));
    if (filter->swept_count) TRY(collide_swept(&s));
    *contacts = (contact_list){arena_copy(memory, s.found.items, s.found.count * sizeof(contact)),
                               s.found.count};
    return contacts->items ? PB_OK : error_no_memory(error);
}
