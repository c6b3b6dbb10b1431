// A file that is written under another name and renamed when it is whole, so that a failure or a
// crash leaves no half file, and an earlier file as it was.
#ifndef IO_STAGED_FILE_H
#define IO_STAGED_FILE_H

#include <stdio.h>

#include "src/base/arena.h"

typedef struct {
    const char *path; // as the caller gave it, for messages
    char *target;     // the same, with symbolic links followed
    char *draft;      // the other name, in the target's folder
    FILE *stream;     // writes to the draft
    int mode;         // the permissions that the file will have
    arena memory;
} staged_file;

// After a success, end with one of the two calls below.
pb_status staged_file_open(staged_file *file, const char *path, pb_error *error);

// Flushes the draft to the disk and renames it. On failure the draft is removed.
pb_status staged_file_commit(staged_file *file, pb_error *error);
void staged_file_discard(staged_file *file);

// A file with no name, on the draft's disk, that is gone once it is closed. NULL sets errno.
FILE *staged_file_scratch(const staged_file *file);

// Reports errno as the reason why `path` cannot be written.
pb_status write_failure(const char *path, pb_error *error);

#endif
