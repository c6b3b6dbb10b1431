#include "src/io/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

enum { FIRST_CAPACITY = 1 << 16, UTF8_GROWTH = 3 };

static int read_stream(arena *memory, FILE *stream, size_t capacity, file_text *contents)
{
    *contents = (file_text){0};
    for (;; capacity = capacity < LARGEST_FILE / 4 ? 4 * capacity : LARGEST_FILE + 1) {
        char *bytes = arena_take(memory, capacity + 1);
        if (!bytes) return ENOMEM;
        if (contents->length) memcpy(bytes, contents->bytes, contents->length);
        contents->bytes = bytes;
        contents->length += fread(bytes + contents->length, 1, capacity - contents->length, stream);
        bytes[contents->length] = '\0';
        if (ferror(stream)) return errno ? errno : EIO;
        if (contents->length < capacity) return 0;
        if (capacity > LARGEST_FILE) return EFBIG;
    }
}

// A file of known size is read at once, or refused unread.
static int read_file(arena *memory, const char *path, size_t largest, file_text *contents)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) return errno ? errno : EIO;
    struct stat facts;
    const bool is_regular = fstat(fileno(stream), &facts) == 0 && S_ISREG(facts.st_mode);
    const size_t size = is_regular ? (size_t)facts.st_size : 0;
    const int failure =
        size > largest ? EFBIG
                       : read_stream(memory, stream, size ? size + 1 : FIRST_CAPACITY, contents);
    (void)fclose(stream);
    return failure;
}

int text_read_file(arena *memory, const char *path, file_text *contents)
{
    return read_file(memory, path, LARGEST_FILE, contents);
}

int text_read_large_file(arena *memory, const char *path, file_text *contents)
{
    return read_file(memory, path, SIZE_MAX / 2, contents);
}

failure_reason text_failure_reason(int failure)
{
    failure_reason reason, buffer;
    if (failure == EFBIG)
        (void)snprintf(reason.text, sizeof reason.text, "it is larger than the limit of %d MiB",
                       LARGEST_FILE >> 20);
    else
        (void)snprintf(reason.text, sizeof reason.text, "%s",
                       strerror_r(failure, buffer.text, sizeof buffer.text));
    return reason;
}

// Leaves the contents as they were if they are not in that encoding.
static int convert(arena *memory, const char *encoding, file_text *contents)
{
    size_t unread = contents->length, room = UTF8_GROWTH * contents->length;
    char *converted = arena_take(memory, room + 1);
    if (!converted) return ENOMEM;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return errno == ENOMEM ? ENOMEM : EILSEQ;
    char *from = contents->bytes, *to = converted;
    const size_t result = iconv(converter, &from, &unread, &to, &room);
    (void)iconv_close(converter);
    if (result == (size_t)-1) return EILSEQ;
    *to = '\0';
    *contents = (file_text){converted, (size_t)(to - converted)};
    return 0;
}

static int convert_as_declared(arena *memory, file_text *contents)
{
    const char *end = strstr(contents->bytes, "?>");
    const char *declared = strstr(contents->bytes, "encoding");
    char name[32];
    if (!end || !declared || declared > end ||
        sscanf(declared, "encoding = %*1[\"']%31[-_A-Za-z0-9]", name) != 1 ||
        strncasecmp(name, "UTF", 3) == 0)
        return EILSEQ;
    return convert(memory, name, contents);
}

static int convert_any(arena *memory, file_text *contents)
{
    const unsigned char *start = (const unsigned char *)contents->bytes;
    if (contents->length >= 2) {
        if ((start[0] == 0xff && start[1] == 0xfe) || start[1] == 0)
            return convert(memory, "UTF-16LE", contents);
        if ((start[0] == 0xfe && start[1] == 0xff) || start[0] == 0)
            return convert(memory, "UTF-16BE", contents);
    }
    int failure = convert(memory, "UTF-8", contents);
    if (failure == EILSEQ) failure = convert_as_declared(memory, contents);
    if (failure == EILSEQ) failure = convert(memory, "WINDOWS-1252", contents);
    if (failure == EILSEQ) failure = convert(memory, "ISO-8859-1", contents);
    return failure;
}

int text_decode_xml(arena *memory, file_text *contents)
{
    static const char mark[] = "\xef\xbb\xbf";
    const int failure = convert_any(memory, contents);
    if (failure) return failure;
    if (strncmp(contents->bytes, mark, strlen(mark)) == 0)
        *contents = (file_text){contents->bytes + strlen(mark), contents->length - strlen(mark)};
    const size_t length = strlen(contents->bytes);
    if (length + 1 == contents->length && strchr(contents->bytes, '>'))
        contents->length = length; // a C string that was written with its zero
    return length == contents->length ? 0 : EILSEQ;
}
