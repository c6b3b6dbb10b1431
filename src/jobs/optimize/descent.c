// A stage of a method that follows gradients. In each iteration every start that still moves asks
// about one point, and those and their perturbed samples make one batch.
#include <math.h>

#include "src/jobs/optimize/stepper.h"
#include "src/math/cholesky.h"
#include "src/math/vec3.h"

typedef struct {
    search *s;
    const stepper_type *type;
    stepper *walks;
    size_t opened;
    size_t each;    // points of a start in the batch: its own, and then its samples
    double *losses; // by start, the least of its own points
    double *points, *answers, *mean;
} descent;

// Samples come in pairs on opposite sides, which cancels the first-order part of their error.
// L-BFGS needs one function throughout, and so keeps its draws.
static void write_samples(const descent *d, size_t start, double *points)
{
    const search *s = d->s;
    const problem *p = s->p;
    const size_t round = s->settings.method == PB_METHOD_ADAM ? (size_t)s->iterations : 0;
    random_stream stream = search_stream(s, PURPOSE_NOISE, start, round);
    memcpy(points, d->walks[start].point, sizeof *points * p->size);
    for (size_t sample = 1; sample < d->each; sample += 2)
        for (size_t i = 0; i < p->size; i++) {
            const double move = s->settings.noise * p->scales[i] * random_normal(&stream);
            double *at = points + sample * p->size + i;
            at[0] = clamp(points[i] + move, p->lower[i], p->upper[i]);
            if (sample + 1 < d->each)
                at[p->size] = clamp(points[i] - move, p->lower[i], p->upper[i]);
        }
}

// The mean loss and gradient of the samples that did not diverge.
static double average(const descent *d, const double *answers)
{
    search *s = d->s;
    const size_t size = s->p->size, width = ANSWER_GRADIENT + size;
    double sum = 0, count = 0;
    memset(d->mean, 0, sizeof *d->mean * size);
    for (size_t k = 0; k < d->each; k++) {
        const double *answer = answers + k * width;
        s->diverged += !isfinite(answer[ANSWER_LOSS]);
        s->is_inexact |= answer[ANSWER_IS_INEXACT] != 0;
        if (!isfinite(answer[ANSWER_LOSS]) || (k == 0 && d->each > 1)) continue;
        sum += answer[ANSWER_LOSS];
        count++;
        dense_accumulate(d->mean, 1, answer + ANSWER_GRADIENT, size);
    }
    if (count == 0 || !isfinite(answers[ANSWER_LOSS])) return INFINITY;
    for (size_t i = 0; i < size; i++) d->mean[i] /= count;
    s->has_slope = true;
    return sum / count;
}

static pb_status take_answers(const descent *d, pb_error *error)
{
    search *s = d->s;
    const size_t size = s->p->size;
    const double *answers = d->answers;
    double least = INFINITY;
    for (size_t start = 0; start < s->starts; start++) {
        stepper *walk = &d->walks[start];
        if (!walk->has_ended) {
            if (answers[ANSWER_LOSS] < d->losses[start]) {
                d->losses[start] = answers[ANSWER_LOSS];
                memcpy(s->points + start * size, walk->point, sizeof(double) * size);
            }
            TRY(d->type->tell(walk, average(d, answers), d->mean, error));
            answers += d->each * (ANSWER_GRADIENT + size);
        }
        least = fmin(least, d->losses[start]);
    }
    return search_end_iteration(s, least, error);
}

static pb_status iterate(descent *d, crew *workers, pb_error *error)
{
    search *s = d->s;
    while (search_goes_on(s)) {
        batch asked = {d->points, 0, true, d->each > 1 ? d->each : 0, d->answers};
        for (size_t start = 0; start < s->starts; start++) {
            if (d->walks[start].has_ended) continue;
            write_samples(d, start, d->points + asked.count * s->p->size);
            asked.count += d->each;
        }
        if (asked.count == 0) break;
        TRY(batch_evaluate(s, workers, &asked, error));
        if (!s->group->is_stopped) TRY(take_answers(d, error));
    }
    size_t best = 0;
    for (size_t start = 1; start < s->starts; start++)
        if (d->losses[start] < d->losses[best]) best = start;
    s->has_converged = d->walks[best].has_converged;
    return PB_OK;
}

static pb_status open_walks(descent *d, arena *memory, pb_error *error)
{
    const search *s = d->s;
    const size_t size = s->p->size;
    d->walks = ARENA_ZEROED(memory, stepper, s->starts);
    d->losses = ARENA_ARRAY(memory, double, s->starts);
    d->points = ARENA_ARRAY(memory, double, s->starts * d->each * size);
    d->answers = ARENA_ARRAY(memory, double, s->starts * d->each * (ANSWER_GRADIENT + size));
    d->mean = ARENA_ARRAY(memory, double, size);
    double *points = arena_copy(memory, s->points, sizeof(double) * s->starts * size);
    if (memory->failed) return error_no_memory(error);
    for (; d->opened < s->starts; d->opened++) {
        d->losses[d->opened] = INFINITY;
        d->walks[d->opened].point = points + d->opened * size;
        TRY(d->type->open(&d->walks[d->opened], s, memory, error));
    }
    return PB_OK;
}

pb_status descent_run(search *s, crew *workers, pb_error *error)
{
    arena memory = {0};
    descent d = {.s = s,
                 .type = s->settings.method == PB_METHOD_ADAM ? &adam_stepper : &lbfgs_stepper,
                 .each = s->settings.samples > 1 ? (size_t)s->settings.samples + 1 : 1};
    pb_status status = open_walks(&d, &memory, error);
    if (status == PB_OK) status = iterate(&d, workers, error);
    for (size_t start = 0; d.type->close && start < d.opened; start++)
        d.type->close(&d.walks[start]);
    arena_free(&memory);
    return status;
}
