#include "adjoint/rigid/fluid.h"

#include "src/rigid/fluid.h"

vec3 drag_constants_adjoint(double mass, vec3 moments, const drag_constants *drag_bar,
                            double *mass_bar)
{
    if (mass < TINY) return VEC3_ZERO;
    const vec3 x = inertia_box(mass, moments);
    const vec3 y = wide_permute(x, 1, 2, 0, 3), z = wide_permute(x, 2, 0, 1, 3);
    const double diameter = wide_sum(x) / 3;

    const vec3 spin_bar = drag_bar->quadratic.angular / 64,
               area_bar = drag_bar->quadratic.linear / 2;
    const vec3 y_bar = 4 * spin_bar * x * y * y * y + area_bar * z;
    const vec3 z_bar = 4 * spin_bar * x * z * z * z + area_bar * y;
    const double mean_bar = PI * (diameter * diameter * wide_sum(drag_bar->linear.angular) +
                                  wide_sum(drag_bar->linear.linear));
    const vec3 x_bar = spin_bar * (y * y * y * y + z * z * z * z) +
                       wide_permute(y_bar, 2, 0, 1, 3) + wide_permute(z_bar, 1, 2, 0, 3) +
                       mean_bar * vec3_make(1, 1, 1);

    *mass_bar -= vec3_dot(x_bar, x) / (2 * mass);
    vec3 moments_bar = VEC3_ZERO;
    for (int k = 0; k < 3; k++)
        if (wide_sum(moments) - 2 * moments[k] > TINY)
            moments_bar += 3 * x_bar[k] / (mass * x[k]) * (vec3_make(1, 1, 1) - 2 * vec3_unit(k));
    return moments_bar;
}

// One body's share of the adjoint.
typedef struct {
    const rigid_system *system;
    const kinematics *placed;
    const kinematics_bar *placed_bar;
    const rigid_system_bar *system_bar;
    int b, dof;
    immersed_body body;
    vec3 turn_bar; // of its principal axes, in those axes
} body_pass;

// Returns the cotangent of the motion whose components those are.
static spatial components_adjoint(body_pass *pass, vec3 spin, spatial components,
                                  spatial components_bar)
{
    const vec3 force = mat3_apply(pass->body.axes, components_bar.linear);
    pass->turn_bar += vec3_cross(components_bar.angular, components.angular) +
                      vec3_cross(components_bar.linear, components.linear);
    pass->placed_bar->inertias[pass->b].center += vec3_cross(force, spin);
    return spatial_force_at(pass->body.center, force,
                            mat3_apply(pass->body.axes, components_bar.angular));
}

static void motion_components_adjoint(body_pass *pass, const motion *m, spatial components,
                                      spatial components_bar)
{
    const spatial motion_bar =
        components_adjoint(pass, m->value[pass->dof].angular, components, components_bar);
    m->bar[pass->dof] = spatial_add(m->bar[pass->dof], motion_bar);
}

// Ends the pass. The inertial coefficients' cotangent is `order` times the viscous ones'.
static void immerse_adjoint(body_pass *pass, const motion *velocities, spatial viscous_bar,
                            double order, spatial velocity_bar)
{
    const rigid_parameters *p = &pass->system->parameters, *p_bar = &pass->system_bar->parameters;
    const drag_constants *drag = &pass->system->bodies[pass->b].drag;
    const spatial v = pass->body.velocity;
    const spatial quadratic_bar =
        spatial_scale(order, spatial_entrywise(viscous_bar, spatial_absolute(v)));
    *p_bar->viscosity += spatial_dot(viscous_bar, drag->linear);
    *p_bar->density += spatial_dot(quadratic_bar, drag->quadratic);
    if (!pass->system->has_fluid) return; // all else is in proportion to those two

    body_constants_bar *constants_bar = &pass->system_bar->bodies[pass->b];
    spatial_accumulate(&constants_bar->drag.linear, *p->viscosity, viscous_bar);
    spatial_accumulate(&constants_bar->drag.quadratic, *p->density, quadratic_bar);
    const spatial signs = {wide_sign(v.angular), wide_sign(v.linear)};
    spatial_accumulate(&velocity_bar, order * *p->density,
                       spatial_entrywise(signs, spatial_entrywise(viscous_bar, drag->quadratic)));
    const spatial motion_bar =
        components_adjoint(pass, pass->body.relative.angular, v, velocity_bar);
    velocities->bar[pass->dof] = spatial_add(velocities->bar[pass->dof], motion_bar);
    vec3_add_to(p_bar->wind, -motion_bar.linear);
    constants_bar->principal_turn += pass->turn_bar;
    pass->placed_bar->poses[pass->b].angular += mat3_apply(pass->body.axes, pass->turn_bar);
}

static void begin_body(body_pass *pass, int b, const motion *velocities)
{
    pass->b = b;
    pass->dof = pass->system->model->bodies[b].dof;
    pass->body = immerse(pass->system, pass->placed, b, velocities->value[pass->dof]);
    pass->turn_bar = VEC3_ZERO;
}

void fluid_force_adjoint(const rigid_system *system, const kinematics *placed,
                         const motion *velocities, const motion *forces_bar,
                         const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    body_pass pass = {
        .system = system, .placed = placed, .placed_bar = placed_bar, .system_bar = system_bar};
    for (int b = 1; b < system->model->body_count; b++) {
        begin_body(&pass, b, velocities);
        const spatial u = immersed_components(&pass.body, forces_bar->value[pass.dof]);
        const spatial against = spatial_scale(-1, pass.body.velocity);
        const spatial coefficients = spatial_add(pass.body.viscous, pass.body.inertial);
        if (system->has_fluid)
            motion_components_adjoint(&pass, forces_bar, u,
                                      spatial_entrywise(coefficients, against));
        immerse_adjoint(&pass, velocities, spatial_entrywise(u, against), 1,
                        spatial_scale(-1, spatial_entrywise(coefficients, u)));
    }
}

void fluid_damping_adjoint(const rigid_system *system, const kinematics *placed,
                           const motion *velocities, double scale, const motion *x, const motion *y,
                           const kinematics_bar *placed_bar, const rigid_system_bar *system_bar)
{
    body_pass pass = {
        .system = system, .placed = placed, .placed_bar = placed_bar, .system_bar = system_bar};
    for (int b = 1; b < system->model->body_count; b++) {
        begin_body(&pass, b, velocities);
        const spatial x_own = immersed_components(&pass.body, x->value[pass.dof]);
        const spatial y_own = immersed_components(&pass.body, y->value[pass.dof]);
        const spatial damping = spatial_scale(scale, immersed_damping(&pass.body));
        if (system->has_fluid) {
            motion_components_adjoint(&pass, x, x_own, spatial_entrywise(damping, y_own));
            motion_components_adjoint(&pass, y, y_own, spatial_entrywise(damping, x_own));
        }
        immerse_adjoint(&pass, velocities, spatial_scale(scale, spatial_entrywise(x_own, y_own)), 2,
                        SPATIAL_ZERO);
    }
}
