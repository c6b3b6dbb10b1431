// The inputs of every recorded step. A field is stored again only at the steps where it changes.
#ifndef ADJOINT_TAPE_INPUTS_H
#define ADJOINT_TAPE_INPUTS_H

#include "src/engine/model.h"

typedef struct {
    const declared_field *source;
    double *changes; // each is its step, then the field's values
    long count, capacity;
    long shown; // the change that the log's `current` holds, or -1
} input_history;

typedef struct {
    input_history *histories;
    int history_count;
    double *current; // a whole input buffer, as at the step last sought
} input_log;

// Returns false if there is no memory, here and below.
bool input_log_init(input_log *log, const pb_model *model, arena *memory);

// Steps are written in order. Writing a step again replaces it.
bool input_log_write(input_log *log, long step, const double *inputs);

// Brings `current` to a step that was written. It costs little when the last one was near.
void input_log_seek(input_log *log, long step);

size_t input_log_bytes(const input_log *log);
void input_log_clear(input_log *log);
void input_log_free(input_log *log);

#endif
