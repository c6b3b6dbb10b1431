#include "src/io/npy.h"

#include <stdint.h>
#include <stdio.h>

#include "src/io/utf8.h"

// The magic word, the version, and the length of the rest as 16 little-endian bits.
static const unsigned char preamble[] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_SIZE - 10,
                                         0};

void npy_header(char header[NPY_HEADER_SIZE], const char *type, const size_t *shape, int rank)
{
    const char order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<';
    memcpy(header, preamble, sizeof preamble);
    size_t used = sizeof preamble;
    used +=
        (size_t)snprintf(header + used, NPY_HEADER_SIZE - used,
                         "{'descr': '%c%.24s', 'fortran_order': False, 'shape': (", order, type);
    for (int axis = 0; axis < rank; axis++)
        used += (size_t)snprintf(header + used, NPY_HEADER_SIZE - used, "%zu,", shape[axis]);
    header[used++] = ')';
    header[used++] = '}';
    memset(header + used, ' ', NPY_HEADER_SIZE - used);
    header[NPY_HEADER_SIZE - 1] = '\n';
}

static npy_file zeroed_file(arena *memory, const char *type, size_t item_size, size_t count,
                            int rank)
{
    const size_t size = NPY_HEADER_SIZE + item_size * count;
    char *bytes = ARENA_ZEROED(memory, char, size);
    if (bytes) npy_header(bytes, type, &count, rank);
    return (npy_file){bytes, size};
}

npy_file npy_integer(arena *memory, long value)
{
    const int64_t stored = value;
    const npy_file file = zeroed_file(memory, "i8", sizeof stored, 1, 0);
    if (file.bytes) memcpy(file.bytes + NPY_HEADER_SIZE, &stored, sizeof stored);
    return file;
}

static size_t longest_text(const char *const *texts, size_t count)
{
    size_t longest = 1;
    for (size_t i = 0; i < count; i++) {
        size_t length = 0;
        for (const char *next = texts[i]; *next; length++) (void)utf8_next(&next);
        if (length > longest) longest = length;
    }
    return longest;
}

npy_file npy_texts(arena *memory, const char *const *texts, size_t count, int rank)
{
    const size_t width = longest_text(texts, count), item_size = width * sizeof(uint32_t);
    char type[24];
    (void)snprintf(type, sizeof type, "U%zu", width);
    const npy_file file = zeroed_file(memory, type, item_size, count, rank);
    for (size_t i = 0; i < count && file.bytes; i++) {
        char *item = file.bytes + NPY_HEADER_SIZE + i * item_size;
        for (const char *next = texts[i]; *next; item += sizeof(uint32_t)) {
            const uint32_t code = utf8_next(&next);
            memcpy(item, &code, sizeof code);
        }
    }
    return file;
}
