#include "src/io/container.h"

#include <endian.h>
#include <stdlib.h>
#include <zlib.h>

enum { NUMBER = 8, HEADER = 4 * NUMBER };

static void put_bytes(packer *to, const void *bytes, size_t length)
{
    if (to->bytes && length) memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
}

// Between the machine's order of bytes and the format's, either way.
static void copy_numbers(char *to, const char *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t number;
        memcpy(&number, from + NUMBER * i, NUMBER);
        number = htole64(number);
        memcpy(to + NUMBER * i, &number, NUMBER);
    }
}

void put_numbers(packer *to, const void *numbers, size_t count)
{
    if (to->bytes) copy_numbers(to->bytes + to->length, numbers, count);
    to->length += NUMBER * count;
}

static void begin_item(packer *to, int kind, const char *name, size_t length)
{
    put_numbers(to, (uint64_t[]){(uint64_t)kind, strlen(name)}, 2);
    put_bytes(to, name, strlen(name) + 1);
    put_numbers(to, &(uint64_t){length}, 1);
}

void begin_numbers(packer *to, int kind, const char *name, size_t count)
{
    begin_item(to, kind, name, NUMBER * count);
}

void end_numbers(packer *to)
{
    put_bytes(to, "", 1);
}

void put_item(packer *to, int kind, const char *name, const void *value, size_t length)
{
    begin_item(to, kind, name, length);
    put_bytes(to, value, length);
    put_bytes(to, "", 1);
}

static uint64_t checksum(const char *bytes, size_t length)
{
    return crc32_z(0, (const Bytef *)bytes + HEADER, length - HEADER);
}

packer container_pack(container_format format, void (*put)(packer *to, const void *contents),
                      const void *contents)
{
    packer body = {NULL, HEADER};
    put(&body, contents);
    body = (packer){malloc(body.length), HEADER};
    if (!body.bytes) return body;
    put(&body, contents);
    packer header = {body.bytes, 0};
    put_bytes(&header, format.magic, NUMBER);
    put_numbers(
        &header,
        (uint64_t[]){(uint64_t)format.version, body.length, checksum(body.bytes, body.length)}, 3);
    return body;
}

const char *take_numbers(const char *bytes, void *numbers, size_t count)
{
    copy_numbers(numbers, bytes, count);
    return bytes + NUMBER * count;
}

pb_status container_open(container_format format, const char *bytes, size_t length, unpacker *from,
                         pb_error *error)
{
    if (length) TRY(check_handle(bytes, format.noun, error));
    if (length && memcmp(bytes, format.magic, length < NUMBER ? length : NUMBER) != 0)
        return error_set(error, PB_ERROR_ARGUMENT, "these bytes are not a %s", format.noun);
    if (length < HEADER)
        return error_set(error, PB_ERROR_ARGUMENT, "the %s is truncated: it ends in its header",
                         format.noun);
    uint64_t header[3];
    *from = (unpacker){take_numbers(bytes + NUMBER, header, 3), length - HEADER};
    const uintmax_t version = header[0], promised = header[1];
    if (version != (uintmax_t)format.version)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the %s has version %ju, but this pullback reads version %d%s",
                         format.noun, version, format.version,
                         version ? ": it is from a newer one" : "");
    if (length != promised)
        return error_set(error, PB_ERROR_ARGUMENT, "the %s is %s: it has %zu bytes, not %ju",
                         format.noun, length < promised ? "truncated" : "damaged", length,
                         promised);
    if (header[2] == checksum(bytes, length)) return PB_OK;
    return container_damaged(format, error, "its checksum is wrong");
}

static bool take_number(unpacker *from, uint64_t *number)
{
    if (from->left < NUMBER) return false;
    *from = (unpacker){take_numbers(from->next, number, 1), from->left - NUMBER};
    return true;
}

static bool take_bytes(unpacker *from, file_text *taken)
{
    uint64_t length;
    if (!take_number(from, &length) || length >= from->left || from->next[length] != '\0')
        return false;
    *taken = (file_text){(char *)from->next, length};
    *from = (unpacker){from->next + length + 1, from->left - length - 1};
    return true;
}

pb_status container_take(container_format format, unpacker *from, container_item *item,
                         pb_error *error)
{
    if (take_number(from, &item->kind) && take_bytes(from, &item->name) &&
        take_bytes(from, &item->value))
        return PB_OK;
    return container_damaged(format, error, "an item is cut short");
}
