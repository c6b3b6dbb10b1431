// What a substep under IPC costs going backward.
#include <stdio.h>

#include "src/coupling/ipc/solver.h"
#include "src/engine/sim.h"
#include "tests/engine/run.h"

enum { STEPS = 4 };

// A ball hits a block that slides on the floor.
static pb_model *load_with_passes(int passes, const char *overrides)
{
    char text[1024];
    (void)snprintf(
        text, sizeof text,
        "<pullback version='1'><option timestep='.01' coupler='ipc'/>"
        "<ipc distance='.002' friction_passes='%d'/><worldbody><geom type='plane' size='1 1 1'/>"
        "<body pos='.003 .002 .065'><freejoint/><geom size='.02'/></body></worldbody>"
        "<set entries='qvel' value='0 0 -1 0 0 0'/>"
        "<fem name='a' material='neohookean' young='3e4' integrator='implicit' vel='.3 0 0'>"
        "<shape type='box' size='.04 .04 .02' pos='0 0 .0218' counts='2 2 1'/></fem></pullback>",
        passes);
    return load_scene(text, overrides);
}

static const ipc_system *system_of(const pb_sim *sim)
{
    return sim->instances[sim->model->stepping_count - 1];
}

// Returns the forward pass's iterations.
static long count_backward_work(int passes, const char *overrides)
{
    pb_model *model = load_with_passes(passes, overrides);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    pb_tape *tape = pb_tape_new(sim, NULL, NULL);
    for (int t = 0; t < STEPS; t++) assert_ok(pb_step(sim, &error));
    const ipc_system forward = *system_of(sim);
    const double qvel_bar[6] = {1, 2, 3, 4, 5, 6};
    assert_ok(pb_grad_add(tape, field_of(model, "qvel"), qvel_bar, 6, &error));
    for (int t = 0; t < STEPS; t++) assert_ok(pb_step_back(tape, &error));
    double young_bar = 0;
    assert_ok(pb_grad_get(tape, field_of(model, "a.young"), &young_bar, 1, &error));
    assert_true(young_bar != 0);

    const ipc_system *backward = system_of(sim);
    assert_int_equal(backward->work.solves - forward.work.solves, passes * STEPS);
    assert_int_equal(backward->work.factorings, forward.work.factorings);
    assert_int_equal(backward->work.assemblies, forward.work.assemblies);
    assert_int_equal(backward->work.products, forward.work.products);
    assert_int_equal(backward->iterations, forward.iterations);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
    return forward.iterations;
}

static void backward_takes_one_solve_for_each_friction_pass(void **state)
{
    (void)state;
    for (int passes = 1; passes <= 3; passes++) {
        const long loose = count_backward_work(passes, "tolerance=1e-2");
        assert_true(count_backward_work(passes, "tolerance=1e-14") > loose);
    }
}

SUITE(coupling, cmocka_unit_test(backward_takes_one_solve_for_each_friction_pass));
