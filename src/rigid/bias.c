#include "src/rigid/bias.h"

bool body_motions_compute(const rigid_system *system, const spatial *axes, const double *qvel,
                          arena *memory, body_motions *moving)
{
    const rigid_model *model = system->model;
    spatial *velocities = dof_spatials_new(model, memory);
    spatial *accelerations = dof_spatials_new(model, memory);
    if (memory->failed) return false;
    *moving = (body_motions){velocities, accelerations};
    motion_spread(model, model->whole, axes, qvel, velocities);
    accelerations[-1] = (spatial){VEC3_ZERO, -system->gravity};
    for (int i = 0; i < model->dof_count; i++)
        accelerations[i] = spatial_scale_add(
            qvel[i], spatial_cross_motion(velocities[model->dofs[i].carrier], axes[i]),
            accelerations[model->pattern.parent[i]]);
    return true;
}

void bias_force(const rigid_model *model, const kinematics *placed, const body_motions *moving,
                const double *applied, spatial *forces)
{
    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const body_balance balance = balance_of(&placed->inertias[b], moving->velocities[i],
                                                moving->accelerations[i], applied + 6 * b);
        forces[i] = spatial_add(forces[i], balance.net);
    }
}
