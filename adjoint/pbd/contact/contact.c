#include "adjoint/pbd/contact/contact.h"

#include "adjoint/geometry/distance.h"
#include "adjoint/geometry/obstacle.h"
#include "adjoint/math/spatial.h"
#include "src/base/parallel.h"

static pb_status contact_open(const void *made, const pbd_points *points,
                              const adjoint_context *context, void **pass)
{
    (void)points;
    *pass = ARENA_ZEROED(context->scratch, plane_terms, ((const contact_frame *)made)->count);
    return *pass ? PB_OK : error_no_memory(context->error);
}

// Returns the cotangent of the plane's total push.
static vec3 load_adjoint(const contact_frame *frame, const contact_plane *plane,
                         const pbd_points *points, const adjoint_context *context,
                         const pbd_points_bar *bar)
{
    const int c = frame->obstacles->items[plane->solid].carrier, i = plane->point;
    carrier *owner_bar = &context->obstacles->carriers[c];
    const double scale = -1 / (context->substep * context->substep * points->weights[i]);
    const vec3 force = scale * plane_total(plane);
    const vec3 arm = points->starts[i] - frame->obstacles->carriers[c].center;
    const vec3 force_bar = spatial_velocity_at(owner_bar->load, arm);
    const vec3 arm_bar = vec3_cross(force, owner_bar->load.angular);
    bar->starts[i] += arm_bar;
    owner_bar->center -= arm_bar;
    bar->weights[i] -= vec3_dot(force_bar, force) / points->weights[i];
    return scale * force_bar;
}

static pb_status contact_end_adjoint(const void *made, const pbd_points *points,
                                     const adjoint_context *context, const pbd_points_bar *bar)
{
    const contact_frame *frame = made;
    for (int k = frame->count - 1; k >= 0; k--) {
        const contact_plane *plane = &frame->planes[k];
        const plane_terms *t = &plane->terms;
        plane_terms *t_bar = (plane_terms *)bar->passes[PBD_CONTACT_STAGE] + k;
        if (plane->solid >= 0) t_bar->push = load_adjoint(frame, plane, points, context, bar);
        t_bar->pressed = vec3_dot(t_bar->push, t->normal);
        const double lift = plane_lift(frame, plane);
        t_bar->normal = t->pressed * t_bar->push + lift * bar->positions[plane->point];
        if (lift > 0 && lift < plane_most_lift(frame, plane))
            t_bar->gap = t_bar->softness = -vec3_dot(bar->positions[plane->point], t->normal);
        if (!(plane->kicked > 0)) continue;
        const vec3 change_bar = t_bar->push + bar->velocities[plane->point] / context->substep;
        const double kicked_bar = t_bar->kick = t_bar->least_way = vec3_dot(change_bar, t->normal);
        t_bar->normal += plane->kicked * change_bar - kicked_bar * plane->leaving;
        t_bar->carried = kicked_bar * t->normal;
        bar->velocities[plane->point] -= context->substep * t_bar->carried;
    }
    return PB_OK;
}

// Returns the way's cotangent.
static vec3 plane_answer_adjoint(const contact_plane *plane, double slack,
                                 const plane_record *record, vec3 answer_bar, plane_terms *t_bar)
{
    const plane_terms *t = &plane->terms;
    if (plane->is_stuck) return -answer_bar;
    const double approach = -vec3_dot(record->way, t->normal);
    push_branch branch;
    const double push = plane_push(plane, slack, approach, &branch);
    const double load = push + record->pressed + (branch != PUSH_NONE ? t->kick : 0);
    if (branch == PUSH_NONE && !(load > 0)) return VEC3_ZERO;

    // A liquid's pressure may pull where a particle is deep in several solids.
    friction_bound bound_bar = {0};
    vec3 slip_bar = VEC3_ZERO;
    if (load > 0)
        slip_bar =
            friction_limit_adjoint((friction_bound){t->friction * load, t->stiction},
                                   record->way + approach * t->normal, -answer_bar, &bound_bar);
    const double load_bar = bound_bar.grip * t->friction;
    t_bar->friction += bound_bar.grip * load;
    t_bar->stiction += bound_bar.stiction;
    t_bar->pressed += load_bar;
    double push_bar = 0;
    if (branch != PUSH_NONE) {
        t_bar->kick += load_bar;
        push_bar = load_bar + vec3_dot(answer_bar, t->normal);
    }
    if (branch == PUSH_LEAST) t_bar->least_way += push_bar;
    if (branch == PUSH_RAMP) {
        const double slope = push_ramp_slope(approach - t->gap, t->softness);
        push_bar *= slope;
        t_bar->softness -= push_bar * (slope / 2 + PUSH_ONSET);
        t_bar->gap -= push_bar;
    }
    const double approach_bar = push_bar + vec3_dot(slip_bar, t->normal);
    t_bar->normal += push * answer_bar + approach * slip_bar - approach_bar * record->way;
    return slip_bar - approach_bar * t->normal;
}

typedef struct {
    const contact_frame *frame;
    const pbd_points_bar *bar;
    const plane_record *records;
} contact_sweeping_bar;

static void sweep_points_adjoint(const void *context, int first, int end)
{
    const contact_sweeping_bar *s = context;
    for (int k = s->frame->firsts[end] - 1; k >= s->frame->firsts[first]; k--) {
        const contact_plane *plane = &s->frame->planes[k];
        plane_terms *t_bar = (plane_terms *)s->bar->passes[PBD_CONTACT_STAGE] + k;
        vec3 *position_bar = &s->bar->positions[plane->point];
        const vec3 way_bar = plane_answer_adjoint(plane, s->frame->slack, &s->records[k],
                                                  t_bar->push + *position_bar, t_bar);
        *position_bar += way_bar;
        t_bar->push = -*position_bar;
        t_bar->carried -= way_bar;
        s->bar->starts[plane->point] -= way_bar;
    }
}

static pb_status contact_sweep_adjoint(const void *made, const pbd_points *points,
                                       const adjoint_context *context, int sweep,
                                       const pbd_points_bar *bar)
{
    (void)points;
    const contact_frame *frame = made;
    parallel_for(
        pbd_stage_threads((size_t)frame->count, context->threads), frame->point_count,
        sweep_points_adjoint,
        &(contact_sweeping_bar){frame, bar, frame->records + (size_t)sweep * frame->count});
    return PB_OK;
}

// Returns the restitution's cotangent.
static double impact_adjoint(const contact_frame *frame, const contact_plane *plane,
                             plane_terms *t_bar, const pbd_points_bar *bar)
{
    const plane_terms *t = &plane->terms;
    const double approach = -vec3_dot(plane->predicted, t->normal), gap = larger(t->gap, 0);
    const double e = plane_restitution(frame, plane), rest = frame->slack / approach;
    const double rebound = rebound_way(approach, e, frame->slack);

    const double kick_bar = t_bar->kick - t_bar->least_way;
    const double rebound_bar = t_bar->least_way + kick_bar * gap / approach;
    const double approach_bar = rebound_bar * (e + (1 + e) * rest * rest) -
                                kick_bar * gap * rebound / (approach * approach);
    if (t->gap > 0) t_bar->gap += kick_bar * (1 + rebound / approach);
    t_bar->normal -= approach_bar * plane->predicted;
    t_bar->carried += approach_bar * t->normal;
    bar->starts[plane->point] += approach_bar * t->normal;
    bar->positions[plane->point] -= approach_bar * t->normal;
    return rebound_bar * approach * (1 - rest * rest);
}

// Returns the start's cotangent.
static vec3 obstacle_plane_adjoint(const contact_frame *frame, const contact_plane *plane,
                                   vec3 start, const plane_terms *t_bar,
                                   const adjoint_context *context)
{
    const obstacle *target = &frame->obstacles->items[plane->solid];
    const carrier *owner = &frame->obstacles->carriers[target->carrier];
    obstacle_bar *target_bar = &context->obstacles->items[plane->solid];
    carrier *owner_bar = &context->obstacles->carriers[target->carrier];
    target_bar->is_touched = true;
    target_bar->friction += t_bar->friction;
    target_bar->softness += t_bar->softness;
    const vec3 arm_bar =
        spatial_velocity_at_adjoint(owner->motion, start - owner->center,
                                    context->substep * t_bar->carried, &owner_bar->motion);
    owner_bar->center -= arm_bar;
    const surface_distance found = {plane->terms.distance, plane->terms.normal, plane->triangle};
    return arm_bar + distance_find_adjoint(&target->collider, start, &found, t_bar->distance,
                                           t_bar->normal, &target_bar->shape, target_bar->field);
}

static pb_status contact_begin_adjoint(const void *made, const pbd_points *points,
                                       const adjoint_context *context, const pbd_points_bar *bar)
{
    const contact_frame *frame = made;
    for (int k = 0; k < frame->count; k++) {
        const contact_plane *plane = &frame->planes[k];
        const pbd_span *body = &points->bodies[plane->body];
        plane_terms *t_bar = (plane_terms *)bar->passes[PBD_CONTACT_STAGE] + k;
        const double restitution_bar =
            plane->is_impact ? impact_adjoint(frame, plane, t_bar, bar) : 0;
        t_bar->distance += t_bar->gap;
        *pbd_span_value_bar(body, context, PBD_STICTION) += t_bar->stiction;
        if (pbd_is_loose(body->description))
            *pbd_span_value_bar(body, context, PBD_RADIUS) -= t_bar->gap;
        if (plane->solid >= 0) {
            context->obstacles->items[plane->solid].restitution += restitution_bar;
            bar->starts[plane->point] +=
                obstacle_plane_adjoint(frame, plane, points->starts[plane->point], t_bar, context);
            continue;
        }
        bar->starts[plane->point] += t_bar->distance * plane->terms.normal;
        if (context->around->domain->walls[~plane->solid] == WALL_FRICTION)
            context->around_bar->wall_friction[~plane->solid] += t_bar->friction;
    }
    return PB_OK;
}

const pbd_stage_adjoint pbd_contact_stage_adjoint = {.open = contact_open,
                                                     .end = contact_end_adjoint,
                                                     .sweep = contact_sweep_adjoint,
                                                     .begin = contact_begin_adjoint};
