// Filling in a pb_error, which may be NULL everywhere.
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "pullback/common.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

void error_write(pb_error *error, pb_status status, const char *format, ...) PRINTF_LIKE(3);

// Writes the error and gives `status`. A macro, so that analysers see what is returned.
#define error_set(error, status, ...) (error_write(error, status, __VA_ARGS__), (status))
#define NO_MEMORY_MESSAGE "out of memory"
#define error_no_memory(error) error_set(error, PB_ERROR_MEMORY, NO_MEMORY_MESSAGE)

// Puts context, such as "step 3: ", before the message.
void error_prefix(pb_error *error, const char *format, ...) PRINTF_LIKE(2);

// Returns from the calling function if `call` fails.
#define TRY(call)                                   \
    do {                                            \
        const pb_status try_status = (call);        \
        if (try_status != PB_OK) return try_status; \
    } while (0)

// For the calls that make one object from another, so that an unchecked failure stays an error.
static inline pb_status check_handle(const void *handle, const char *what, pb_error *error)
{
    return handle ? PB_OK : error_set(error, PB_ERROR_ARGUMENT, "the %s is NULL", what);
}

// Copies a caller's option struct, which may be NULL or from an older header, into `options`,
// which has `size` bytes. What the caller's struct lacks is zero.
pb_status options_read(void *options, size_t size, const void *given, pb_error *error);

#endif
