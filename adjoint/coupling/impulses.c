#include "adjoint/coupling/impulses.h"

#include "adjoint/coupling/law.h"
#include "adjoint/geometry/distance.h"

static vec3 *velocity_bar_of(const coupler_frame_bar *frame_bar, const point_contact *c)
{
    return (vec3 *)frame_bar->sets[c->set]->velocities + c->point;
}

// Returns the position's cotangent.
static vec3 law_adjoint(const coupler_frame *frame, const point_contact *c,
                        const contact_law *law_bar, obstacle_bar *target_bar)
{
    const obstacle *target = &frame->obstacles[c->obstacle];
    target_bar->is_touched = true;
    target_bar->friction += law_bar->friction;
    target_bar->restitution += law_bar->restitution;
    const double distance_bar =
        c->side || c->bounces ? 0
                              : contact_weight_adjoint(c->gap, target->softness, law_bar->weight,
                                                       &target_bar->softness);
    const point_set *points = frame->sets[c->set].points;
    return distance_find_adjoint(
        &target->collider, point_vector(points->positions, c->point),
        &(surface_distance){c->gap + point_margin(points, c->point), c->normal, c->triangle},
        distance_bar, c->side < 0 ? -law_bar->normal : law_bar->normal, &target_bar->shape,
        target_bar->field);
}

// Returns u's cotangent.
static vec3 view_change_adjoint(const contact_view *view, vec3 u, vec3 change_bar,
                                contact_law *law_bar)
{
    return view->bond ? -bond_change_adjoint(view->bond, view->bond->offset - u, change_bar).offset
                      : contact_change_adjoint(&view->law, u, change_bar, law_bar);
}

// Returns the arm's cotangent.
static vec3 surface_adjoint(const contact_view *view, const carrier *owner, vec3 surface_bar,
                            carrier *owner_bar, contact_law *law_bar)
{
    const vec3 end_bar = view_follow(view, surface_bar), start_bar = surface_bar - end_bar;
    spatial_accumulate(&owner_bar->motion, 1, spatial_force_at(view->arm, end_bar, VEC3_ZERO));
    const vec3 arm_bar = vec3_cross(end_bar, owner->motion.angular);
    if (view->recall == 0) return arm_bar;
    const vec3 n = view->law.normal;
    const double gain = vec3_dot(view->gained, n), along_bar = vec3_dot(surface_bar, n);
    law_bar->normal -= view->recall * (gain * surface_bar + along_bar * view->gained);
    law_bar->restitution -= gain * along_bar * (1 - view->recall) * (1 - view->recall);
    spatial_accumulate(&owner_bar->start_motion, 1,
                       spatial_force_at(view->arm, start_bar, VEC3_ZERO));
    return arm_bar + vec3_cross(start_bar, owner->start_motion.angular);
}

// `velocity_bar` is that from before the bond.
static point_bond bond_adjoint(const contact_view *view, vec3 u, vec3 change_bar,
                               const contact_law *law_bar, vec3 u_bar, vec3 velocity_bar)
{
    point_bond bar = view->bond
                         ? bond_change_adjoint(view->bond, view->bond->offset - u, change_bar)
                         : (point_bond){.offset = -u_bar,
                                        .normal = law_bar->normal,
                                        .friction = law_bar->friction};
    bar.given = -velocity_bar;
    return bar;
}

static void contact_adjoint(const coupler_frame *frame, const point_contact *c, double substep,
                            const coupler_frame_bar *frame_bar)
{
    const contact_view view = contact_view_of(frame, c, substep);
    const vec3 u = c->before - view.surface;
    if (!c->bond && !(vec3_dot(u, view.law.normal) < 0)) return;
    const vec3 change = view_change(&view, u);

    const point_set_bar *set_bar = frame_bar->sets[c->set];
    carrier *owner_bar = &frame_bar->carriers[view.carrier];
    vec3 *velocity_bar = velocity_bar_of(frame_bar, c);
    const vec3 force_bar = spatial_velocity_at(owner_bar->load, view.arm);
    set_bar->masses[c->point] -= vec3_dot(force_bar, change) / substep;
    contact_law law_bar = {0};
    const vec3 change_bar = *velocity_bar - view.rate * force_bar;
    const vec3 u_bar = view_change_adjoint(&view, u, change_bar, &law_bar);
    *velocity_bar += u_bar;
    const vec3 arm_bar =
        vec3_cross(owner_bar->load.angular, view.rate * change) +
        surface_adjoint(&view, &frame->carriers[view.carrier], -u_bar, owner_bar, &law_bar);
    owner_bar->center -= arm_bar;
    vec3 position_bar = arm_bar;
    if (c->bond)
        frame_bar->bonds[c->obstacle] =
            bond_adjoint(&view, u, change_bar, &law_bar, u_bar, *velocity_bar);
    else
        position_bar += law_adjoint(frame, c, &law_bar, &frame_bar->obstacles[c->obstacle]);
    point_position_adjoint(set_bar, c->point, position_bar);
}

void impulses_apply_adjoint(const coupler_frame *frame, point_contacts list, double substep,
                            const coupler_frame_bar *frame_bar)
{
    for (int k = list.count - 1; k >= 0; k--)
        contact_adjoint(frame, &list.items[k], substep, frame_bar);
}

void impulses_motions_adjoint(const coupler_frame *frame, double substep,
                              const coupler_frame_bar *frame_bar, double *motions_bar)
{
    vec3 velocity_bar = VEC3_ZERO;
    for (int k = frame->yielding.count - 1; k >= 0; k--) {
        const point_contact *c = &frame->yielding.items[k];
        if (k == frame->yielding.count - 1 || !is_same_point(c, c + 1))
            velocity_bar = *velocity_bar_of(frame_bar, c);
        const contact_view view = contact_view_of(frame, c, substep);
        const vec3 force_bar =
            spatial_velocity_at(frame_bar->carriers[view.carrier].load, view.arm);
        contact_law unused = {0};
        const vec3 u_bar = view_change_adjoint(&view, c->before - view.surface,
                                               velocity_bar - view.rate * force_bar, &unused);
        velocity_bar += u_bar;
        load_add_to(motions_bar + LOAD_LENGTH * frame->links.of_carriers[view.carrier],
                    spatial_force_at(view.arm, view_follow(&view, -u_bar), VEC3_ZERO));
    }
}
