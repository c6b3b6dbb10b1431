#include "src/rigid/gravcomp.h"

bool gravcomp_force(const rigid_system *system, const kinematics *placed, arena *scratch,
                    double *force, double *actuated)
{
    const rigid_model *model = system->model;
    spatial *forces = dof_spatials_zeroed(model, scratch);
    double *lift = ARENA_ZEROED(scratch, double, model->dof_count);
    if (scratch->failed) return false;
    for (int b = 1; b < model->body_count; b++) {
        const inertia *body = &placed->inertias[b];
        spatial_accumulate(&forces[model->bodies[b].dof],
                           -system->parameters.body_gravcomp[b] * body->mass,
                           spatial_force_at(body->center, system->gravity, VEC3_ZERO));
    }
    force_gather(model, model->whole, placed->axes, forces, lift);
    for (int i = 0; i < model->dof_count; i++)
        (gravcomp_is_actuated(model, i) ? actuated : force)[i] += lift[i];
    return true;
}
