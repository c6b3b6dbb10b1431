#include "src/rigid/settle.h"

#include "src/rigid/anchor_rows.h"
#include "src/rigid/outputs.h"
#include "src/rigid/transmission.h"
#include "src/rigid/weights.h"

static bool settle_rest_lengths(const rigid_system *system, arena *scratch)
{
    const rigid_description *scene = system->model->scene;
    const rigid_parameters *p = &system->parameters;
    kinematics placed;
    if (!kinematics_compute(system, p->qpos_spring, NULL, scratch, &placed)) return false;
    const linkage *tendons = tendons_compute(system, p->qpos_spring, &placed, scratch);
    for (int t = 0; tendons && t < scene->tendon_count; t++)
        if (!scene->tendons[t].has_springlength)
            p->tendon_lengthspring[2 * t] = p->tendon_lengthspring[2 * t + 1] = tendons[t].length;
    return tendons;
}

// For a time constant T, a damping ratio z and the inertia m: k = m / (T z)^2 and b = 2 m / T.
static void settle_springs(const rigid_system *system)
{
    const rigid_model *model = system->model;
    for (int j = 0; j < model->joint_count; j++) {
        const double time = model->scene->joints[j].springdamper[0];
        const double ratio = model->scene->joints[j].springdamper[1];
        if (time <= 0 || ratio <= 0) continue;
        const int first = model->joints[j].dof, count = joint_dof_count(model->joints[j].type);
        double weight = 0;
        for (int i = first; i < first + count; i++) weight += system->weights.dofs[i];
        const double mass = count / weight;
        system->parameters.jnt_stiffness[j] = mass / (time * time * ratio * ratio);
        for (int i = first; i < first + count; i++)
            system->parameters.dof_damping[i] = 2 * mass / time;
    }
}

// A ratio z becomes the damping 2 z sqrt(kp m), with m the diagonal of the mass matrix as the
// transmission sees it.
static bool settle_damping_ratios(const rigid_system *system, const reference_pose *reference,
                                  arena *scratch)
{
    const rigid_model *model = system->model;
    const rigid_parameters *p = &system->parameters;
    const linkage *transmissions =
        transmissions_compute(system, p->qpos0, &reference->placed, reference->tendons, scratch);
    double *arms = ARENA_ZEROED(scratch, double, model->dof_count);
    if (scratch->failed) return false;
    for (int a = 0; a < model->scene->actuator_count; a++) {
        const double stiffness = p->actuator_gainprm[10 * a];
        double *bias = p->actuator_biasprm + 10 * a, mass = 0;
        if (stiffness != -bias[1] || stiffness < 0 || bias[2] <= 0) continue;
        const sparse_row row = transmissions[a].row;
        row_accumulate(arms, 1, row);
        for (int k = 0; k < row.count; k++) {
            const int i = row.indices[k];
            if (arms[i] * arms[i] > TINY)
                mass += reference->mass[tree_entry(&model->pattern, i, i)] / (arms[i] * arms[i]);
            arms[i] = 0;
        }
        bias[2] *= -2 * sqrt(stiffness * mass);
    }
    return true;
}

bool parameters_settle(const rigid_system *system, arena *scratch)
{
    reference_pose reference;
    quat *orientations = ARENA_ARRAY(scratch, quat, system->model->body_count);
    if (!orientations || !reference_pose_compute(system, scratch, &reference)) return false;
    body_quaternions(system, system->parameters.qpos0, NULL, orientations);
    anchors_settle(system, &reference.placed, orientations);
    settle_springs(system);
    return settle_rest_lengths(system, scratch) &&
           settle_damping_ratios(system, &reference, scratch);
}
