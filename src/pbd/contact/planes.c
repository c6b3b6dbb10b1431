// Finds the surfaces that each point may reach in a substep.
#include "src/base/parallel.h"
#include "src/base/sort.h"
#include "src/geometry/distance.h"
#include "src/geometry/extent.h"
#include "src/pbd/contact/contact.h"
#include "src/vertices/model.h"

enum { CHUNK = 32 }; // points that are tried against a solid together

static const double WALL_SOFTNESS = 0.2; // of the radius that the scene gives

typedef struct {
    const pbd_points *points;
    const solver_context *context;
    const contact_frame *frame;
    int *places; // each point's count of planes, and then where its next one goes

    int body;
    double margin; // [m]
    double spare;  // [m] how far the sweeps may take a point, or a liquid feels a solid
} plane_search;

static const carrier *carrier_of(const plane_search *s, int solid)
{
    const obstacle_set *set = s->context->obstacles;
    return &set->carriers[set->items[solid].carrier];
}

static bool is_met(const plane_search *s, int solid)
{
    return solid < 0 ? domain_has_wall(s->context->around->domain, ~solid)
                     : !s->context->obstacles->items[solid].yields;
}

static surface_distance wall_distance(const domain_description *domain, int wall, vec3 point)
{
    const double inward = wall_inward(wall);
    return (surface_distance){inward * (point[wall / 2] - wall_place(domain, wall)),
                              inward * vec3_unit(wall / 2), -1};
}

static bool may_reach(const plane_search *s, int solid, extent box, double reach)
{
    if (solid < 0)
        return wall_distance(s->context->around->domain, ~solid, ~solid % 2 ? box.upper : box.lower)
                   .distance <= reach;
    const carrier *owner = carrier_of(s, solid);
    const double arm =
        vec3_norm((box.lower + box.upper) / 2 - owner->center) + vec3_norm(box.upper - box.lower);
    reach += s->context->substep *
             (vec3_norm(owner->motion.linear) + arm * vec3_norm(owner->motion.angular));
    return distance_may_reach(&s->context->obstacles->items[solid].collider, box.lower, box.upper,
                              reach);
}

// Sets the plane's geometry, if the point may reach the solid.
static bool find_plane(const plane_search *s, int point, int solid, contact_plane *plane)
{
    const vec3 start = s->points->starts[point];
    vec3 carried = VEC3_ZERO;
    if (solid >= 0)
        carried = s->context->substep * spatial_velocity_at(carrier_of(s, solid)->motion,
                                                            start - carrier_of(s, solid)->center);
    const vec3 way = s->points->positions[point] - start - carried;
    const double reach = s->margin + s->spare + vec3_norm(way);
    if (!isfinite(reach)) return false; // the solver names the point
    surface_distance found;
    if (solid < 0)
        found = wall_distance(s->context->around->domain, ~solid, start);
    else if (!distance_find(&s->context->obstacles->items[solid].collider, start, reach, &found))
        return false;
    if (!(found.distance <= reach)) return false;
    *plane =
        (contact_plane){{found.normal, carried, found.distance, .gap = found.distance - s->margin},
                        point,
                        s->body,
                        solid,
                        found.triangle,
                        .predicted = way};
    return true;
}

static void set_surface(const plane_search *s, contact_plane *plane)
{
    const pbd_span *body = &s->points->bodies[s->body];
    plane_terms *t = &plane->terms;
    t->stiction = pbd_span_value(body, &s->context->values, PBD_STICTION);
    if (plane->solid >= 0) {
        t->softness = s->context->obstacles->items[plane->solid].softness;
        t->friction = s->context->obstacles->items[plane->solid].friction;
        return;
    }
    const wall_type type = s->context->around->domain->walls[~plane->solid];
    t->softness = WALL_SOFTNESS * body->description->properties[PBD_RADIUS].values[0];
    t->friction = type == WALL_FRICTION ? s->context->around->wall_friction[~plane->solid] : 0;
    plane->is_stuck = type == WALL_STICKY && t->gap < t->softness;
}

// The point closes the gap, and rebounds for the rest of the substep.
static void set_impact(const contact_frame *frame, contact_plane *plane)
{
    plane_terms *t = &plane->terms;
    const double approach = -vec3_dot(plane->predicted, t->normal), gap = larger(t->gap, 0);
    plane->is_impact = approach > frame->slack && approach > gap && !plane->is_stuck;
    if (!plane->is_impact) return;
    const double rebound = rebound_way(approach, plane_restitution(frame, plane), frame->slack);
    t->kick = gap * (1 + rebound / approach);
    t->least_way = rebound - t->kick;
}

static void search_chunk(const plane_search *s, int first, int end)
{
    const pbd_points *points = s->points;
    const pbd_span *body = &points->bodies[s->body];
    extent box = EXTENT_EMPTY;
    double most_square = 0;
    for (int i = first; i < end; i++) {
        const vec3 way = points->positions[i] - points->starts[i];
        box = extent_add(box, points->starts[i]);
        most_square = larger(most_square, vec3_dot(way, way));
    }
    const int obstacle_count = s->context->obstacles ? s->context->obstacles->count : 0;
    const double reach = s->margin + s->spare + sqrt(most_square);
    for (int k = 0; k < obstacle_count + WALL_COUNT; k++) {
        const int solid =
            k < obstacle_count ? k : ~(k - obstacle_count); // walls have the last word
        if (!is_met(s, solid) || !may_reach(s, solid, box, reach)) continue;
        for (int i = first; i < end; i++) {
            contact_plane plane;
            if (points->weights[i] == 0 ||
                is_attached(&body->description->vertices, i - body->first) ||
                !find_plane(s, i, solid, &plane))
                continue;
            if (s->frame->planes) {
                set_surface(s, &plane);
                set_impact(s->frame, &plane);
                s->frame->planes[s->places[i]] = plane;
            }
            s->places[i]++;
        }
    }
}

static void search_chunks(const void *context, int first, int end)
{
    const plane_search *s = context;
    const pbd_span *body = &s->points->bodies[s->body];
    for (int low = CHUNK * first; low < CHUNK * end; low += CHUNK)
        search_chunk(s, body->first + low,
                     body->first + (low + CHUNK < body->count ? low + CHUNK : body->count));
}

// Counts the planes while the frame has no room for them, and writes them once it has.
static void search_bodies(plane_search s)
{
    for (s.body = 0; s.body < s.points->scene->body_count; s.body++) {
        const pbd_span *body = &s.points->bodies[s.body];
        const double radius = pbd_span_value(body, &s.context->values, PBD_RADIUS);
        const bool is_liquid = body->description->material == PBD_LIQUID;
        s.margin = pbd_is_loose(body->description) ? radius : body->description->margin;
        s.spare = is_liquid ? body->description->particles.spacing : radius;
        parallel_for(pbd_stage_threads((size_t)body->count / 2, s.context->threads),
                     (body->count + CHUNK - 1) / CHUNK, search_chunks, &s);
    }
}

pb_status contact_planes_find(const pbd_points *points, const solver_context *context,
                              contact_frame *frame)
{
    plane_search s = {points, context, .frame = frame};
    bool has_solid = context->obstacles && context->obstacles->count > 0;
    for (int wall = 0; wall < WALL_COUNT; wall++) has_solid |= is_met(&s, ~wall);
    if (!has_solid) return PB_OK;
    s.places = ARENA_ZEROED(context->scratch, int, points->count + 1);
    if (!s.places) return error_no_memory(context->error);
    search_bodies(s);
    for (int i = 0; i < points->count; i++) frame->point_count += s.places[i] > 0;
    if (frame->point_count == 0) return PB_OK;
    if (!counts_to_starts(s.places, points->count)) return error_no_memory(context->error);
    frame->count = s.places[points->count];
    frame->planes = ARENA_ARRAY(context->frame, contact_plane, frame->count);
    frame->firsts = ARENA_ARRAY(context->frame, int, frame->point_count + 1);
    if (context->frame->failed) return error_no_memory(context->error);
    for (int i = 0, k = 0; i <= points->count; i++)
        if (i == points->count || s.places[i] < s.places[i + 1]) frame->firsts[k++] = s.places[i];
    search_bodies(s);
    return PB_OK;
}
