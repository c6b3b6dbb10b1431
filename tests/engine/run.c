#include "tests/engine/run.h"

#include <stdlib.h>

#include "tests/support/draws.h"

#define BOX(x, z)                                            \
    "<body pos='" #x " 2 " #z "' euler='1 2 0'><freejoint/>" \
    "<geom type='box' size='0.1 0.1 0.1' conaffinity='0'/></body>"

const char RAIN[] =
    "<mujoco><option timestep='0.01'/><worldbody><geom type='plane' size='0 0 1' condim='6'/>"
    "<body name='slider' pos='-3 0 1'><joint type='slide' axis='1 0 0'/>"
    " <inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/></body>"
    "<body pos='0 0 0.3'><joint name='a' axis='0 1 0' damping='0.1' frictionloss='0.1'/>"
    " <geom size='0.05' pos='0.2 0 0'/><body pos='0.3 0 0'><site pos='0.1 0 0'/>"
    "  <joint name='b' axis='0 1 1' range='-20 20'/><geom size='0.05' pos='0.2 0 "
    "0'/></body></body>" BOX(0, 0.15) BOX(1, 0.5)
        BOX(2, 1.1) "</worldbody><actuator><motor joint='a'/>"
                    "<general joint='b' dyntype='filter' dynprm='0.05'/></actuator></mujoco>";

void assert_same_trace(const char *what, const trace *got, const trace *wanted)
{
    require(got->count == wanted->count && got->count > 0, "%s: %zu numbers, not %zu", what,
            got->count, wanted->count);
    assert_same_bits(what, got->numbers, wanted->numbers, got->count);
}

static double *trace_extend(trace *to, size_t count)
{
    require(to->count + count <= COUNT(to->numbers), "the trace is full");
    to->count += count;
    return to->numbers + to->count - count;
}

pb_field field_of(const pb_model *model, const char *name)
{
    const pb_field field = pb_model_field(model, name, NULL);
    require(field >= 0, "there is no %s", name);
    return field;
}

size_t length_of(const pb_model *model, pb_field field)
{
    const size_t length = pb_model_field_info(model, field)->length;
    require(length <= MOST_ENTRIES, "a field has %zu entries", length);
    return length;
}

scripted_run *run_new(const pb_model *model, const pb_tape_options *options)
{
    pb_error error = {0};
    scripted_run *run = calloc(1, sizeof *run);
    require(run, "out of memory");
    run->model = model;
    run->sim = pb_sim_new(model, NULL, &error);
    if (options) run->tape = pb_tape_new(run->sim, options, &error);
    require(error.status == PB_OK, "%s", error.message);
    return run;
}

void run_free(scripted_run *run)
{
    pb_tape_free(run->tape);
    pb_sim_free(run->sim);
    free(run);
}

void run_restart(scripted_run *run)
{
    if (run->tape) pb_tape_clear(run->tape);
    assert_ok(pb_sim_reset(run->sim, NULL, &error));
    run->steps = 0;
}

// The script gives a field new numbers at every so many steps.
typedef struct {
    const char *name;
    long every;
} cue;

static const cue INPUTS[] = {{"ctrl", 1}, {"qfrc_applied", 7}, {"xfrc_applied", 25}};
static const cue COTANGENTS[] = {{"qpos", 10}, {"qvel", 13}, {"subtree_com", 4}, {"ctrl", 3}};

static size_t draw_cue(const scripted_run *run, cue c, long step, double *values)
{
    const size_t length = length_of(run->model, field_of(run->model, c.name));
    random_stream stream = random_start((unsigned)(step / c.every), PURPOSE_MOTION, c.name);
    draw_numbers(&stream, 0.1, values, length);
    return length;
}

pb_status run_step(scripted_run *run, pb_error *error)
{
    double values[MOST_ENTRIES];
    for (size_t i = 0; i < COUNT(INPUTS); i++) {
        const size_t length = draw_cue(run, INPUTS[i], run->steps, values);
        TRY(pb_set(run->sim, field_of(run->model, INPUTS[i].name), values, length, error));
    }
    TRY(pb_step(run->sim, error));
    run->steps++;
    return PB_OK;
}

void run_to(scripted_run *run, long steps)
{
    while (run->steps < steps) assert_ok(run_step(run, &error));
    const size_t length = pb_model_state_length(run->model);
    run->forward.count = 0;
    assert_ok(pb_sim_save(run->sim, trace_extend(&run->forward, length), length, &error));
}

static pb_status trace_gradients(scripted_run *run, pb_field field, bool is_end, pb_error *error)
{
    for (pb_field f = 0; f < pb_model_field_count(run->model); f++) {
        const pb_role role = pb_model_field_info(run->model, f)->role;
        if ((field >= 0 && f != field) || role == PB_OUTPUT || (role != PB_INPUT && !is_end))
            continue;
        const size_t length = length_of(run->model, f);
        TRY(pb_grad_get(run->tape, f, trace_extend(&run->backward, length), length, error));
    }
    return PB_OK;
}

pb_status run_back(scripted_run *run, long until, pb_field field, pb_error *error)
{
    pb_tape_rewind(run->tape);
    run->backward.count = 0;
    for (long step = run->steps;; step--) {
        double values[MOST_ENTRIES];
        for (size_t i = 0; i < COUNT(COTANGENTS); i++)
            if (step % COTANGENTS[i].every == 0)
                TRY(pb_grad_add(run->tape, field_of(run->model, COTANGENTS[i].name), values,
                                draw_cue(run, COTANGENTS[i], step, values), error));
        const long checkpoints = pb_tape_get_stats(run->tape)->checkpoints;
        if (checkpoints > run->most_checkpoints) run->most_checkpoints = checkpoints;
        if (step == until) return trace_gradients(run, field, true, error);
        if (step % (run->steps / 10 + 1) == 0) TRY(trace_gradients(run, field, false, error));
        TRY(pb_step_back(run->tape, error));
    }
}

scripted_run *run_reference(const pb_model *model, long steps)
{
    scripted_run *run = run_new(model, TAPE(.memory = 0));
    run_to(run, steps);
    assert_ok(run_back(run, 0, -1, &error));
    assert_int_equal(pb_tape_get_stats(run->tape)->recomputed_substeps, 0);
    return run;
}

void assert_run_matches(const char *what, scripted_run *run, const scripted_run *reference)
{
    run_to(run, reference->steps);
    assert_same_trace(what, &run->forward, &reference->forward);
    if (!run->tape) return;
    assert_ok(run_back(run, 0, -1, &error));
    assert_same_trace(what, &run->backward, &reference->backward);
}
