#include "src/io/sources.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "src/engine/model.h"
#include "src/io/path.h"

static const char *copy_text(arena *memory, const char *text)
{
    return text ? arena_copy(memory, text, strlen(text) + 1) : NULL;
}

static file_text copy_bytes(arena *memory, file_text given)
{
    const file_text copy = {arena_take(memory, given.length + 1), given.length};
    if (!copy.bytes) return copy;
    if (given.length) memcpy(copy.bytes, given.bytes, given.length);
    copy.bytes[copy.length] = '\0';
    return copy;
}

static file_text as_bytes(const char *text)
{
    return (file_text){(char *)text, strlen(text)};
}

const source_record *sources_find(const model_sources *sources, source_kind kind, const char *name)
{
    const name_entry *found = sources ? names_find(&sources->index[kind], name) : NULL;
    return found ? &sources->records[found->index] : NULL;
}

bool sources_add(model_sources *sources, arena *memory, source_record record)
{
    if (sources_find(sources, record.kind, record.name)) return true;
    record.name = copy_text(memory, record.name);
    record.value = copy_bytes(memory, record.value);
    source_record *records = arena_extend(memory, sources->records, sources->count, sizeof record);
    if (!record.name || !record.value.bytes || !records) return false;
    sources->records = records;
    const name_entry entry = {record.name, NULL, (int)sources->count};
    if (!names_add(&sources->index[record.kind], memory, entry)) return false;
    records[sources->count++] = record;
    return true;
}

bool sources_add_overrides(model_sources *sources, arena *memory, const pb_override *overrides,
                           size_t count)
{
    pb_load_options *options = &sources->options;
    pb_override *all = ARENA_ARRAY(memory, pb_override, options->override_count + count);
    if (!all) return false;
    for (size_t i = 0; i < options->override_count; i++) all[i] = options->overrides[i];
    for (size_t i = 0; i < count; i++)
        all[options->override_count++] = (pb_override){copy_text(memory, overrides[i].name),
                                                       copy_text(memory, overrides[i].value)};
    options->overrides = all;
    return !memory->failed;
}

// Without the leading "../" or "/", which say nothing about the end of a path.
static const char *asset_name(arena *memory, const char *given)
{
    const char *name = path_tidy(memory, given);
    while (name && strncmp(name, "../", 3) == 0) name += 3;
    return name ? name + (*name == '/') : NULL;
}

model_sources *sources_new(arena *memory, const char *path, const pb_load_options *options)
{
    model_sources *sources = ARENA_ZEROED(memory, model_sources, 1);
    if (!sources) return NULL;
    char folder[PATH_MAX];
    sources->folder = copy_text(memory, getcwd(folder, sizeof folder) ? folder : "");
    sources->path = copy_text(memory, path);
    sources->options = (pb_load_options){.size = sizeof *options,
                                         .lenient = options->lenient,
                                         .text = copy_text(memory, options->text),
                                         .floating = options->floating,
                                         .package_path = copy_text(memory, options->package_path)};
    if (!sources_add_overrides(sources, memory, options->overrides, options->override_count))
        return NULL;
    sources->options.extension_count = options->extension_count;
    sources->options.extensions =
        arena_copy(memory, (const void *)options->extensions,
                   sizeof(const pb_extension *) * options->extension_count);
    if (!sources->options.extensions) return NULL;
    for (size_t i = 0; i < options->asset_count; i++) {
        const pb_asset *asset = &options->assets[i];
        const source_record record = {
            SOURCE_ASSET, asset_name(memory, asset->name), {(char *)asset->bytes, asset->length}};
        if (!record.name || !sources_add(sources, memory, record)) return NULL;
    }
    return sources;
}

model_sources *sources_copy(arena *memory, const model_sources *earlier)
{
    model_sources *sources = sources_new(memory, earlier->path, &earlier->options);
    if (!sources) return NULL;
    sources->folder = copy_text(memory, earlier->folder);
    sources->is_copy = true;
    for (size_t i = 0; i < earlier->count; i++)
        if (!sources_add(sources, memory, earlier->records[i])) return NULL;
    return sources->folder ? sources : NULL;
}

const source_record *sources_asset(const model_sources *sources, arena *memory, const char *path)
{
    if (!sources || !sources->index[SOURCE_ASSET].count) return NULL;
    for (const char *end = path_tidy(memory, path); end; end = strchr(end, '/')) {
        end += *end == '/';
        const source_record *asset = sources_find(sources, SOURCE_ASSET, end);
        if (asset) return asset;
    }
    return NULL;
}

const char *sources_on_disk(const model_sources *sources, arena *memory, const char *path)
{
    if (*path == '/' || !*sources->folder) return path;
    return arena_format(memory, "%s/%s", sources->folder, path);
}

uint32_t sources_checksum(const pb_model *model)
{
    const model_sources *sources = model->sources;
    const char *text = sources->options.text ? sources->options.text : "";
    uLong checksum = crc32_z(0, (const Bytef *)text, strlen(text));
    for (size_t i = 0; i < sources->count; i++) {
        const source_record *file = &sources->records[i];
        if (file->kind == SOURCE_CONTENTS)
            checksum = crc32_z(checksum, (const Bytef *)file->value.bytes, file->value.length);
    }
    return (uint32_t)checksum;
}

int text_read_regular_file(arena *memory, const char *path, file_text *contents)
{
    return path_is_special(path) ? EINVAL : text_read_file(memory, path, contents);
}

const char *source_found_path(arena *memory, const source_record *record)
{
    if (record->kind == SOURCE_CONTENTS) return record->name;
    if (!record->value.length) return NULL;
    if (record->kind != SOURCE_SEARCH) return record->kind == SOURCE_IDENTITY ? record->name : NULL;
    const char *file = arena_format(memory, "%.*s", (int)strcspn(record->name, "\n"), record->name);
    return path_beside(memory, file, record->value.bytes);
}

static bool add_spare(model_sources *sources, arena *memory, const char *path)
{
    if (sources_find(sources, SOURCE_CONTENTS, path) || sources_find(sources, SOURCE_SPARE, path))
        return true;
    arena scratch = {0};
    const source_record *asset = sources_asset(sources, &scratch, path);
    const char *reached = sources_on_disk(sources, &scratch, path);
    source_record spare = {SOURCE_SPARE, path, asset ? asset->value : (file_text){0}};
    const bool is_there =
        asset || (reached && text_read_regular_file(&scratch, reached, &spare.value) == 0);
    const bool is_done = !scratch.failed && (!is_there || sources_add(sources, memory, spare));
    arena_free(&scratch);
    return is_done;
}

model_sources *sources_gather(arena *memory, const pb_model *model)
{
    model_sources *sources = sources_copy(memory, model->sources);
    for (size_t i = 0; sources && i < model->sources->count; i++) {
        const char *path = source_found_path(memory, &model->sources->records[i]);
        if (memory->failed || (path && !add_spare(sources, memory, path))) return NULL;
    }
    return sources;
}

static const char *reach(const load_report *report, arena *memory, const char *path)
{
    const model_sources *sources = report->sources;
    const bool is_late = sources && (sources->is_copy || sources->is_closed);
    return is_late ? sources_on_disk(sources, memory, path) : path;
}

bool source_keep(load_report *report, source_record record)
{
    model_sources *sources = report->sources;
    return !sources || sources->is_closed || sources_add(sources, report->memory, record);
}

int source_read(load_report *report, arena *memory, const char *path, file_text *contents)
{
    const source_record *known = sources_find(report->sources, SOURCE_CONTENTS, path);
    if (!known) known = sources_find(report->sources, SOURCE_SPARE, path);
    if (!known) known = sources_asset(report->sources, memory, path);
    if (known) {
        *contents = copy_bytes(memory, known->value);
        if (!contents->bytes) return ENOMEM;
    } else {
        const char *reached = reach(report, memory, path);
        const int failure = reached ? text_read_file(memory, reached, contents) : ENOMEM;
        if (failure) return failure;
    }
    return source_keep(report, (source_record){SOURCE_CONTENTS, path, *contents}) ? 0 : ENOMEM;
}

int source_read_main(load_report *report, arena *memory, const char *path, const char *text,
                     file_text *contents)
{
    if (!text) return source_read(report, memory, path, contents);
    *contents = copy_bytes(memory, as_bytes(text));
    return contents->bytes ? 0 : ENOMEM;
}

static const char *ask_identity(load_report *report, const char *path)
{
    const source_record *asset = sources_asset(report->sources, report->memory, path);
    if (asset) return arena_format(report->memory, "asset %s", asset->name);
    const char *reached = reach(report, report->memory, path);
    struct stat facts;
    if (!reached || stat(reached, &facts) != 0) return "";
    return arena_format(report->memory, "%ju:%ju", (uintmax_t)facts.st_dev,
                        (uintmax_t)facts.st_ino);
}

const char *source_identity(load_report *report, const char *path)
{
    const source_record *known = sources_find(report->sources, SOURCE_IDENTITY, path);
    const char *identity = known ? known->value.bytes : ask_identity(report, path);
    if (!identity ||
        !source_keep(report, (source_record){SOURCE_IDENTITY, path, as_bytes(identity)}))
        return NULL;
    return *identity ? identity : NULL;
}

bool sources_are_one_file(load_report *report, const char *first, const char *second)
{
    const char *one = source_identity(report, first), *other = source_identity(report, second);
    return one && other && strcmp(one, other) == 0;
}

load_report sources_late_report(const pb_model *model, arena *memory, pb_error *error)
{
    return (load_report){.memory = memory, .error = error, .sources = model->sources};
}
