// The losses and gradients of many points at once.
#include <math.h>

#include "src/jobs/optimize/search.h"
#include "src/jobs/optimize/terms.h"

typedef struct {
    search *s;
    const batch *asked;
    size_t width; // of an answer
    worker *workers;
    size_t first; // the point of item 0
} batch_part;

static double *answer_of(const batch_part *part, size_t item)
{
    return part->asked->answers + (part->first + item) * part->width;
}

static void go_forward(const batch_part *part, worker *hand, size_t item)
{
    search *s = part->s;
    const double *point = part->asked->points + (part->first + item) * s->p->size;
    double *answer = answer_of(part, item);
    memset(answer, 0, sizeof *answer * part->width);
    if (!search_accepts(s, trial_run(s, hand, point))) answer[ANSWER_LOSS] = INFINITY;
}

// Caps the gradient's length, measured in scales. False if it is not finite.
static bool clip(const search *s, double *gradient)
{
    const problem *p = s->p;
    double square = 0;
    for (size_t i = 0; i < p->size; i++)
        square += gradient[i] * p->scales[i] * gradient[i] * p->scales[i];
    const double most = s->settings.clip, length = sqrt(square);
    for (size_t i = 0; most > 0 && length > most && i < p->size; i++) gradient[i] *= most / length;
    return isfinite(square);
}

static void go_back(const batch_part *part, worker *hand, size_t item)
{
    search *s = part->s;
    const problem *p = s->p;
    const size_t every = part->asked->plain_every;
    const bool is_plain =
        !part->asked->has_gradients || (every && (part->first + item) % every == 0);
    double *answer = answer_of(part, item), *table_bar = is_plain ? NULL : hand->run.table_bar;
    if (table_bar && !s->settings.loss) memset(table_bar, 0, sizeof(double) * problem_cells(p));
    for (size_t i = 0; i < p->cost_count && isfinite(answer[ANSWER_LOSS]); i++)
        answer[ANSWER_LOSS] += cost_total(p, &p->costs[i], hand->run.table, table_bar);
    bool is_sound = isfinite(answer[ANSWER_LOSS]);
    if (is_sound && !is_plain) {
        is_sound = search_accepts(s, trial_gradient(s, hand, answer + ANSWER_GRADIENT)) &&
                   clip(s, answer + ANSWER_GRADIENT);
        answer[ANSWER_IS_INEXACT] = is_sound && pb_tape_warning(hand->tape);
    }
    if (!is_sound) answer[ANSWER_LOSS] = INFINITY;
}

static void go_both_ways(void *context, worker *hand, size_t item)
{
    go_forward(context, hand, item);
    go_back(context, hand, item);
}

// In a wave each item keeps its worker from the forward pass to the backward one.
static void wave_forward(void *context, worker *hand, size_t item)
{
    (void)hand;
    go_forward(context, ((const batch_part *)context)->workers + item, item);
}

static void wave_back(void *context, worker *hand, size_t item)
{
    (void)hand;
    go_back(context, ((const batch_part *)context)->workers + item, item);
}

// The caller's loss runs on the calling thread, between the two passes.
static pb_status run_wave(batch_part *part, size_t count, pb_error *error)
{
    crew_for_each(part->s, part->workers, count, count, wave_forward, part);
    for (size_t item = 0; item < count; item++) {
        double *loss = answer_of(part, item) + ANSWER_LOSS;
        if (isfinite(*loss))
            TRY(trial_callers_loss(part->s, &part->workers[item].run, loss, error));
    }
    crew_for_each(part->s, part->workers, count, count, wave_back, part);
    return PB_OK;
}

pb_status batch_evaluate(search *s, crew *workers, const batch *asked, pb_error *error)
{
    const team_share share = team_share_of(s->group, asked->count);
    batch_part part = {s, asked, ANSWER_GRADIENT + (asked->has_gradients ? s->p->size : 0),
                       workers->workers, share.first};
    if (!s->settings.loss)
        crew_for_each(s, part.workers, workers->count, share.end - share.first, go_both_ways,
                      &part);
    for (; s->settings.loss && part.first < share.end; part.first += workers->count) {
        const size_t left = share.end - part.first;
        TRY(run_wave(&part, left < workers->count ? left : workers->count, error));
    }
    return search_gather(s, asked->answers, asked->count, part.width, error);
}
