// A model as bytes: its sources, from which unpacking loads it again.
#include <stdlib.h>

#include "src/io/container.h"
#include "src/io/load.h"

#define FORMAT ((container_format){"pullback", 1, "packed model"})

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

static void put_sources(packer *to, const void *contents)
{
    const model_sources *sources = contents;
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

void *pb_model_pack(const pb_model *model, size_t *length, pb_error *error)
{
    if (check_handle(model, "model", error) != PB_OK ||
        check_handle(length, "place for the length", error) != PB_OK)
        return NULL;
    arena memory = {0};
    const model_sources *sources = sources_gather(&memory, model);
    const packer packed = sources ? container_pack(FORMAT, put_sources, sources) : (packer){0};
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

// The sources point into the packed bytes, all but their records.
static pb_status take_item(unpacker *from, arena *memory, model_sources *sources, pb_error *error)
{
    container_item item;
    TRY(container_take(FORMAT, from, &item, error));
    const uint64_t kind = item.kind;
    const file_text name = item.name, value = item.value;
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
        if (kind >= SOURCE_KIND_COUNT)
            return container_damaged(FORMAT, error, "an item is of no known kind");
        is_kept =
            sources_add(sources, memory, (source_record){(source_kind)kind, name.bytes, value});
    }
    return is_kept ? PB_OK : error_no_memory(error);
}

pb_model *pb_model_unpack(const void *bytes, size_t length, const pb_extension *const *extensions,
                          size_t extension_count, pb_error *error)
{
    unpacker from;
    if (container_open(FORMAT, bytes, length, &from, error) != PB_OK ||
        (extension_count && check_handle(extensions, "list of extensions", error) != PB_OK))
        return NULL;
    arena scratch = {0}, memory = {0};
    model_sources sources = {
        .path = "",
        .folder = "",
        .options = {.extensions = extensions, .extension_count = extension_count}};
    pb_status status = PB_OK;
    while (from.left && status == PB_OK) status = take_item(&from, &scratch, &sources, error);
    model_sources *copy = status == PB_OK ? sources_copy(&memory, &sources) : NULL;
    arena_free(&scratch);
    return status == PB_OK ? model_from_sources(&memory, copy, error) : NULL;
}
