#include "adjoint/tape/tape.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "adjoint/engine/observers.h"
#include "adjoint/tape/record.h"
#include "src/engine/shortage.h"

// No step is taken back from a cotangent beyond this. The room that is left keeps the step's own
// products finite, so the call can fail before it has changed anything.
static const double OVERFLOW_FROM = 1e250;

struct pb_tape {
    pb_sim *sim; // NULL once that is freed
    arena memory;
    run_record record;
    sim_adjoint adjoint;
    pb_tape_stats stats;
    long first_step;        // the simulation's count at the first recorded step, for messages
    long first_unconverged; // the earliest step so far with such a solve
    bool is_going_back;
    bool is_spoiled; // a step back failed part way
    char warning[256];
};

// The tape gets the blame once it holds more than a substep needs.
static pb_status explain_shortage(const run_record *record, pb_status status, pb_error *error)
{
    const size_t held = checkpoints_reserved(&record->checkpoints) + record->window.memory.reserved;
    if (status != PB_ERROR_MEMORY || record->length == 0 ||
        held < 4 * record->largest_frame + record->sim->scratch.reserved + (1 << 20))
        return shortage_for("the gradient: take fewer steps, or make the scene smaller", status,
                            error);
    return error_set(error, status,
                     NO_MEMORY_MESSAGE
                     " for the tape, which holds %.3g GB of its budget of %.3g GB: "
                     "give it less `memory`, and it will recompute more",
                     1e-9 * (double)held, 1e-9 * (double)record->budget);
}

static pb_status tape_step(pb_tape *tape, pb_error *error)
{
    if (tape->is_going_back)
        return error_set(error, PB_ERROR_ORDER, "the tape is going back: rewind or clear it first");
    if (tape->stats.steps == 0) tape->first_step = tape->sim->step_count;
    const pb_status status = record_step(&tape->record, error);
    if (status != PB_OK) return explain_shortage(&tape->record, status, error);
    tape->stats.position = ++tape->stats.steps;
    tape->sim->is_held = true;
    return PB_OK;
}

static pb_status tape_configure(pb_tape *tape, const pb_tape_options *options, pb_error *error)
{
    const pb_model *model = tape->sim->model;
    pb_tape_options chosen;
    TRY(options_read(&chosen, sizeof chosen, options, error));
    TRY(check_tape_options(model, &chosen, error));
    for (int i = 0; i < model->field_count; i++) tape->adjoint.wanted[i] = !chosen.wrt;
    for (size_t i = 0; chosen.wrt && i < chosen.wrt_count; i++)
        tape->adjoint.wanted[chosen.wrt[i]] = true;
    const double horizon = (double)chosen.steps * model->scene.substeps;
    const size_t budget = chosen.memory ? chosen.memory : DEFAULT_TAPE_MEMORY;
    record_configure(&tape->record, budget < (size_t)1 << 60 ? budget : (size_t)1 << 60,
                     chosen.window, horizon < 0x1p60 ? (long)horizon : 0);
    pb_tape_clear(tape);
    return PB_OK;
}

static void tape_abandon(pb_tape *tape)
{
    tape->sim = NULL;
}

static const tape_calls calls = {tape_step, tape_configure, tape_abandon};

pb_tape *pb_tape_new(pb_sim *sim, const pb_tape_options *options, pb_error *error)
{
    if (check_handle(sim, "simulation", error) != PB_OK) return NULL;
    if (sim->tape) {
        error_write(error, PB_ERROR_ORDER, "the simulation already has a tape");
        return NULL;
    }
    pb_tape *tape = allocate_apart(sizeof *tape);
    if (tape) tape->sim = sim;
    const bool has_memory = tape && record_init(&tape->record, sim, &tape->memory) &&
                            sim_adjoint_init(&tape->adjoint, sim, &tape->memory);
    if (!has_memory)
        (void)shortage_with_limit(shortage_for("a tape", error_no_memory(error), error), error);
    if (!has_memory || tape_configure(tape, options, error) != PB_OK) {
        pb_tape_free(tape);
        return NULL;
    }
    sim->tape = tape;
    sim->tape_calls = &calls;
    return tape;
}

void pb_tape_free(pb_tape *tape)
{
    if (!tape) return;
    if (tape->sim) {
        tape->sim->tape = NULL;
        tape->sim->is_held = false;
    }
    record_free(&tape->record);
    arena_free(&tape->memory);
    free(tape);
}

void pb_tape_rewind(pb_tape *tape)
{
    if (!tape->sim) return;
    sim_adjoint_restart(&tape->adjoint);
    tape->stats.position = tape->stats.steps;
    tape->is_going_back = tape->is_spoiled = false;
    tape->sim->is_held = tape->stats.steps > 0;
}

void pb_tape_clear(pb_tape *tape)
{
    if (!tape->sim) return;
    record_clear(&tape->record);
    tape->stats.steps = 0;
    pb_tape_rewind(tape);
}

static pb_status check_usable(const pb_tape *tape, pb_error *error)
{
    if (!tape->sim) return error_set(error, PB_ERROR_ORDER, "the tape's simulation has been freed");
    if (tape->is_spoiled)
        return error_set(error, PB_ERROR_ORDER, "the last step back failed: rewind the tape first");
    return sim_prepare(tape->sim, error);
}

static pb_status at_step(const pb_tape *tape, long step, pb_status status, pb_error *error)
{
    if (status == PB_OK) return PB_OK;
    (void)explain_shortage(&tape->record, status, error);
    error_prefix(error, "step %ld: ", tape->first_step + step);
    return shortage_with_limit(status, error);
}

// Outputs at the last position go with the last step's inputs.
static pb_status flush_outputs(pb_tape *tape, pb_error *error)
{
    if (!tape->adjoint.is_seeded) return PB_OK;
    const long position = tape->stats.position, steps = tape->stats.steps;
    field_values values = tape->sim->values;
    if (position < steps) {
        double *state;
        TRY(record_state(&tape->record, position * tape->sim->model->scene.substeps, &state,
                         error));
        values = record_values(&tape->record, position);
        values.of[PB_STATE] = state;
    } else if (steps > 0) {
        values = record_values(&tape->record, steps - 1);
    }
    // A solver that fails may have added a part of its share, as those before it have all of
    // theirs.
    tape->is_spoiled = true;
    TRY(sim_outputs_adjoint(&tape->adjoint, values, error));
    tape->is_spoiled = false;
    return PB_OK;
}

pb_status pb_grad_add(pb_tape *tape, pb_field field, const double *values, size_t length,
                      pb_error *error)
{
    TRY(check_usable(tape, error));
    const pb_model *model = tape->sim->model;
    if (!model_field_for(model, field, values, length, error)) return PB_ERROR_ARGUMENT;
    if (field_check_finite(&model->fields[field], values, error) != PB_OK) {
        error_prefix(error, "the cotangent of ");
        return PB_ERROR_ARGUMENT;
    }
    sim_adjoint *adjoint = &tape->adjoint;
    double *bar = field_data(&model->fields[field], &adjoint->bar);
    for (size_t i = 0; i < length; i++) bar[i] += values[i];
    if (model->fields[field].info.role == PB_OUTPUT)
        adjoint->seeded[field] = adjoint->is_seeded = true;
    adjoint->has_parameter_gradients = false;
    tape->is_going_back = tape->sim->is_held = true;
    return PB_OK;
}

static pb_status reverse_step(pb_tape *tape, long step, pb_error *error)
{
    const pb_model *model = tape->sim->model;
    const int substeps = model->scene.substeps;
    for (int k = substeps - 1; k >= 0; k--) {
        const substep_frame *frame;
        TRY(record_fetch(&tape->record, step * substeps + k, &frame, error));
        if (k == substeps - 1 && step < tape->stats.steps - 1)
            memset(tape->adjoint.bar.of[PB_INPUT], 0, sizeof(double) * model->lengths[PB_INPUT]);
        tape->is_spoiled = true;
        TRY(sim_check_interruption(tape->sim, error));
        TRY(sim_substep_adjoint(&tape->adjoint, record_values(&tape->record, step), frame, error));
        TRY(sim_adjoint_check(&tape->adjoint, k ? OVERFLOW_FROM : DBL_MAX, error));
    }
    tape->is_spoiled = false;
    return PB_OK;
}

pb_status pb_step_back(pb_tape *tape, pb_error *error)
{
    TRY(check_usable(tape, error));
    const long step = tape->stats.position - 1, unconverged = tape->adjoint.unconverged;
    if (step < 0) return error_set(error, PB_ERROR_ORDER, "the tape has no earlier step");
    TRY(at_step(tape, step + 1, flush_outputs(tape, error), error));
    TRY(at_step(tape, step, sim_adjoint_check(&tape->adjoint, OVERFLOW_FROM, error), error));
    tape->is_going_back = true;
    TRY(at_step(tape, step, reverse_step(tape, step, error), error));
    if (tape->adjoint.unconverged > unconverged) tape->first_unconverged = tape->first_step + step;
    tape->stats.position = step;
    return PB_OK;
}

pb_status tape_check_wanted(const pb_tape *tape, pb_field field, pb_error *error)
{
    if (tape->adjoint.wanted[field]) return PB_OK;
    return error_set(error, PB_ERROR_GRADIENT,
                     "%s is not among the fields that the tape was told are wanted",
                     tape->sim->model->fields[field].info.name);
}

pb_status pb_grad_get(pb_tape *tape, pb_field field, double *values, size_t length, pb_error *error)
{
    TRY(check_usable(tape, error));
    const pb_model *model = tape->sim->model;
    if (!model_field_for(model, field, values, length, error)) return PB_ERROR_ARGUMENT;
    TRY(field_check_settable(&model->fields[field], error));
    TRY(tape_check_wanted(tape, field, error));
    TRY(at_step(tape, tape->stats.position, flush_outputs(tape, error), error));

    field_values gradients = tape->adjoint.bar;
    if (model->fields[field].info.role == PB_PARAMETER) {
        TRY(sim_prepare_adjoint(&tape->adjoint, error));
        gradients.of[PB_PARAMETER] = tape->adjoint.parameter_gradients;
    }
    const double *gradient = field_data(&model->fields[field], &gradients);
    const size_t bad = first_not_finite(gradient, length);
    if (bad < length)
        return error_set(error, PB_ERROR_GRADIENT, "step %ld: the gradient overflows at %s",
                         tape->first_step + tape->stats.position,
                         field_entry_name(&model->fields[field], bad).text);
    numbers_copy(values, gradient, length);
    return PB_OK;
}

const char *pb_tape_warning(pb_tape *tape)
{
    const long count = tape->adjoint.unconverged;
    if (count == 0) return NULL;
    (void)snprintf(
        tape->warning, sizeof tape->warning,
        "the gradient is not exact: %ld constraint solve%s stopped on the iteration cap, "
        "first at step %ld",
        count, count == 1 ? "" : "s", tape->first_unconverged);
    return tape->warning;
}

const pb_tape_stats *pb_tape_get_stats(pb_tape *tape)
{
    if (!tape->sim) return &tape->stats;
    tape->stats.recomputed_substeps = tape->record.recomputed;
    tape->stats.checkpoints = tape->record.checkpoints.count;
    tape->stats.peak_bytes = tape->record.peak_bytes;
    tape->stats.input_bytes = input_log_bytes(&tape->record.inputs);
    return &tape->stats;
}
