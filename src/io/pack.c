// A model as bytes: its sources, from which unpacking loads it again.
//
// The header is MAGIC, the version, the whole length, and the CRC-32 of all that follows. Then come
// items to the end, each a kind, a name and a value. A name or value is its length, its bytes and a
// zero. Every number has 8 bytes, the lowest first.
#include <endian.h>
#include <stdint.h>
#include <stdlib.h>
#include <zlib.h>

#include "src/io/load.h"

#define MAGIC "pullback"

enum { VERSION = 1, NUMBER = 8, HEADER = 4 * NUMBER };

// The kinds of items after those of source_kind. A switch is on if its item is there.
enum {
    ITEM_PATH = 100,
    ITEM_FOLDER,
    ITEM_TEXT,
    ITEM_PACKAGE_PATH,
    ITEM_LENIENT,
    ITEM_FLOATING,
    ITEM_OVERRIDE
};

// Only counts while it has no bytes.
typedef struct {
    char *bytes;
    size_t length;
} packer;

static void put_bytes(packer *to, const void *bytes, size_t length)
{
    if (to->bytes) memcpy(to->bytes + to->length, bytes, length);
    to->length += length;
}

static void put_number(packer *to, uint64_t number)
{
    number = htole64(number);
    put_bytes(to, &number, NUMBER);
}

static void put_item(packer *to, int kind, const char *name, const char *value, size_t length)
{
    put_number(to, (uint64_t)kind);
    put_number(to, strlen(name));
    put_bytes(to, name, strlen(name) + 1);
    put_number(to, length);
    put_bytes(to, value, length + 1);
}

static void put_text(packer *to, int kind, const char *name, const char *text)
{
    if (text) put_item(to, kind, name, text, strlen(text));
}

// An asset that a path has led to is there already, as that path's file.
static bool is_repeated(const model_sources *sources, const source_record *asset)
{
    for (size_t i = 0; i < sources->count; i++) {
        const source_record *file = &sources->records[i];
        if (file->kind <= SOURCE_SPARE && texts_are_equal(file->value, asset->value) &&
            strstr(file->name, asset->name))
            return true;
    }
    return false;
}

static void put_sources(packer *to, const model_sources *sources)
{
    const pb_load_options *options = &sources->options;
    put_text(to, ITEM_PATH, "", sources->path);
    put_text(to, ITEM_FOLDER, "", sources->folder);
    put_text(to, ITEM_TEXT, "", options->text);
    put_text(to, ITEM_PACKAGE_PATH, "", options->package_path);
    put_text(to, ITEM_LENIENT, "", options->lenient ? "" : NULL);
    put_text(to, ITEM_FLOATING, "", options->floating ? "" : NULL);
    for (size_t i = 0; i < options->override_count; i++)
        put_text(to, ITEM_OVERRIDE, options->overrides[i].name, options->overrides[i].value);
    for (size_t i = 0; i < sources->count; i++) {
        const source_record *record = &sources->records[i];
        if (record->kind != SOURCE_ASSET || !is_repeated(sources, record))
            put_item(to, (int)record->kind, record->name, record->value.bytes,
                     record->value.length);
    }
}

static uint64_t checksum(const char *bytes, size_t length)
{
    return crc32_z(0, (const Bytef *)bytes + HEADER, length - HEADER);
}

static packer pack(const model_sources *sources)
{
    packer body = {NULL, HEADER};
    put_sources(&body, sources);
    body = (packer){malloc(body.length), HEADER};
    if (!body.bytes) return body;
    put_sources(&body, sources);
    packer header = {body.bytes, 0};
    put_bytes(&header, MAGIC, NUMBER);
    put_number(&header, VERSION);
    put_number(&header, body.length);
    put_number(&header, checksum(body.bytes, body.length));
    return body;
}

void *pb_model_pack(const pb_model *model, size_t *length, pb_error *error)
{
    if (check_handle(model, "model", error) != PB_OK ||
        check_handle(length, "place for the length", error) != PB_OK)
        return NULL;
    arena memory = {0};
    const model_sources *sources = sources_gather(&memory, model);
    const packer packed = sources ? pack(sources) : (packer){0};
    arena_free(&memory);
    if (packed.bytes)
        *length = packed.length;
    else
        (void)error_no_memory(error);
    return packed.bytes;
}

void pb_pack_free(void *bytes)
{
    free(bytes);
}

// ---- Unpacking

typedef struct {
    const char *next;
    size_t left;
    bool is_short;
} unpacker;

static uint64_t take_number(unpacker *from)
{
    uint64_t number;
    from->is_short |= from->left < NUMBER;
    if (from->is_short) return 0;
    memcpy(&number, from->next, NUMBER);
    from->next += NUMBER;
    from->left -= NUMBER;
    return le64toh(number);
}

static file_text take_bytes(unpacker *from)
{
    const uint64_t length = take_number(from);
    from->is_short |= length >= from->left || from->next[length] != '\0';
    if (from->is_short) return (file_text){0};
    const file_text taken = {(char *)from->next, length};
    from->next += length + 1;
    from->left -= length + 1;
    return taken;
}

static pb_status refuse(pb_error *error, const char *reason)
{
    return error_set(error, PB_ERROR_ARGUMENT, "the packed model is %s", reason);
}

static pb_status check_header(const char *bytes, size_t length, pb_error *error)
{
    if (length) TRY(check_handle(bytes, "packed model", error));
    if (length && memcmp(bytes, MAGIC, length < NUMBER ? length : NUMBER) != 0)
        return error_set(error, PB_ERROR_ARGUMENT, "these bytes are not a packed model");
    if (length < HEADER) return refuse(error, "truncated: it ends in its header");
    unpacker from = {bytes + NUMBER, HEADER - NUMBER, false};
    const uintmax_t version = take_number(&from), promised = take_number(&from);
    if (version != VERSION)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the packed model has version %ju, but this pullback reads version %d",
                         version, VERSION);
    if (length != promised)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "the packed model is %s: it has %zu bytes, not %ju",
                         length < promised ? "truncated" : "damaged", length, promised);
    if (take_number(&from) == checksum(bytes, length)) return PB_OK;
    return refuse(error, "damaged: its checksum is wrong");
}

// The sources point into the packed bytes, all but their records.
static pb_status take_item(unpacker *from, arena *memory, model_sources *sources, pb_error *error)
{
    const uint64_t kind = take_number(from);
    const file_text name = take_bytes(from), value = take_bytes(from);
    if (from->is_short) return refuse(error, "damaged: an item is cut short");
    bool is_kept = true;
    switch (kind) {
    case ITEM_PATH: sources->path = value.bytes; break;
    case ITEM_FOLDER: sources->folder = value.bytes; break;
    case ITEM_TEXT: sources->options.text = value.bytes; break;
    case ITEM_PACKAGE_PATH: sources->options.package_path = value.bytes; break;
    case ITEM_LENIENT: sources->options.lenient = true; break;
    case ITEM_FLOATING: sources->options.floating = true; break;
    case ITEM_OVERRIDE:
        is_kept =
            sources_add_overrides(sources, memory, &(pb_override){name.bytes, value.bytes}, 1);
        break;
    default:
        if (kind >= SOURCE_KIND_COUNT) return refuse(error, "damaged: an item is of no known kind");
        is_kept =
            sources_add(sources, memory, (source_record){(source_kind)kind, name.bytes, value});
    }
    return is_kept ? PB_OK : error_no_memory(error);
}

pb_model *pb_model_unpack(const void *bytes, size_t length, const pb_extension *const *extensions,
                          size_t extension_count, pb_error *error)
{
    if (check_header(bytes, length, error) != PB_OK ||
        (extension_count && check_handle(extensions, "list of extensions", error) != PB_OK))
        return NULL;
    arena scratch = {0}, memory = {0};
    model_sources sources = {
        .path = "",
        .folder = "",
        .options = {.extensions = extensions, .extension_count = extension_count}};
    unpacker from = {(const char *)bytes + HEADER, length - HEADER, false};
    pb_status status = PB_OK;
    while (from.left && status == PB_OK) status = take_item(&from, &scratch, &sources, error);
    model_sources *copy = status == PB_OK ? sources_copy(&memory, &sources) : NULL;
    arena_free(&scratch);
    return status == PB_OK ? model_from_sources(&memory, copy, error) : NULL;
}
