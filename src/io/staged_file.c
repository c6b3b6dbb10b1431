#include "src/io/staged_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 1000, PERMISSIONS = 0777 };

pb_status write_failure(const char *path, pb_error *error)
{
    if (errno == ENOMEM) return error_no_memory(error);
    char reason[128];
    return error_set(error, PB_ERROR_FILE, "%s: cannot write: %s", path,
                     strerror_r(errno, reason, sizeof reason));
}

// Creates a hidden file in the target's folder. Unlike mkstemp, this honours the umask.
static FILE *create_beside(const char *target, char name[PATH_MAX])
{
    const char *slash = strrchr(target, '/');
    const int folder_length = slash ? (int)(slash - target) + 1 : 0;
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.pullback-%ld-%d.part", folder_length, target,
                     (long)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *stream = fopen(name, "w+xe");
        if (stream || errno != EEXIST) return stream;
    }
    return NULL;
}

static pb_status create_draft(staged_file *file, const char *path, pb_error *error)
{
    struct stat earlier;
    const bool replaces = stat(path, &earlier) == 0;
    if (!replaces && errno != ENOENT) return write_failure(path, error);
    if (replaces && !S_ISREG(earlier.st_mode))
        return error_set(error, PB_ERROR_FILE, "%s: cannot write: not a regular file", path);

    char resolved[PATH_MAX];
    if (replaces && (access(path, W_OK) != 0 || !realpath(path, resolved)))
        return write_failure(path, error);
    file->path = arena_format(&file->memory, "%s", path);
    file->target = arena_format(&file->memory, "%s", replaces ? resolved : path);
    file->draft = ARENA_ARRAY(&file->memory, char, PATH_MAX);
    if (file->memory.failed) return error_no_memory(error);

    file->stream = create_beside(file->target, file->draft);
    if (!file->stream) return write_failure(path, error);
    if (!replaces && fstat(fileno(file->stream), &earlier) != 0) return write_failure(path, error);
    file->mode = (int)(earlier.st_mode & PERMISSIONS);
    (void)fchmod(fileno(file->stream), (mode_t)file->mode); // some file systems have no permissions
    return PB_OK;
}

pb_status staged_file_open(staged_file *file, const char *path, pb_error *error)
{
    *file = (staged_file){0};
    const pb_status status = create_draft(file, path, error);
    if (status != PB_OK) staged_file_discard(file);
    return status;
}

// By name, because a library such as libzip replaces the draft with a file of its own.
static bool sync_draft(const staged_file *file)
{
    const int descriptor = open(file->draft, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    (void)fchmod(descriptor, (mode_t)file->mode);
    const bool synced = fsync(descriptor) == 0 || errno == EINVAL;
    return close(descriptor) == 0 && synced;
}

static void release(staged_file *file)
{
    if (file->stream) (void)fclose(file->stream);
    arena_free(&file->memory);
    *file = (staged_file){0};
}

pb_status staged_file_commit(staged_file *file, pb_error *error)
{
    if (fflush(file->stream) == 0 && !ferror(file->stream) && sync_draft(file) &&
        rename(file->draft, file->target) == 0) {
        release(file);
        return PB_OK;
    }
    const pb_status status = write_failure(file->path, error);
    staged_file_discard(file);
    return status;
}

void staged_file_discard(staged_file *file)
{
    if (file->stream) (void)unlink(file->draft);
    release(file);
}

FILE *staged_file_scratch(const staged_file *file)
{
    char name[PATH_MAX];
    FILE *stream = create_beside(file->target, name);
    if (stream) (void)unlink(name);
    return stream;
}
