#include "adjoint/rigid/transmission.h"

#include "src/rigid/transmission.h"

// Returns the cotangent of the gear's last three entries.
static vec3 relative_turn_adjoint(const kinematics *placed, const site_pair *sites, vec3 gear,
                                  double length_bar, const kinematics_bar *placed_bar,
                                  const attachment sites_bar[2])
{
    const quat inverse = quat_conjugate(site_turn_measure(placed, sites->ends[1]));
    const quat own = site_turn_measure(placed, sites->ends[0]), turn = quat_multiply(inverse, own);
    quat measures_bar[2] = {0};
    quat_multiply_adjoint(inverse, own, quat_log_adjoint(turn, length_bar * gear), &measures_bar[1],
                          &measures_bar[0]);
    measures_bar[1] = quat_conjugate(measures_bar[1]);
    for (int side = 0; side < 2; side++) {
        const attachment site = sites->ends[side];
        const quat body = quat_from_mat3(placed->poses[site.body].rotation);
        quat site_bar = {0}, body_bar = {0};
        quat_multiply_adjoint(wide_load(site.quat), body, measures_bar[side], &site_bar, &body_bar);
        quat_add_to(sites_bar[side].quat, site_bar);
        placed_bar->poses[site.body].angular += quat_world_turn_adjoint(body, body_bar);
    }
    return length_bar * quat_log(turn);
}

static void through_site_adjoint(const rigid_system *system, const kinematics *placed, int a,
                                 linkage_bar made_bar, const kinematics_bar *placed_bar,
                                 const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    const actuator_description *actuator = &model->scene->actuators[a];
    const site_drive drive = site_drive_of(system, placed, a);
    const site_pair *sites = &drive.sites;
    const attachment sites_bar[2] = {
        site_attachment(model, p_bar, actuator->target),
        site_attachment(model, p_bar, drive.leader ? actuator->reference : actuator->target)};
    double *gear_bar = p_bar->actuator_gear + 6 * a;

    vec3 positions_bar[2] = {0};
    spatial load_bar = site_pair_row_adjoint(model, placed, sites, drive.force, drive.torque,
                                             made_bar.row, placed_bar->axes, positions_bar);
    if (drive.leader) {
        load_bar.linear += made_bar.length * (sites->positions[0] - sites->positions[1]);
        positions_bar[0] += made_bar.length * drive.force;
        positions_bar[1] -= made_bar.length * drive.force;
        const vec3 gear = vec3_load(system->parameters.actuator_gear + 6 * a + 3);
        vec3_add_to(gear_bar + 3, relative_turn_adjoint(placed, sites, gear, made_bar.length,
                                                        placed_bar, sites_bar));
    }
    vec3_add_to(gear_bar, mat3_apply_transposed(drive.axes, load_bar.linear));
    vec3_add_to(gear_bar + 3, mat3_apply_transposed(drive.axes, load_bar.angular));
    const vec3 turn_bar =
        vec3_cross(drive.force, load_bar.linear) + vec3_cross(drive.torque, load_bar.angular);
    for (int side = 0; side <= drive.leader; side++)
        attachment_adjoint(model, placed, sites->ends[side], positions_bar[side],
                           side == drive.leader ? turn_bar : VEC3_ZERO, placed_bar,
                           sites_bar[side]);
}

static void through_tendon_adjoint(const linkage *tendon, double gear, linkage_bar made_bar,
                                   linkage_bar *tendon_bar, double *gear_bar)
{
    *gear_bar += made_bar.length * tendon->length;
    tendon_bar->length += made_bar.length * gear;
    for (int k = 0; k < tendon->row.count; k++) {
        *gear_bar += made_bar.row[k] * tendon->row.values[k];
        tendon_bar->row[k] += made_bar.row[k] * gear;
    }
}

static void through_joint_adjoint(const rigid_model *model, const actuator_description *actuator,
                                  const double *gear, const double *qpos, linkage_bar made_bar,
                                  double *gear_bar, double *qpos_bar)
{
    const rigid_joint *joint = &model->joints[actuator->target];
    if (joint_is_scalar(joint->type)) {
        *gear_bar += made_bar.length * qpos[joint->qpos];
        qpos_bar[joint->qpos] += made_bar.length * *gear;
        return;
    }
    const int n = joint_translation_count(joint->type);
    const quat q = wide_load(qpos + joint->qpos + n);
    if (joint->type == JOINT_BALL) {
        vec3_add_to(gear_bar, made_bar.length * quat_log(q));
        quat_add_to(qpos_bar + joint->qpos, quat_log_adjoint(q, made_bar.length * vec3_load(gear)));
    }
    if (actuator->transmission == TRANSMISSION_JOINT) return;
    const mat3 rotation = quat_to_mat3(quat_normalize(q));
    const vec3 arms_bar = vec3_load(made_bar.row + n);
    const vec3 arms = mat3_apply_transposed(rotation, vec3_load(gear + n));
    for (int k = 0; k < n; k++) gear_bar[k] += made_bar.row[k];
    vec3_add_to(gear_bar + n, mat3_apply(rotation, arms_bar));
    quat_add_to(qpos_bar + joint->qpos + n, quat_turn_adjoint(q, vec3_cross(arms_bar, arms)));
}

void transmissions_adjoint(const rigid_system *system, const double *qpos, const kinematics *placed,
                           const linkage *tendons, const linkage_bar *transmissions_bar,
                           const kinematics_bar *placed_bar, linkage_bar *tendons_bar,
                           double *qpos_bar, const rigid_parameters *parameters_bar)
{
    const rigid_description *scene = system->model->scene;
    for (int a = 0; a < scene->actuator_count; a++) {
        const actuator_description *actuator = &scene->actuators[a];
        const double *gear = system->parameters.actuator_gear + 6 * a;
        double *gear_bar = parameters_bar->actuator_gear + 6 * a;
        if (actuator->transmission >= TRANSMISSION_SITE)
            through_site_adjoint(system, placed, a, transmissions_bar[a], placed_bar,
                                 parameters_bar);
        else if (actuator->transmission == TRANSMISSION_TENDON)
            through_tendon_adjoint(&tendons[actuator->target], *gear, transmissions_bar[a],
                                   &tendons_bar[actuator->target], gear_bar);
        else
            through_joint_adjoint(system->model, actuator, gear, qpos, transmissions_bar[a],
                                  gear_bar, qpos_bar);
    }
}
