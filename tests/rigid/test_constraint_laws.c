// The constraint solve against its own equation, and rows against what they constrain.
#include "pullback/tape.h"
#include "src/rigid/anchor_rows.h"
#include "src/rigid/contact_rows.h"
#include "src/rigid/transmission.h"
#include "tests/rigid/scenes.h"
#include "tests/rigid/trial.h"

// M a = force + J^T f, with each row's force on its law, from near and far warm starts.
static void residual_kernel(const trial *t)
{
    const int count = t->model->dof_count;
    const double *answer = trial_solve(t, NULL).solution.acceleration;
    random_stream stream = {1};
    for (int draw = 0; draw < 100; draw++) {
        double *warm_start = trial_numbers(t, count), *momentum_rate = trial_numbers(t, count);
        draw_numbers(&stream, pow(1.1, draw), warm_start, (size_t)count);
        for (int i = 0; i < count; i++) warm_start[i] += answer[i];
        const dynamics d = trial_solve(t, warm_start);
        block_force wanted[MOST_BLOCKS];
        trial_respond(d.problem.blocks, d.problem.block_count, d.solution.acceleration, wanted);
        double *force = trial_numbers(t, count);
        numbers_copy(force, d.problem.force, (size_t)count);
        for (int k = 0; k < d.problem.block_count; k++) {
            for (int lane = 0; lane < WIDE_LANES; lane++)
                assert_close(d.solution.forces[k].force[lane], wanted[k].force[lane], 1e-9);
            block_accumulate(force, &d.problem.blocks[k], wanted[k].force);
        }
        tree_multiply(&t->model->pattern, d.problem.mass, span_dofs(t->model, t->model->whole),
                      d.solution.acceleration, momentum_rate);
        assert_all_close("M a", momentum_rate, force, (size_t)count, 1e-9);
    }
}

static void both_solvers_leave_no_residual(void **state)
{
    (void)state;
    const char *variants[] = {"solver=Newton", "solver=CG", "solver=Newton cone=elliptic",
                              "solver=CG cone=elliptic", "contact=disable limit=disable"};
    for (size_t v = 0; v < COUNT(variants); v++) {
        trial_run(residual_kernel, MENAGERIE, variants[v]);
        trial_run(residual_kernel, WORKSHOP, variants[v]);
    }
}

#define LINK(loss, below) \
    "<body pos='0.2 0 0' euler='40 20 0'><joint frictionloss='" #loss "'/><geom/>" below "</body>"
#define CHAIN(loss) LINK(loss, LINK(loss, LINK(loss, LINK(loss, LINK(loss, "")))))

// A row that goes from one bound to the other in one step has no stiffness at either.
static void friction_loss_may_cross_from_bound_to_bound(void **state)
{
    (void)state;
    trial_run(residual_kernel,
              "<mujoco><option tolerance='1e-14'/><default><joint solimpfriction='0.99 0.99'"
              " solreffriction='-1 -1'/><geom size='0.05' pos='0.1 0 0' contype='0'/></default>"
              "<worldbody>" CHAIN(0.003) CHAIN(0.01) CHAIN(0.03) CHAIN(0.1) CHAIN(0.3)
                  CHAIN(1) "</worldbody></mujoco>",
              "");
}

// The motion of a body's point, in world axes.
static spatial motion_at(const trial *t, int body, vec3 position)
{
    const spatial own = t->velocity.value[t->model->bodies[body].dof];
    return (spatial){own.angular,
                     spatial_velocity_at(own, position - body_origin(t->model, &t->placed, body))};
}

static double power_of(const trial *t, const dynamics *d, int first_block, int count)
{
    double power = 0;
    for (int k = first_block; k < first_block + count; k++)
        power += wide_sum(d->solution.forces[k].force *
                          block_apply(&d->problem.blocks[k], t->state.qvel));
    return power;
}

// A contact's force does its rows' work, and lies in its pyramid or cone. Some lie on the edge.
static void contact_forces_kernel(const trial *t)
{
    const dynamics d = trial_solve(t, NULL);
    int at = t->model->equality_block_count + d.row_count, sliding = 0;
    for (const contact *c = d.contacts.items; c < d.contacts.items + d.contacts.count; c++) {
        const geom_description *geoms = t->model->scene->geoms;
        double f[6], used = 0;
        contact_force(t->system, c, d.solution.forces + at, f);
        const spatial load = {mat3_apply(c->axes, vec3_load(f + 3)),
                              mat3_apply(c->axes, vec3_load(f))};
        const int count = contact_block_count(t->model, c);
        assert_close(
            spatial_dot(load, motion_at(t, geoms[c->geoms.second].body, c->point.position)) -
                spatial_dot(load, motion_at(t, geoms[c->geoms.first].body, c->point.position)),
            power_of(t, &d, at, count), 1e-12);
        at += count;
        const material m = contact_material(t->system, c->geoms);
        for (int j = 0; j < 5; j++) {
            const double share = fabs(f[j + 1]) / m.friction[j];
            used = t->model->options.is_elliptic ? hypot(used, share) : used + share;
        }
        assert_true(used <= f[0] * (1 + 1e-12));
        sliding += used > f[0] * (1 - 1e-12);
    }
    assert_true(sliding > 0);
}

static void contact_forces_obey_coulombs_law(void **state)
{
    (void)state;
    trial_run(contact_forces_kernel, MENAGERIE, "cone=pyramidal");
    trial_run(contact_forces_kernel, MENAGERIE, "cone=elliptic");
    trial_run(contact_forces_kernel, WORKSHOP, "");
}

static const double STEP = 1e-4; // [s]

// A block's error at another pose. A weld's turn is followed in its second anchor's axes.
static vec3 error_at(const trial *t, const kinematics *placed, int e, int block)
{
    const anchor_pair pair = anchor_pair_of(t->system, placed, e);
    if (!block) return pair.errors[0];
    return mat3_apply(
        attachment_rotation(&t->placed, pair.ends[1]),
        mat3_apply_transposed(attachment_rotation(placed, pair.ends[1]), pair.errors[1]));
}

// Along a motion at constant joint rates, an anchor's error changes at J v, and that at J' v.
static void anchor_rates_kernel(const trial *t)
{
    double *qpos = trial_numbers(t, t->model->position_count);
    const kinematics before = trial_placed_after(t, -STEP, qpos),
                     after = trial_placed_after(t, STEP, qpos);
    const dynamics d = trial_solve(t, NULL);
    for (int e = 0, at = 0; t->model->scene->equalities[e].type <= EQUALITY_WELD; e++) {
        const anchor_pair now = anchor_pair_of(t->system, &t->placed, e);
        const block_force *solved = d.solution.forces + at;
        const vec3 torque = now.is_weld ? turn_torque(now.turn, solved[1].force) : VEC3_ZERO;
        const spatial load = {now.torque_scale * torque, solved[0].force};
        assert_close(spatial_dot(load, motion_at(t, now.ends[0].body, now.positions[0])) -
                         spatial_dot(load, motion_at(t, now.ends[1].body, now.positions[1])),
                     power_of(t, &d, at, anchor_block_count(t->model, e)), 1e-12);
        for (int b = 0; b < anchor_block_count(t->model, e); b++) {
            const row_block *block = &d.problem.blocks[at++];
            const row_law law =
                softness_law(anchor_softness(t->system, e, &now, b), least_time_constant(t->model));
            const vec3 rate = block_apply(block, t->state.qvel);
            const vec3 drift = block->offset - law.damping * rate - law.stiffness * now.errors[b];
            const vec3 rise = error_at(t, &after, e, b) - now.errors[b];
            const vec3 fall = now.errors[b] - error_at(t, &before, e, b);
            assert_close(vec3_norm((rise + fall) / (2 * STEP) - rate), 0, 1e-7);
            assert_close(vec3_norm((rise - fall) / (STEP * STEP) - drift), 0, 1e-6);
        }
    }
}

static void tendon_rates_kernel(const trial *t)
{
    const linkage *ends[2];
    for (int side = 0; side < 2; side++) {
        double *qpos = trial_numbers(t, t->model->position_count);
        const kinematics placed = trial_placed_after(t, side ? STEP : -STEP, qpos);
        ends[side] = tendons_compute(t->system, qpos, &placed, t->memory);
    }
    for (int k = 0; k < t->model->scene->tendon_count; k++)
        assert_close(row_dot(t->tendons[k].row, t->state.qvel),
                     (ends[1][k].length - ends[0][k].length) / (2 * STEP), 1e-7);
}

static void rows_are_the_rates_of_what_they_measure(void **state)
{
    (void)state;
    trial_run(anchor_rates_kernel, WORKSHOP, "");
    trial_run(tendon_rates_kernel, WORKSHOP, "");
}

// A box that settles flat moves along z alone, but for round-off. A small friction loss on any
// other dof would then give no force.
static void friction_loss_of_zero_has_no_gradient_on_a_still_dof(void **state)
{
    (void)state;
    pb_model *model =
        load_scene("<mujoco><worldbody><geom type='plane' size='0 0 1'/><body pos='0.3 0.7 0.099' "
                   "euler='0 0 20'>"
                   "<freejoint/><geom type='box' size='0.3 0.2 0.1'/></body></worldbody></mujoco>",
                   "");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    pb_tape *tape = pb_tape_new(sim, NULL, NULL);
    double bar[6] = {1, 1, 1, 1, 1, 1};
    for (int step = 0; step < 10; step++) assert_ok(pb_step(sim, &error));
    assert_ok(pb_grad_add(tape, pb_model_field(model, "qvel", NULL), bar, 6, &error));
    for (int step = 0; step < 10; step++) assert_ok(pb_step_back(tape, &error));
    assert_ok(pb_grad_get(tape, pb_model_field(model, "dof_frictionloss", NULL), bar, 6, &error));
    for (int i = 0; i < 6; i++) require((bar[i] != 0) == (i == 2), "dof %d has %g", i, bar[i]);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
}

SUITE(rigid, cmocka_unit_test(both_solvers_leave_no_residual),
      cmocka_unit_test(friction_loss_may_cross_from_bound_to_bound),
      cmocka_unit_test(contact_forces_obey_coulombs_law),
      cmocka_unit_test(rows_are_the_rates_of_what_they_measure),
      cmocka_unit_test(friction_loss_of_zero_has_no_gradient_on_a_still_dof))
