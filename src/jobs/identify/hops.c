#include "src/jobs/identify/hops.h"

#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/random.h"

// A segment may start where the one before it ends, where it was first guessed to, or at random.
enum { FROM_THE_END, FROM_THE_GUESS, FIRST_DRAW, START_KINDS = FIRST_DRAW + 8 };
enum { UNKNOWN_DRAWS = 12 };

// x has the covariance of the estimates with the matrix L L^T, times 4^(draw / 2). Each odd draw is
// the opposite of the one before.
static void draw_change(const stepper *s, size_t item, int draw, const double *factor, int size,
                        double *x)
{
    random_stream stream = {(uint64_t)s->problem->iterations << 40 | item << 8 |
                            (unsigned)draw / 2};
    const double reach = ldexp(draw % 2 ? -1 : 1, draw / 2) * sqrt(3 * variance_of(s->at));
    for (int k = 0; k < size; k++) x[k] = reach * random_between(&stream, -1, 1);
    cholesky_backward(factor, size, x);
}

typedef struct {
    const stepper *s;
    int kind;
} restart;

// A segment that has no such start, or fails from it, gets an end that is NaN.
static pb_status restart_segment(const fit *problem, worker *w, size_t item, void *context)
{
    const restart *r = context;
    const setting *job = problem->job;
    const segment *part = &problem->segments[item];
    const trial *t = part->owner;
    double *start = state_at(job, t->next.starts, part->index),
           *change = ARENA_ARRAY(&w->memory, double, job->space.size);
    if (!change) return error_no_memory(&w->error);
    *state_at(job, t->next.ends, part->index) = NAN;
    if (part->is_fixed || (r->kind == FROM_THE_END && part->index == 0)) return PB_OK;
    if (r->kind >= FIRST_DRAW) {
        draw_change(r->s, item, r->kind - FIRST_DRAW, r->s->equations->blocks[item].factor,
                    (int)job->space.size, change);
        chart_add(&job->space, state_at(job, t->now.starts, part->index), change, start);
    } else {
        numbers_copy(start,
                     r->kind == FROM_THE_END ? state_at(job, t->now.ends, part->index - 1)
                                             : state_at(job, t->guessed_starts, part->index),
                     job->states.length);
    }
    const pb_status status = shoot(problem, w, part, &t->next, NULL);
    return status == PB_ERROR_MEMORY ? status : PB_OK;
}

// Segments touch only through their gaps, so each keeps the better of its two starts on its own.
static pb_status keep_better_starts(const fit *problem, worker *w, size_t item, void *context)
{
    const setting *job = problem->job;
    const trial *t = &problem->trials[item];
    const double margin = variance_of(((const restart *)context)->s->at);
    double *gap = ARENA_ARRAY(&w->memory, double, job->space.size);
    if (!gap) return error_no_memory(&w->error);
    for (const segment *part = t->segments; part < t->segments + t->segment_count; part++) {
        const double *end = state_at(job, t->next.ends, part->index);
        if (isnan(*end) || !(segment_cost(job, part, &t->next, gap) <
                             segment_cost(job, part, &t->now, gap) - margin))
            continue;
        const size_t first = part->first_row * job->row_width;
        numbers_copy(state_at(job, t->now.starts, part->index),
                     state_at(job, t->next.starts, part->index), job->states.length);
        numbers_copy(state_at(job, t->now.ends, part->index), end, job->states.length);
        numbers_copy(t->now.simulated + first, t->next.simulated + first,
                     part->end_row * job->row_width - first);
    }
    return PB_OK;
}

static pb_status hop_starts(stepper *s)
{
    const fit *problem = s->problem;
    unknowns_apply(problem, problem->values);
    for (restart r = {s, FROM_THE_END}; r.kind < START_KINDS; r.kind++) {
        TRY(workers_run(problem, own_segments(problem), restart_segment, NULL, &r));
        TRY(workers_run(problem, own_trials(problem), keep_better_starts, NULL, &r));
    }
    return score_all(problem, false, false, &s->at);
}

static pb_status try_unknowns(const stepper *s, int draw, score *reached)
{
    const box_quadratic *step = &s->step;
    draw_change(s, s->problem->segment_count, draw, step->factor, step->free_count, step->work);
    memset(step->x, 0, sizeof(double) * (size_t)step->size);
    for (int k = 0; k < step->free_count; k++) {
        const int i = step->free[k];
        step->x[i] = clamp(step->work[k], s->lower[i], s->upper[i]);
    }
    return step_try(s, 1, reached);
}

static pb_status hop_unknowns(stepper *s)
{
    double unused, least = s->at.cost - variance_of(s->at);
    if (!step_solve(s, &unused) || s->step.free_count == 0) return PB_OK;
    int best = -1;
    score reached;
    for (int draw = 0; draw < UNKNOWN_DRAWS; draw++) {
        TRY(try_unknowns(s, draw, &reached));
        if (!(reached.cost < least)) continue;
        least = reached.cost;
        best = draw;
    }
    if (best < 0) return PB_OK;
    TRY(try_unknowns(s, best, &reached));
    s->at = reached;
    accept_next(s->problem);
    return PB_OK;
}

// The first damping keeps the draws short in directions that the data do not fix.
pb_status hop(stepper *s, bool *has_moved)
{
    const double damping = smaller(s->damping, FIRST_DAMPING), before = s->at.cost;
    s->damping = FIRST_DAMPING;
    TRY(normal_reduce(s->problem, s->equations, s->damping));
    TRY(hop_starts(s));
    if (s->at.cost == before) TRY(hop_unknowns(s));
    s->damping = damping;
    *has_moved = s->at.cost < before;
    return PB_OK;
}
