// Writing a scene that extends a model's original, and sets what differs from it.
#ifndef IO_SAVE_SAVE_H
#define IO_SAVE_SAVE_H

#include <stdio.h>

#include "src/base/field.h"
#include "src/io/sources.h"

// Fails as pb_model_save would for the path alone, and writes nothing: for a job, before its work.
pb_status save_check_path(const pb_model *model, const char *path, pb_error *error);

// ---- Between the files of this folder

// What a saved scene extends, with paths as the sources have them.
typedef struct {
    const char *path;
    pb_load_options options; // with a text, there is no such file
    const char *replaced;    // an earlier saved scene, which led here and is not needed; or NULL
} original_scene;

// ---- mirror.c

// Copies of a model's files, laid out as they were, in a folder beside the saved scene.
typedef struct {
    original_scene original; // among the copies
    const char **made;       // the files and folders that were not there before
    size_t made_count;
} file_mirror;

// `beside` is the saved scene's absolute path. A failure may have made some files.
pb_status mirror_write(arena *memory, const pb_model *model, original_scene original,
                       const char *beside, file_mirror *mirror, pb_error *error);
void mirror_remove(const file_mirror *mirror);

// ---- elements.c

// All before the first <set>. The original's paths are written as they are.
void write_opening(FILE *stream, const char *name, original_scene original);

// A <set> for the entries in which `wanted` differs from the start of `base`, and the end.
void write_differences(FILE *stream, arena *memory, const pb_model *base,
                       const field_values *wanted);

#endif
