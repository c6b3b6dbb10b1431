// Each pass over the pairs with its adjoint, alone: what earlier passes give it is drawn at random.
#include "adjoint/sph/survey.h"
#include "adjoint/sph/sweeps.h"
#include "adjoint/sph/tait.h"
#include "src/sph/pairs.h"
#include "src/sph/survey.h"
#include "src/sph/sweeps.h"
#include "tests/support/differences.h"
#include "tests/support/lane_numbers.h"

enum { COUNT = 9 };
static const double SUBSTEP = 0.01;

typedef enum { SURVEY, TAIT, DENSITY_SWEEPS, DIVERGENCE_SWEEPS } kernel;

// What is differenced. The last three go by slot.
typedef struct {
    double state[6 * COUNT], properties[SPH_PROPERTY_COUNT][COUNT];
    double results[3 * COUNT], fullness[COUNT], compliances[COUNT];
} kernel_numbers;

typedef struct {
    arena memory;
    sph_description scene;
    sph_body_description given;
    sph_body body;
    sph_model model;
    sph_frame frame;
    sph_work work;
    vec3 *results;
    sph_pressures found;
    double hidden[2 * SPH_SOLVE_COUNT];
} kernel_rig;

static void show_particles(kernel_rig *rig, kernel chosen, const kernel_numbers *x)
{
    const sph_sweep_settings four = {4, 4, 0.05};
    *rig = (kernel_rig){
        .scene = {.method = chosen == TAIT ? SPH_WEAKLY_COMPRESSIBLE : SPH_DIVERGENCE_FREE,
                  .density_sweeps = four,
                  .divergence_sweeps = four},
        .given = {.particles = {{"clump", "", 0}, .count = COUNT}}};
    rig->body = (sph_body){.description = &rig->given,
                           .particles = {&rig->given.particles, .velocity = 3 * COUNT}};
    for (size_t p = 0; p < SPH_PROPERTY_COUNT; p++) {
        rig->body.properties[p] = COUNT * p;
        rig->body.strides[p] = 1;
    }
    rig->model = (sph_model){.description = &rig->scene,
                             .bodies = &rig->body,
                             .body_count = 1,
                             .spacing = 0.5,
                             .radius = 1,
                             .is_mixed = true,
                             .excesses = SPH_SOLVE_COUNT};
    static const domain_description unbounded;
    static const environs around = {.domain = &unbounded};
    static const obstacle_set none;
    const solver_context context = {{{[PB_PARAMETER] = (double *)x->properties}},
                                    x->state,
                                    &rig->memory,
                                    &rig->memory,
                                    .threads = 1};
    require(sph_particles_show(&rig->model, &context, &rig->frame) == PB_OK &&
                boundary_find(&rig->frame.cells, 0.5, &around, &none, 1, &rig->memory, &rig->memory,
                              &rig->frame.boundary),
            "out of memory");
}

// `results` is NULL for the adjoint's work.
static void start_work(kernel_rig *rig, kernel chosen, const kernel_numbers *x, vec3 *results)
{
    sph_work *work = &rig->work;
    require(sph_work_start(&rig->model, &rig->frame, (const double *)x->properties, SUBSTEP, 1,
                           &rig->memory, work) &&
                sph_survey(work, &rig->memory, results),
            "out of memory");
    for (int slot = 0; chosen != SURVEY && slot < COUNT; slot++) {
        SLOT_OF(work->fullness, slot) = (real)x->fullness[slot];
        if (chosen != TAIT) SLOT_OF(work->compliances, slot) = (real)x->compliances[slot];
    }
}

static void run_kernel(kernel_rig *rig, kernel chosen, const kernel_numbers *x)
{
    arena *memory = &rig->memory;
    vec3 *results = rig->results = ARENA_ZEROED(memory, vec3, slot_room(COUNT));
    rig->frame.predicted = ARENA_ZEROED(memory, sph_row, slot_room(COUNT));
    rig->found =
        (sph_pressures){ARENA_ZEROED(memory, lanes, COUNT), ARENA_ZEROED(memory, lanes, COUNT)};
    require(results && !memory->failed, "out of memory");
    start_work(rig, chosen, x, results);
    for (int slot = 0; slot < COUNT; slot++) {
        results[slot] =
            vec3_load(x->results + 3 * slot) + (chosen == SURVEY ? results[slot] : VEC3_ZERO);
        rig->frame.predicted[slot] = sph_row_round(results[slot], 0);
    }
    if (chosen == SURVEY) return;
    if (chosen == TAIT) {
        sph_tait(&rig->work, rig->found);
        sph_push_vectors(&rig->work, results);
        return;
    }
    const int solve = chosen == DENSITY_SWEEPS ? DENSITY_SOLVE : DIVERGENCE_SOLVE;
    const solver_context context = {
        {{[PB_STATE] = rig->hidden}}, NULL, memory, memory, .is_recorded = true};
    assert_int_equal(
        sph_sweeps(&rig->work, solve, &context, &rig->frame.sweeps[solve], rig->found, results),
        PB_OK);
}

static void weigh_results(const kernel_rig *rig, kernel chosen, loss *l, const sph_work_bar *bar,
                          vec3 *results_bar)
{
    for (int slot = 0; slot < COUNT; slot++) {
        sph_group_bar *group = &bar->groups[slot / LANES];
        const int lane = slot % LANES;
        results_bar[slot] = weigh_vec3(l, rig->results[slot]);
        if (chosen == SURVEY) {
            group->fullness[lane] = (real)weigh(l, SLOT_OF(rig->work.fullness, slot));
            group->compliance[lane] = (real)weigh(l, SLOT_OF(rig->work.compliances, slot));
        } else {
            group->pressure[lane] = (real)weigh(l, SLOT_OF(rig->found.pressures, slot));
            group->push[lane] = (real)weigh(l, SLOT_OF(rig->found.pushes, slot));
        }
    }
}

static bool reverse_kernel(kernel chosen, const sph_work_bar *bar, vec3 *results_bar, arena *memory)
{
    if (chosen == SURVEY) return sph_survey_adjoint(bar, results_bar, memory);
    if (chosen == TAIT) return sph_tait_adjoint(bar, results_bar, memory);
    return sph_sweeps_adjoint(bar, chosen == DENSITY_SWEEPS ? DENSITY_SOLVE : DIVERGENCE_SOLVE,
                              memory, results_bar);
}

static void kernel_pair(const void *context, const double *numbers, double *numbers_bar, loss *l)
{
    const kernel chosen = *(const kernel *)context;
    const kernel_numbers *x = (const kernel_numbers *)numbers;
    kernel_numbers *x_bar = (kernel_numbers *)numbers_bar;
    kernel_rig rig;
    show_particles(&rig, chosen, x);
    run_kernel(&rig, chosen, x);

    const int room = slot_room(COUNT);
    vec3 *results_bar = ARENA_ZEROED(&rig.memory, vec3, 3 * room);
    sph_work_bar bar;
    require(results_bar && sph_work_bar_start(&rig.work, &rig.memory, &bar), "out of memory");
    vec3 *positions_bar = results_bar + room, *velocities_bar = positions_bar + room;
    weigh_results(&rig, chosen, l, &bar, results_bar);
    start_work(&rig, chosen, x, NULL);
    require(reverse_kernel(chosen, &bar, results_bar, &rig.memory), "out of memory");
    sph_work_start_adjoint(&bar, &(sph_boundary_bar){0}, positions_bar, velocities_bar,
                           (double *)x_bar->properties);
    for (int slot = 0; slot < COUNT; slot++) {
        const int p = rig.frame.cells.order[slot];
        vec3_add_to(x_bar->state + 3 * p, positions_bar[slot]);
        vec3_add_to(x_bar->state + 3 * (COUNT + p), velocities_bar[slot]);
        vec3_add_to(x_bar->results + 3 * slot, results_bar[slot]);
        if (chosen == SURVEY) continue;
        x_bar->fullness[slot] += bar.groups[slot / LANES].fullness[slot % LANES];
        x_bar->compliances[slot] += bar.groups[slot / LANES].compliance[slot % LANES];
    }
    arena_free(&rig.memory);
}

static void draw_between(random_stream *stream, double low, double high, double *numbers, int count)
{
    for (int i = 0; i < count; i++) numbers[i] = random_between(stream, low, high);
}

static void check_kernel(kernel chosen, const char *name, double least_fullness)
{
    SKIP_IN_SINGLE_PRECISION();
    static const double usual[SPH_PROPERTY_COUNT] = {[SPH_VOLUME] = 0.125,
                                                     [SPH_DENSITY] = 2,
                                                     [SPH_VISCOSITY] = 3,
                                                     [SPH_STIFFNESS] = 5,
                                                     [SPH_DAMPING] = 0.5};
    random_stream stream = {chosen};
    kernel_numbers x;
    draw_between(&stream, -0.5, 0.5, x.state, 6 * COUNT);
    for (int p = 0; p < SPH_PROPERTY_COUNT; p++)
        draw_between(&stream, 0.8 * usual[p], 1.2 * usual[p], x.properties[p], COUNT);
    draw_between(&stream, -1, 1, x.results, 3 * COUNT);
    draw_between(&stream, least_fullness, 1.05, x.fullness, COUNT);
    draw_between(&stream, 0.7, 1.5, x.compliances, COUNT);
    assert_adjoint(
        &(adjoint_check){name, kernel_pair, &chosen, x.state, .count = sizeof x / sizeof(double)});
}

static void test_the_survey_alone(void **state)
{
    (void)state;
    check_kernel(SURVEY, "survey", 1);
}

static void test_taits_pressure_alone(void **state)
{
    (void)state;
    check_kernel(TAIT, "Tait's pressure", 0.98);
}

static void test_each_solve_alone(void **state)
{
    (void)state;
    check_kernel(DENSITY_SWEEPS, "density solve", 0.98);
    check_kernel(DIVERGENCE_SWEEPS, "divergence solve", 0.75);
}

SUITE(sph, cmocka_unit_test(test_the_survey_alone), cmocka_unit_test(test_taits_pressure_alone),
      cmocka_unit_test(test_each_solve_alone))
