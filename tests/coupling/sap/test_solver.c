// SAP's law, and its whole substep.
#include "adjoint/coupling/sap/cone.h"
#include "adjoint/rigid/near_rigid.h"
#include "src/coupling/sap/solver.h"
#include "src/engine/coupling.h"
#include "tests/engine/run.h"
#include "tests/support/differences.h"

enum { CONE_NUMBERS = 10 };

// x has the step, the normal, and then the cone's other members.
static sap_cone cone_from(const double *x)
{
    return (sap_cone){vec3_load(x + 3), x[6], x[7], x[8], x[9]};
}

static void draw_cone(random_stream *stream, double x[CONE_NUMBERS])
{
    draw_numbers(stream, 1, x, CONE_NUMBERS);
    vec3_store(x + 3, vec3_normalize(vec3_load(x + 3)));
    for (int k = 7; k < CONE_NUMBERS; k++) x[k] = random_between(stream, 0.2, 2);
}

static void cone_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const sap_cone cone = cone_from(x);
    sap_cone bar;
    const vec3 force_bar = weigh_vec3(l, sap_respond(&cone, vec3_load(x)).force);
    vec3_add_to(x_bar, sap_respond_adjoint(&cone, vec3_load(x), force_bar, &bar));
    vec3_add_to(x_bar + 3, bar.normal);
    x_bar[6] += bar.reach;
    vec3_add_to(x_bar + 7, vec3_make(bar.normal_compliance, bar.slip_compliance, bar.friction));
}

// The cost's gradient is minus the force, and its Hessian is the stiffness.
static void cost_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const sap_response response = sap_respond(context, vec3_load(x));
    const double cost_bar = weigh(l, sap_cost(context, &response));
    const vec3 force_bar = weigh_vec3(l, response.force);
    vec3_add_to(x_bar, -cost_bar * response.force - sap_stiffen(context, &response, force_bar));
}

static void the_cone_has_its_adjoint_its_cost_and_its_stiffness(void **state)
{
    (void)state;
    random_stream stream = {1};
    int counts[3] = {0};
    for (int trial = 0; trial < 60; trial++) {
        double x[CONE_NUMBERS];
        draw_cone(&stream, x);
        const sap_cone cone = cone_from(x);
        const sap_response response = sap_respond(&cone, vec3_load(x));
        counts[response.mode]++;
        if (response.mode == SAP_OPEN) continue;
        const double drag = vec3_norm(vec3_reject(response.force, cone.normal));
        assert_true(drag <= cone.friction * response.push * (1 + 1e-12));
        assert_adjoint(&(adjoint_check){"cone", cone_pair, .x = x, .count = CONE_NUMBERS});
        assert_adjoint(&(adjoint_check){"cost", cost_pair, &cone, x, .count = 3});
    }
    assert_true(counts[SAP_OPEN] && counts[SAP_STUCK] && counts[SAP_SLIDING]);
}

static void expecting_the_true_force_gives_the_true_tangent(void **state)
{
    (void)state;
    random_stream stream = {2};
    for (int trial = 0; trial < 60; trial++) {
        double x[CONE_NUMBERS], got[6], wanted[6];
        draw_cone(&stream, x);
        const sap_cone cone = cone_from(x);
        const vec3 probe = draw_vector(&stream, 1);
        const sap_response response = sap_respond(&cone, vec3_load(x));
        const sap_response line = sap_expect(&cone, vec3_load(x), response.force, 30);
        vec3_store(got, line.force), vec3_store(got + 3, sap_stiffen(&cone, &line, probe));
        vec3_store(wanted, response.force);
        vec3_store(wanted + 3, sap_stiffen(&cone, &response, probe));
        assert_all_close("line", got, wanted, 6, 1e-10);
    }
}

// x has the settings and then the site.
static void softness_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const sap_site site = {x[4], x[5], x[6]};
    const sap_softness own = sap_softness_of(x, 0.3, site);
    const vec3 bar = weigh_vec3(l, vec3_make(own.normal, own.tangent, own.reach));
    const sap_site site_bar =
        sap_softness_adjoint(x, 0.3, site, (sap_softness){bar[0], bar[1], bar[2]}, x_bar);
    vec3_add_to(x_bar + 4, vec3_make(site_bar.gap, site_bar.stiffness, site_bar.inverse_mass));
}

static void softness_has_its_adjoint_on_each_branch(void **state)
{
    (void)state;
    for (int branch = 0; branch < 4; branch++) {
        const double x[] = {1, 0.4, 1.3, 0.2, branch & 1 ? 0.1 : -0.1, branch & 2 ? 3 : 900, 2};
        assert_adjoint(&(adjoint_check){"softness", softness_pair, .x = x, .count = COUNT(x)});
    }
}

// A ball hits a solid that a pin drags over the floor.
static const char SCENE[] =
    "<pullback version='1'><option timestep='.01' coupler='sap'/><worldbody>"
    "<geom type='plane' size='1 1 1'/><body pos='.003 .002 .061'><freejoint/><geom size='.02'/>"
    "</body></worldbody><set entries='qvel' value='0 0 -1 0 0 0'/>"
    "<fem name='a' material='neohookean' young='3e4' integrator='implicit'>"
    "<shape type='box' size='.04 .04 .02' pos='0 0 .02' counts='4 4 2'/>"
    "<pin name='p' side='+x' axes='x' offset='.004 0 0'/></fem></pullback>";

enum { STEPS = 4 };

// Returns the forward pass's iterations.
static long count_backward_work(const char *overrides)
{
    pb_model *model = load_scene(SCENE, overrides);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    pb_tape *tape = pb_tape_new(sim, NULL, NULL);
    const joint_work *work = ((const sap_system *)sim->instances[exchanging_slot(model)])->work;
    for (int t = 0; t < STEPS; t++) assert_ok(pb_step(sim, &error));
    joint_work wanted = *work;
    wanted.solves += STEPS;
    assert_ok(pb_grad_add(tape, field_of(model, "qvel"), (double[]){1, 2, 3, 4, 5, 6}, 6, &error));
    for (int t = 0; t < STEPS; t++) assert_ok(pb_step_back(tape, &error));
    assert_memory_equal(work, &wanted, sizeof wanted);
    double density_bar = 0;
    assert_ok(pb_grad_get(tape, field_of(model, "a.density"), &density_bar, 1, &error));
    assert_true(density_bar != 0);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return wanted.iterations;
}

static void backward_takes_one_solve_whatever_forward_took(void **state)
{
    (void)state;
    assert_true(count_backward_work("tolerance=1e-2") < count_backward_work("tolerance=1e-14"));
}

SUITE(coupling, cmocka_unit_test(the_cone_has_its_adjoint_its_cost_and_its_stiffness),
      cmocka_unit_test(expecting_the_true_force_gives_the_true_tangent),
      cmocka_unit_test(softness_has_its_adjoint_on_each_branch),
      cmocka_unit_test(backward_takes_one_solve_whatever_forward_took));
