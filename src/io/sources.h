// What a model was loaded from: its path, its options, and every answer that loading got from the
// file system. A later load from the same sources gets the same answers, whatever has happened to
// the files or the working directory. Only a new question goes to the disk.
#ifndef IO_SOURCES_H
#define IO_SOURCES_H

#include <stdint.h>

#include "pullback/model.h"
#include "src/io/names.h"

// The numbers are part of the packed form.
typedef enum {
    SOURCE_CONTENTS = 0, // path -> the bytes that loading read
    SOURCE_SPARE = 1,    // path -> bytes that loading did not need, such as a visual mesh's
    SOURCE_ASSET = 2,    // the end of a path -> bytes that the caller gave
    SOURCE_IDENTITY = 3, // path -> a text that two paths share if they lead to one file, or ""
    SOURCE_SEARCH = 4,   // "FILE\nNAME" -> the path, from FILE, that NAME led to; or ""
    SOURCE_KIND_COUNT = 5
} source_kind;

typedef struct {
    source_kind kind;
    const char *name;
    file_text value;
} source_record;

typedef struct model_sources {
    const char *path;
    const char *folder;      // the working directory of the first load, or "" if it had none
    pb_load_options options; // without the assets, which are records
    source_record *records;
    size_t count;
    name_table index[SOURCE_KIND_COUNT];
    bool is_copy;   // the working directory may no longer be `folder`
    bool is_closed; // a model owns it, so nothing is added
} model_sources;

// Both copy all that they are given. NULL when there is no memory.
model_sources *sources_new(arena *memory, const char *path, const pb_load_options *options);
model_sources *sources_copy(arena *memory, const model_sources *earlier);

// Adds copies of overrides after those that are there. False when there is no memory.
bool sources_add_overrides(model_sources *sources, arena *memory, const pb_override *overrides,
                           size_t count);

// Adds a copy, unless its kind and name are there. False when there is no memory.
bool sources_add(model_sources *sources, arena *memory, source_record record);

// NULL if there is none.
const source_record *sources_find(const model_sources *sources, source_kind kind, const char *name);

// The asset whose name is the longest end of the path, in whole components; or NULL.
const source_record *sources_asset(const model_sources *sources, arena *memory, const char *path);

// A path of the first load, as it is reached from any folder. NULL when there is no memory.
const char *sources_on_disk(const model_sources *sources, arena *memory, const char *path);

// The path at which a record has found a file, or NULL.
const char *source_found_path(arena *memory, const source_record *record);

// A copy of a model's sources with the files that loading found and did not need, if they are
// still there. NULL when there is no memory.
model_sources *sources_gather(arena *memory, const pb_model *model);

// Of the scene's text and all files that loading read, for processes that must have one model.
uint32_t sources_checksum(const pb_model *model);

// As text_read_file, but a pipe or device, which might never end, is EINVAL.
int text_read_regular_file(arena *memory, const char *path, file_text *contents);

static inline bool texts_are_equal(file_text a, file_text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

// ---- The file system, as readers see it. A report with no sources sees the disk as it is.

// As text_read_file. The contents lie in `memory`, and the caller may change them.
int source_read(load_report *report, arena *memory, const char *path, file_text *contents);

// The same for a scene, which is `text` unless that is NULL.
int source_read_main(load_report *report, arena *memory, const char *path, const char *text,
                     file_text *contents);

// NULL if there is no such file. A lack of memory shows in the report's arena.
const char *source_identity(load_report *report, const char *path);

static inline bool source_exists(load_report *report, const char *path)
{
    return source_identity(report, path) != NULL;
}

bool sources_are_one_file(load_report *report, const char *first, const char *second);

// Keeps an answer that a reader has found by itself. False when there is no memory.
bool source_keep(load_report *report, source_record record);

// A report that reads a model's files after loading, from any thread, with nothing added to the
// model. Paths are those that loading used. The report's arena and error are the caller's.
load_report sources_late_report(const pb_model *model, arena *memory, pb_error *error);

#endif
