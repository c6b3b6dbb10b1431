#include "src/jobs/identify/normal.h"

#include "src/jobs/identify/shooting.h"
#include "src/math/dense.h"

// Added to a start's diagonal, as fractions of itself and of a gap's squared weight, so that a
// coordinate which nothing measures stays where it is.
#define ROUND_OFF_RIDGE 1e-14
#define UNSEEN_RIDGE 1e-10

pb_status normal_new(const fit *problem, normal_equations *equations)
{
    const size_t count = problem->unknown_count, size = problem->job->space.size;
    const size_t head = (size_t)wide_padded((int)count + 1),
                 width = head + (size_t)wide_padded((int)size);
    const size_t packed = (count + 1) * (count + 2) / 2;
    *equations = (normal_equations){.head = head, .width = width, .packed = packed};
    arena *memory = &equations->memory;
    equations->blocks = ARENA_ARRAY(memory, segment_blocks, problem->segment_count);
    equations->direct = ARENA_ARRAY(memory, double, problem->trial_count *packed);
    equations->gathered = ARENA_ZEROED(memory, double, problem->trial_count *(packed + count));
    equations->matrix = ARENA_ARRAY(memory, double, count *count);
    equations->gradient = ARENA_ARRAY(memory, double, count);
    equations->direct_diagonal = ARENA_ARRAY(memory, double, count);
    const team_share own = own_segments(problem);
    for (size_t j = own.first; j < own.end && !memory->failed; j++)
        equations->blocks[j] = (segment_blocks){
            ARENA_ARRAY(memory, double, size *width), ARENA_ARRAY(memory, double, size *width),
            ARENA_ARRAY(memory, double, size *size), ARENA_ARRAY(memory, double, size *width)};
    return memory->failed ? error_no_memory(problem->job->error) : PB_OK;
}

typedef struct {
    const normal_equations *equations;
    double damping;
} reduction;

// The start's rows are its segment's, the gap's before it, and what eliminations left in `carried`.
static void assemble_start(const reduction *r, const segment *part, const segment_blocks *own,
                           size_t size, const double *carried)
{
    const size_t head = r->equations->head, width = r->equations->width;
    for (size_t i = 0; i < size; i++) {
        const double *direct = own->own + i * width, *left = carried + (head + i) * width;
        const double square = part->owner->gap_weights[i] * part->owner->gap_weights[i];
        const double diagonal = direct[head + i] + (part->index ? square : 0);
        double *factor = own->factor + i * size, *reduced = own->reduced + i * width;
        for (size_t k = 0; k < i; k++) factor[k] = direct[head + k] + left[head + k];
        factor[i] =
            diagonal * (1 + r->damping + ROUND_OFF_RIDGE) + UNSEEN_RIDGE * square + left[head + i];
        for (size_t k = 0; k < head; k++)
            reduced[k] = direct[k] + left[k] + (part->index ? own[-1].tie[i * width + k] : 0);
        for (size_t k = head; k < width; k++)
            reduced[k] = is_last_segment(part) || k - head >= size
                             ? 0
                             : own->tie[(k - head) * width + head + i];
    }
}

// Round-off can leave the matrix of a very sensitive segment indefinite; more damping mends that.
static bool factor_start(reduction r, const segment *part, const segment_blocks *own, size_t size,
                         const double *carried)
{
    for (int tries = 0; tries < 8; tries++) {
        assemble_start(&r, part, own, size, carried);
        if (cholesky_factor(own->factor, (int)size)) return true;
        r.damping = 100 * (r.damping + ROUND_OFF_RIDGE);
    }
    return false;
}

static void eliminate_start(const segment_blocks *own, size_t size, size_t head, size_t width,
                            double *carried)
{
    for (size_t i = 0; i < size; i++) {
        double *row = own->reduced + i * width;
        for (size_t k = 0; k < i; k++)
            dense_accumulate(row, -own->factor[i * size + k], own->reduced + k * width, width);
        const double scale = 1 / own->factor[i * size + i];
        for (size_t k = 0; k < width; k++) row[k] *= scale;
    }
    memset(carried + head * width, 0, sizeof *carried * (width - head) * width);
    dense_gram_add(carried, -1, own->reduced, size, width, width);
}

static pb_status reduce_trial(const fit *problem, worker *w, size_t item, void *context)
{
    const reduction *r = context;
    const normal_equations *equations = r->equations;
    const trial *t = &problem->trials[item];
    const size_t size = problem->job->space.size, count = problem->unknown_count,
                 width = equations->width;
    double *carried = ARENA_ZEROED(&w->memory, double, width *width);
    if (!carried) return error_no_memory(&w->error);
    for (const segment *part = t->segments; part < t->segments + t->segment_count; part++) {
        const segment_blocks *own = &equations->blocks[part - problem->segments];
        if (part->is_fixed) continue;
        if (!factor_start(*r, part, own, size, carried))
            return error_set(
                &w->error, PB_ERROR_GRADIENT,
                "%s: the segment from %g s is too sensitive to its start: use shorter segments",
                t->name, t->times[part->first_row]);
        eliminate_start(own, size, equations->head, width, carried);
    }
    const double *direct = equations->direct + item * equations->packed;
    double *sent = equations->gathered + item * (equations->packed + count);
    for (size_t i = 0, at = 0; i <= count; at += ++i) {
        for (size_t k = 0; k <= i; k++)
            sent[at + k] = carried[i * width + k] + (k < count ? direct[at + k] : 0);
        if (i < count) sent[equations->packed + i] = direct[at + i];
    }
    return PB_OK;
}

pb_status normal_reduce(const fit *problem, normal_equations *equations, double damping)
{
    const size_t count = problem->unknown_count, length = equations->packed + count;
    TRY(workers_run(problem, own_trials(problem), reduce_trial, NULL,
                    &(reduction){equations, damping}));
    TRY(gather_trials(problem, equations->gathered, length, NULL));
    double *total = equations->gathered;
    for (size_t i = 1; i < problem->trial_count; i++)
        dense_accumulate(total, 1, total + i * length, length);
    for (size_t i = 0; i < count; total += ++i)
        for (size_t k = 0; k <= i; k++)
            equations->matrix[i * count + k] = equations->matrix[k * count + i] = total[k];
    numbers_copy(equations->gradient, total, count);
    equations->start_gain = -total[count] / 2;
    numbers_copy(equations->direct_diagonal, total + count + 1, count);
    return PB_OK;
}

// From a trial's end backwards: change = -L^-T reduced (the unknowns' changes, fraction, the next
// change).
pb_status normal_move_starts(const fit *problem, const normal_equations *equations,
                             const double *changes, double fraction)
{
    setting *job = problem->job;
    const size_t size = job->space.size, width = equations->width;
    const arena_mark mark = arena_position(&job->memory);
    double *known = new_numbers(job, width), *change = new_numbers(job, size);
    TRY(check_memory(job));
    numbers_copy(known, changes, problem->unknown_count);
    known[problem->unknown_count] = fraction;
    const team_share own = own_segments(problem);
    for (size_t j = own.end; j-- > own.first;) {
        const segment *part = &problem->segments[j];
        const double *start = state_at(job, part->owner->now.starts, part->index);
        double *moved = state_at(job, part->owner->next.starts, part->index);
        if (part->is_fixed) {
            numbers_copy(moved, start, job->states.length);
            continue;
        }
        const size_t used = is_last_segment(part) ? equations->head : width;
        for (size_t i = 0; i < size; i++)
            change[i] = -dense_dot(equations->blocks[j].reduced + i * width, known, used);
        cholesky_backward(equations->blocks[j].factor, (int)size, change);
        numbers_copy(known + equations->head, change, size);
        chart_add(&job->space, start, change, moved);
    }
    arena_rewind(&job->memory, mark);
    return PB_OK;
}

void hold_turn_lengths(const fit *problem, double *matrix)
{
    const size_t count = problem->unknown_count;
    for (size_t i = 0; i < count; i++) {
        if (!problem->unknowns[i].is_turn) continue;
        double *block = matrix + i * (count + 1), trace = 0;
        for (size_t k = 0; k < 4; k++) trace += block[k * (count + 1)];
        for (size_t k = 0; k < 16; k++)
            block[k / 4 * count + k % 4] +=
                trace * problem->values[i + k / 4] * problem->values[i + k % 4];
    }
}
