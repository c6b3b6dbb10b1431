// Whole substeps under each integrator: their adjoints, and the same bits however they are run.
#include "pullback/pullback.h"
#include "src/engine/sim.h"
#include "src/fem/system.h"
#include "tests/engine/repeats.h"
#include "tests/engine/scene_check.h"
#include "tests/support/lane_numbers.h"

// A cube of five tetrahedra, and a ball that presses one corner while it spins.
#define CUBE(option, radius, attributes, children)                                 \
    "<pullback version='1'><option " option "/>"                                   \
    "<tool name='ball' size='" radius                                              \
    "' pos='0.075 0.07 0.135' vel='-0.02 0.01 -0.05' angvel='1 2 "                 \
    "3' friction='0.4' softness='0.01'/>"                                          \
    "<fem name='cube' young='1e4' poisson='0.3' " attributes "><shape type='box' " \
    "size='0.05 0.05 0.05' pos='0 0 0.05' counts='1 1 1'/>" children "</fem></pullback>"

#define PINS                                                                  \
    "<pin name='hard' side='-x' axes='x z' offset='0.001 0 0.002'/>"          \
    "<pin name='soft' side='-y' axes='y' stiffness='300' per_vertex='true'/>" \
    "<load name='push' side='+z' force='1 -2 -3'/>"

#define DAMPED "damping_alpha='2' damping_beta='0.002' vel='0.1 0 0' "

#define COMMON                                                                                 \
    "cube.rest cube.young cube.poisson cube.density hard.offset soft.offset "                  \
    "soft.stiffness push.force gravity ball.pos ball.vel ball.angvel ball.size ball.friction " \
    "ball.softness "

#define DYNAMIC COMMON "soft.anchor cube.pos cube.vel cube.damping_alpha cube.damping_beta "

#define EXPLICIT CUBE("timestep='0.004' substeps='2'", "0.045", DAMPED "material='muscle'", PINS)
#define IMPLICIT(more) \
    CUBE("timestep='0.02' substeps='2'", "0.05", DAMPED "integrator='implicit' " more, PINS)

static void explicit_steps_have_their_adjoint(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_scene_adjoint(EXPLICIT, 2, DYNAMIC "cube.activation ");
}

static void implicit_steps_have_their_adjoint(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_scene_adjoint(IMPLICIT("material='muscle' solver='pcg'"), 1,
                         DYNAMIC "cube.activation cube.contact_stiffness ");
}

static void static_steps_have_their_adjoint(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_scene_adjoint(CUBE("timestep='0.02' gravity='0 0 20'", "0.05",
                              "integrator='static' material='corotated'", PINS),
                         2, COMMON "cube.contact_stiffness ");
}

// So stiff and slender that PCG gives way to CHOLMOD.
static const char ROD[] = "<pullback version='1'><option timestep='0.1'/><fem material='corotated' "
                          "young='1e10' integrator='implicit'><shape type='box' size='0.5 0.01 "
                          "0.01' counts='40 3 3'/><pin side='-x'/></fem></pullback>";

// One cube has the matrix of a linear body until it touches the ball, and the last no contact.
static void every_budget_gives_the_same_bits(void **state)
{
    (void)state;
    assert_same_for_every_budget(EXPLICIT);
    assert_same_for_every_budget(ROD);
    assert_same_for_every_budget(IMPLICIT("solver='pcg' pos='0 0 -0.004'"));
    assert_same_for_every_budget(IMPLICIT("material='neohookean' pos='1 0 0'"));
}

static void every_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
#define CROWD(integrator)                                                                       \
    "<pullback version='1'><option timestep='0.0005'/><worldbody><geom type='plane' size='1 1 " \
    "1'/></worldbody><fem material='neohookean' young='1e4' vel='0.1 0 -1' solver='pcg' "       \
    "integrator='" integrator "'><shape type='box' size='0.07 0.07 0.07' pos='0 0 0.07' "       \
    "counts='14 14 14'/></fem></pullback>"
    assert_same_for_every_thread_count(CROWD("explicit"));
    assert_same_for_every_thread_count(CROWD("implicit"));
}

static void each_refused_allocation_is_survived(void **state)
{
    (void)state;
    assert_survives_refused_allocations(EXPLICIT);
    assert_survives_refused_allocations(IMPLICIT("material='corotated'"));
}

typedef struct {
    long solves, factorisations, assemblies;
} step_work;

static step_work work_since(const pb_sim *sim, step_work before)
{
    const solve_space *space = ((const fem_system *)sim->instances[1])->bodies[0].space;
    const sparse_work work = sparse_solver_work(space->solver);
    return (step_work){work.solves - before.solves, work.factorisations - before.factorisations,
                       space->assemblies - before.assemblies};
}

// Returns the forward substep's solves.
static long assert_work_backward(const char *scene, long assemblies)
{
    pb_model *model = load_scene(scene, "substeps=1");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    pb_tape *tape = pb_tape_new(sim, NULL, NULL);
    assert_ok(pb_step(sim, &error));
    const step_work forward = work_since(sim, (step_work){0});
    assert_ok(
        pb_grad_add(tape, pb_model_field(model, "cube.com", NULL), (double[]){1, 2, 3}, 3, &error));
    assert_ok(pb_step_back(tape, &error));
    const step_work backward = work_since(sim, forward);
    assert_int_equal(backward.solves, 1);
    assert_int_equal(backward.assemblies, assemblies);
    assert_true(backward.factorisations <= assemblies);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return forward.solves;
}

static void a_substep_goes_backward_by_one_solve(void **state)
{
    (void)state;
    assert_true(assert_work_backward(IMPLICIT("material='neohookean'"), 1) > 2);
    assert_true(assert_work_backward(IMPLICIT("pos='1 0 0'"), 0) >= 1);
}

static void a_link_costs_a_short_substep_no_second_assembly(void **state)
{
    (void)state;
    pb_model *model = load_scene(
        "<pullback version='1'><option timestep='1e-4'/>"
        "<fem name='cube' material='neohookean' young='1e5' integrator='implicit'>"
        "<shape type='box' size='0.02 0.02 0.02' counts='3 3 3'/><pin side='-z'/></fem>"
        "<worldbody><body pos='0 0 0.04'><freejoint/><geom type='box' size='0.02 0.02 0.02'/>"
        "</body></worldbody><set entries='qvel' value='0.05 0 -0.1 0 0 0'/></pullback>",
        "substeps=1");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    for (int step = 0; step < 20; step++) assert_ok(pb_step(sim, &error));
    const step_work work = work_since(sim, (step_work){0});
    assert_in_range(work.assemblies, 20, 22);
    assert_in_range(work.solves, 40, 50);
    pb_sim_free(sim);
    pb_model_free(model);
}

static bool stops(void *context)
{
    (void)context;
    return true;
}

static void a_caller_can_stop_a_solve(void **state)
{
    (void)state;
    pb_model *model = load_scene(IMPLICIT(""), "substeps=1");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    require(sim, "out of memory");
    sim->poll = (caller_poll){.interrupted = stops};
    assert_fails(pb_step(sim, &error), PB_ERROR_INTERRUPTED, "step 0");
    pb_sim_free(sim);
    pb_model_free(model);
}

SUITE(fem, cmocka_unit_test(a_link_costs_a_short_substep_no_second_assembly),
      cmocka_unit_test(a_caller_can_stop_a_solve),
      cmocka_unit_test(a_substep_goes_backward_by_one_solve),
      cmocka_unit_test(explicit_steps_have_their_adjoint),
      cmocka_unit_test(implicit_steps_have_their_adjoint),
      cmocka_unit_test(static_steps_have_their_adjoint),
      cmocka_unit_test(every_budget_gives_the_same_bits),
      cmocka_unit_test(every_thread_count_gives_the_same_bits),
      cmocka_unit_test(each_refused_allocation_is_survived))
