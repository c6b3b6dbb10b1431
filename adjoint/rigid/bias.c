#include "adjoint/rigid/bias.h"

#include "src/rigid/bias.h"

bool body_motions_new(const rigid_system *system, const kinematics *placed, const double *qvel,
                      arena *memory, motion *velocities, motion *accelerations)
{
    body_motions moving;
    if (!body_motions_compute(system, placed->axes, qvel, memory, &moving)) return false;
    *velocities = (motion){qvel, moving.velocities, dof_spatials_zeroed(system->model, memory)};
    *accelerations =
        (motion){NULL, moving.accelerations, dof_spatials_zeroed(system->model, memory)};
    return !memory->failed;
}

void body_motions_adjoint(const rigid_system *system, const spatial *axes, const motion *velocities,
                          const motion *accelerations, spatial *axes_bar, double *qvel_bar,
                          double *gravity_bar)
{
    const rigid_model *model = system->model;
    spatial *accelerations_bar = accelerations->bar, inherited = SPATIAL_ZERO;
    for (int i = model->dof_count - 1; i >= 0; i--) {
        const int carrier = model->dofs[i].carrier;
        const spatial own_bar = spatial_add(inherited, accelerations_bar[i]);
        const spatial carried = spatial_cross_force(velocities->value[carrier], own_bar);
        const double rate = velocities->rates[i];
        qvel_bar[i] -= spatial_dot(axes[i], carried);
        spatial_accumulate(&axes_bar[i], -rate, carried);
        spatial_accumulate(&velocities->bar[carrier], rate, spatial_cross_force(axes[i], own_bar));
        inherited = pass_upward(model->pattern.parent, i, own_bar, accelerations_bar);
    }
    if (model->options.flags.gravity) vec3_add_to(gravity_bar, -accelerations_bar[-1].linear);
    motion_spread_adjoint(model, model->whole, axes, velocities, axes_bar, qvel_bar);
}

void bias_force_adjoint(const rigid_model *model, const kinematics *placed,
                        const motion *velocities, const motion *accelerations,
                        const double *applied, const motion *forces_bar,
                        const kinematics_bar *placed_bar, double *applied_bar)
{
    spatial *accelerations_bar = accelerations->bar;
    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const inertia body = placed->inertias[b];
        const body_balance balance =
            balance_of(&body, velocities->value[i], accelerations->value[i], applied + 6 * b);
        const vec3 spin = velocities->value[i].angular, spin_rate = accelerations->value[i].angular;

        const vec3 torque_bar = forces_bar->value[i].angular;
        const vec3 push_bar = spatial_velocity_at(forces_bar->value[i], body.center);
        forces_bar->bar[i] = spatial_add(forces_bar->bar[i], balance.net);
        if (applied_bar) {
            vec3_add_to(applied_bar + 6 * b, push_bar);
            vec3_add_to(applied_bar + 6 * b + 3, torque_bar);
        }

        const vec3 acceleration_bar = -body.mass * push_bar;
        const vec3 velocity_bar = vec3_cross(acceleration_bar, spin);
        const vec3 momentum_bar = vec3_cross(spin, torque_bar);
        const vec3 spin_bar = vec3_cross(balance.velocity, acceleration_bar) +
                              vec3_cross(torque_bar, balance.momentum) +
                              mat3_apply(body.rotational, momentum_bar);
        accelerations_bar[i] = spatial_add(
            accelerations_bar[i], spatial_force_at(body.center, acceleration_bar,
                                                   -mat3_apply(body.rotational, torque_bar)));
        velocities->bar[i] =
            spatial_add(velocities->bar[i], spatial_force_at(body.center, velocity_bar, spin_bar));

        inertia *body_bar = &placed_bar->inertias[b];
        body_bar->mass -= vec3_dot(push_bar, balance.acceleration);
        body_bar->center += vec3_cross(balance.net.linear, torque_bar) +
                            vec3_cross(acceleration_bar, spin_rate) +
                            vec3_cross(velocity_bar, spin);
        body_bar->rotational =
            mat3_add(mat3_add(body_bar->rotational, mat3_outer(momentum_bar, spin)),
                     mat3_outer(-torque_bar, spin_rate));
    }
}
