// Chains the step Jacobians along a segment: S' = A S + G, where S is the derivative of the tangent
// state in the unknowns and in the segment's start, and G has the step's parameter columns.
#include "pullback/jacobian.h"
#include "src/jobs/identify/cost.h"
#include "src/jobs/identify/normal.h"
#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/math/dense.h"

enum { PENDING_ROWS = 64 };

// The derivative of the next state or of an output field, at two steps in a row.
typedef struct {
    size_t height;
    pb_jacobian *matrices; // by the state, and then by each fitted field
    size_t matrix_count;
    double *now, *earlier; // height x width
} sensitivity;

// An entry of a fitted field, as a column of a step's matrices.
typedef struct {
    size_t matrix, index, unknown;
    double slope;
} column;

typedef struct {
    normal_equations *equations;
    column *columns;
    size_t column_count;

} linearization;

typedef struct {
    const fit *problem;
    const linearization *shared;
    worker *w;
    const segment *part;
    size_t width;
    sensitivity state, *outputs; // by field of `observed`; the states' are not used
    double *pending;             // weighted rows that are not in the sum yet
    size_t pending_count;
    double *sum; // width x width
} chain;

static sensitivity sensitivity_new(const chain *c, pb_field of, size_t height)
{
    const setting *job = c->problem->job;
    arena *memory = &c->w->memory;
    const size_t count = 1 + (c->problem->unknown_count ? job->parameters.count : 0);
    const sensitivity made = {height, ARENA_ARRAY(memory, pb_jacobian, count), count,
                              ARENA_ZEROED(memory, double, height * c->width),
                              ARENA_ZEROED(memory, double, height * c->width)};
    for (size_t i = 0; made.matrices && i < count; i++) {
        const size_t length =
            height * (i ? job->parameters.items[i - 1].info->length : job->space.size);
        made.matrices[i] = (pb_jacobian){of, i ? job->parameters.items[i - 1].field : PB_TANGENT,
                                         ARENA_ARRAY(memory, double, length), length};
    }
    return made;
}

static pb_status advance(const chain *c, sensitivity *s)
{
    TRY(pb_step_jacobians(c->w->sim, s->matrices, s->matrix_count, NULL, &c->w->error));
    double *next = s->earlier;
    memset(next, 0, sizeof *next * s->height * c->width);
    for (const column *k = c->shared->columns; k < c->shared->columns + c->shared->column_count;
         k++) {
        const pb_jacobian *m = &s->matrices[k->matrix];
        const size_t stride = m->length / s->height;
        for (size_t i = 0; i < s->height; i++)
            next[i * c->width + k->unknown] += k->slope * m->data[i * stride + k->index];
    }
    dense_multiply_add(next, s->matrices->data, c->state.now, s->height, c->state.height, c->width);
    s->earlier = s->now;
    s->now = next;
    return PB_OK;
}

static pb_status on_stepping(void *context)
{
    chain *c = context;
    return advance(c, &c->state);
}

static pb_status on_observed(void *context)
{
    const chain *c = context;
    const setting *job = c->problem->job;
    for (size_t i = job->states.count; i < job->observed.count; i++)
        TRY(advance(c, &c->outputs[i]));
    return PB_OK;
}

static void flush(chain *c)
{
    dense_gram_add(c->sum, 1, c->pending, c->pending_count, c->width, c->width);
    c->pending_count = 0;
}

static double *new_row(chain *c)
{
    if (c->pending_count == PENDING_ROWS) flush(c);
    return memset(c->pending + c->width * c->pending_count++, 0, sizeof(double) * c->width);
}

// Adds `scale` times one coordinate's derivative at this step or the one before. A turn's residual
// r changes by J^-1(r) dr, and as J^-T(r) r = r, taking J = I leaves the gradient exact.
static void add_derivative(const chain *c, const channel *measured, size_t coordinate,
                           bool is_earlier, double scale, double *row)
{
    const setting *job = c->problem->job;
    const packed_field *f = pack_find(&job->observed, measured->entry.field);
    const bool is_state = measured->place < job->states.length;
    const sensitivity *s = is_state ? &c->state : &c->outputs[f - job->observed.items];
    const size_t first = is_state ? job->space.coordinates[measured->place] : measured->entry.index;
    const double *rows = (is_earlier ? s->earlier : s->now) + first * c->width;
    if (is_state || !measured->is_turn) {
        dense_accumulate(row, scale, rows + coordinate * c->width, c->width);
        return;
    }
    const double *q = (is_earlier ? c->w->earlier : c->w->observed) + measured->place;
    const quat shares = turn_cotangent(q, vec3_unit((int)coordinate));
    for (int k = 0; k < 4; k++)
        dense_accumulate(row, scale * shares[k], rows + k * c->width, c->width);
}

static pb_status on_sampled(void *context, size_t row)
{
    chain *c = context;
    const setting *job = c->problem->job;
    const trial *t = c->part->owner;
    const double lag = t->row_lags[row];
    for (const channel *k = job->channels; k < job->channels + job->channel_count; k++) {
        vec3 residual;
        if (!residual_at(job, t, t->now.simulated, row, k, &residual)) continue;
        const double weight =
            sqrt(robust_at(job->options.loss, scaled_square(k, residual)).weight) / k->noise;
        for (size_t i = 0; i < channel_height(k); i++) {
            double *entries = new_row(c);
            add_derivative(c, k, i, false, weight * (1 - lag), entries);
            if (lag > 0) add_derivative(c, k, i, true, weight * lag, entries);
            entries[c->problem->unknown_count] = weight * residual[i];
        }
    }
    return PB_OK;
}

// The gap's rows are w (S, gap), and -w in the next start.
static void add_gap(chain *c, double *gap, double *tie)
{
    const trial *t = c->part->owner;
    gap_after(c->problem->job, c->part, &t->now, gap);
    memset(tie, 0, sizeof *tie * c->state.height * c->shared->equations->width);
    for (size_t i = 0; i < c->state.height; i++) {
        double *entries = new_row(c);
        dense_accumulate(entries, t->gap_weights[i], c->state.now + i * c->width, c->width);
        entries[c->problem->unknown_count] = t->gap_weights[i] * gap[i];
        dense_accumulate(tie + i * c->shared->equations->width, -t->gap_weights[i], entries,
                         c->width);
    }
}

static pb_status linearize_segment(const fit *problem, worker *w, size_t item, void *context)
{
    const setting *job = problem->job;
    const linearization *shared = context;
    const normal_equations *equations = shared->equations;
    const segment *part = &problem->segments[item];
    const size_t size = job->space.size,
                 width = part->is_fixed ? equations->head : equations->width;
    chain *c = &(chain){problem,
                        shared,
                        w,
                        part,
                        width,
                        .outputs = ARENA_ARRAY(&w->memory, sensitivity, job->observed.count),
                        .pending = ARENA_ARRAY(&w->memory, double, PENDING_ROWS *width),
                        .sum = ARENA_ZEROED(&w->memory, double, width *width)};
    double *gap = ARENA_ARRAY(&w->memory, double, size);
    c->state = sensitivity_new(c, PB_TANGENT, size);
    for (size_t i = job->states.count; c->outputs && i < job->observed.count; i++)
        c->outputs[i] =
            sensitivity_new(c, job->observed.items[i].field, job->observed.items[i].info->length);
    if (!c->state.now || w->memory.failed) return error_no_memory(&w->error);
    for (size_t i = 0; i < size && !part->is_fixed; i++)
        c->state.now[i * width + equations->head + i] = 1;

    TRY(shoot(problem, w, part, &part->owner->now,
              &(follower){on_observed, on_sampled, on_stepping, c}));
    if (!is_last_segment(part)) add_gap(c, gap, equations->blocks[item].tie);
    flush(c);
    if (first_not_finite(c->sum, width * width) < width * width)
        return error_set(
            &w->error, PB_ERROR_GRADIENT,
            "%s: the derivatives overflow in the segment from %g s: use shorter segments",
            part->owner->name, part->owner->times[part->first_row]);
    if (!part->is_fixed)
        numbers_copy(equations->blocks[item].own, c->sum + equations->head * width, size * width);
    w->handed_on = c->sum;
    return PB_OK;
}

static pb_status add_to_trial(const fit *problem, worker *w, size_t item, void *context)
{
    const linearization *shared = context;
    const normal_equations *equations = shared->equations;
    const segment *part = &problem->segments[item];
    const double *sum = w->handed_on;
    const size_t width = part->is_fixed ? equations->head : equations->width;
    double *packed =
        equations->direct + equations->packed * (size_t)(part->owner - problem->trials);
    if (part->index == 0) memset(packed, 0, sizeof *packed * equations->packed);
    for (size_t i = 0; i <= problem->unknown_count; packed += ++i)
        dense_accumulate(packed, 1, sum + i * width, i + 1);
    return PB_OK;
}

pb_status normal_linearize(const fit *problem, normal_equations *equations)
{
    const setting *job = problem->job;
    const arena_mark mark = arena_position(&equations->memory);
    linearization shared = {equations,
                            ARENA_ARRAY(&equations->memory, column, job->parameters.length), 0};
    if (equations->memory.failed) return error_no_memory(job->error);
    for (size_t i = 0; i < problem->unknown_count; i++) {
        const unknown *u = &problem->unknowns[i];
        for (const field_entry *e = u->entries.items; e < u->entries.items + u->entries.count; e++)
            shared.columns[shared.column_count++] = (column){
                1 + (size_t)(pack_find(&job->parameters, e->field) - job->parameters.items),
                e->index, i, unknown_slope(u, problem->values[i])};
    }
    unknowns_apply(problem, problem->values);
    TRY(workers_run(problem, own_segments(problem), linearize_segment, add_to_trial, &shared));
    arena_rewind(&equations->memory, mark);
    return PB_OK;
}
