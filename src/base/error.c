#include "src/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_write(pb_error *error, pb_status status, const char *format, ...)
{
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void error_prefix(pb_error *error, const char *format, ...)
{
    if (!error) return;
    char joined[2 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(joined, sizeof error->message, format, arguments);
    va_end(arguments);
    memcpy(joined + strlen(joined), error->message, strlen(error->message) + 1);
    joined[sizeof error->message - 1] = '\0';
    memcpy(error->message, joined, strlen(joined) + 1);
}

pb_status options_read(void *options, size_t size, const void *given, pb_error *error)
{
    memset(options, 0, size);
    if (!given) return PB_OK;
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < sizeof given_size)
        return error_set(error, PB_ERROR_ARGUMENT, "the options' `size` must be their sizeof");
    if (given_size > size)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the options' `size` is %zu, but this version knows only %zu bytes",
                         given_size, size);
    memcpy(options, given, given_size);
    return PB_OK;
}
