#include "src/io/mjcf/document.h"

#include <errno.h>

#include "src/io/attributes.h"
#include "src/io/mjcf/extension.h"
#include "src/io/path.h"
#include "src/io/sources.h"
#include "src/io/urdf/urdf.h"

enum { INCLUDE_DEPTH_LIMIT = 100 };

// A file whose includes are being expanded.
typedef struct source source;
struct source {
    const char *path;
    const source *includer;
    int depth;
};

typedef struct {
    arena *memory;
    load_report *report;
    const char *main_path, *package_path;
    name_table seen; // files by identity
} expansion;

static pb_status expand(expansion *job, const source *file, xml_element *root);

static pb_status check_version(load_report *report, const xml_element *root)
{
    if (!xml_is(root, "pullback")) return PB_OK;
    const char *version = xml_value(root, "version");
    if (!version)
        return report_error(report, xml_origin(root),
                            "the version is missing: write <pullback version=\"1\">");
    if (strcmp(version, "1") != 0)
        return report_error(report, xml_origin(root),
                            "the scene has version \"%.20s\", but this pullback reads version 1",
                            version);
    return PB_OK;
}

// Fails at the <include> or <extends>, or for the main file at NULL.
static pb_status read_file(expansion *job, const xml_element *include, const char *path,
                           const char *text, file_text *contents)
{
    const int failure = source_read_main(job->report, job->memory, path, text, contents);
    if (!failure) return PB_OK;
    if (failure == ENOMEM) return error_no_memory(job->report->error);
    const failure_reason reason = text_failure_reason(failure);
    if (!include)
        return error_set(job->report->error, PB_ERROR_FILE, "%s: cannot be read: %s", path,
                         reason.text);
    report_write_error(job->report, PB_ERROR_FILE, xml_origin(include),
                       "the %s file \"%s\" cannot be read: %s",
                       xml_is(include, "include") ? "included" : "extended", path, reason.text);
    return PB_ERROR_FILE;
}

// An include is looked for beside the main file, and then beside the file that names it.
static const char *locate(expansion *job, const source *includer, const char *name)
{
    const char *path = path_beside(job->report->memory, job->main_path, name);
    if (!path || source_exists(job->report, path)) return path;
    return path_beside(job->report->memory, includer->path, name);
}

static const char *chain_of(arena *memory, const source *file)
{
    const char *chain = file->path;
    for (file = file->includer; file && chain; file = file->includer)
        chain = arena_format(memory, "%s -> %s", file->path, chain);
    return chain;
}

static bool is_open(load_report *report, const source *file, const char *path)
{
    for (; file; file = file->includer)
        if (sources_are_one_file(report, file->path, path)) return true;
    return false;
}

// A file may be included once. That rules out cycles, and trees that double with every file.
static pb_status admit(expansion *job, const xml_element *include, const source *file)
{
    const char *key = source_identity(job->report, file->path);
    if (!key) return PB_OK;
    if (is_open(job->report, file->includer, file->path)) {
        const char *chain = chain_of(job->memory, file);
        if (!chain) return error_no_memory(job->report->error);
        return report_error(job->report, xml_origin(include), "include cycle: %s", chain);
    }
    const name_entry *earlier = names_find(&job->seen, key);
    if (earlier)
        return report_error(job->report, xml_origin(include), "\"%s\" is already included at %s:%d",
                            file->path, earlier->element->file, earlier->element->line);
    if (file->depth > INCLUDE_DEPTH_LIMIT)
        return report_error(job->report, xml_origin(include),
                            "includes are nested more than %d deep", INCLUDE_DEPTH_LIMIT);
    const bool is_kept = names_add(&job->seen, job->memory, (name_entry){key, include, 0});
    return is_kept ? PB_OK : error_no_memory(job->report->error);
}

static pb_status check_plain(expansion *job, const xml_element *include)
{
    attributes from = {.report = job->report, .element = include};
    pass_over(&from, "file");
    return attributes_end_leaf(&from);
}

static pb_status read_included(expansion *job, const source *includer, const xml_element *include,
                               xml_element **root)
{
    const char *name = xml_value(include, "file");
    if (!name || !name[strspn(name, " ")]) {
        TRY(check_plain(job, include)); // a misspelling is the likelier cause
        return report_error(job->report, xml_origin(include), "include: file is missing");
    }
    const source file = {locate(job, includer, name), includer, includer->depth + 1};
    if (!file.path) return error_no_memory(job->report->error);
    file_text contents;
    TRY(read_file(job, include, file.path, NULL, &contents));
    TRY(xml_parse(job->memory, job->report, file.path, contents, include->depth - 1, root));
    if (xml_is(*root, "robot"))
        return place_robot(job->memory, job->report, include, job->package_path, root);
    if (extension_find(*root))
        return element_error(job->report, include,
                             "\"%s\" extends another scene, so it cannot be a part of one: start "
                             "this scene with <extends file=\"%s\"/> instead",
                             file.path, name);
    TRY(check_plain(job, include));
    TRY(admit(job, include, &file));
    TRY(check_version(job->report, *root));
    return expand(job, &file, *root);
}

// Walks the tree without recursion: `link` is the pointer to the element in hand.
static pb_status expand(expansion *job, const source *file, xml_element *root)
{
    xml_element *parent = root, **link = &root->first_child;
    while (*link || parent != root) {
        xml_element *element = *link;
        if (!element) {
            link = &parent->next;
            parent = parent->parent;
        } else if (!xml_is(element, "include")) {
            parent = element;
            link = &element->first_child;
        } else {
            xml_element *included;
            TRY(read_included(job, file, element, &included));
            for (*link = included->first_child; *link; link = &(*link)->next)
                (*link)->parent = parent;
            *link = element->next;
        }
    }
    return PB_OK;
}

static pb_status read_main(expansion *job, const source *file, const xml_element *extends,
                           pb_load_options *options, xml_element **root);

static pb_status read_original(expansion *job, const source *extender, pb_load_options *options,
                               xml_element **root)
{
    const xml_element *extends = extension_find(*root);
    source file = {.includer = extender, .depth = extender->depth + 1};
    TRY(extension_read(job->report, extends, &file.path, options));
    TRY(admit(job, extends, &file));
    job->report->lenient |= options->lenient;
    xml_element *own = *root;
    TRY(read_main(job, &file, extends, options, root));
    job->main_path = extender->path;
    TRY(expand(job, extender, own));
    return extension_join(job->memory, job->report, own, *root);
}

// `extends` is the element that names the file, or NULL.
static pb_status read_main(expansion *job, const source *file, const xml_element *extends,
                           pb_load_options *options, xml_element **root)
{
    load_report *report = job->report;
    job->main_path = file->path;
    job->package_path = options->package_path;
    file_text contents;
    TRY(read_file(job, extends, file->path, options->text, &contents));
    TRY(xml_parse(job->memory, report, file->path, contents, 0, root));
    TRY(check_version(report, *root));
    if (extension_find(*root)) return read_original(job, file, options, root);
    if (xml_is(*root, "robot"))
        return urdf_translate(job->memory, report,
                              (urdf_options){options->floating, options->package_path}, root);
    if (!options->floating) return expand(job, file, *root);
    if (extends)
        return element_error(report, extends, "%s is not a URDF, so floating does not apply",
                             file->path);
    return error_set(report->error, PB_ERROR_ARGUMENT,
                     "%s is not a URDF, so floating does not apply: write floating=\"true\" on the "
                     "<include> of one",
                     file->path);
}

pb_status document_read(arena *memory, load_report *report, const char *path,
                        pb_load_options *options, xml_element **root)
{
    const source file = {.path = arena_format(report->memory, "%s", path)};
    if (!file.path) return error_no_memory(report->error);
    expansion job = {.memory = memory, .report = report};
    return read_main(&job, &file, NULL, options, root);
}
