#include "adjoint/rigid/jacobian_contacts.h"

#include "adjoint/rigid/collision.h"
#include "adjoint/rigid/contact_rows.h"

enum { COMPONENTS = 6 }; // of a spatial force: the torque's, then the force's

// The gradients of the force on the second body, by side and component.
struct contact_slopes {
    int dofs[2];
    vec3 shift; // of the second body's origin from the first's
    spatial by_pose[2][COMPONENTS], by_velocity[2][COMPONENTS], by_acceleration[2][COMPONENTS];
};

static spatial take(spatial *cotangent)
{
    const spatial taken = *cotangent;
    *cotangent = SPATIAL_ZERO;
    return taken;
}

static void apply_to_both(const contact_slopes *slopes, spatial force, spatial *forces)
{
    forces[slopes->dofs[1]] = spatial_add(forces[slopes->dofs[1]], force);
    spatial_accumulate(&forces[slopes->dofs[0]], -1,
                       spatial_force_at(slopes->shift, force.linear, force.angular));
}

// The adjoint differentiates the force's work on the motion u, so a unit motion of the second body
// picks one component. Returns false if the contact does not push.
static bool linearize(const rigid_system *system, const dynamics *d, const contact *c,
                      const block_force *solved, const row_motions *motions,
                      const kinematics_bar *placed_bar, const rigid_system_bar *unread,
                      contact_slopes *slopes, spatial *force)
{
    const rigid_model *model = system->model;
    const int bodies[2] = {model->scene->geoms[c->geoms.first].body,
                           model->scene->geoms[c->geoms.second].body};
    int *dofs = slopes->dofs;
    for (int side = 0; side < 2; side++) dofs[side] = model->bodies[bodies[side]].dof;
    if (dofs[0] == dofs[1]) return false;
    slopes->shift =
        body_origin(model, &d->placed, bodies[1]) - body_origin(model, &d->placed, bodies[0]);

    for (int k = 0; k < COMPONENTS; k++) {
        motions->u.value[dofs[1]] = (spatial){vec3_unit(k), vec3_unit(k - 3)};
        contact c_bar = {0};
        const bool pushes = contact_rows_adjoint(system, &d->placed, c, (solved_rows){solved, NULL},
                                                 motions, &c_bar, unread);
        motions->u.value[dofs[1]] = SPATIAL_ZERO;
        if (!pushes) return false;
        collision_adjoint(system, &d->placed, c, &c_bar, placed_bar, unread);
        for (int side = 0; side < 2; side++) {
            *force = take(&motions->u.bar[dofs[side]]);
            slopes->by_pose[side][k] = take(&placed_bar->poses[bodies[side]]);
            slopes->by_velocity[side][k] = take(&motions->velocity.bar[dofs[side]]);
            slopes->by_acceleration[side][k] = take(&motions->acceleration.bar[dofs[side]]);
        }
    }
    return true;
}

bool contact_forces_linearize(const rigid_system *system, const dynamics *d,
                              const row_motions *motions, const rigid_system_bar *unread,
                              arena *scratch, spatial *sums, contact_forces *result)
{
    const rigid_model *model = system->model;
    *result = (contact_forces){model,
                               d->placed.axes,
                               motions->velocity.value,
                               motions->acceleration.value,
                               ARENA_ARRAY(scratch, contact_slopes, d->contacts.count),
                               0};
    const kinematics_bar placed_bar = kinematics_bar_new(model, scratch);
    if (scratch->failed) return false;
    const block_force *solved = d->solution.forces + model->equality_block_count + d->row_count;
    for (const contact *c = d->contacts.items; c < d->contacts.items + d->contacts.count; c++) {
        contact_slopes *slopes = &result->items[result->count];
        spatial force;
        if (linearize(system, d, c, solved, motions, &placed_bar, unread, slopes, &force)) {
            apply_to_both(slopes, force, sums);
            result->count++;
        }
        solved += contact_block_count(model, c);
    }
    return true;
}

static bool moves(const rigid_model *model, int dof, int last_dof)
{
    return dof <= last_dof && tree_has_entry(&model->pattern, last_dof, dof);
}

static inline vec3 three_dots(const spatial gradients[3], spatial change)
{
    return wide_sums(spatial_products(gradients[0], change), spatial_products(gradients[1], change),
                     spatial_products(gradients[2], change), VEC3_ZERO);
}

static inline spatial force_change(const spatial gradients[COMPONENTS], spatial change)
{
    return (spatial){three_dots(gradients, change), three_dots(gradients + 3, change)};
}

static inline spatial motion_change(spatial axis, const spatial *motions, int carrier, int dof)
{
    return spatial_cross_motion(axis, spatial_scale_add(-1, motions[carrier], motions[dof]));
}

void contact_forces_displace(const contact_forces *forces, int dof, spatial *changes)
{
    if (forces->count == 0) return;
    const spatial axis = forces->axes[dof];
    const int carrier = forces->model->dofs[dof].carrier;
    for (const contact_slopes *c = forces->items; c < forces->items + forces->count; c++)
        for (int side = 0; side < 2; side++) {
            if (!moves(forces->model, dof, c->dofs[side])) continue;
            const spatial dv = motion_change(axis, forces->velocities, carrier, c->dofs[side]);
            const spatial da = motion_change(axis, forces->accelerations, carrier, c->dofs[side]);
            const spatial by_motion = spatial_add(force_change(c->by_velocity[side], dv),
                                                  force_change(c->by_acceleration[side], da));
            apply_to_both(c, spatial_add(force_change(c->by_pose[side], axis), by_motion), changes);
        }
}

void contact_forces_speed_up(const contact_forces *forces, int dof, spatial *changes)
{
    for (const contact_slopes *c = forces->items; c < forces->items + forces->count; c++)
        for (int side = 0; side < 2; side++)
            if (moves(forces->model, dof, c->dofs[side]))
                apply_to_both(c, force_change(c->by_velocity[side], forces->axes[dof]), changes);
}
