// The contact law over a list of contacts: what a point gains, its obstacle's carrier loses.
#ifndef COUPLING_IMPULSES_H
#define COUPLING_IMPULSES_H

#include "src/coupling/chunks.h"
#include "src/coupling/frame.h"
#include "src/coupling/law.h"
#include "src/coupling/quartets.h"

// All that the law needs of one contact, but the point's velocity.
typedef struct {
    contact_law law;        // with `bond`, only a weight: the mean of the gain's eigenvalues
    const point_bond *bond; // unless the law acts
    vec3 arm;               // from the carrier's centre to the point [m]
    vec3 surface; // [m/s] the carrier's there, plus a bond's `given`, and its offset under the law
    double rate;  // the point's mass over the substep [kg/s]
    int carrier;

    // A bounce answers the approach at the substep's start. So along the normal the surface goes
    // back by the share e / (1 + e) of the velocity that its link has gained since.
    double recall;
    vec3 gained;
} contact_view;

static inline contact_view contact_view_of(const coupler_frame *frame, const point_contact *c,
                                           double substep)
{
    const point_set *points = frame->sets[c->set].points;
    contact_view view = {.bond = c->bond,
                         .rate = points->masses[c->point] * (1 / substep),
                         .carrier = contact_carrier(frame, c)};
    const carrier *owner = &frame->carriers[view.carrier];
    view.arm = point_vector(points->positions, c->point) - owner->center;
    view.surface = spatial_velocity_at(owner->motion, view.arm);
    if (c->bond) view.surface += c->bond->given;
    if (c->bond && c->bond->has_law) {
        view.bond = NULL;
        view.surface += c->bond->offset;
        view.law = (contact_law){c->bond->normal, 1, .friction = c->bond->friction};
        return view;
    }
    if (c->bond) {
        const mat3 *gain = &c->bond->gain;
        view.law.weight = (gain->x[0] + gain->y[1] + gain->z[2] + c->bond->push_gain) / 3;
        return view;
    }
    const obstacle *target = &frame->obstacles[c->obstacle];
    view.law = (contact_law){c->side < 0 ? -c->normal : c->normal,
                             c->side || c->bounces ? 1 : contact_weight(c->gap, target->softness),
                             target->friction, target->restitution};
    if (c->bounces) {
        view.recall = target->restitution / (1 + target->restitution);
        const vec3 start = spatial_velocity_at(owner->start_motion, view.arm);
        view.gained = view.surface - start;
        view.surface -= view.recall * vec3_dot(view.gained, c->normal) * c->normal;
    }
    return view;
}

// The change of a point's velocity, which is u relative to the surface.
static inline vec3 view_change(const contact_view *view, vec3 u)
{
    return view->bond ? bond_change(view->bond, view->bond->offset - u)
                      : contact_change(&view->law, u);
}

// The derivative of `surface` by the carrier's velocity, which is symmetric, times a vector.
static inline vec3 view_follow(const contact_view *view, vec3 v)
{
    if (view->recall == 0) return v;
    return v - view->recall * vec3_dot(v, view->law.normal) * view->law.normal;
}

// Changes the points' results, one contact after the other, and adds to the carriers' loads. False
// if there is no memory.
bool impulses_apply(const coupler_frame *frame, point_contacts list, double substep,
                    arena *scratch);

// The same in parts, for trials of the carriers' motions. Between them nothing else may read or
// write the results.
typedef struct {
    contact_run *items;
    int count;
} contact_runs;

// False if there is no memory.
bool impulses_gather(const coupler_frame *frame, point_contacts list, double substep,
                     arena *scratch, contact_runs *runs);

// Adds to the loads. `sizes` is NULL, or gains for each link the size of the loads that would stop
// its points.
void impulses_try(const coupler_frame *frame, contact_runs runs, double substep, spatial *sizes);

// One of these follows each trial: the points get back the results that they had, or get its.
void impulses_undo(const coupler_frame *frame, contact_runs runs);
void impulses_keep(const coupler_frame *frame, contact_runs runs);

// Adds A, minus the derivative of the links' loads by their motions, at the velocities of the last
// impulses_try. Its columns have a load for each link. Column 6 l + k is for entry k of link l's
// motion, whose linear part comes first.
void impulses_add_slopes(const coupler_frame *frame, contact_runs runs, double substep,
                         spatial *columns);

// Adds `share` of what A would be if every point stuck.
void impulses_add_drag(const coupler_frame *frame, double substep, double share, spatial *columns);

// Changes the results as that whole drag does when the links' motions change.
void impulses_drag(const coupler_frame *frame, double substep, const spatial *changes);

#endif
