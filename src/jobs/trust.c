#include "src/jobs/trust.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "src/jobs/random.h"

enum { GROWTH_PARTS = 10 };

// `refsafe` raises each time constant to twice the substep, so a shorter substep would also stiffen
// those contacts and limits. They are given their raised values, if that leaves the loss as it is.
static pb_status hold_time_constants(experiment *test, const variable *v, pb_values *held)
{
    if (!strstr(v->info->name, "solref") || v->info->shape[1] != 2) return PB_OK;
    const double least = 2 * pb_model_timestep(test->model) / pb_model_substeps(test->model);
    double *raised = ARENA_ARRAY(&test->memory, double, v->length);
    if (!raised) return error_no_memory(test->error);
    for (size_t i = 0; i < v->length; i++)
        raised[i] = i % 2 == 0 && v->values[i] > 0 ? fmax(v->values[i], least) : v->values[i];
    if (memcmp(raised, v->values, v->length * sizeof *raised) == 0) return PB_OK;
    double change;
    TRY(experiment_try(test, v, raised, &change));
    if (fabs(change) <= 100 * test->noise) held->data = raised;
    return PB_OK;
}

static pb_status load_finer(refinement *finer, experiment *test, long substeps)
{
    char count[24];
    (void)snprintf(count, sizeof count, "%ld", substeps);
    finer->model = pb_model_reload(test->model, &(pb_override){"substeps", count}, 1, test->error);
    pb_values *values =
        arena_copy(&test->memory, test->values, test->variable_count * sizeof *values);
    if (!finer->model) return test->error->status;
    if (!values) return error_no_memory(test->error);
    for (size_t i = 0; i < test->variable_count; i++)
        TRY(hold_time_constants(test, &test->variables[i], &values[i]));
    finer->rollout = test->rollout;
    finer->rollout.values = values;
    finer->rollout.observe_count = 0;
    return PB_OK;
}

static pb_status differentiate(const refinement *finer, experiment *test,
                               const pb_buffer *gradients)
{
    const size_t count = test->options.wrt_count;
    const pb_tape_options tape = {
        .size = sizeof tape, .wrt = test->options.wrt, .wrt_count = count};
    pb_rollout_options recorded = finer->rollout;
    recorded.tape = &tape;
    pb_batch *batch = pb_batch_new(finer->model, test->error);
    pb_status status = batch ? pb_rollout(batch, &recorded, test->error) : test->error->status;
    if (status == PB_OK)
        status = pb_rollout_back(batch, test->weights, test->options.observe_count, gradients,
                                 count, test->error);
    pb_batch_free(batch);
    return status;
}

pb_status refinement_open(refinement *finer, experiment *test, long substeps)
{
    TRY(load_finer(finer, test, substeps));
    arena *memory = &test->memory;
    finer->gradients = ARENA_ZEROED(memory, double *, test->variable_count);
    finer->shifts = ARENA_ZEROED(memory, gradient_shift, test->options.wrt_count);
    pb_buffer *buffers = ARENA_ARRAY(memory, pb_buffer, test->options.wrt_count);
    for (size_t i = 0; i < test->options.wrt_count && !memory->failed; i++) {
        const variable *v = experiment_variable(test, test->options.wrt[i]);
        buffers[i] = (pb_buffer){v->field, ARENA_ZEROED(memory, double, v->length), v->length};
    }
    if (memory->failed) return error_no_memory(test->error);

    const pb_status status = differentiate(finer, test, buffers);
    if (status == PB_ERROR_DIVERGED || status == PB_ERROR_GRADIENT) {
        finer->failure = arena_format(memory, "%s", test->error->message);
        return finer->failure ? PB_OK : error_no_memory(test->error);
    }
    for (size_t i = 0; i < test->options.wrt_count; i++) {
        const size_t at = (size_t)(experiment_variable(test, buffers[i].field) - test->variables);
        if (finer->rollout.values[at].data == test->values[at].data)
            finer->gradients[at] = buffers[i].data;
    }
    return status;
}

void refinement_close(refinement *finer)
{
    pb_model_free(finer->model);
}

gradient_shift refinement_compare(const refinement *finer, const experiment *test,
                                  const variable *checked, const double *direction, long entry)
{
    const double *other = finer->gradients[checked - test->variables];
    const size_t stride = entry < 0 ? 1 : checked->info->length;
    gradient_shift sum = {0};
    for (size_t i = entry < 0 ? 0 : (size_t)entry; other && i < checked->length; i += stride) {
        sum.own = hypot(sum.own, checked->gradient[i] * direction[i]);
        sum.finer = hypot(sum.finer, other[i] * direction[i]);
        sum.difference = hypot(sum.difference, (other[i] - checked->gradient[i]) * direction[i]);
    }
    return sum;
}

double gradient_shift_share(gradient_shift shift, const experiment *test)
{
    const double larger = fmax(shift.own, shift.finer);
    return larger > 1e-7 * test->size ? shift.difference / larger : NAN;
}

typedef struct {
    experiment *test;
    pb_tape *tape;
    pb_field *states;
    size_t state_count;
} adjoint_walk;

static pb_status add_final_weights(const adjoint_walk *walk)
{
    experiment *test = walk->test;
    for (size_t i = 0; i < walk->state_count; i++) {
        const pb_field_info *info = pb_model_field_info(test->model, walk->states[i]);
        random_stream stream = random_start(test->options.seed, PURPOSE_WEIGHTS, info->name);
        for (size_t k = 0; k < info->length; k++) test->trial_values[k] = random_weight(&stream);
        TRY(pb_grad_add(walk->tape, walk->states[i], test->trial_values, info->length,
                        test->error));
    }
    return PB_OK;
}

static pb_status read_norm(const adjoint_walk *walk, double *norm)
{
    experiment *test = walk->test;
    *norm = 0;
    for (size_t i = 0; i < walk->state_count; i++) {
        const size_t length = pb_model_field_info(test->model, walk->states[i])->length;
        TRY(pb_grad_get(walk->tape, walk->states[i], test->trial_values, length, test->error));
        for (size_t k = 0; k < length; k++) *norm = hypot(*norm, test->trial_values[k]);
    }
    return PB_OK;
}

// Where the adjoint overflows, the norms before that stay infinite.
static pb_status walk_back(const adjoint_walk *walk, double *norms)
{
    experiment *test = walk->test;
    const long steps = test->options.steps;
    for (long step = 0; step <= steps; step++) norms[step] = INFINITY;
    TRY(add_final_weights(walk));
    TRY(read_norm(walk, &norms[steps]));
    for (long step = steps; step-- > 0;) {
        if (test->rollout.interrupted(test))
            return error_set(test->error, PB_ERROR_INTERRUPTED, "interrupted");
        const pb_status status = pb_step_back(walk->tape, test->error);
        if (status == PB_ERROR_GRADIENT) break;
        TRY(status);
        TRY(read_norm(walk, &norms[step]));
        norms[step] /= norms[steps];
    }
    norms[steps] = 1;
    return PB_OK;
}

pb_status adjoint_norms_measure(experiment *test, double *norms)
{
    adjoint_walk walk = {test,
                         .states = ARENA_ARRAY(&test->memory, pb_field, test->variable_count)};
    if (!walk.states) return error_no_memory(test->error);
    for (size_t i = 0; i < test->variable_count; i++)
        if (test->variables[i].info->role == PB_STATE)
            walk.states[walk.state_count++] = test->variables[i].field;
    if (walk.state_count == 0) {
        for (long step = 0; step <= test->options.steps; step++) norms[step] = 1;
        return PB_OK;
    }
    const pb_tape_options tape = {
        .size = sizeof tape, .wrt = walk.states, .wrt_count = walk.state_count};
    pb_rollout_options recorded = test->rollout;
    recorded.tape = &tape;
    recorded.observe_count = 0;
    TRY(pb_rollout(test->batch, &recorded, test->error));
    walk.tape = pb_batch_tape(test->batch, 0);
    const pb_status status = walk_back(&walk, norms);
    pb_tape_rewind(walk.tape);
    return status;
}

static double mean_logarithm(const double *norms, long first, long end)
{
    double sum = 0;
    for (long step = first; step < end; step++) sum += log(fmax(norms[step], DBL_MIN));
    return sum / (double)(end - first);
}

double adjoint_growth(const double *norms, long steps)
{
    if (isinf(norms[0])) return INFINITY;
    const long parts = steps < GROWTH_PARTS ? steps : GROWTH_PARTS;
    double largest = -INFINITY, mean = 0;
    for (long k = 0; k < parts; k++) {
        mean = mean_logarithm(norms, k * steps / parts, (k + 1) * steps / parts);
        largest = fmax(largest, mean);
    }
    return exp(largest - mean);
}
