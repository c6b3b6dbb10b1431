// Each kernel outside the constraints, with its adjoint, against differences.
#include "adjoint/rigid/actuation.h"
#include "adjoint/rigid/advance.h"
#include "adjoint/rigid/bias.h"
#include "adjoint/rigid/fluid.h"
#include "adjoint/rigid/gravcomp.h"
#include "adjoint/rigid/gyroscopic.h"
#include "adjoint/rigid/implicit.h"
#include "adjoint/rigid/mass.h"
#include "adjoint/rigid/outputs.h"
#include "adjoint/rigid/passive.h"
#include "adjoint/rigid/row.h"
#include "src/rigid/advance.h"
#include "src/rigid/bias.h"
#include "src/rigid/fluid.h"
#include "src/rigid/gravcomp.h"
#include "src/rigid/mass.h"
#include "src/rigid/outputs.h"
#include "src/rigid/passive.h"
#include "tests/rigid/scenes.h"
#include "tests/rigid/trial.h"

#define PLACEMENTS "body_pos body_quat jnt_pos jnt_axis qpos0 "
#define MEDIUM "wind density viscosity "
#define INERTIAS "body_mass body_inertia body_ipos body_iquat "

// Weighs a motion about the world's origin, since the adjoints hold a tree's own origin still.
static spatial weigh_motion(const trial *t, int dof, spatial m)
{
    const int body = t->model->joints[t->model->dofs[dof].joint].body;
    const vec3 away = -body_origin(t->model, &t->placed, body);
    const spatial bar = weigh_spatial(t->loss, (spatial){m.angular, spatial_velocity_at(m, away)});
    return spatial_force_at(away, bar.linear, bar.angular);
}

static inertia weigh_inertia(const trial *t, inertia body)
{
    body.center = weigh_vec3(t->loss, body.center);
    body.rotational = weigh_mat3(t->loss, body.rotational);
    body.mass = weigh(t->loss, body.mass);
    return body;
}

static vec3 weigh_turn(const trial *t, mat3 rotation)
{
    return mat3_turn_adjoint(rotation, weigh_mat3(t->loss, rotation));
}

static placement_bar weigh_placement(const trial *t, pose placement)
{
    const vec3 turn_bar =
        mat3_apply_transposed(placement.rotation, weigh_turn(t, placement.rotation));
    return (placement_bar){weigh_vec3(t->loss, placement.position), turn_bar};
}

static void prepare_kernel(const trial *t)
{
    for (int b = 0; b < t->model->body_count; b++) {
        t->system_bar->bodies[b].placement = weigh_placement(t, t->system->bodies[b].placement);
        t->system_bar->bodies[b].inertia = weigh_inertia(t, t->system->bodies[b].inertia);
    }
    for (int j = 0; j < t->model->joint_count; j++) {
        t->system_bar->joints[j].position = weigh_vec3(t->loss, t->system->joints[j].position);
        t->system_bar->joints[j].axis = weigh_vec3(t->loss, t->system->joints[j].axis);
    }
    for (int g = 0; g < t->model->scene->geom_count; g++)
        t->system_bar->geoms[g] = weigh_placement(t, t->system->geoms[g].placement);
}

static void weights_kernel(const trial *t)
{
    const inverse_weights weights = t->system->weights, bar = t->system_bar->weights;
    weigh_all(t->loss, weights.bodies, bar.bodies, (size_t)t->model->body_count);
    weigh_all(t->loss, weights.dofs, bar.dofs, (size_t)t->model->dof_count);
    weigh_all(t->loss, weights.tendons, bar.tendons, (size_t)t->model->scene->tendon_count);
    weigh_all(t->loss, weights.tendon_lengths, bar.tendon_lengths,
              (size_t)t->model->scene->tendon_count);
    if (t->model->scene->equality_count)
        weigh_all(t->loss, weights.turns, bar.turns, (size_t)t->model->body_count);
}

static void kinematics_kernel(const trial *t)
{
    for (int b = 1; b < t->model->body_count; b++) {
        const pose frame = t->placed.poses[b];
        const vec3 turn_bar = weigh_turn(t, frame.rotation);
        body_point_adjoint(t->model, &t->placed, b, frame.position,
                           weigh_vec3(t->loss, frame.position), turn_bar, &t->placed_bar);
        inertia in_world = t->placed.inertias[b];
        in_world.center = body_center(t->model, &t->placed, b);
        t->placed_bar.inertias[b] = weigh_inertia(t, in_world);
    }
    for (int i = 0; i < t->model->dof_count; i++)
        t->placed_bar.axes[i] = weigh_motion(t, i, t->placed.axes[i]);
}

static void motion_kernel(const trial *t)
{
    const motion spread = trial_motion(t, t->state.qvel);
    for (int i = 0; i < t->model->dof_count; i++)
        spread.bar[i] = weigh_motion(t, i, spread.value[i]);
    trial_motion_adjoint(t, &spread, t->state_bar.qvel);
}

static double *mass_times(const trial *t, const double *mass, const double *x)
{
    double *product = trial_numbers(t, t->model->dof_count);
    tree_multiply(&t->model->pattern, mass, span_dofs(t->model, t->model->whole), x, product);
    return product;
}

static void mass_kernel(const trial *t)
{
    const double *mass = mass_matrix(t->system, &t->placed, t->memory, t->forward.scratch);
    const double *product_bar = trial_weigh(t, mass_times(t, mass, t->extra), t->model->dof_count);
    const motion x = trial_motion(t, product_bar), y = trial_motion(t, t->extra);
    mass_matrix_adjoint(t->model, t->model->whole, &t->placed, 1, &x, &y, &t->placed_bar,
                        t->parameters_bar->dof_armature);
    trial_motion_adjoint(t, &x, NULL);
    trial_motion_adjoint(t, &y, t->extra_bar);
    for (int i = 0; i < t->model->dof_count; i++)
        t->extra_bar[i] += t->system->parameters.dof_armature[i] * product_bar[i];
}

static void add_bias(const trial *t, spatial *forces)
{
    const body_motions moving = trial_moving(t);
    bias_force(t->model, &t->placed, &moving, t->inputs.xfrc_applied, forces);
}

static void bias_kernel(const trial *t)
{
    const motion force_bar =
        trial_motion(t, trial_weigh(t, trial_gather(t, add_bias), t->model->dof_count));
    bias_force_adjoint(t->model, &t->placed, &t->velocity, &t->bias, t->inputs.xfrc_applied,
                       &force_bar, &t->placed_bar, t->inputs_bar.xfrc_applied);
    trial_motion_adjoint(t, &force_bar, NULL);
}

static void add_drag(const trial *t, spatial *forces)
{
    fluid_force(t->system, &t->placed, t->velocity.value, forces);
}

static void fluid_kernel(const trial *t)
{
    const motion force_bar =
        trial_motion(t, trial_weigh(t, trial_gather(t, add_drag), t->model->dof_count));
    fluid_force_adjoint(t->system, &t->placed, &t->velocity, &force_bar, &t->placed_bar,
                        t->system_bar);
    trial_motion_adjoint(t, &force_bar, NULL);
}

static void gravcomp_kernel(const trial *t)
{
    const int count = t->model->dof_count;
    double *force = trial_numbers(t, count), *actuated = trial_numbers(t, count);
    assert_true(gravcomp_force(t->system, &t->placed, t->memory, force, actuated));
    const motion force_bar = trial_motion(t, trial_weigh(t, force, count));
    assert_true(gravcomp_force_adjoint(t->system, &t->placed, &force_bar,
                                       trial_weigh(t, actuated, count), t->memory, &t->placed_bar,
                                       t->parameters_bar));
    trial_motion_adjoint(t, &force_bar, NULL);
}

// A dof may stand in a row more than once, so the row is weighed as a joint force.
static void weigh_linkages(const trial *t, const linkage *linkages, linkage_bar *bars, int count)
{
    for (int k = 0; k < count; k++) {
        double *arms = trial_numbers(t, t->model->dof_count);
        row_accumulate(arms, 1, linkages[k].row);
        row_values_adjoint(linkages[k].row, 1, trial_weigh(t, arms, t->model->dof_count),
                           bars[k].row);
        bars[k].length = weigh(t->loss, linkages[k].length);
    }
}

static void tendons_kernel(const trial *t)
{
    weigh_linkages(t, t->tendons, t->tendons_bar, t->model->scene->tendon_count);
}

static void transmissions_kernel(const trial *t)
{
    weigh_linkages(t, t->transmissions, t->transmissions_bar, t->model->scene->actuator_count);
}

static void passive_kernel(const trial *t)
{
    double *force = trial_numbers(t, t->model->dof_count);
    passive_force(t->system, &t->state, t->tendons, force);
    passive_force_adjoint(t->system, &t->state, t->tendons,
                          trial_weigh(t, force, t->model->dof_count), &t->state_bar, t->tendons_bar,
                          t->parameters_bar);
}

static actuation actuate(const trial *t, double *force)
{
    const actuation result = actuation_new(t->model, t->memory);
    actuation_compute(t->system, &t->state, t->inputs.ctrl, t->transmissions, &result, force);
    return result;
}

static void actuate_adjoint(const trial *t, const actuation *result,
                            const actuation_bar *result_bar)
{
    actuation_adjoint(t->system, &t->state, t->inputs.ctrl, t->transmissions, result, result_bar,
                      &t->state_bar, t->inputs_bar.ctrl, t->transmissions_bar, t->parameters_bar);
}

static void actuation_kernel(const trial *t)
{
    double *force = trial_numbers(t, t->model->dof_count);
    const actuation result = actuate(t, force);
    const actuation_bar bar = actuation_bar_new(t->model, t->memory);
    for (int a = 0; a < t->model->scene->actuator_count; a++) {
        bar.drives[a] = weigh(t->loss, result.actuators[a].drive);
        bar.forces[a] = weigh(t->loss, actuator_force(t->system, &result, a));
    }
    weigh_all(t->loss, result.act_rates, bar.act_rates, (size_t)t->model->act_count);
    weigh_all(t->loss, force, bar.joint_forces, (size_t)t->model->dof_count);
    actuate_adjoint(t, &result, &bar);
}

static void gyroscopic_kernel(const trial *t)
{
    const vec3 spin = vec3_load(t->extra), change = vec3_make(0.3, -0.8, 0.5);
    const inertia *body = &t->system->bodies[1].inertia;
    const spatial result_bar = weigh_spatial(t->loss, gyroscopic_derivative(body, spin, change));
    vec3_add_to(t->extra_bar, gyroscopic_derivative_adjoint(body, spin, change, result_bar,
                                                            &t->system_bar->bodies[1].inertia));
}

// The first solve's acceleration is free here.
static void implicit_kernel(const trial *t)
{
    const int count = t->model->dof_count;
    dynamics d = {.state = t->state,
                  .placed = t->placed,
                  .moving = trial_moving(t),
                  .tendons = t->tendons,
                  .transmissions = t->transmissions,
                  .actuators = actuate(t, trial_numbers(t, count))};
    d.problem.mass = mass_matrix(t->system, &t->placed, t->memory, t->forward.scratch);
    d.solution.acceleration = (double *)t->extra;
    d.solution.momentum_rate = mass_times(t, d.problem.mass, t->extra);
    implicit_solution solution;
    assert_true(implicit_solve(t->system, &d, t->inputs.ctrl, t->memory, &solution));

    const dynamics_bar d_bar = {.acceleration = trial_weigh(t, solution.acceleration, count),
                                .actuators = actuation_bar_new(t->model, t->memory),
                                .tendons = t->tendons_bar,
                                .transmissions = t->transmissions_bar,
                                .placed = t->placed_bar,
                                .state = t->state_bar,
                                .inputs = t->inputs_bar,
                                .system = t->system_bar};
    assert_true(
        implicit_solve_adjoint(t->system, &d, t->inputs.ctrl, &solution, &d_bar, t->memory));
    actuate_adjoint(t, &d.actuators, &d_bar.actuators);
    for (int i = 0; i < count; i++) t->extra_bar[i] += d_bar.acceleration[i];
}

// A long advance, and one short enough for the exponential's series.
static void advance_kernel(const trial *t)
{
    const double durations[] = {0.7, 0.002};
    double *next = trial_numbers(t, t->model->position_count);
    for (size_t k = 0; k < COUNT(durations); k++) {
        positions_advance(t->model, t->state.qpos, t->state.qvel, durations[k], next);
        positions_advance_adjoint(t->model, t->state.qpos, t->state.qvel, durations[k],
                                  trial_weigh(t, next, t->model->position_count), t->state_bar.qpos,
                                  t->state_bar.qvel);
    }
}

// One output at a time, since each may take a path of its own.
static void outputs_kernel(const trial *t)
{
    const rigid_outputs outputs = rigid_outputs_view(t->model, t->forward.values.of[PB_OUTPUT]);
    const rigid_outputs bar = rigid_outputs_view(t->model, t->backward.bar.of[PB_OUTPUT]);
    for (int i = 0; i < RIGID_FIELD_COUNT; i++) {
        const declared_field *f = &t->model->fields[i];
        if (f->info.role != PB_OUTPUT) continue;
        bool wanted[RIGID_FIELD_COUNT] = {0};
        wanted[i] = true;
        double *own_bar = field_data(f, &t->backward.bar);
        assert_true(
            outputs_compute(t->system, t->state.qpos, &t->inputs, wanted, t->memory, &outputs));
        weigh_all(t->loss, field_data(f, &t->forward.values), own_bar, f->info.length);
        if (!t->loss->needs_adjoint) continue;
        assert_true(outputs_adjoint(t->system, t->state.qpos, &t->inputs, wanted, &bar, t->memory,
                                    t->state_bar.qpos, &t->inputs_bar, t->system_bar));
        memset(own_bar, 0, sizeof *own_bar * f->info.length);
    }
}

SUITE(
    rigid, TRIAL(prepare_kernel, MENAGERIE, "", INERTIAS "body_quat jnt_axis geom_pos geom_quat"),
    TRIAL(weights_kernel, MENAGERIE, "", PLACEMENTS INERTIAS "dof_armature wrap_prm"),
    TRIAL(kinematics_kernel, MENAGERIE, "", PLACEMENTS INERTIAS "qpos"),
    TRIAL(motion_kernel, MENAGERIE, "", PLACEMENTS "qpos qvel"),
    TRIAL(mass_kernel, MENAGERIE, "", PLACEMENTS INERTIAS "qpos dof_armature"),
    TRIAL(bias_kernel, MENAGERIE, "", PLACEMENTS INERTIAS "qpos qvel gravity xfrc_applied"),
    TRIAL(passive_kernel, MENAGERIE, "",
          "qpos qvel qpos_spring jnt_stiffness dof_damping wrap_prm tendon_stiffness "
          "tendon_lengthspring tendon_damping"),
    TRIAL(actuation_kernel, MENAGERIE, "",
          "qpos qvel act ctrl wrap_prm jnt_actfrcrange actuator_gear actuator_gainprm "
          "actuator_biasprm actuator_dynprm actuator_ctrlrange actuator_actrange "
          "actuator_forcerange"),
    TRIAL(gyroscopic_kernel, BARE_ARM, "", "body_mass body_inertia body_ipos"),
    TRIAL(implicit_kernel, MENAGERIE, "integrator=Euler", INERTIAS "qpos dof_damping"),
    TRIAL(implicit_kernel, MENAGERIE, "integrator=implicitfast",
          "qvel act ctrl wrap_prm tendon_damping actuator_gear actuator_gainprm actuator_biasprm"),
    TRIAL(implicit_kernel, WORKSHOP, "integrator=implicitfast",
          MEDIUM "site_pos site_quat actuator_gear"),
    TRIAL(weights_kernel, WORKSHOP, "", PLACEMENTS INERTIAS "site_pos wrap_prm"),
    TRIAL(kinematics_kernel, WORKSHOP, "", "mocap_pos mocap_quat"),
    TRIAL(outputs_kernel, WORKSHOP, "", "mocap_pos mocap_quat"),
    TRIAL(tendons_kernel, WORKSHOP, "", "qpos mocap_pos site_pos wrap_prm"),
    TRIAL(transmissions_kernel, WORKSHOP, "", "qpos site_pos site_quat wrap_prm actuator_gear"),
    TRIAL(gravcomp_kernel, WORKSHOP, "", "qpos gravity body_mass body_ipos body_gravcomp"),
    TRIAL(fluid_kernel, WORKSHOP, "", MEDIUM INERTIAS "qpos qvel"),
    TRIAL(advance_kernel, MENAGERIE, "", "qpos qvel"),
    TRIAL(outputs_kernel, MENAGERIE, "", PLACEMENTS "qpos body_mass body_ipos site_pos"))
