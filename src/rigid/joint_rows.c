#include "src/rigid/joint_rows.h"

row_sources joint_row_sources(const rigid_model *model, const rigid_parameters *parameters,
                              const inverse_weights *weights, joint_row row)
{
    const rigid_parameters *p = parameters;
    const int i = row.index;
    switch (row.kind) {
    case DOF_FRICTION:
        return (row_sources){p->dof_solref + 2 * i, p->dof_solimp + 5 * i, weights->dofs + i,
                             .loss = p->dof_frictionloss + i};
    case TENDON_FRICTION:
        return (row_sources){p->tendon_solref_fri + 2 * i, p->tendon_solimp_fri + 5 * i,
                             weights->tendons + i, .loss = p->tendon_frictionloss + i};
    case JOINT_LIMIT:
        return (row_sources){p->jnt_solref + 2 * i, p->jnt_solimp + 5 * i,
                             weights->dofs + model->joints[i].dof, .range = p->jnt_range + 2 * i,
                             .margin = p->jnt_margin + i};
    default:
        return (row_sources){p->tendon_solref_lim + 2 * i, p->tendon_solimp_lim + 5 * i,
                             weights->tendons + i, .range = p->tendon_range + 2 * i,
                             .margin = p->tendon_margin + i};
    }
}

linkage joint_row_linkage(const rigid_model *model, joint_row row, const double *qpos,
                          const linkage *tendons, double axis[3])
{
    if (row_is_on_tendon(row)) return tendons[row.index];
    if (row.kind == DOF_FRICTION) return (linkage){0, dof_row(model, row.index)};
    const rigid_joint *joint = &model->joints[row.index];
    if (joint_is_scalar(joint->type))
        return (linkage){qpos[joint->qpos], dof_row(model, joint->dof)};
    const vec3 turn = quat_log(wide_load(qpos + joint->qpos));
    const double angle = vec3_norm(turn);
    vec3_store(axis, angle < TINY ? vec3_unit(0) : turn / angle);
    return (linkage){angle, {3, model->counting + joint->dof, axis}};
}

int joint_row_bound(const rigid_model *model, joint_row row, const double range[2])
{
    const bool is_ball = row.kind == JOINT_LIMIT && model->joints[row.index].type == JOINT_BALL;
    return is_ball ? range[1] >= range[0] : row.side;
}

softness joint_row_softness(const rigid_model *model, joint_row row, row_sources sources,
                            double length)
{
    double violation = 0;
    if (row_is_limit(row)) {
        const double bound = sources.range[joint_row_bound(model, row, sources.range)];
        violation = row_sign(row) * (length - bound) - *sources.margin;
    }
    return (softness){sources.solref, sources.solimp, violation, *sources.inverse_weight};
}

static int list_limits(const rigid_system *system, const double *qpos, const linkage *tendons,
                       joint_row *rows)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    int count = 0;
    for (int k = 0; k < model->limited_joint_count; k++) {
        const int j = model->limited_joints[k];
        const double *q = qpos + model->joints[j].qpos, *range = p->jnt_range + 2 * j;
        const double margin = p->jnt_margin[j];
        if (model->joints[j].type == JOINT_BALL) {
            if (larger(range[0], range[1]) - vec3_norm(quat_log(wide_load(q))) < margin)
                rows[count++] = (joint_row){JOINT_LIMIT, j, 1};
            continue;
        }
        if (*q - range[0] < margin) rows[count++] = (joint_row){JOINT_LIMIT, j, 0};
        if (range[1] - *q < margin) rows[count++] = (joint_row){JOINT_LIMIT, j, 1};
    }
    for (int t = 0; t < model->scene->tendon_count; t++) {
        if (!model->scene->tendons[t].limited || tendons[t].row.count == 0) continue;
        const double length = tendons[t].length;
        const double *range = p->tendon_range + 2 * t, margin = p->tendon_margin[t];
        if (length - range[0] < margin) rows[count++] = (joint_row){TENDON_LIMIT, t, 0};
        if (range[1] - length < margin) rows[count++] = (joint_row){TENDON_LIMIT, t, 1};
    }
    return count;
}

int joint_rows_list(const rigid_system *system, const double *qpos, const linkage *tendons,
                    joint_row *rows)
{
    const rigid_model *model = system->model;
    int count = 0;
    if (system->has_friction_loss) {
        for (int i = 0; i < model->dof_count; i++)
            if (system->parameters.dof_frictionloss[i] > 0)
                rows[count++] = (joint_row){DOF_FRICTION, i, 0};
        for (int t = 0; t < model->scene->tendon_count; t++)
            if (system->parameters.tendon_frictionloss[t] > 0 && tendons[t].row.count)
                rows[count++] = (joint_row){TENDON_FRICTION, t, 0};
    }
    return model->options.flags.limit ? count + list_limits(system, qpos, tendons, rows + count)
                                      : count;
}

int joint_rows_most(const rigid_model *model)
{
    return model->dof_count + 2 * model->limited_joint_count + 3 * model->scene->tendon_count;
}

bool joint_row_block(const rigid_system *system, const rigid_state *state, const linkage *tendons,
                     joint_row row, arena *memory, row_block *block)
{
    const rigid_model *model = system->model;
    double axis[3];
    const linkage x = joint_row_linkage(model, row, state->qpos, tendons, axis);
    const row_sources sources =
        joint_row_sources(model, &system->parameters, &system->weights, row);
    const row_law law =
        softness_law(joint_row_softness(model, row, sources, x.length), least_time_constant(model));
    const double velocity = row_sign(row) * row_dot(x.row, state->qvel);
    *block = (row_block){.weight = {law.weight},
                         .lower = {row_is_limit(row) ? 0 : -*sources.loss},
                         .upper = {row_is_limit(row) ? INFINITY : *sources.loss},
                         .offset = {law.damping * velocity + law.spring},
                         .jacobian = ARENA_ARRAY(memory, wide, x.row.count),
                         .dofs = x.row.indices,
                         .count = x.row.count,
                         .may_branch = row_is_on_tendon(row)};
    if (!block->jacobian) return false;
    for (int k = 0; k < x.row.count; k++)
        block->jacobian[k] = (wide){row_sign(row) * x.row.values[k]};
    return true;
}
