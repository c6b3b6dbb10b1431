// Replays and VTK series of particles, where memory runs short. tests/python reads what they hold.
#include <stdlib.h>
#include <unistd.h>

#include "src/jobs/report/shell.h"
#include "tests/support/allocator.h"
#include "tests/support/testing.h"

static const char SCENE[] =
    "<pullback version='1'><domain cell='0.02' lower='-0.2 -0.2 0' upper='0.2 0.2 0.3'/>"
    "<mpm name='arm' material='muscle' young='5e3' sampling='regular'>"
    "<shape type='box' size='0.02 0.02 0.02' pos='0 0 0.1'/></mpm>"
    "<mpm name='jet' material='liquid' bulk='1e3'>"
    "<emitter size='0.02' pos='0.1 0 0.2' direction='0 0 -1' speed='1' duration='0.05'/></mpm>"
    "<tool name='plate' type='cylinder' size='0.05 0.01' pos='0 0 0.2'/>"
    "<target name='goal' matter='arm'><shape type='sphere' size='0.02' pos='0 0 0.1'/></target>"
    "<smoke name='air' lower='0 0 0' upper='0.4 0.3 0.2' cells='4 3 2'>"
    "<jet name='stack' pos='0.2 0.1 0.1' radius='0.1' emission='1'/></smoke>"
    "<coupling pair='mpm smoke' enabled='false'/></pullback>";

// The scene's start, three times over.
static pb_motion still_motion(const pb_model *model, arena *memory)
{
    static const char *const names[] = {"arm.pos", "arm.F", "jet.pos", "plate.pos",
                                        "stack.concentration"};
    pb_values *values = ARENA_ARRAY(memory, pb_values, COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++) {
        const pb_field field = pb_model_field(model, names[i], NULL);
        const size_t length = pb_model_field_info(model, field)->length;
        double *data = ARENA_ARRAY(memory, double, length);
        require(!memory->failed, "out of memory");
        assert_ok(pb_model_get(model, NULL, field, data, length, &error));
        values[i] = (pb_values){field, data, length};
    }
    return (pb_motion){sizeof(pb_motion), .row_count = 3, .interval = 0.02, .values = values,
                       .value_count = COUNT(names)};
}

static bool show_both_ways(const pb_model *model, const pb_motion *motion, const char *path,
                           pb_error *error)
{
    const pb_replay_options options = {sizeof options, .motions = motion, .motion_count = 1};
    pb_replay *replay = pb_replay_new(model, &options, error);
    if (!replay) return false;
    assert_non_null(strstr(pb_replay_html(replay), "\"isTarget\":true"));
    assert_non_null(strstr(pb_replay_html(replay), "\"kind\":\"shell\""));
    pb_replay_free(replay);
    pb_vtk *vtk = pb_vtk_new(model, path, error);
    const bool is_written = vtk && pb_vtk_add_motion(vtk, motion, error) == PB_OK;
    pb_vtk_free(vtk);
    vtk = is_written ? pb_vtk_new_surfaces(model, path, NULL, error) : NULL;
    const bool has_surfaces = vtk && pb_vtk_add_motion(vtk, motion, error) == PB_OK;
    pb_vtk_free(vtk);
    return has_surfaces;
}

static void a_refused_allocation_is_an_error_and_leaves_no_file(void **state)
{
    (void)state;
    char folder[] = "/tmp/pullback-vtk-XXXXXX";
    require(mkdtemp(folder), "no folder");
    arena memory = {0};
    pb_model *model = load_scene(SCENE, "");
    const pb_motion motion = still_motion(model, &memory);
    const char *path = arena_format(&memory, "%s/run.pvd", folder);
    for (long allowed = 0;; allowed++) {
        pb_error error = {0};
        allocator_refuse_after(allowed);
        const bool is_made = show_both_ways(model, &motion, path, &error);
        const bool was_refused = allocator_has_refused();
        allocator_refuse_after(-1);
        require(is_made || (was_refused && error.status == PB_ERROR_MEMORY), "%s", error.message);
        if (!was_refused) break;
    }
    assert_int_equal(rmdir(folder), 0);
    pb_model_free(model);
    arena_free(&memory);
}

static void a_swarm_keeps_to_its_budget_and_keeps_both_ends(void **state)
{
    (void)state;
    enum { MOMENTS = 1001 };
    arena memory = {0}, scratch = {0};
    pb_model *model = load_scene(SCENE, "");
    pb_motion motion = still_motion(model, &memory);
    motion.row_count = MOMENTS;
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    scenery all;
    assert_ok(scenery_open(&all, model, &memory, &error));
    for (int k = 0; k < 6; k++) {
        const swarm_choice choice = {k % 2 ? &motion : NULL, .budget = 320U << k / 2 * 2};
        swarm kept;
        assert_ok(swarm_open(&kept, &all, &choice, &memory, &error));
        for (size_t row = 0; row < MOMENTS; row++) {
            const moment now = {sim, choice.motion, row, (double)row};
            arena_clear(&scratch);
            if (swarm_wants(&kept, row + 1 == MOMENTS))
                assert_ok(swarm_add(&kept, now, &scratch, &error));
        }
        const size_t count = kept.moments.count;
        assert_in_range(count * kept.particle_count, choice.budget / 2, choice.budget * 11 / 10);
        assert_true(kept.moments.times[0] == 0 && kept.moments.times[count - 1] == MOMENTS - 1);
        swarm_free(&kept);
    }
    pb_sim_free(sim);
    pb_model_free(model);
    arena_free(&scratch);
    arena_free(&memory);
}

static void surfaces_get_coarser_and_then_rarer_as_the_budget_falls(void **state)
{
    (void)state;
    enum { MOMENTS = 64 };
    arena memory = {0}, scratch = {0};
    pb_model *model = load_scene(SCENE, "");
    pb_sim *sim = pb_sim_new(model, NULL, NULL);
    scenery all;
    swarm kept;
    assert_ok(scenery_open(&all, model, &memory, &error));
    const pb_motion motion = still_motion(model, &memory);
    assert_ok(swarm_open(&kept, &all, &(swarm_choice){.budget = SWARM_BUDGET}, &memory, &error));
    for (size_t row = 0; row < MOMENTS; row++)
        assert_ok(swarm_add(&kept, (moment){sim, &motion, 0, (double)row}, &scratch, &error));
    shell_plan plan, earlier = {0, 1};
    for (; kept.budget > 100; kept.budget /= 4, earlier = plan) {
        assert_true(shells_plan(&kept, &plan));
        assert_in_range(plan.stride, earlier.stride, MOMENTS / FEWEST_BULK_MOMENTS);
        assert_true(plan.cell <= 1.1 || plan.stride == MOMENTS / FEWEST_BULK_MOMENTS);
        assert_true(earlier.cell > 0 || (plan.cell == 0.5 && plan.stride == 1));
    }
    assert_true(earlier.cell == 2.5);
    swarm_free(&kept);
    pb_sim_free(sim);
    pb_model_free(model);
    arena_free(&scratch);
    arena_free(&memory);
}

SUITE(particles, cmocka_unit_test(a_refused_allocation_is_an_error_and_leaves_no_file),
      cmocka_unit_test(a_swarm_keeps_to_its_budget_and_keeps_both_ends),
      cmocka_unit_test(surfaces_get_coarser_and_then_rarer_as_the_budget_falls))
