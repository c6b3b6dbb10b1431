#include "src/rigid/fluid.h"

#include "src/rigid/paths.h"

drag_constants drag_constants_of(double mass, vec3 moments)
{
    if (mass < TINY) return (drag_constants){0};
    const vec3 x = inertia_box(mass, moments), ones = vec3_make(1, 1, 1);
    const vec3 y = wide_permute(x, 1, 2, 0, 3), z = wide_permute(x, 2, 0, 1, 3);
    const double diameter = wide_sum(x) / 3;
    return (drag_constants){{PI * diameter * diameter * diameter * ones, 3 * PI * diameter * ones},
                            {x * (y * y * y * y + z * z * z * z) / 64, y * z / 2}};
}

immersed_body immerse(const rigid_system *system, const kinematics *placed, int b, spatial velocity)
{
    const rigid_parameters *p = &system->parameters;
    const body_constants *constants = &system->bodies[b];
    immersed_body body;
    body.axes = mat3_multiply(placed->poses[b].rotation, constants->principal);
    body.center = placed->inertias[b].center;
    velocity.linear -= vec3_load(p->wind);
    body.relative = velocity;
    body.velocity = immersed_components(&body, velocity);
    body.viscous = spatial_scale(*p->viscosity, constants->drag.linear);
    body.inertial = spatial_scale(
        *p->density, spatial_entrywise(constants->drag.quadratic, spatial_absolute(body.velocity)));
    return body;
}

void fluid_force(const rigid_system *system, const kinematics *placed, const spatial *velocities,
                 spatial *forces)
{
    const rigid_model *model = system->model;
    for (int b = 1; b < model->body_count; b++) {
        const int i = model->bodies[b].dof;
        const immersed_body body = immerse(system, placed, b, velocities[i]);
        const spatial drag =
            spatial_entrywise(spatial_add(body.viscous, body.inertial), body.velocity);
        spatial_accumulate(&forces[i], -1,
                           spatial_force_at(body.center, mat3_apply(body.axes, drag.linear),
                                            mat3_apply(body.axes, drag.angular)));
    }
}

void fluid_damping(const rigid_system *system, const kinematics *placed, const spatial *velocities,
                   double scale, double *values)
{
    const rigid_model *model = system->model;
    for (int b = 1; b < model->body_count; b++) {
        const immersed_body body = immerse(system, placed, b, velocities[model->bodies[b].dof]);
        const spatial damping = spatial_scale(scale, immersed_damping(&body));
        const tree_part path = body_path(model, b);
        for (int k = 0; k < path.count; k++) {
            const int i = path.indices[k];
            const spatial drag =
                spatial_entrywise(damping, immersed_components(&body, placed->axes[i]));
            const spatial force = spatial_force_at(body.center, mat3_apply(body.axes, drag.linear),
                                                   mat3_apply(body.axes, drag.angular));
            for (int l = 0; l <= k; l++)
                values[model->pattern.offset[i] + l] +=
                    spatial_dot(placed->axes[path.indices[l]], force);
        }
    }
}
