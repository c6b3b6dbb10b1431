// The law at a node, and the way from particles to nodes, each alone.
#include "adjoint/coupling/hybrid/law.h"
#include "adjoint/coupling/hybrid/spread.h"
#include "src/coupling/chunks.h"
#include "src/engine/sim.h"
#include "tests/support/differences.h"

#define SUBSTEP 2e-3

// x has the frequency, the damping, the mass and the sums.
static void law_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const binding law = {x[0], x[1]};
    const binding_rates rates = binding_rates_of(law, SUBSTEP);
    const node_pull pull = node_pull_of(rates, wide_load(x + 3), x[2], SUBSTEP);
    node_pull pull_bar = {.force = weigh_vec3(l, pull.force)};
    pull_bar.kick = weigh_vec3(l, pull.kick);
    pull_bar.gain = weigh(l, pull.gain);
    binding_rates rates_bar = {0};
    const wide sums_bar =
        node_pull_adjoint(rates, wide_load(x + 3), x[2], SUBSTEP, pull_bar, &rates_bar, x_bar + 2);
    wide_store(x_bar + 3, wide_load(x_bar + 3) + sums_bar);
    const binding law_bar = binding_rates_adjoint(law, SUBSTEP, rates_bar);
    x_bar[0] += law_bar.frequency;
    x_bar[1] += law_bar.damping;
}

static void the_law_has_its_adjoint(void **state)
{
    (void)state;
    const double x[] = {300, 0.7, 0.5, 1e-4, -2e-4, 3e-4, 0.4};
    assert_adjoint(&(adjoint_check){"law", law_pair, .x = x, .count = COUNT(x)});
}

// A node that is let go at 1 m from its anchor, against the damped oscillator after 0.3 s.
static double oscillator_error(int steps)
{
    const binding law = {10, 0.2};
    const double time = 0.3, h = time / steps, turn = 10 * sqrt(1 - 0.2 * 0.2);
    double x = 1, v = 0;
    for (int k = 0; k < steps; k++) {
        const node_pull pull =
            node_pull_of(binding_rates_of(law, h), (wide){-3 * x, 0, 0, 3}, 3, h);
        v = (1 - pull.gain) * (v + pull.kick[0]);
        x += h * v;
    }
    return fabs(x - exp(-2 * time) * (cos(turn * time) + 2 / turn * sin(turn * time)));
}

static void the_law_is_a_damped_oscillator_to_first_order(void **state)
{
    (void)state;
    assert_true(oscillator_error(1000) < 3e-3);
    assert_close(oscillator_error(1000) / oscillator_error(2000), 2, 0.01);
}

// Two bones in a skin that crosses blocks, and whose outer particles are not bound.
#define SCENE(more)                                                                         \
    "<pullback version='1'><option timestep='1e-4'/><domain cell='.025'/><worldbody>"       \
    "<body name='a' pos='.01 .01 .11' euler='10 20 30'><freejoint/><geom size='.004'/>"     \
    "<body pos='.02 0 0'><joint/><geom size='.004'/></body></body></worldbody>"             \
    "<mpm><points pos='.02 .01 .1'/></mpm>"                                                 \
    "<hybrid name='s' body='a' thickness='.025' reach='.018' per_particle='density'/>" more \
    "</pullback>"

enum { BODY_COUNT = 3 };

typedef struct {
    pb_model *model;
    pb_sim *sim;
    arena memory;
    skin_view view;
    const double *positions;
    size_t count;
} rig;

static rig rig_new(const char *text)
{
    rig r = {.model = load_scene(text, "")};
    r.sim = pb_sim_new(r.model, NULL, NULL);
    require(r.sim, "no memory");
    substep_frame *frame = NULL;
    assert_ok(sim_prepare(r.sim, &error));
    assert_ok(sim_substep(r.sim, &r.sim->values, &r.memory, SUBSTEP_IS_RECORDED, &frame, &error));
    const coupler_frame *coupled = frame->solvers[r.model->coupler];
    const hybrid_body_description *body = r.model->scene.hybrid.items;
    r.view = (skin_view){body, r.sim->instances[SOLVER_mpm], frame->solvers[SOLVER_mpm],
                         coupled->instant.placed.poses, body->anchors};
    r.positions = r.model->scene.mpm.bodies[body->skin].particles.positions;
    r.count = (size_t)r.model->scene.mpm.bodies[body->skin].particles.count;
    return r;
}

static void rig_free(rig *r)
{
    arena_free(&r->memory);
    pb_sim_free(r->sim);
    pb_model_free(r->model);
}

static node_shares spread(const rig *r, const skin_view *view, const double *positions)
{
    arena *scratch = &r->sim->scratch;
    arena_clear(scratch);
    node_shares shares = {0};
    require(skin_spread(view, positions, 1,
                        ARENA_ZEROED(scratch, uint64_t, view->frame->points.count), scratch,
                        &shares),
            "no memory");
    return shares;
}

// x has the positions, the anchors, the masses, and a small motion of each body.
static void spread_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const rig *r = context;
    const size_t count = r->count;
    pose poses[BODY_COUNT];
    for (size_t b = 0; b < BODY_COUNT; b++) {
        const spatial moved = load_read_from(x + 7 * count + LOAD_LENGTH * b);
        poses[b] =
            (pose){r->view.poses[b].position + moved.linear,
                   mat3_multiply(quat_to_mat3(quat_exp(moved.angular)), r->view.poses[b].rotation)};
    }
    const skin_view view = {r->view.body, r->view.system, r->view.frame, poses, x + 3 * count};
    for (size_t p = 0; p < count; p++)
        view.system->constants[view.body->skin][CONSTANT_COUNT * p + CONSTANT_MASS] =
            x[6 * count + p];
    const node_shares shares = spread(r, &view, x);
    arena *scratch = &r->sim->scratch;
    wide *sums_bar = ARENA_ARRAY(scratch, wide, shares.count);
    double *masses_bar = ARENA_ZEROED(scratch, double, CONSTANT_COUNT *count);
    require(sums_bar && masses_bar, "no memory");
    for (int k = 0; k < shares.count; k++) sums_bar[k] = weigh_wide(l, shares.items[k].sums);
    if (!l->needs_adjoint) return;

    spatial poses_bar[BODY_COUNT] = {0};
    const particle_start_bar *starts = NULL;
    assert_true(
        skin_spread_adjoint(&view, shares, sums_bar, scratch,
                            &(skin_bar){&starts, masses_bar, x_bar + 3 * count, poses_bar}));
    for (; starts; starts = starts->next)
        vec3_add_to(x_bar + 3 * (size_t)starts->particle, starts->position);
    for (size_t p = 0; p < count; p++) x_bar[6 * count + p] += masses_bar[CONSTANT_COUNT * p];
    for (size_t b = 0; b < BODY_COUNT; b++)
        load_add_to(x_bar + 7 * count + LOAD_LENGTH * b, poses_bar[b]);
}

static double *stretched_numbers(rig *r)
{
    double *x = ARENA_ZEROED(&r->memory, double, 7 * r->count + (size_t)LOAD_LENGTH * BODY_COUNT);
    require(x, "no memory");
    random_stream stream = {3};
    numbers_copy(x, r->positions, 3 * r->count);
    draw_numbers(&stream, 0.05, x + 3 * r->count, 3 * r->count);
    for (size_t p = 0; p < r->count; p++) x[6 * r->count + p] = random_between(&stream, 100, 300);
    return x;
}

static void the_spread_has_its_adjoint(void **state)
{
    (void)state;
    rig r = rig_new(
        SCENE("<tool name='knife' type='box' size='.001 .1 .1' pos='-.005 0 .1' cuts='true'/>"));
    assert_true(r.view.frame->cuts.count > 0 && r.view.frame->bins.block_count > 2);
    assert_adjoint(&(adjoint_check){"spread", spread_pair, &r, stretched_numbers(&r),
                                    .count = 7 * r.count + (size_t)LOAD_LENGTH * BODY_COUNT});
    rig_free(&r);
}

static void each_bone_keeps_its_mass_force_and_torque(void **state)
{
    (void)state;
    rig r = rig_new(SCENE(""));
    r.view.anchors = stretched_numbers(&r) + 3 * r.count;
    const node_shares shares = spread(&r, &r.view, r.positions);
    wide sums[BODY_COUNT] = {0}, moments[BODY_COUNT] = {0};
    for (const node_share *share = shares.items; share < shares.items + shares.count; share++) {
        sums[share->bone] += share->sums;
        moments[share->bone] +=
            vec3_cross(point_vector(r.view.frame->points.positions, share->point), share->sums);
    }
    assert_true(sums[1][3] > 0 && sums[2][3] > 0);
    const mpm_body_description *skin = &r.model->scene.mpm.bodies[r.view.body->skin];
    const double mass = 1000 * skin->properties[PROPERTY_VOLUME].values[0];
    for (size_t p = 0; p < r.count; p++) {
        if (!r.view.body->is_bound[p]) continue;
        const int bone = r.view.body->bones[p];
        const vec3 position = vec3_load(r.positions + 3 * p);
        const vec3 stretch =
            pose_apply(&r.view.poses[bone], vec3_load(r.view.anchors + 3 * p)) - position;
        sums[bone] -= mass * (stretch + (wide){0, 0, 0, 1});
        moments[bone] -= mass * vec3_cross(position, stretch);
    }
    for (int b = 0; b < BODY_COUNT; b++)
        assert_close(wide_sum(wide_absolute(sums[b]) + wide_absolute(moments[b])), 0, 1e-15);
    rig_free(&r);
}

SUITE(coupling, cmocka_unit_test(the_law_has_its_adjoint),
      cmocka_unit_test(the_law_is_a_damped_oscillator_to_first_order),
      cmocka_unit_test(the_spread_has_its_adjoint),
      cmocka_unit_test(each_bone_keeps_its_mass_force_and_torque))
