#include "adjoint/tape/inputs.h"

#include <stdlib.h>

static size_t change_length(const input_history *history)
{
    return 1 + history->source->info.length;
}

static double *change_at(const input_history *history, long index)
{
    return history->changes + change_length(history) * (size_t)index;
}

bool input_log_init(input_log *log, const pb_model *model, arena *memory)
{
    *log = (input_log){ARENA_ARRAY(memory, input_history, model->field_count), 0,
                       ARENA_ZEROED(memory, double, model->lengths[PB_INPUT])};
    if (memory->failed) return false;
    for (int i = 0; i < model->field_count; i++)
        if (model->fields[i].info.role == PB_INPUT && model->fields[i].info.length)
            log->histories[log->history_count++] = (input_history){&model->fields[i], .shown = -1};
    return true;
}

static bool history_write(input_history *history, long step, const double *values)
{
    const size_t bytes = sizeof *values * history->source->info.length;
    if (history->count && *change_at(history, history->count - 1) == (double)step) {
        history->count--;
        history->shown = -1;
    }
    if (history->count && memcmp(change_at(history, history->count - 1) + 1, values, bytes) == 0)
        return true;
    if (history->count == history->capacity) {
        const long capacity = history->capacity + history->capacity / 2 + 1;
        double *moved =
            realloc(history->changes, sizeof *moved * change_length(history) * (size_t)capacity);
        if (!moved) return false;
        history->changes = moved;
        history->capacity = capacity;
    }
    double *change = change_at(history, history->count++);
    *change = (double)step;
    memcpy(change + 1, values, bytes);
    return true;
}

bool input_log_write(input_log *log, long step, const double *inputs)
{
    for (int i = 0; i < log->history_count; i++)
        if (!history_write(&log->histories[i], step, inputs + log->histories[i].source->offset))
            return false;
    return true;
}

void input_log_seek(input_log *log, long step)
{
    for (int i = 0; i < log->history_count; i++) {
        input_history *history = &log->histories[i];
        long index = history->shown < 0 ? history->count - 1 : history->shown;
        while (*change_at(history, index) > (double)step) index--;
        while (index + 1 < history->count && *change_at(history, index + 1) <= (double)step)
            index++;
        if (index != history->shown)
            numbers_copy(log->current + history->source->offset, change_at(history, index) + 1,
                         history->source->info.length);
        history->shown = index;
    }
}

size_t input_log_bytes(const input_log *log)
{
    size_t length = 0;
    for (int i = 0; i < log->history_count; i++)
        length += change_length(&log->histories[i]) * (size_t)log->histories[i].count;
    return sizeof(double) * length;
}

void input_log_clear(input_log *log)
{
    for (int i = 0; i < log->history_count; i++) {
        log->histories[i].count = 0;
        log->histories[i].shown = -1;
    }
}

void input_log_free(input_log *log)
{
    for (int i = 0; i < log->history_count; i++) free(log->histories[i].changes);
}
