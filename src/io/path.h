// Paths that one file gives to another.
#ifndef IO_PATH_H
#define IO_PATH_H

#include "src/base/arena.h"

// `name` in the folder of the file `anchor`, unless it is absolute. Backslashes, as in files
// written on Windows, become slashes. NULL when there is no memory, or if either is NULL.
char *path_beside(arena *memory, const char *anchor, const char *name);

// What follows the last slash or backslash.
const char *path_file_name(const char *path);

// What follows the last dot of the file's name; empty if there is none.
const char *path_extension(const char *path);

// The file's name without that dot and extension. NULL when there is no memory.
char *path_stem(arena *memory, const char *path);

// Without "." components, doubled slashes, or ".." after a name; backslashes become slashes.
// Symbolic links are not followed. NULL when there is no memory, or if the path is NULL.
char *path_tidy(arena *memory, const char *path);

// The way to `path` from the folder of the file `anchor`. Both are absolute, and their folders are
// tidy. NULL when there is no memory, or if the path is NULL.
char *path_relative(arena *memory, const char *anchor, const char *path);

bool path_exists(const char *path);

// Whether it leads to a folder, a pipe or a device.
bool path_is_special(const char *path);

#endif
