#include "adjoint/rigid/gravcomp.h"

#include "src/rigid/gravcomp.h"

static void lift_adjoint(const rigid_system *system, const kinematics *placed,
                         const motion *lift_bar, const kinematics_bar *placed_bar,
                         const rigid_parameters *p_bar)
{
    const rigid_model *model = system->model;
    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const inertia *body = &placed->inertias[b];
        const double share = system->parameters.body_gravcomp[b];
        const vec3 force_bar = spatial_velocity_at(lift_bar->value[i], body->center);
        const double product_bar = -vec3_dot(force_bar, system->gravity);
        p_bar->body_gravcomp[b] += product_bar * body->mass;
        if (share == 0) continue;
        const vec3 force = -share * body->mass * system->gravity;
        lift_bar->bar[i] =
            spatial_add(lift_bar->bar[i], spatial_force_at(body->center, force, VEC3_ZERO));
        placed_bar->inertias[b].mass += product_bar * share;
        placed_bar->inertias[b].center += vec3_cross(force, lift_bar->value[i].angular);
        if (model->options.flags.gravity)
            vec3_add_to(p_bar->gravity, -share * body->mass * force_bar);
    }
}

bool gravcomp_force_adjoint(const rigid_system *system, const kinematics *placed,
                            const motion *force_bar, const double *actuated_bar, arena *scratch,
                            const kinematics_bar *placed_bar,
                            const rigid_parameters *parameters_bar)
{
    const rigid_model *model = system->model;
    if (!model->has_actuated_gravcomp) {
        lift_adjoint(system, placed, force_bar, placed_bar, parameters_bar);
        return true;
    }
    double *rates = ARENA_ARRAY(scratch, double, model->dof_count);
    if (!rates) return false;
    for (int i = 0; i < model->dof_count; i++)
        rates[i] = gravcomp_is_actuated(model, i) ? actuated_bar[i] : force_bar->rates[i];
    const motion lift_bar = motion_new(model, placed, rates, scratch);
    if (!lift_bar.value || !lift_bar.bar) return false;
    lift_adjoint(system, placed, &lift_bar, placed_bar, parameters_bar);
    motion_spread_adjoint(model, model->whole, placed->axes, &lift_bar, placed_bar->axes, NULL);
    return true;
}
