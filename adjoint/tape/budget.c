#include "adjoint/tape/budget.h"

#include "adjoint/tape/binomial.h"

enum {
    LEAST_CHUNK = 1 << 10,
    MOST_CHUNK = 1 << 20,
    CHUNKS_IN_BUDGET = 32,
    // A window of this size is still in the cache when its adjoint reads it.
    CACHED_WINDOW = 512 << 10,
    // Its frames outweigh its checkpoint at least so many times.
    WINDOW_OVER_CHECKPOINT = 16
};

static long least_of(long a, long b)
{
    return a < b ? a : b;
}

static long at_least_one(size_t count)
{
    return count ? (long)count : 1;
}

size_t budget_chunk(const run_record *record)
{
    const size_t chunk = record->budget / CHUNKS_IN_BUDGET;
    return chunk < LEAST_CHUNK ? LEAST_CHUNK : chunk > MOST_CHUNK ? MOST_CHUNK : chunk;
}

// [bytes] a frame with the ends of chunks that it may leave unused. Its arrays are at most a
// quarter of it or so, and never waste more than their own size.
static size_t frame_cost(const run_record *record)
{
    const size_t frame = record->largest_frame, chunk = budget_chunk(record);
    return frame + (frame < 4 * chunk
                        ? (size_t)((double)frame * (double)frame / (4. * (double)chunk))
                        : frame);
}

// [bytes] beside the frames' share: the last chunk may be all but empty.
static size_t window_bytes(const run_record *record)
{
    const size_t least = frame_cost(record) + budget_chunk(record);
    return record->budget / 2 > least ? record->budget / 2 : least;
}

pb_status budget_check(const run_record *record, pb_error *error)
{
    const size_t least =
        frame_cost(record) + budget_chunk(record) + checkpoint_size(&record->checkpoints);
    if (record->budget >= least) return PB_OK;
    return error_set(
        error, PB_ERROR_ARGUMENT,
        "the tape's memory of %zu bytes is too little for one substep: give it %zu or more",
        record->budget,
        3 * (record->largest_frame + checkpoint_size(&record->checkpoints) + LEAST_CHUNK));
}

bool budget_has_room(const run_record *record)
{
    const frame_window *window = &record->window;
    if (window->end - window->first >= record->most_frames) return false;
    const size_t needed =
        arena_used(&window->memory) + record->largest_frame + budget_chunk(record);
    if (!record->keeps_all) return needed <= window_bytes(record);
    return needed + record->largest_frame + 2 * checkpoints_reserved(&record->checkpoints) <=
           record->budget;
}

bool budget_may_keep_all(const run_record *record)
{
    return record->horizon <= record->most_frames &&
           (double)record->horizon * (double)record->largest_frame <= (double)record->budget;
}

long budget_window(const run_record *record)
{
    const size_t count = (window_bytes(record) - budget_chunk(record)) / frame_cost(record);
    return least_of(at_least_one(count), record->most_frames);
}

long budget_checkpoints(const run_record *record)
{
    const size_t frames = window_bytes(record);
    const size_t left = record->budget > frames ? record->budget - frames : 0;
    return at_least_one(left / checkpoint_size(&record->checkpoints));
}

// The window that is best for speed, in a length that doubles up to the longest.
static long preferred_window(const run_record *record)
{
    size_t bytes = WINDOW_OVER_CHECKPOINT * checkpoint_size(&record->checkpoints);
    if (bytes < CACHED_WINDOW) bytes = CACHED_WINDOW;
    long window = budget_window(record);
    while (window > 1 && (size_t)(window / 2) * record->largest_frame >= bytes) window /= 2;
    return window;
}

long budget_forward_checkpoints(const run_record *record)
{
    const long most = budget_checkpoints(record);
    if (budget_knows_horizon(record)) return most;
    return preferred_window(record) * record->spacing <= budget_window(record) ? most
                                                                               : (most + 1) / 2;
}

long budget_segment(const run_record *record)
{
    const long preferred = preferred_window(record), window = budget_window(record);
    if (!budget_knows_horizon(record)) return preferred * record->spacing;

    const long remaining = record->horizon - checkpoints_last(&record->checkpoints)->position;
    const long usable = budget_checkpoints(record) - record->checkpoints.count + 1;
    const long windows = (remaining + window - 1) / window;
    if (usable <= 1) return remaining;
    if (windows > usable) return window * binomial_advance(windows, usable);
    // Half of the checkpoints are held back, in case the frames grow.
    const long even = 2 * (remaining / usable + 1);
    return least_of(window, even > preferred ? even : preferred);
}
