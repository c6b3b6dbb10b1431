#include "src/io/save/save.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "src/engine/model.h"
#include "src/io/mjcf/extension.h"
#include "src/io/path.h"
#include "src/io/staged_file.h"
#include "src/io/text_stream.h"

typedef struct {
    arena memory;
    const pb_model *model;
    const char *path; // as the caller gave it
    pb_error *error;
    original_scene original;
    const char *name; // for the saved scene, where the original does not give it; or NULL
    staged_file file;
    const char *place; // the path, through a folder that is absolute and has no links
    char *opening;     // of the saved scene; from malloc
    pb_model *base;    // what that opening loads
    file_mirror mirror;
} saving;

static bool only_adjusts(const xml_element *root)
{
    XML_EACH_CHILD (section, root)
        if (word_index("extends set override", section->tag, false) < 0) return false;
    return extension_find(root) != NULL;
}

// The root's <override> sections come before the caller's overrides.
static pb_status take_overrides(arena *memory, const xml_element *root, pb_load_options *options,
                                pb_error *error)
{
    size_t count = 0;
    XML_EACH_CHILD (section, root) count += (size_t)section->attribute_count;
    pb_override *all = ARENA_ARRAY(memory, pb_override, count + options->override_count);
    if (!all) return error_no_memory(error);
    count = 0;
    XML_EACH_CHILD (section, root)
        for (int i = 0; i < section->attribute_count && xml_is(section, "override"); i++)
            all[count++] = (pb_override){section->attributes[i].name, section->attributes[i].value};
    for (size_t i = 0; i < options->override_count; i++) all[count++] = options->overrides[i];
    options->overrides = all;
    options->override_count = count;
    return PB_OK;
}

// A scene that only adjusts another is passed by, so that saved scenes form no chain.
static pb_status find_original(saving *job)
{
    const model_sources *sources = job->model->sources;
    job->original = (original_scene){sources->path, sources->options, NULL};
    load_report report = sources_late_report(job->model, &job->memory, job->error);
    file_text contents;
    xml_element *root;
    if (source_read_main(&report, &job->memory, sources->path, sources->options.text, &contents))
        return error_no_memory(job->error);
    TRY(xml_parse(&job->memory, &report, sources->path, contents, 0, &root));
    if (sources->options.text) job->name = pb_model_name(job->model);
    if (!only_adjusts(root)) return PB_OK;
    job->original.replaced = sources->path;
    TRY(extension_read(&report, root->first_child, &job->original.path, &job->original.options));
    job->name = xml_value(root, "model");
    return take_overrides(&job->memory, root, &job->original.options, job->error);
}

static pb_status refuse_needed_file(saving *job)
{
    const model_sources *sources = job->model->sources;
    load_report disk = {.memory = &job->memory};
    const char *target = source_identity(&disk, job->path), *replaced = job->original.replaced;
    for (size_t i = 0; target && i < sources->count; i++) {
        const char *found = source_found_path(&job->memory, &sources->records[i]);
        if (!found || (replaced && strcmp(found, replaced) == 0)) continue;
        const char *path = sources_on_disk(sources, &job->memory, found);
        const char *identity = path ? source_identity(&disk, path) : NULL;
        if (identity && strcmp(identity, target) == 0)
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "%s: the model was loaded from this file, and the saved scene needs "
                             "it: choose another path",
                             job->path);
    }
    return job->memory.failed ? error_no_memory(job->error) : PB_OK;
}

static pb_status open_target(saving *job)
{
    TRY(check_handle(job->model, "model", job->error));
    TRY(check_handle(job->path, "path", job->error));
    TRY(find_original(job));
    TRY(refuse_needed_file(job));
    return staged_file_open(&job->file, job->path, job->error);
}

pb_status save_check_path(const pb_model *model, const char *path, pb_error *error)
{
    saving job = {.model = model, .path = path, .error = error};
    const pb_status status = open_target(&job);
    if (status == PB_OK) staged_file_discard(&job.file);
    arena_free(&job.memory);
    return status;
}

// ---- Finding the original from the saved scene

// A link at the end of a path stays, since what a file names is looked for beside the link.
static const char *resolve_folder(arena *memory, const char *path)
{
    char folder[PATH_MAX];
    const char *given = path_beside(memory, path, ".");
    if (!given || !realpath(given, folder)) return NULL;
    const char *slash = strrchr(path, '/');
    return arena_format(memory, "%s/%s", folder[1] ? folder : "", slash ? slash + 1 : path);
}

// NULL if the path's folder is gone.
static const char *seen_from_target(saving *job, const char *path)
{
    path = sources_on_disk(job->model->sources, &job->memory, path);
    return path_relative(&job->memory, job->place, resolve_folder(&job->memory, path));
}

static const char *folders_from_target(saving *job, const char *list)
{
    const char *seen = "";
    while (list && seen && *(list += strspn(list, ":"))) {
        const int length = (int)strcspn(list, ":");
        const char *inside = arena_format(&job->memory, "%.*s/.", length, list);
        const char *folder = inside ? path_tidy(&job->memory, seen_from_target(job, inside)) : NULL;
        if (folder)
            seen = arena_format(&job->memory, "%s%s%s", seen, *seen ? ":" : "",
                                *folder ? folder : ".");
        list += length;
    }
    return seen;
}

static bool was_read(const model_sources *sources, file_text contents)
{
    const char *text = sources->options.text;
    if (text && texts_are_equal(contents, (file_text){(char *)text, strlen(text)})) return true;
    for (size_t i = 0; i < sources->count; i++)
        if (sources->records[i].kind == SOURCE_CONTENTS &&
            texts_are_equal(contents, sources->records[i].value))
            return true;
    return false;
}

static pb_status check_same_scene(const pb_model *model, const pb_model *base, pb_error *error)
{
    for (size_t i = 0; i < base->sources->count; i++) {
        const source_record *record = &base->sources->records[i];
        if (record->kind == SOURCE_CONTENTS && !was_read(model->sources, record->value))
            return error_set(error, PB_ERROR_FILE, "%s has changed", record->name);
    }
    if (memcmp(base->lengths, model->lengths, sizeof base->lengths) == 0) return PB_OK;
    return error_set(error, PB_ERROR_FILE, "its files have changed");
}

// Loads what the saved scene would be with no <set>, which must be the model's own scene.
static pb_status load_base(saving *job, original_scene original, pb_error *error)
{
    original.path = seen_from_target(job, original.path);
    original.options.package_path = folders_from_target(job, original.options.package_path);
    if (job->memory.failed) return error_no_memory(error);
    if (!original.path) return error_set(error, PB_ERROR_FILE, "its folder is gone");
    free(job->opening);
    job->opening = NULL;
    size_t length;
    FILE *stream = text_stream_open(&job->opening, &length);
    if (!stream) return error_no_memory(error);
    write_opening(stream, job->name, original);
    const bool is_whole = !ferror(stream);
    if (fclose(stream) != 0 || !is_whole) return error_no_memory(error);
    const pb_load_options options = {
        sizeof options, .text = arena_format(&job->memory, "%s</pullback>", job->opening),
        .extensions = job->model->sources->options.extensions,
        .extension_count = job->model->sources->options.extension_count};
    if (!options.text) return error_no_memory(error);
    pb_model_free(job->base);
    job->base = pb_model_load(job->place, &options, error);
    return job->base ? check_same_scene(job->model, job->base, error) : error->status;
}

// A pipe cannot be read again. More warnings than the model's are of visual meshes that are gone.
static bool original_is_intact(saving *job, pb_error *cause)
{
    const char *path = sources_on_disk(job->model->sources, &job->memory, job->original.path);
    struct stat facts;
    return !job->original.options.text && path && stat(path, &facts) == 0 &&
           S_ISREG(facts.st_mode) && load_base(job, job->original, cause) == PB_OK &&
           job->base->warning_count <= job->model->warning_count;
}

static pb_status choose_base(saving *job)
{
    job->place = resolve_folder(&job->memory, job->path);
    if (!job->place) return write_failure(job->path, job->error);
    pb_error cause = {0};
    if (original_is_intact(job, &cause)) return PB_OK;
    if (job->memory.failed || cause.status == PB_ERROR_MEMORY) return error_no_memory(job->error);
    TRY(mirror_write(&job->memory, job->model, job->original, job->place, &job->mirror,
                     job->error));
    const pb_status status = load_base(job, job->mirror.original, &cause);
    if (status == PB_OK) return PB_OK;
    return error_set(job->error, status,
                     "%s: the original is not as it was loaded, and copies "
                     "cannot replace it: %s",
                     job->path, cause.message);
}

// ---- The values

static pb_status merge_values(saving *job, const pb_values *values, size_t count,
                              field_values *merged)
{
    const pb_model *model = job->model;
    if (count) TRY(check_handle(values, "list of values", job->error));
    *merged = field_values_new(model->lengths, &job->memory);
    if (job->memory.failed) return error_no_memory(job->error);
    for (int role = 0; role < ROLE_COUNT; role++)
        numbers_copy(merged->of[role], model->initial.of[role], model->lengths[role]);
    for (size_t i = 0; i < count; i++) {
        const declared_field *f =
            model_field_for(model, values[i].field, values[i].data, values[i].length, job->error);
        if (!f) return PB_ERROR_ARGUMENT;
        TRY(field_check_settable(f, job->error));
        TRY(field_check_bounds(f, values[i].data, job->error));
        numbers_copy(field_data(f, merged), values[i].data, values[i].length);
    }
    return PB_OK;
}

static pb_status write_scene(saving *job, const pb_values *values, size_t count)
{
    field_values merged;
    TRY(merge_values(job, values, count, &merged));
    TRY(choose_base(job));
    (void)fputs(job->opening, job->file.stream);
    write_differences(job->file.stream, &job->memory, job->base, &merged);
    return job->memory.failed ? error_no_memory(job->error) : PB_OK;
}

pb_status pb_model_save(const pb_model *model, const char *path, const pb_values *values,
                        size_t count, pb_error *error)
{
    saving job = {.model = model, .path = path, .error = error};
    pb_status status = open_target(&job);
    if (status == PB_OK) {
        status = write_scene(&job, values, count);
        if (status == PB_OK)
            status = staged_file_commit(&job.file, error);
        else
            staged_file_discard(&job.file);
    }
    if (status != PB_OK) mirror_remove(&job.mirror);
    pb_model_free(job.base);
    free(job.opening);
    arena_free(&job.memory);
    return status;
}
