#include "adjoint/tape/record.h"

#include <limits.h>
#include <stdint.h>

#include "adjoint/tape/binomial.h"
#include "adjoint/tape/budget.h"

bool record_init(run_record *record, pb_sim *sim, arena *memory)
{
    const size_t length = sim->model->lengths[PB_STATE];
    *record = (run_record){.sim = sim,
                           .checkpoints = {.state_length = length},
                           .replayed = ARENA_ZEROED(memory, double, length)};
    return input_log_init(&record->inputs, sim->model, memory);
}

void record_free(run_record *record)
{
    arena_free(&record->window.memory);
    checkpoints_free(&record->checkpoints);
    input_log_free(&record->inputs);
}

static void window_restart(frame_window *window, long position)
{
    arena_clear(&window->memory);
    window->first = window->end = position;
    window->last = window->cursor = NULL;
}

void record_clear(run_record *record)
{
    window_restart(&record->window, 0);
    input_log_clear(&record->inputs);
    record->checkpoints.count = 0;
    record->length = record->next_checkpoint = record->recomputed = 0;
    record->largest_frame = record->peak_bytes = 0;
    record->spacing = 1;
    record->keeps_all = true;
}

void record_configure(run_record *record, size_t budget, long most_frames, long horizon)
{
    if (budget != record->budget) { // what is reserved was sized for another budget
        arena_free(&record->window.memory);
        checkpoints_free(&record->checkpoints);
    }
    record->budget = budget;
    record->most_frames = most_frames ? most_frames : LONG_MAX;
    record->horizon = horizon;
    record->window.memory.chunk_limit = budget_chunk(record);
    record_clear(record);
}

field_values record_values(run_record *record, long step)
{
    input_log_seek(&record->inputs, step);
    field_values values = record->sim->values;
    values.of[PB_INPUT] = record->inputs.current;
    return values;
}

// Frames give way to checkpoints as those grow.
static void settle_memory(run_record *record)
{
    const size_t held = checkpoints_reserved(&record->checkpoints);
    arena *frames = &record->window.memory;
    if (held + frames->reserved > record->budget)
        arena_trim(frames, record->budget > held ? record->budget - held : 0);
    if (held + frames->reserved > record->peak_bytes) record->peak_bytes = held + frames->reserved;
}

static void window_give_up(run_record *record)
{
    record->keeps_all = false;
    window_restart(&record->window, record->window.end);
}

// A frame's size is known only once it is made. One that outgrows what the budget has left is made
// again, after the earlier frames and then the checkpoints have given way. `taken` is where it
// starts. Only the last try has no cap, so that budget_check can say what would do.
static pb_status substep_within_budget(run_record *record, const field_values *values,
                                       substep_frame **frame, size_t *taken, pb_error *error)
{
    checkpoint_store *store = &record->checkpoints;
    arena *frames = &record->window.memory;
    const bool starts_step = record->window.end % record->sim->model->scene.substeps == 0;
    const unsigned traits = SUBSTEP_IS_RECORDED | (starts_step ? SUBSTEP_STARTS_STEP : 0);
    for (;;) {
        const bool has_frames = (*taken = arena_taken(frames)) > 0;
        const size_t held = checkpoints_reserved(store);
        frames->cap = record->budget > held ? record->budget - held : 1;
        if (!has_frames && store->capacity == 1) frames->cap = 0;
        const pb_status status = sim_substep(record->sim, values, frames, traits, frame, error);
        if (!frames->is_full) return status;
        if (*frame) sim_recall(record->sim, *frame, values->of[PB_STATE]);
        window_give_up(record);
        if (!has_frames && !checkpoints_shrink(store)) return error_no_memory(error);
    }
}

// Runs the substep at the window's end, and adds its frame.
static pb_status window_extend(run_record *record, const field_values *values, pb_error *error)
{
    frame_window *window = &record->window;
    substep_frame *frame;
    size_t taken;
    TRY(substep_within_budget(record, values, &frame, &taken, error));
    if (arena_taken(&window->memory) - taken > record->largest_frame)
        record->largest_frame = arena_taken(&window->memory) - taken;
    frame->previous = window->last;
    window->last = frame;
    window->end++;
    settle_memory(record);
    return PB_OK;
}

static pb_status push_checkpoint(run_record *record, long position, long window,
                                 const double *state, pb_error *error)
{
    if (!checkpoints_push(&record->checkpoints, position, window, state,
                          budget_checkpoints(record)))
        return error_no_memory(error);
    settle_memory(record);
    return PB_OK;
}

static pb_status start_segment(run_record *record, pb_error *error)
{
    checkpoint_store *store = &record->checkpoints;
    if (store->count && store->count >= budget_forward_checkpoints(record)) {
        if (budget_knows_horizon(record)) return PB_OK; // the binomial rule has used them all
        checkpoints_thin(store);
        record->spacing *= 2;
        if (store->count >= budget_forward_checkpoints(record)) return PB_OK;
    }
    if (!record->keeps_all) window_restart(&record->window, record->length);
    return push_checkpoint(record, record->length, 1, record->sim->values.of[PB_STATE], error);
}

static pb_status record_substep(run_record *record, pb_error *error)
{
    const bool starts_segment = record->length >= record->next_checkpoint;
    const size_t largest_frame = record->largest_frame;
    if (starts_segment) TRY(start_segment(record, error));
    frame_window *window = &record->window;
    if (window->end != record->length) window_restart(window, record->length);
    if (window->end > window->first && !budget_has_room(record)) window_give_up(record);
    TRY(window_extend(record, &record->sim->values, error));
    record->length++;
    if (!starts_segment && record->largest_frame == largest_frame) return PB_OK;

    TRY(budget_check(record, error));
    checkpoint *last = checkpoints_last(&record->checkpoints);
    const long planned = last->window, passed = record->length - last->position;
    last->window = budget_window(record);
    record->next_checkpoint = last->position + budget_segment(record);
    // A frame that has grown may end its segment past the new window; the earlier ones are smaller.
    if (record->next_checkpoint < record->length && passed > last->window && passed <= planned)
        last->window = passed;
    if (record->length == 1 && !budget_may_keep_all(record)) record->keeps_all = false;
    return PB_OK;
}

static void take_back(run_record *record, long length)
{
    checkpoint_store *store = &record->checkpoints;
    if (length == 0) {
        record_clear(record);
        return;
    }
    store->count = checkpoints_find(store, length - 1) + 1;
    record->length = length;
    if (record->next_checkpoint > length &&
        checkpoints_last(store)->position + budget_segment(record) <= length)
        record->next_checkpoint = length;
    frame_window *window = &record->window;
    if (window->first >= length || window->memory.failed) {
        record->keeps_all = false;
        window_restart(window, length);
    }
    for (; window->end > length; window->end--) window->last = window->last->previous;
    window->cursor = NULL;
}

pb_status record_step(run_record *record, pb_error *error)
{
    const pb_sim *sim = record->sim;
    const int substeps = sim->model->scene.substeps;
    const long length = record->length;
    const size_t largest_frame = record->largest_frame;
    if (!input_log_write(&record->inputs, length / substeps, sim->values.of[PB_INPUT]))
        return error_no_memory(error);
    pb_status status = PB_OK;
    for (int k = 0; k < substeps && status == PB_OK; k++) status = record_substep(record, error);
    if (status == PB_OK) return PB_OK;
    record->largest_frame = largest_frame; // or a second try would pass the budget unchecked
    take_back(record, length);
    return status;
}

// Runs `replayed` from one position to another. The window ends with the last frame, and holds
// those before it only if `keeps_frames`.
static pb_status replay(run_record *record, long from, long to, bool keeps_frames, pb_error *error)
{
    for (long position = from; position < to; position++) {
        if (position == from || !keeps_frames) window_restart(&record->window, position);
        field_values values = record_values(record, position / record->sim->model->scene.substeps);
        values.of[PB_STATE] = record->replayed;
        TRY(window_extend(record, &values, error));
        record->recomputed++;
    }
    return PB_OK;
}

static pb_status recompute(run_record *record, long end, pb_error *error)
{
    checkpoint_store *store = &record->checkpoints;
    const long index = checkpoints_find(store, end - 1);
    const long window = checkpoint_at(store, index)->window;
    long position = checkpoint_at(store, index)->position;
    numbers_copy(record->replayed, checkpoint_at(store, index)->state, store->state_length);
    record->keeps_all = false;

    while (end - position > window) {
        // Later checkpoints have been passed, and make room for those between here and the end.
        store->count = checkpoints_find(store, position) + 1;
        record->next_checkpoint = record->length;
        const long free_count = budget_checkpoints(record) - store->count;
        const long windows = (end - position + window - 1) / window;
        const long next = position + window * binomial_advance(windows, free_count + 1);
        TRY(replay(record, position, next, false, error));
        position = next;
        if (free_count > 0 && end - position > window)
            TRY(push_checkpoint(record, position, window, record->replayed, error));
    }
    return replay(record, position, end, true, error);
}

// The adjoint reads a frame's arrays in an order that the processor cannot foresee, and a long
// tape has left the cache. Within a chunk, the frame before this one ends where this one starts.
static void prefetch_previous(const run_record *record, const substep_frame *frame)
{
    enum { CACHE_LINE = 64, MOST_PREFETCHED = 128 << 10 };
    const uintptr_t bytes = (uintptr_t)frame - (uintptr_t)frame->previous;
    if (bytes > record->largest_frame || bytes > MOST_PREFETCHED) return;
    for (size_t at = 0; at < bytes; at += CACHE_LINE)
        __builtin_prefetch((const char *)frame->previous + at, 0, 2);
}

pb_status record_fetch(run_record *record, long position, const substep_frame **frame,
                       pb_error *error)
{
    frame_window *window = &record->window;
    if (position < window->first || position >= window->end)
        TRY(recompute(record, position + 1, error));
    if (!window->cursor || window->cursor_position < position) {
        window->cursor = window->last;
        window->cursor_position = window->end - 1;
    }
    for (; window->cursor_position > position; window->cursor_position--)
        window->cursor = window->cursor->previous;
    *frame = window->cursor;
    prefetch_previous(record, *frame);
    return PB_OK;
}

pb_status record_state(run_record *record, long position, double **state, pb_error *error)
{
    const substep_frame *frame;
    TRY(record_fetch(record, position, &frame, error));
    const pb_model *model = record->sim->model;
    *state = (double *)frame->start;
    if (model->copied_length == model->lengths[PB_STATE]) return PB_OK;
    *state = record->replayed;
    sim_recall(record->sim, frame, *state);
    return PB_OK;
}
