#include "src/rigid/bias.h"

void bias_accelerations(const rigid_system *system, const spatial *axes, const double *qvel,
                        const spatial *velocities, spatial *accelerations)
{
    const rigid_model *model = system->model;
    accelerations[-1] = (spatial){VEC3_ZERO, -system->gravity};
    for (int i = 0; i < model->dof_count; i++)
        accelerations[i] = spatial_scale_add(
            qvel[i], spatial_cross_motion(velocities[model->dofs[i].carrier], axes[i]),
            accelerations[model->pattern.parent[i]]);
}

bool bias_force(const rigid_system *system, const kinematics *placed, const double *qvel,
                const double *applied, arena *scratch, double *force)
{
    const rigid_model *model = system->model;
    spatial *velocities = dof_spatials_new(model, scratch);
    spatial *accelerations = dof_spatials_new(model, scratch);
    spatial *forces = dof_spatials_zeroed(model, scratch);
    if (scratch->failed) return false;
    motion_spread(model, model->whole, placed->axes, qvel, velocities);
    bias_accelerations(system, placed->axes, qvel, velocities, accelerations);

    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const body_balance balance =
            balance_of(&placed->inertias[b], velocities[i], accelerations[i], applied + 6 * b);
        forces[i] = spatial_add(forces[i], balance.net);
    }
    force_gather(model, model->whole, placed->axes, forces, force);
    return true;
}
