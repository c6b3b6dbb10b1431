#include "src/rigid/transmission.h"

site_drive site_drive_of(const rigid_system *system, const kinematics *placed, int a)
{
    const actuator_description *actuator = &system->model->scene->actuators[a];
    const double *gear = system->parameters.actuator_gear + 6 * a;
    site_drive drive;
    drive.leader = actuator->transmission == TRANSMISSION_RELATIVE_SITE;
    drive.sites =
        site_pair_of(system, placed, actuator->target, drive.leader ? actuator->reference : -1);
    drive.axes = attachment_rotation(placed, drive.sites.ends[drive.leader]);
    drive.force = mat3_apply(drive.axes, vec3_load(gear));
    drive.torque = mat3_apply(drive.axes, vec3_load(gear + 3));
    return drive;
}

static linkage through_site(const rigid_system *system, const kinematics *placed, int a,
                            arena *memory)
{
    const site_drive drive = site_drive_of(system, placed, a);
    const site_pair *sites = &drive.sites;
    const int count = site_pair_length(sites);
    int *indices = ARENA_ARRAY(memory, int, count);
    double *values = ARENA_ARRAY(memory, double, count);
    linkage made = {0, {count, indices, values}};
    if (memory->failed) return made;
    site_pair_row(system->model, placed, sites, drive.force, drive.torque, indices, values);
    if (!drive.leader) return made;
    const quat turn = quat_multiply(quat_conjugate(site_turn_measure(placed, sites->ends[1])),
                                    site_turn_measure(placed, sites->ends[0]));
    made.length = vec3_dot(drive.force, sites->positions[0] - sites->positions[1]) +
                  vec3_dot(vec3_load(system->parameters.actuator_gear + 6 * a + 3), quat_log(turn));
    return made;
}

static linkage through_tendon(const linkage *tendon, double gear, arena *memory)
{
    double *values = ARENA_ARRAY(memory, double, tendon->row.count);
    for (int k = 0; values && k < tendon->row.count; k++) values[k] = gear * tendon->row.values[k];
    return (linkage){gear * tendon->length, {tendon->row.count, tendon->row.indices, values}};
}

static linkage through_joint(const rigid_model *model, const actuator_description *actuator,
                             const double *gear, const double *qpos, arena *memory)
{
    const rigid_joint *joint = &model->joints[actuator->target];
    linkage made = {0, {joint_dof_count(joint->type), model->counting + joint->dof, gear}};
    if (joint_is_scalar(joint->type)) {
        made.length = *gear * qpos[joint->qpos];
        return made;
    }
    const int n = joint_translation_count(joint->type);
    const quat q = wide_load(qpos + joint->qpos + n);
    if (joint->type == JOINT_BALL) made.length = vec3_dot(vec3_load(gear), quat_log(q));
    if (actuator->transmission == TRANSMISSION_JOINT) return made;
    double *values = arena_copy(memory, gear, sizeof *gear * (size_t)made.row.count);
    if (values)
        vec3_store(values + n,
                   mat3_apply_transposed(quat_to_mat3(quat_normalize(q)), vec3_load(gear + n)));
    made.row.values = values;
    return made;
}

linkage *transmissions_compute(const rigid_system *system, const double *qpos,
                               const kinematics *placed, const linkage *tendons, arena *memory)
{
    const rigid_description *scene = system->model->scene;
    linkage *made = ARENA_ARRAY(memory, linkage, scene->actuator_count);
    for (int a = 0; made && a < scene->actuator_count; a++) {
        const actuator_description *actuator = &scene->actuators[a];
        const double *gear = system->parameters.actuator_gear + 6 * a;
        if (actuator->transmission >= TRANSMISSION_SITE)
            made[a] = through_site(system, placed, a, memory);
        else if (actuator->transmission == TRANSMISSION_TENDON)
            made[a] = through_tendon(&tendons[actuator->target], *gear, memory);
        else
            made[a] = through_joint(system->model, actuator, gear, qpos, memory);
    }
    return memory->failed ? NULL : made;
}
