// Which numbers of a simulation a listener hears of, and as what change.
#ifndef ENGINE_WATCH_H
#define ENGINE_WATCH_H

#include "pullback/listener.h"
#include "src/engine/model.h"

// It lies within one field.
typedef struct {
    pb_role role;
    size_t first, length;
    unsigned changes;
} watched_run;

typedef struct {
    watched_run *runs;
    size_t count;
} watch_list;

pb_status watch_list_make(const pb_model *model, const pb_listener_options *options, arena *memory,
                          watch_list *list, pb_error *error);

#endif
