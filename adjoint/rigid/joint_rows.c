#include "adjoint/rigid/joint_rows.h"

#include "adjoint/rigid/softness.h"

void joint_row_linkage_adjoint(const rigid_model *model, joint_row row, const double *qpos,
                               double length_bar, vec3 axis_bar, double *qpos_bar,
                               linkage_bar *tendons_bar)
{
    if (row.kind == TENDON_LIMIT) {
        tendons_bar[row.index].length += length_bar;
        return;
    }
    const rigid_joint *joint = &model->joints[row.index];
    if (joint_is_scalar(joint->type)) {
        qpos_bar[joint->qpos] += length_bar;
        return;
    }
    const quat q = wide_load(qpos + joint->qpos);
    const vec3 turn = quat_log(q);
    const vec3 turn_bar = vec3_norm(turn) < TINY ? length_bar * vec3_unit(0)
                                                 : length_bar * vec3_normalize(turn) +
                                                       normalize_adjoint(turn, axis_bar);
    quat_add_to(qpos_bar + joint->qpos, quat_log_adjoint(q, turn_bar));
}

void joint_row_adjoint(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                       joint_row row, solved_rows solved, const row_motions *motions,
                       const rigid_state *state_bar, linkage_bar *tendons_bar,
                       const rigid_system_bar *system_bar)
{
    const rigid_model *model = system->model;
    const double force = solved.forces->force[0], stiffness = solved.forces->stiffness[0];
    const double sign = row_sign(row);
    if (force == 0 && stiffness == 0) return;
    double axis[3], axis_bar[3] = {0};
    const linkage x = joint_row_linkage(model, row, state->qpos, tendons, axis);
    const row_sources sources =
        joint_row_sources(model, &system->parameters, &system->weights, row);
    const row_sources sources_bar =
        joint_row_sources(model, &system_bar->parameters, &system_bar->weights, row);
    double *row_bar = row_is_on_tendon(row) ? tendons_bar[row.index].row : axis_bar;

    const double force_bar =
        direct_force_bar(solved, 0)[0] +
        sign * row_accumulate_adjoint(sign * force, x.row, motions->u.rates, row_bar);
    if (stiffness == 0) { // friction that slides
        *sources_bar.loss += force > 0 ? force_bar : -force_bar;
        return;
    }
    const softness given = joint_row_softness(model, row, sources, x.length);
    const double least_time = least_time_constant(model);
    const double y_bar = -stiffness * force_bar;
    row_values_adjoint(x.row, sign * y_bar, motions->acceleration.rates, row_bar);
    row_dot_adjoint(x.row, state->qvel, sign * y_bar * softness_damping(given, least_time), row_bar,
                    state_bar->qvel);

    const row_law law_bar = {force_bar * force / stiffness,
                             y_bar * sign * row_dot(x.row, state->qvel), y_bar, 0};
    softness given_bar = {sources_bar.solref, sources_bar.solimp, 0, 0};
    softness_law_adjoint(given, least_time, law_bar, &given_bar);
    *sources_bar.inverse_weight += given_bar.inverse_weight;
    if (!row_is_limit(row)) return;
    *sources_bar.margin -= given_bar.violation;
    sources_bar.range[joint_row_bound(model, row, sources.range)] -= sign * given_bar.violation;
    joint_row_linkage_adjoint(model, row, state->qpos, sign * given_bar.violation,
                              vec3_load(axis_bar), state_bar->qpos, tendons_bar);
}

// A dof that symmetry keeps still has a y of round-off. Any real loss would hold it there with no
// force, so below this share of the scene's accelerations y counts as zero.
static const double STILL_SHARE = 1e-11;

static double unused_loss_adjoint(const rigid_model *model, sparse_row row, double *solref,
                                  double *solimp, const row_motions *motions, double still)
{
    const double damping =
        softness_damping((softness){solref, solimp, 0, 0}, least_time_constant(model));
    const double y =
        row_dot(row, motions->acceleration.rates) + damping * row_dot(row, motions->velocity.rates);
    return ((y < -still) - (y > still)) * row_dot(row, motions->u.rates);
}

void unused_friction_adjoint(const rigid_system *system, const linkage *tendons,
                             const row_motions *motions, const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    if (!model->options.flags.frictionloss) return;
    double still = vec3_norm(system->gravity);
    for (int i = 0; i < model->dof_count; i++)
        still = larger(still, fabs(motions->acceleration.rates[i]));
    still *= STILL_SHARE;
    for (int i = 0; i < model->dof_count; i++)
        if (p->dof_frictionloss[i] == 0)
            parameters_bar->dof_frictionloss[i] +=
                unused_loss_adjoint(model, dof_row(model, i), p->dof_solref + 2 * i,
                                    p->dof_solimp + 5 * i, motions, still);
    for (int t = 0; t < model->scene->tendon_count; t++)
        if (p->tendon_frictionloss[t] == 0)
            parameters_bar->tendon_frictionloss[t] +=
                unused_loss_adjoint(model, tendons[t].row, p->tendon_solref_fri + 2 * t,
                                    p->tendon_solimp_fri + 5 * t, motions, still);
}
