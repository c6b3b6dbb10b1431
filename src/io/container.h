// The frame of our binary formats: named items under a version and a checksum.
//
// The header is eight letters, the version, the whole length, and the CRC-32 of all that follows.
// Then come items to the end, each a kind, a name and a value. A name or value is its length, its
// bytes and a zero. Every number has 8 bytes, the lowest first.
#ifndef IO_CONTAINER_H
#define IO_CONTAINER_H

#include <stdint.h>

#include "src/io/text.h"

typedef struct {
    const char *magic;
    int version;
    const char *noun; // for messages, as in "snapshot"
} container_format;

// Only counts while it has no bytes.
typedef struct {
    char *bytes;
    size_t length;
} packer;

void put_item(packer *to, int kind, const char *name, const void *value, size_t length);

// An item in three parts, whose value is `count` numbers. Doubles go as their bits.
void begin_numbers(packer *to, int kind, const char *name, size_t count);
void put_numbers(packer *to, const void *numbers, size_t count);
void end_numbers(packer *to);

// Calls `put` to count, and again to write. Free the bytes, which are NULL if there is no memory.
packer container_pack(container_format format, void (*put)(packer *to, const void *contents),
                      const void *contents);

typedef struct {
    const char *next;
    size_t left;
} unpacker;

// The name and the value point into the container.
typedef struct {
    uint64_t kind;
    file_text name, value;
} container_item;

// These fail with PB_ERROR_ARGUMENT, and the reason.
pb_status container_open(container_format format, const char *bytes, size_t length, unpacker *from,
                         pb_error *error);
pb_status container_take(container_format format, unpacker *from, container_item *item,
                         pb_error *error);

#define container_damaged(format, error, reason) \
    error_set(error, PB_ERROR_ARGUMENT, "the %s is damaged: %s", (format).noun, reason)

// Returns where the numbers end.
const char *take_numbers(const char *bytes, void *numbers, size_t count);

#endif
