// The examples' kernels, a law's way through a particle, and the memory of both.
#include "adjoint/mpm/material.h"
#include "examples/extension/example.h"
#include "pullback/tape.h"
#include "src/math/semidefinite.h"
#include "tests/support/allocator.h"
#include "tests/support/lane_numbers.h"

static void penning_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const pb_force_query at = {{x[0], x[1], x[2]}, {x[3], x[4], x[5]}, .parameters = x + 6};
    pb_force_bar bar = {.parameters = x_bar + 6};
    double acceleration[3], acceleration_bar[3];
    penning_force.acceleration(&at, acceleration);
    weigh_all(l, acceleration, acceleration_bar, 3);
    penning_force.adjoint(&at, acceleration_bar, &bar);
    vec3_add_to(x_bar, vec3_load(bar.position));
    vec3_add_to(x_bar + 3, vec3_load(bar.velocity));
}

static void the_example_force_matches_differences(void **state)
{
    (void)state;
    const double x[] = {0.1, -0.3, 0.2, 1, 0.4, -2, 3, 0.5, -1, 2, 0.3, 0.1, -0.4};
    assert_adjoint(&(adjoint_check){"penning", penning_pair, .x = x, .count = COUNT(x)});
}

// F, lambda, mu, the upturn, the viscosity and C.
enum { LAMBDA = 9, MU, UPTURN, VISCOSITY, RATE, NUMBER_COUNT = RATE + 9 };
static const double NUMBERS[NUMBER_COUNT] = {1.2, 0.3,  -0.1, 0.05, 0.8, 0.2, -0.3, 0.1,
                                             1.1, 1.5,  1,    2,    0.3, 0.5, -1,   0.2,
                                             0.7, -0.4, 0.9,  0.1,  0.6, -0.8};

// The energy's derivative in F is the stress.
static void energy_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    pb_material_query at = {.lambda = x[LAMBDA], .mu = x[MU], .parameters = x + UPTURN};
    pb_material_bar bar = {.parameters = x_bar + UPTURN};
    double stress[9];
    memcpy(at.deformation, x, sizeof at.deformation);
    const double energy_bar = weigh(l, yeoh_material.energy(&at));
    yeoh_material.stress(&at, stress);
    yeoh_material.energy_adjoint(&at, energy_bar, &bar);
    for (int i = 0; i < 9; i++) x_bar[i] += energy_bar * stress[i];
    x_bar[LAMBDA] += bar.lambda, x_bar[MU] += bar.mu;
}

static void the_example_energy_matches_differences(void **state)
{
    (void)state;
    assert_adjoint(&(adjoint_check){"energy", energy_pair, .x = NUMBERS, .count = UPTURN + 1});
}

static void particle_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    (void)context;
    const law_fields fields = {&yeoh_material, 1, 1, .offsets = {UPTURN}};
    const int particles[LANES] = {0};
    strain_state start = {0};
    material_constants constants = {0};
    lanes_fill(start.deformation.entries, x, 9);
    lanes_fill(start.rate.entries, x + RATE, 9);
    constants.of[CONSTANT_LAMBDA] = lanes_splat(x[LAMBDA]);
    constants.of[CONSTANT_MU] = lanes_splat(x[MU]);
    constants.of[CONSTANT_VISCOSITY] = lanes_splat(x[VISCOSITY]);
    material_batch batch = {MATERIAL_NEOHOOKEAN,   1, 0.1, {&start}, {&constants}, {&fields, x},
                            .particles = particles};
    material_respond(&batch);

    material_batch_bar bar = {.law_rows = x_bar + UPTURN, .particle_count = 1};
    weigh_symmetric(l, &batch.stress[0], &bar.stress[0]);
    weigh_lanes(l, batch.trial[0].entries, bar.state[0].deformation.entries, 9);
    material_respond_adjoint(&batch, &bar);
    add_first_lanes(x_bar, bar.state[0].deformation.entries, 9);
    add_first_lanes(x_bar + RATE, bar.state[0].rate.entries, 9);
    x_bar[LAMBDA] += bar.constants[0].of[CONSTANT_LAMBDA][0];
    x_bar[MU] += bar.constants[0].of[CONSTANT_MU][0];
    x_bar[VISCOSITY] += bar.constants[0].of[CONSTANT_VISCOSITY][0];
}

static void a_particle_with_a_law_matches_differences(void **state)
{
    (void)state;
    SKIP_IN_SINGLE_PRECISION();
    assert_adjoint(&(adjoint_check){"law", particle_pair, .x = NUMBERS, .count = NUMBER_COUNT});
}

// The columns of a reflection are the eigenvectors.
static void clamping_takes_out_the_negative_eigenvalues(void **state)
{
    (void)state;
    const double values[9] = {3, -2, 0, 1, 1, -0.01, 7, -2, 0.5};
    double matrix[9][9] = {{0}}, wanted[9][9] = {{0}}, square = 0;
    for (int i = 0; i < 9; i++) square += NUMBERS[i] * NUMBERS[i];
    for (int k = 0; k < 9; k++)
        for (int n = 0; n < 81; n++) {
            const int i = n / 9, j = n % 9;
            const double share = ((i == k) - 2 * NUMBERS[i] * NUMBERS[k] / square) *
                                 ((j == k) - 2 * NUMBERS[j] * NUMBERS[k] / square);
            matrix[i][j] += values[k] * share;
            wanted[i][j] += fmax(values[k], 0) * share;
        }
    make_semidefinite(matrix);
    for (int i = 0; i < 9; i++) assert_all_close("row", matrix[i], wanted[i], 9, 1e-11);
}

static void a_warm_run_does_not_allocate(void **state)
{
    (void)state;
    const pb_extension example = {sizeof example, &penning_force, 1, &yeoh_material, 1};
    const pb_load_options options = {
        sizeof options, .extensions = &(const pb_extension *){&example}, .extension_count = 1,
        .text =
            "<pullback version='1'><option timestep='0.001'/><force name='f' type='penning'/>"
            "<mpm material='yeoh' young='1e3'><shape type='sphere' size='.02' pos='0 0 .1'/>"
            "</mpm><fem material='yeoh' integrator='implicit' solver='pcg'><pin side='+z'/>"
            "<shape type='box' size='.02 .02 .02' pos='0 0 .3' counts='1 1 1'/></fem></pullback>"};
    pb_error error;
    pb_model *model = pb_model_load("warm.xml", &options, &error);
    require(model, "%s", error.message);
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    pb_tape *tape = pb_tape_new(sim, NULL, NULL);
    long requests = 0;
    for (int run = 0; run < 3; run++) {
        requests = allocator_requests();
        pb_tape_clear(tape);
        assert_int_equal(pb_sim_reset(sim, NULL, NULL), PB_OK);
        for (int t = 0; t < 3; t++) assert_int_equal(pb_step(sim, NULL), PB_OK);
        for (int t = 0; t < 3; t++) assert_int_equal(pb_step_back(tape, NULL), PB_OK);
    }
    assert_int_equal(allocator_requests(), requests);
    pb_tape_free(tape);
    pb_sim_free(sim);
    pb_model_free(model);
}

SUITE(extension, cmocka_unit_test(the_example_force_matches_differences),
      cmocka_unit_test(the_example_energy_matches_differences),
      cmocka_unit_test(a_particle_with_a_law_matches_differences),
      cmocka_unit_test(clamping_takes_out_the_negative_eigenvalues),
      cmocka_unit_test(a_warm_run_does_not_allocate))
