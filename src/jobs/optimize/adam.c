// Adam (Kingma and Ba), kept within the bounds, at a rate that falls to zero along a half cosine.
#include <math.h>

#include "src/jobs/optimize/stepper.h"
#include "src/math/vec3.h"

static const double MEAN_DECAY = 0.9, SQUARE_DECAY = 0.99;

typedef struct {
    const search *s;
    double *mean, *square; // of the gradients
    double *sound;         // the last point that did not diverge
    long steps;
    double caution; // halves the rate at each divergence, and then recovers
} adam;

static pb_status open_adam(stepper *walk, const search *s, arena *memory, pb_error *error)
{
    const size_t size = s->p->size;
    const adam own = {s, ARENA_ZEROED(memory, double, size), ARENA_ZEROED(memory, double, size),
                      ARENA_ARRAY(memory, double, size), .caution = 1};
    walk->own = arena_copy(memory, &own, sizeof own);
    return memory->failed ? error_no_memory(error) : PB_OK;
}

static void back_off(stepper *walk)
{
    adam *a = walk->own;
    walk->has_ended = a->steps == 0;
    a->caution /= 2;
    for (size_t i = 0; a->steps && i < a->s->p->size; i++) {
        walk->point[i] = a->sound[i] + (walk->point[i] - a->sound[i]) / 2;
        a->mean[i] /= 2; // or momentum would keep pushing the same way
    }
}

static void step_down(stepper *walk, const double *gradient)
{
    adam *a = walk->own;
    const problem *p = a->s->p;
    const double done = (double)search_stage_iterations(a->s) / (double)a->s->settings.iterations;
    const double rate = a->caution * a->s->settings.learning_rate * (1 + cos(PI * done)) / 2;
    a->steps++;
    a->caution = fmin(1.1 * a->caution, 1);
    const double mean_share = 1 - pow(MEAN_DECAY, (double)a->steps);
    const double square_share = 1 - pow(SQUARE_DECAY, (double)a->steps);
    for (size_t i = 0; i < p->size; i++) {
        const double slope = gradient[i] * p->scales[i];
        a->mean[i] += (1 - MEAN_DECAY) * (slope - a->mean[i]);
        a->square[i] += (1 - SQUARE_DECAY) * (slope * slope - a->square[i]);
        a->sound[i] = walk->point[i];
        if (a->square[i] == 0) continue;
        const double move = rate * a->mean[i] / mean_share / sqrt(a->square[i] / square_share);
        walk->point[i] = clamp(walk->point[i] - move * p->scales[i], p->lower[i], p->upper[i]);
    }
}

static pb_status tell_adam(stepper *walk, double loss, const double *gradient, pb_error *error)
{
    (void)error;
    if (isfinite(loss))
        step_down(walk, gradient);
    else
        back_off(walk);
    return PB_OK;
}

const stepper_type adam_stepper = {open_adam, tell_adam, NULL};
