// Each kernel of the constraints, and the whole substep, with its adjoint, against differences.
#include "adjoint/rigid/collision.h"
#include "adjoint/rigid/contact_rows.h"
#include "adjoint/rigid/joint_rows.h"
#include "adjoint/rigid/material.h"
#include "adjoint/rigid/softness.h"
#include "adjoint/rigid/solve.h"
#include "adjoint/rigid/substep.h"
#include "tests/rigid/scenes.h"
#include "tests/rigid/trial.h"

enum { SOLIMP = 2, VIOLATION = 7, INVERSE_WEIGHT, SOFTNESS_LENGTH };

static void softness_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const double least_time = 0.02;
    const softness given = {(double *)x, (double *)x + SOLIMP, x[VIOLATION], x[INVERSE_WEIGHT]};
    const row_law law = softness_law(given, least_time);
    row_law law_bar = {.weight = weigh(l, law.weight)};
    law_bar.damping = weigh(l, law.damping);
    law_bar.spring = weigh(l, law.spring);
    softness given_bar = {x_bar, x_bar + SOLIMP, 0, 0};
    softness_law_adjoint(given, least_time, law_bar, &given_bar);
    x_bar[VIOLATION] += given_bar.violation;
    x_bar[INVERSE_WEIGHT] += given_bar.inverse_weight;
}

static void softness_holds_on_every_branch(void **state)
{
    (void)state;
    const double references[][2] = {{0.1, 0.7}, {0.01, 1}, {-100, -8}};
    const double impedances[][5] = {{0.6, 0.9, 0.2, 0.4, 2},
                                    {0.9, 0.3, 0.2, 0.3, 3.5},
                                    {0, 1, 0.2, 0.4, 0.5},
                                    {0.6, 0.9, 0.2, 1, 2}};
    const double violations[] = {0, -0.03, -0.15, -0.5, 0.05};
    for (size_t r = 0; r < COUNT(references); r++)
        for (size_t i = 0; i < COUNT(impedances); i++)
            for (size_t v = 0; v < COUNT(violations); v++) {
                if (violations[v] == 0 && impedances[i][4] <= 1) continue; // |r| has a kink
                double x[SOFTNESS_LENGTH] = {[VIOLATION] = violations[v], [INVERSE_WEIGHT] = 0.8};
                memcpy(x, references[r], sizeof references[r]);
                memcpy(x + SOLIMP, impedances[i], sizeof impedances[i]);
                assert_adjoint(
                    &(adjoint_check){"softness", softness_pair, .x = x, .count = COUNT(x)});
            }
}

static contact_list contacts_of(const trial *t)
{
    contact_list contacts;
    assert_ok(
        collision_find(t->system, &t->placed, t->memory, t->forward.scratch, &contacts, &error));
    return contacts;
}

static void material_kernel(const trial *t)
{
    const contact_list contacts = contacts_of(t);
    for (int k = 0; k < contacts.count; k++) {
        const material m = contact_material(t->system, contacts.items[k].geoms);
        material m_bar = {.margin = weigh(t->loss, m.margin)};
        weigh_all(t->loss, m.friction, m_bar.friction, COUNT(m.friction));
        weigh_all(t->loss, m.solref, m_bar.solref, COUNT(m.solref));
        weigh_all(t->loss, m.solimp, m_bar.solimp, COUNT(m.solimp));
        contact_material_adjoint(t->system, contacts.items[k].geoms, &m_bar, t->parameters_bar);
    }
}

static void collision_kernel(const trial *t)
{
    const contact_list contacts = contacts_of(t);
    for (const contact *c = contacts.items; c < contacts.items + contacts.count; c++) {
        contact c_bar = {.axes = weigh_mat3(t->loss, c->axes)};
        c_bar.point.position = weigh_vec3(t->loss, c->point.position);
        c_bar.point.distance = weigh(t->loss, c->point.distance);
        collision_adjoint(t->system, &t->placed, c, &c_bar, &t->placed_bar, t->system_bar);
    }
}

// The rows' kernels give J^T f at an acceleration that is held.
static double *held_acceleration(const trial *t)
{
    double *acceleration = trial_numbers(t, t->model->dof_count);
    draw_numbers(&(random_stream){1}, 3, acceleration, (size_t)t->model->dof_count);
    return acceleration;
}

static row_motions weigh_blocks(const trial *t, const row_block *blocks, int count,
                                block_force *solved)
{
    const double *acceleration = held_acceleration(t);
    double *force = trial_numbers(t, t->model->dof_count);
    for (int k = 0; k < count; k++) {
        solved[k] =
            block_respond(&blocks[k], block_apply(&blocks[k], acceleration) + blocks[k].offset);
        block_accumulate(force, &blocks[k], solved[k].force);
    }
    return (row_motions){trial_motion(t, trial_weigh(t, force, t->model->dof_count)),
                         trial_motion(t, acceleration), trial_motion(t, t->state.qvel)};
}

static void row_motions_adjoint(const trial *t, const row_motions *motions)
{
    trial_motion_adjoint(t, &motions->u, NULL);
    trial_motion_adjoint(t, &motions->acceleration, NULL);
    trial_motion_adjoint(t, &motions->velocity, t->state_bar.qvel);
}

enum { MOST_BLOCKS = 64 };

static void joint_rows_kernel(const trial *t)
{
    joint_row rows[MOST_BLOCKS];
    row_block blocks[MOST_BLOCKS];
    block_force solved[MOST_BLOCKS];
    assert_true(joint_rows_most(t->model) <= MOST_BLOCKS);
    const int count = joint_rows_list(t->system, t->state.qpos, rows);
    for (int k = 0; k < count; k++)
        assert_true(joint_row_block(t->system, &t->state, rows[k], t->memory, &blocks[k]));
    const row_motions motions = weigh_blocks(t, blocks, count, solved);
    for (int k = 0; k < count; k++)
        joint_row_adjoint(t->system, &t->state, rows[k], &solved[k], &motions, &t->state_bar,
                          t->system_bar);
    unused_friction_adjoint(t->system, &motions, t->parameters_bar);
    row_motions_adjoint(t, &motions);
}

static void contact_rows_kernel(const trial *t)
{
    const contact_list contacts = contacts_of(t);
    for (const contact *c = contacts.items; c < contacts.items + contacts.count; c++) {
        row_block blocks[3];
        block_force solved[3];
        assert_true(contact_blocks(t->system, &t->placed, t->state.qvel, c, t->memory, blocks));
        const int count = contact_block_count(contact_dimension(t->model->scene, c->geoms));
        const row_motions motions = weigh_blocks(t, blocks, count, solved);
        contact c_bar = {0};
        if (!t->loss->needs_adjoint || !contact_rows_adjoint(t->system, &t->placed, c, solved,
                                                             &motions, &c_bar, t->system_bar))
            continue;
        collision_adjoint(t->system, &t->placed, c, &c_bar, &t->placed_bar, t->system_bar);
        row_motions_adjoint(t, &motions);
    }
}

// The extra numbers are added to the force, whose cotangent is u.
static void solve_kernel(const trial *t)
{
    const int count = t->model->dof_count;
    dynamics d = {.state = t->state};
    assert_int_equal(dynamics_compute(t->system, &t->inputs, NULL, &t->forward, &d), PB_OK);
    double *force = trial_numbers(t, count);
    for (int i = 0; i < count; i++) force[i] = d.problem.force[i] + t->extra[i];
    d.problem.force = force;
    assert_true(constraint_solve(&d.problem, 1, t->memory, t->forward.scratch, &d.solution));
    double *u = trial_weigh(t, d.solution.acceleration, count);
    if (!t->loss->needs_adjoint) return;
    assert_true(
        constraint_solve_adjoint(&d.problem, &d.solution, t->memory, u, t->backward.unconverged));
    for (int i = 0; i < count; i++) t->extra_bar[i] += u[i];
}

static void substep_kernel(const trial *t)
{
    rigid_frame *frame;
    assert_int_equal(substep_accelerate(t->system, &t->forward, &frame), PB_OK);
    assert_int_equal(substep_advance(t->system, &t->forward, frame), PB_OK);
    const int length = (int)t->model->warm_start;
    double *state_bar = trial_weigh(t, t->forward.values.of[PB_STATE], length);
    if (!t->loss->needs_adjoint) return;
    adjoint_context context = t->backward;
    context.bar.of[PB_STATE] = state_bar;
    rigid_rates rates_bar;
    assert_true(substep_advance_adjoint(t->system, frame, &context, &rates_bar, t->system_bar));
    assert_true(substep_accelerate_adjoint(t->system, frame, &context, &rates_bar, t->system_bar));
    for (int i = 0; i < length; i++) t->backward.bar.of[PB_STATE][i] += state_bar[i];
}

#define MATERIALS                                                                              \
    "geom_friction geom_margin geom_solmix geom_solref geom_solimp pair_friction pair_margin " \
    "pair_solref pair_solimp "
#define LOSSES "dof_frictionloss tendon_frictionloss "

SUITE(rigid, cmocka_unit_test(softness_holds_on_every_branch),
      TRIAL(material_kernel, MENAGERIE, "", MATERIALS),
      TRIAL(collision_kernel, MENAGERIE, "", "qpos geom_size geom_pos geom_quat"),
      TRIAL(joint_rows_kernel, MENAGERIE, "",
            LOSSES "qpos qvel body_mass jnt_range jnt_margin jnt_solref jnt_solimp dof_solref "
                   "dof_solimp wrap_prm tendon_range tendon_margin tendon_solref_lim "
                   "tendon_solimp_lim tendon_solref_fri tendon_solimp_fri"),
      TRIAL(contact_rows_kernel, MENAGERIE, "", MATERIALS "qpos qvel body_mass geom_size"),
      TRIAL(solve_kernel, MENAGERIE, "solver=Newton", "extra"),
      TRIAL(solve_kernel, MENAGERIE, "solver=CG", "extra"),
      TRIAL(substep_kernel, MENAGERIE, "integrator=Euler", "all but site_pos"),
      TRIAL(substep_kernel, MENAGERIE, "integrator=implicitfast", "all but site_pos"),
      TRIAL(substep_kernel, MENAGERIE, "integrator=RK4", "all but site_pos"),
      TRIAL(substep_kernel, MENAGERIE,
            "gravity=disable spring=disable eulerdamp=disable clampctrl=disable limit=disable "
            "refsafe=disable warmstart=disable",
            "dof_damping"),
      TRIAL(substep_kernel, MENAGERIE,
            "integrator=implicitfast damper=disable actuation=disable constraint=disable",
            "jnt_stiffness"),
      TRIAL(substep_kernel, BARE_ARM, "integrator=Euler", LOSSES "dof_damping"),
      TRIAL(substep_kernel, BARE_ARM, "integrator=RK4 solver=CG", LOSSES "dof_damping"),
      TRIAL(substep_kernel, BARE_ARM, "integrator=implicitfast",
            LOSSES "dof_damping tendon_damping actuator_gainprm actuator_biasprm"))
