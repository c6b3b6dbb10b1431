// With u from the solve, the cotangents are the derivatives of u . (force - M a + J^T f), at fixed
// u and a.
#include "adjoint/rigid/dynamics.h"

#include "adjoint/rigid/actuation.h"
#include "adjoint/rigid/bias.h"
#include "adjoint/rigid/collision.h"
#include "adjoint/rigid/contact_rows.h"
#include "adjoint/rigid/joint_rows.h"
#include "adjoint/rigid/mass.h"
#include "adjoint/rigid/passive.h"
#include "adjoint/rigid/solve.h"

static void rows_adjoint(const rigid_system *system, const dynamics *d, const row_motions *motions,
                         const dynamics_bar *d_bar)
{
    const block_force *solved = d->solution.forces;
    for (int k = 0; k < d->row_count; k++)
        joint_row_adjoint(system, &d->state, d->rows[k], solved++, motions, &d_bar->state,
                          d_bar->system);
    if (d_bar->system->wanted.unused_friction)
        unused_friction_adjoint(system, motions, &d_bar->system->parameters);
    for (int k = 0; k < d->contacts.count; k++) {
        const contact *c = &d->contacts.items[k];
        contact c_bar = {0};
        if (contact_rows_adjoint(system, &d->placed, c, solved, motions, &c_bar, d_bar->system))
            collision_adjoint(system, &d->placed, c, &c_bar, &d_bar->placed, d_bar->system);
        solved += contact_block_count(contact_dimension(system->model->scene, c->geoms));
    }
}

static bool smooth_force_adjoint(const rigid_system *system, const rigid_inputs *inputs,
                                 const dynamics *d, const row_motions *motions,
                                 const dynamics_bar *d_bar, arena *scratch)
{
    const double *u = motions->u.rates;
    const rigid_parameters *p_bar = &d_bar->system->parameters;
    for (int i = 0; i < system->model->dof_count; i++) d_bar->inputs.qfrc_applied[i] += u[i];
    passive_force_adjoint(system, &d->state, u, &d_bar->state, p_bar);
    return actuation_adjoint(system, &d->state, inputs->ctrl, &d->actuators,
                             (actuation_bar){u, d_bar->act_rates, d_bar->drives}, scratch,
                             &d_bar->state, d_bar->inputs.ctrl, p_bar) &&
           bias_force_adjoint(system, &d->placed, &motions->velocity, inputs->xfrc_applied,
                              &motions->u, scratch, &d_bar->placed, d_bar->state.qvel,
                              d_bar->inputs.xfrc_applied, d_bar->system);
}

bool dynamics_adjoint(const rigid_system *system, const rigid_inputs *inputs, const dynamics *d,
                      const dynamics_bar *d_bar, const adjoint_context *context)
{
    const rigid_model *model = system->model;
    arena *scratch = context->scratch;
    double *u = d_bar->acceleration;
    if (!constraint_solve_adjoint(&d->problem, &d->solution, scratch, u, context->unconverged))
        return false;
    const row_motions motions = {motion_new(model, &d->placed, u, scratch),
                                 motion_new(model, &d->placed, d->solution.acceleration, scratch),
                                 motion_new(model, &d->placed, d->state.qvel, scratch)};
    if (scratch->failed || !smooth_force_adjoint(system, inputs, d, &motions, d_bar, scratch))
        return false;
    rows_adjoint(system, d, &motions, d_bar);
    mass_matrix_adjoint(model, model->whole, &d->placed, -1, &motions.u, &motions.acceleration,
                        &d_bar->placed, d_bar->system->parameters.dof_armature);

    const spatial *axes = d->placed.axes;
    motion_spread_adjoint(model, model->whole, axes, &motions.u, d_bar->placed.axes, NULL);
    motion_spread_adjoint(model, model->whole, axes, &motions.acceleration, d_bar->placed.axes,
                          NULL);
    motion_spread_adjoint(model, model->whole, axes, &motions.velocity, d_bar->placed.axes,
                          d_bar->state.qvel);
    kinematics_adjoint(system, d->state.qpos, &d->placed, &d_bar->placed, d_bar->state.qpos,
                       d_bar->system);
    return true;
}
