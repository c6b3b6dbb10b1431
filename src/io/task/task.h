// A task of pb_optimize as it is written, before it meets its scene. Each part has a place, which
// starts its messages.
#ifndef IO_TASK_TASK_H
#define IO_TASK_TASK_H

#include "pullback/optimize.h"
#include "src/base/arena.h"

#define METHOD_WORDS "lbfgs adam ilqr" // from PB_METHOD_LBFGS on

typedef struct {
    pb_setting given;
    const char *place;
    bool is_callers; // it comes after the variables' guesses
} task_setting;

typedef struct {
    pb_variable given;
    const char *place;
} task_variable;

typedef struct {
    pb_cost given;
    const char *place;
} task_cost;

typedef struct {
    const char *name;  // NULL with no file
    const char *scene; // its path, or NULL
    pb_load_options load;
    pb_optimize_options options; // whose lists are not read

    // NULL where the file has no such part, or the caller has replaced it.
    const char *place, *scene_place, *keyframe_place, *horizon_place, *search_place;

    task_setting *settings;
    task_variable *variables;
    task_cost *costs;
    size_t setting_count, variable_count, cost_count;
} task_description;

pb_status task_read(arena *memory, const char *path, task_description *task, pb_error *error);

// Lays the caller's options over a task, which may be zeroed. It keeps their pointers.
pb_status task_add_options(arena *memory, const pb_optimize_options *options,
                           task_description *task, pb_error *error);

// Puts a place, which may be NULL, before the message of a failure.
static inline pb_status task_blame(const char *place, pb_status status, pb_error *error)
{
    if (status != PB_OK && place) error_prefix(error, "%s: ", place);
    return status;
}

// Appends to a list of the task, or returns from the calling function.
#define TASK_APPEND(memory, list, count, item, error)                   \
    do {                                                                \
        (list) = arena_extend(memory, list, count, sizeof(item));       \
        if (!(list) || (memory)->failed) return error_no_memory(error); \
        (list)[(count)++] = (item);                                     \
    } while (0)

#endif
