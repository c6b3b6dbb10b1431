#include "src/io/text_stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    char **bytes;
    size_t *length, capacity;
} growing_text;

static ssize_t append(void *context, const char *bytes, size_t count)
{
    growing_text *text = context;
    const size_t length = *text->length + count;
    if (length >= text->capacity) {
        char *grown = realloc(*text->bytes, 2 * length + 1);
        if (!grown) return 0;
        *text->bytes = grown;
        text->capacity = 2 * length + 1;
    }
    memcpy(*text->bytes + *text->length, bytes, count);
    (*text->bytes)[length] = '\0';
    *text->length = length;
    return (ssize_t)count;
}

static int release(void *context)
{
    free(context);
    return 0;
}

FILE *text_stream_open(char **bytes, size_t *length)
{
    *bytes = NULL;
    *length = 0;
    growing_text *text = malloc(sizeof *text);
    if (!text) return NULL;
    *text = (growing_text){bytes, length, 0};
    FILE *stream =
        fopencookie(text, "w", (cookie_io_functions_t){.write = append, .close = release});
    if (!stream) free(text);
    return stream;
}
