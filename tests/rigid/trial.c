#include "tests/rigid/trial.h"

#include <stdio.h>

#include "adjoint/rigid/bias.h"
#include "adjoint/rigid/tendon.h"
#include "adjoint/rigid/transmission.h"
#include "src/engine/model.h"
#include "src/rigid/advance.h"
#include "src/rigid/cone.h"
#include "src/rigid/transmission.h"

// The point is the state, the inputs, the parameters and the extra numbers, one after another.
enum { EXTRA = PB_PARAMETER + 1, PART_COUNT };

typedef struct {
    pb_model *loaded;
    const solver_model *solver;
    trial_kernel *kernel;
    size_t starts[PART_COUNT + 1];
    double *x, *x_bar, *lower;
    bool *is_held;
    arena *arenas; // the frame, and scratch
    arena memory;
} trial_setup;

static field_values values_in(const trial_setup *setup, const double *x, arena *memory)
{
    field_values values;
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        values.of[role] = (double *)x + setup->starts[role];
    values.of[PB_OUTPUT] = ARENA_ZEROED(memory, double, setup->solver->lengths[PB_OUTPUT]);
    return values;
}

static void place(trial *t)
{
    const rigid_system *system = t->system;
    const rigid_description *scene = t->model->scene;
    assert_true(kinematics_compute(system, t->state.qpos, &t->inputs, t->memory, &t->placed));
    assert_true(
        body_motions_new(system, &t->placed, t->state.qvel, t->memory, &t->velocity, &t->bias));
    t->tendons = tendons_compute(system, t->state.qpos, &t->placed, t->memory);
    t->transmissions =
        transmissions_compute(system, t->state.qpos, &t->placed, t->tendons, t->memory);
    t->tendons_bar =
        linkages_bar_new(system, t->tendons, scene->tendon_count, t->parameters_bar, t->memory);
    t->transmissions_bar = linkages_bar_new(system, t->transmissions, scene->actuator_count,
                                            t->parameters_bar, t->memory);
}

static void place_adjoint(const trial *t)
{
    const rigid_system *system = t->system;
    const double *qpos = t->state.qpos;
    transmissions_adjoint(system, qpos, &t->placed, t->tendons, t->transmissions_bar,
                          &t->placed_bar, t->tendons_bar, t->state_bar.qpos, t->parameters_bar);
    tendons_adjoint(system, qpos, &t->placed, t->tendons_bar, &t->placed_bar, t->state_bar.qpos,
                    t->parameters_bar);
    body_motions_adjoint(system, t->placed.axes, &t->velocity, &t->bias, t->placed_bar.axes,
                         t->state_bar.qvel, t->parameters_bar->gravity);
    kinematics_adjoint(system, qpos, &t->inputs, &t->placed, &t->placed_bar, t->state_bar.qpos,
                       &t->inputs_bar, t->system_bar);
}

static void trial_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const trial_setup *setup = context;
    const rigid_model *model = setup->solver->data;
    arena *frame = &setup->arenas[0], *scratch = &setup->arenas[1];
    arena_clear(frame);
    arena_clear(scratch);
    const field_values values = values_in(setup, x, frame), bar = values_in(setup, x_bar, frame);
    rigid_system *system = rigid_system_new(model, values.of[PB_PARAMETER], frame);
    const rigid_system_bar system_bar = rigid_system_bar_new(model, bar.of[PB_PARAMETER], frame);
    assert_ok(rigid_system_prepare(system, scratch, &error));

    long unconverged = 0;
    trial t = {
        .model = model,
        .system = system,
        .system_bar = &system_bar,
        .state = rigid_state_view(model, x),
        .state_bar = rigid_state_view(model, x_bar),
        .inputs = rigid_inputs_view(model, values.of[PB_INPUT]),
        .inputs_bar = rigid_inputs_view(model, bar.of[PB_INPUT]),
        .parameters_bar = &system_bar.parameters,
        .placed_bar = kinematics_bar_new(model, frame),
        .extra = x + setup->starts[EXTRA],
        .extra_bar = x_bar + setup->starts[EXTRA],
        .forward = {.values = values, .start = x, .frame = frame, .scratch = scratch},
        .backward = {.values = values, .bar = bar, .scratch = scratch, .unconverged = &unconverged},
        .memory = frame,
        .loss = l};
    t.forward.values.of[PB_STATE] = arena_copy(frame, x, sizeof *x * setup->starts[PB_INPUT]);
    place(&t);
    setup->kernel(&t);
    assert_int_equal(unconverged, 0);
    if (!l->needs_adjoint) return;
    place_adjoint(&t);
    assert_true(rigid_system_prepare_adjoint(system, &system_bar, bar.of[PB_PARAMETER], scratch));
}

static size_t first_entry(const trial_setup *setup, const declared_field *f)
{
    return setup->starts[f->info.role] + f->offset;
}

static void shake_field(trial_setup *setup, const declared_field *f)
{
    random_stream stream = random_start(1, PURPOSE_NOISE, f->info.name);
    const bool is_placement = strstr(f->info.name, "pos") || strstr(f->info.name, "quat");
    for (size_t k = 0; k < f->info.length; k++) {
        const size_t i = first_entry(setup, f) + k;
        const double noise = random_weight(&stream);
        setup->x[i] = field_data(f, &setup->solver->initial)[k];
        if (f->info.role == PB_PARAMETER)
            setup->x[i] *= 1 + 0.03 * noise;
        else
            setup->x[i] += is_placement ? 0.03 * noise : noise;
        setup->lower[i] = f->info.lower;
        setup->is_held[i] = false;
    }
}

static trial_setup setup_new(trial_kernel *kernel, const char *scene, const char *overrides)
{
    trial_setup setup = {.loaded = load_scene(scene, overrides), .kernel = kernel};
    setup.solver = &setup.loaded->slots[0].model;
    const size_t extras = EXTRAS_PER_DOF * ((const rigid_model *)setup.solver->data)->dof_count;
    for (int part = 0; part < PART_COUNT; part++)
        setup.starts[part + 1] =
            setup.starts[part] + (part == EXTRA ? extras : setup.solver->lengths[part]);
    const size_t count = setup.starts[PART_COUNT];
    setup.x = ARENA_ZEROED(&setup.memory, double, count);
    setup.x_bar = ARENA_ZEROED(&setup.memory, double, count);
    setup.lower = ARENA_ARRAY(&setup.memory, double, count);
    setup.is_held = ARENA_ARRAY(&setup.memory, bool, count);
    setup.arenas = ARENA_ZEROED(&setup.memory, arena, 2);
    require(setup.x && setup.x_bar && setup.lower && setup.is_held && setup.arenas, "no memory");
    for (size_t i = 0; i < count; i++) {
        setup.lower[i] = -INFINITY;
        setup.is_held[i] = i < setup.starts[EXTRA];
    }
    for (int i = 0; i < setup.solver->field_count; i++)
        if (setup.solver->fields[i].info.role != PB_OUTPUT)
            shake_field(&setup, &setup.solver->fields[i]);
    draw_numbers(&(random_stream){2}, 1, setup.x + setup.starts[EXTRA], extras);
    return setup;
}

static void setup_free(trial_setup *setup)
{
    arena_free(&setup->arenas[0]);
    arena_free(&setup->arenas[1]);
    arena_free(&setup->memory);
    pb_model_free(setup->loaded);
}

void trial_run(trial_kernel *kernel, const char *scene, const char *overrides)
{
    trial_setup setup = setup_new(kernel, scene, overrides);
    trial_pair(&setup, setup.x, setup.x_bar, &(loss){0});
    setup_free(&setup);
}

static entry_name name_entry(const void *context, size_t index)
{
    const trial_setup *setup = context;
    for (int i = 0; i < setup->solver->field_count; i++) {
        const declared_field *f = &setup->solver->fields[i];
        if (f->info.role != PB_OUTPUT && index - first_entry(setup, f) < f->info.length)
            return field_entry_name(f, index - first_entry(setup, f));
    }
    entry_name name;
    (void)snprintf(name.text, sizeof name.text, "extra[%zu]", index - setup->starts[EXTRA]);
    return name;
}

static void assert_effects(const trial_setup *setup, const char *effects)
{
    const bool lists_others = strncmp(effects, "all but", 7) == 0;
    char list[1024], word[64];
    int missing = 0;
    (void)snprintf(list, sizeof list, " %s ", effects);
    for (int i = 0; i < setup->solver->field_count; i++) {
        const declared_field *f = &setup->solver->fields[i];
        (void)snprintf(word, sizeof word, " %s ", f->info.name);
        if (f->info.role == PB_OUTPUT || !strstr(list, word) != lists_others) continue;
        bool has_effect = lists_others && f->info.length == 0;
        for (size_t k = 0; k < f->info.length; k++)
            has_effect |= fabs(setup->x_bar[first_entry(setup, f) + k]) > 1e-9;
        if (!has_effect) print_error("%s has no effect\n", f->info.name);
        missing += !has_effect;
    }
    assert_int_equal(missing, 0);
}

void trial_check(void **state)
{
    const trial_case *given = *state;
    trial_setup setup = setup_new(given->kernel, given->scene, given->overrides);
    if (strcmp(given->effects, "extra") == 0) memset(setup.is_held, true, setup.starts[EXTRA]);
    assert_adjoint(&(adjoint_check){"the kernel", trial_pair, &setup, setup.x,
                                    setup.starts[PART_COUNT], setup.lower, setup.is_held,
                                    setup.x_bar, name_entry});
    assert_effects(&setup, given->effects);
    setup_free(&setup);
}

double *trial_numbers(const trial *t, int count)
{
    double *numbers = ARENA_ZEROED(t->memory, double, count);
    require(numbers, "out of memory");
    return numbers;
}

double *trial_weigh(const trial *t, const double *results, int count)
{
    double *results_bar = trial_numbers(t, count);
    weigh_all(t->loss, results, results_bar, (size_t)count);
    return results_bar;
}

double *trial_gather(const trial *t, void (*add_forces)(const trial *t, spatial *forces))
{
    spatial *forces = dof_spatials_zeroed(t->model, t->memory);
    double *force = trial_numbers(t, t->model->dof_count);
    add_forces(t, forces);
    force_gather(t->model, t->model->whole, t->placed.axes, forces, force);
    return force;
}

kinematics trial_placed_after(const trial *t, double duration, double *qpos)
{
    kinematics placed;
    positions_advance(t->model, t->state.qpos, t->state.qvel, duration, qpos);
    assert_true(kinematics_compute(t->system, qpos, &t->inputs, t->memory, &placed));
    return placed;
}

dynamics trial_solve(const trial *t, const double *warm_start)
{
    dynamics d = {.state = t->state};
    assert_int_equal(dynamics_compute(t->system, &t->inputs, warm_start, &t->forward, &d), PB_OK);
    assert_int_equal(d.solution.unconverged, 0);
    assert_true(d.problem.block_count < MOST_BLOCKS);
    return d;
}

void trial_respond(const row_block *blocks, int count, const double *acceleration,
                   block_force *responses)
{
    wide y[MOST_BLOCKS] = {0};
    for (int k = 0; k < count; k++) y[k] = block_apply(&blocks[k], acceleration) + blocks[k].offset;
    for (int k = 0; k < count; k += block_group_length(&blocks[k]))
        if (blocks[k].cone_length)
            cone_respond(blocks + k, y + k, responses + k);
        else
            responses[k] = block_respond(blocks + k, y[k]);
}

motion trial_motion(const trial *t, const double *rates)
{
    const motion made = motion_new(t->model, &t->placed, rates, t->memory);
    require(made.value && made.bar, "out of memory");
    return made;
}

void trial_motion_adjoint(const trial *t, const motion *spread, double *rates_bar)
{
    motion_spread_adjoint(t->model, t->model->whole, t->placed.axes, spread, t->placed_bar.axes,
                          rates_bar);
}
