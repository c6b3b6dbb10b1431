// The rigid kernels against mechanics: energy, momentum, orders of convergence, and inverse
// weights.
#include <stdio.h>

#include "src/engine/sim.h"
#include "src/rigid/bias.h"
#include "src/rigid/gyroscopic.h"
#include "src/rigid/mass.h"
#include "src/rigid/outputs.h"
#include "tests/rigid/scenes.h"
#include "tests/rigid/trial.h"

// The bodies' velocities come from differences of their poses, and their inertias from the fields.
static void kinetic_energy_kernel(const trial *t)
{
    const rigid_model *model = t->model;
    const rigid_parameters *p = &t->system->parameters;
    const double h = 1e-5, *qvel = t->state.qvel;
    double *qpos = trial_numbers(t, model->position_count);
    const kinematics before = trial_placed_after(t, -h, qpos),
                     after = trial_placed_after(t, h, qpos);
    const motion spread = trial_motion(t, qvel);
    double twice_energy = 0;
    for (int b = 1; b < model->body_count; b++) {
        const vec3 center = vec3_load(p->body_ipos + 3 * b);
        const vec3 velocity =
            (pose_apply(&after.poses[b], center) - pose_apply(&before.poses[b], center)) / (2 * h);
        const vec3 spin =
            mat3_turn_adjoint(before.poses[b].rotation, after.poses[b].rotation) / (4 * h);
        const spatial own = spread.value[model->bodies[b].dof];
        assert_close(vec3_norm(own.angular - spin), 0, 1e-8);
        assert_close(vec3_norm(spatial_velocity_at(own, t->placed.inertias[b].center) - velocity),
                     0, 1e-8);
        const mat3 principal = quat_to_mat3(quat_normalize(wide_load(p->body_iquat + 4 * b)));
        const vec3 w =
            mat3_apply_transposed(mat3_multiply(t->placed.poses[b].rotation, principal), spin);
        twice_energy += p->body_mass[b] * vec3_dot(velocity, velocity) +
                        vec3_dot(w * w, vec3_load(p->body_inertia + 3 * b));
    }
    for (int i = 0; i < model->dof_count; i++)
        twice_energy += p->dof_armature[i] * qvel[i] * qvel[i];
    const tree_part all = span_dofs(model, model->whole);
    double *momentum = trial_numbers(t, model->dof_count);
    tree_multiply(&model->pattern,
                  mass_matrix(t->system, &t->placed, t->memory, t->forward.scratch), all, qvel,
                  momentum);
    assert_close(part_dot(all, qvel, momentum), twice_energy, 1e-8);
}

static void the_mass_matrix_gives_the_kinetic_energy(void **state)
{
    (void)state;
    trial_run(kinetic_energy_kernel, MENAGERIE, "");
}

// The bias is quadratic in the spin, so a central difference of any size is exact.
static void gyroscopic_kernel(const trial *t)
{
    const vec3 spin = vec3_load(t->state.qvel + 3), change = vec3_load(t->extra);
    double forces[2][6] = {{0}};
    for (int side = 0; side < 2; side++) {
        double qvel[6] = {0};
        vec3_store(qvel + 3, side ? spin + change : spin - change);
        body_motions moving;
        spatial *loads = dof_spatials_zeroed(t->model, t->memory);
        assert_true(body_motions_compute(t->system, t->placed.axes, qvel, t->memory, &moving));
        bias_force(t->model, &t->placed, &moving, t->inputs.xfrc_applied, loads);
        force_gather(t->model, t->model->whole, t->placed.axes, loads, forces[side]);
    }
    const spatial got = gyroscopic_derivative(&t->system->bodies[1].inertia, spin, change);
    const vec3 force = mat3_apply(t->placed.poses[1].rotation, got.linear);
    for (int k = 0; k < 3; k++) {
        assert_close(force[k], (forces[0][k] - forces[1][k]) / 2, 1e-13);
        assert_close(got.angular[k], (forces[0][3 + k] - forces[1][3 + k]) / 2, 1e-13);
    }
}

static void the_gyroscopic_term_is_the_slope_of_the_bias(void **state)
{
    (void)state;
    trial_run(gyroscopic_kernel,
              "<mujoco><worldbody><body euler='20 30 40'><freejoint/><inertial pos='0.1 0.2 0.3'"
              " euler='10 50 20' mass='2' diaginertia='2 3 4'/></body></worldbody></mujoco>",
              "");
}

// A tumbling tree with springs, and no contact or damping.
static const char TUMBLER[] =
    "<mujoco><default><geom contype='0' type='box' size='0.1 0.2 0.3' pos='0.1 0 0.2'/>"
    "<joint stiffness='40' pos='0 0.1 0'/></default><worldbody><body><freejoint/><geom/>"
    " <body pos='0.3 0 0'><joint type='ball'/><geom/>"
    "  <body pos='0 0.3 0'><joint name='a' axis='1 2 3'/><geom/></body></body>"
    " <body pos='0 0 0.4' euler='10 20 30'><joint name='b' type='slide'/><joint axis='1 0 "
    "0'/><geom/>"
    "</body></body></worldbody><tendon><fixed stiffness='30'><joint joint='a' coef='1'/>"
    "<joint joint='b' coef='2'/></fixed></tendon>"
    "<keyframe><key name='go' qvel='1 0 2  1 -2 1  1 0.5 -1  2 0.3 -1'/></keyframe></mujoco>";

static pb_sim *run_from_key(const pb_model *model, int steps)
{
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    require(sim, "out of memory");
    assert_ok(pb_sim_reset(sim, "go", &error));
    assert_ok(sim_prepare(sim, &error));
    for (int step = 0; step < steps; step++) assert_ok(pb_step(sim, &error));
    return sim;
}

static rigid_state state_of(const pb_sim *sim)
{
    const solver_slot *slot = &sim->model->slots[0];
    return rigid_state_view(slot->model.data, slot_values(slot, &sim->values).of[PB_STATE]);
}

typedef struct {
    double energy;
    spatial momentum; // about the world's origin
} invariants;

static invariants tumbler_invariants(const pb_model *loaded, int steps)
{
    pb_sim *sim = run_from_key(loaded, steps);
    const rigid_system *system = sim->instances[0];
    const rigid_model *model = system->model;
    const rigid_state now = state_of(sim);
    kinematics placed;
    assert_true(kinematics_compute(system, now.qpos, NULL, &sim->scratch, &placed));
    const motion velocities = motion_new(model, &placed, now.qvel, &sim->scratch);
    require(velocities.value, "out of memory");

    const double *q = now.qpos + 11, cord = q[0] + 2 * q[1];
    const vec3 twist = quat_log(wide_load(now.qpos + 7)), bends = vec3_load(q);
    invariants sum = {20 * (vec3_dot(twist, twist) + vec3_dot(bends, bends)) + 15 * cord * cord,
                      SPATIAL_ZERO};
    for (int b = 1; b < model->body_count; b++) {
        const spatial velocity = velocities.value[model->bodies[b].dof];
        const spatial own = inertia_apply(&placed.inertias[b], velocity);
        sum.energy +=
            spatial_dot(velocity, own) / 2 -
            placed.inertias[b].mass * vec3_dot(system->gravity, body_center(model, &placed, b));
        spatial_accumulate(
            &sum.momentum, 1,
            spatial_force_at(body_origin(model, &placed, b), own.linear, own.angular));
    }
    pb_sim_free(sim);
    return sum;
}

static void energy_and_momentum_are_conserved(void **state)
{
    (void)state;
    pb_model *falling = load_scene(TUMBLER, "integrator=RK4 timestep=0.0005");
    assert_close(tumbler_invariants(falling, 2000).energy, tumbler_invariants(falling, 0).energy,
                 1e-7);
    pb_model_free(falling);
    pb_model *floating = load_scene(TUMBLER, "integrator=RK4 timestep=0.0005 gravity=disable");
    const spatial start = tumbler_invariants(floating, 0).momentum;
    const spatial end = tumbler_invariants(floating, 2000).momentum;
    assert_close(vec3_norm(end.linear - start.linear) / vec3_norm(start.linear), 0, 1e-7);
    assert_close(vec3_norm(end.angular - start.angular) / vec3_norm(start.angular), 0, 1e-7);
    pb_model_free(floating);
}

// The distances between the ends of runs whose substeps halve fall by 2^order.
static void each_integrator_has_its_order(void **state)
{
    (void)state;
    const char *arm =
        "<mujoco><option timestep='0.02'/><default><joint damping='0.3'/></default><worldbody>"
        "<body><joint name='a' axis='0 1 0'/><geom size='0.1' pos='0.3 0 0'/><body pos='0.5 0 0'>"
        "<joint axis='0 1 1'/><geom size='0.1' pos='0.3 0 0'/></body></body></worldbody>"
        "<actuator><general joint='a' dyntype='filter' dynprm='0.1' gainprm='5'/></actuator>"
        "<keyframe><key name='go' qvel='1 -2' ctrl='1'/></keyframe></mujoco>";
    const struct {
        const char *name;
        double order;
    } integrators[] = {{"Euler", 1}, {"implicitfast", 1}, {"RK4", 4}};
    for (size_t i = 0; i < COUNT(integrators); i++) {
        vec3 ends[3];
        for (int k = 0; k < 3; k++) {
            char overrides[64];
            (void)snprintf(overrides, sizeof overrides, "integrator=%s substeps=%d",
                           integrators[i].name, 8 << k);
            pb_model *model = load_scene(arm, overrides);
            pb_sim *sim = run_from_key(model, 20);
            ends[k] = vec3_load(state_of(sim).qpos);
            pb_sim_free(sim);
            pb_model_free(model);
        }
        const double order = log2(vec3_norm(ends[0] - ends[1]) / vec3_norm(ends[1] - ends[2]));
        assert_close(order - integrators[i].order, 0, 0.1);
    }
}

// A pendulum of inertia I with its mass at l moves that mass in one of three directions.
static void weights_kernel(const trial *t)
{
    const rigid_parameters *p = &t->system->parameters;
    const inverse_weights weights = t->system->weights;
    const double square = p->body_ipos[3] * p->body_ipos[3], *moments = p->body_inertia + 6;
    const double turning = p->body_inertia[4] + p->body_mass[1] * square + p->dof_armature[0];
    assert_close(weights.dofs[0], 1 / turning, 1e-14);
    assert_close(weights.bodies[1], square / turning / 3, 1e-14);
    assert_close(weights.tendons[0], p->wrap_prm[0] * p->wrap_prm[0] / turning, 1e-14);
    assert_close(weights.bodies[2], 1 / p->body_mass[2], 1e-14);
    assert_close(weights.dofs[4], (1 / moments[0] + 1 / moments[1] + 1 / moments[2]) / 3, 1e-14);
}

static void inverse_weights_have_their_closed_forms(void **state)
{
    (void)state;
    trial_run(weights_kernel,
              "<mujoco><worldbody><body><joint name='a' axis='0 1 0' armature='0.1'/>"
              "<inertial pos='0.5 0 0' mass='2' diaginertia='2 3 4'/></body>"
              "<body><freejoint/><inertial pos='0 0 0' mass='3' diaginertia='2 3 4'/></body>"
              "</worldbody><tendon><fixed><joint joint='a' coef='3'/></fixed></tendon></mujoco>",
              "");
}

SUITE(rigid, cmocka_unit_test(the_mass_matrix_gives_the_kinetic_energy),
      cmocka_unit_test(the_gyroscopic_term_is_the_slope_of_the_bias),

      cmocka_unit_test(energy_and_momentum_are_conserved),
      cmocka_unit_test(each_integrator_has_its_order),
      cmocka_unit_test(inverse_weights_have_their_closed_forms))
