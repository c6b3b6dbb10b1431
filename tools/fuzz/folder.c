// The working directory, which is all of the disk that an input can name. The linker sends the
// library's calls here.
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/memory.h"
#include "src/io/path.h"
#include "tools/fuzz/fuzz.h"

#define FILE_MARK "\n#file "
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-/"

static char folder[PATH_MAX]; // empty until it confines

// The folder holds no links, so the path's text decides.
static bool is_inside(const char *path)
{
    if (!*folder) return true;
    arena memory = {0};
    const char *whole =
        path_tidy(&memory, *path == '/' ? path : arena_format(&memory, "%s/%s", folder, path));
    const size_t length = strlen(folder);
    const bool holds = whole && !strchr(path, '\\') && strncmp(whole, folder, length) == 0 &&
                       (whole[length] == '/' || !whole[length]);
    arena_free(&memory);
    if (!holds) errno = ENOENT;
    return holds;
}

// NOLINTBEGIN(clang-diagnostic-reserved-identifier): the linker chooses these names.
FILE *__real_fopen64(const char *path, const char *mode);
int __real_stat64(const char *path, struct stat *facts);
int __real_access(const char *path, int mode);
char *__real_realpath(const char *path, char *resolved);

FILE *__wrap_fopen64(const char *path, const char *mode)
{
    return is_inside(path) ? __real_fopen64(path, mode) : NULL;
}

int __wrap_stat64(const char *path, struct stat *facts)
{
    return is_inside(path) ? __real_stat64(path, facts) : -1;
}

int __wrap_access(const char *path, int mode)
{
    return is_inside(path) ? __real_access(path, mode) : -1;
}

char *__wrap_realpath(const char *path, char *resolved)
{
    return is_inside(path) ? __real_realpath(path, resolved) : NULL;
}

// So that a large scene is refused, and not built at length.
memory_room __wrap_memory_available(void)
{
    return (memory_room){16 << 20, "the fuzzer allows"};
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

void folder_confine(void)
{
    check_that(getcwd(folder, sizeof folder), "there is a working directory", "");
    struct stat facts;
    check_that(stat("..", &facts) != 0 && !fopen("..", "re") && !path_exists(".."),
               "no path leaves the working directory", folder);
}

void folder_write(const char *name, file_text contents)
{
    (void)unlink(name); // some file systems flush a file that is overwritten
    FILE *stream = fopen(name, "wbe");
    check_that(stream, "an input can be written", name);
    const size_t written = fwrite(contents.bytes, 1, contents.length, stream);
    check_that(fclose(stream) == 0 && written == contents.length, "an input can be written", name);
}

const char *bundle_split(file_text input, file_bundle *bundle)
{
    const size_t mark = strlen(FILE_MARK);
    const char *end = input.bytes + input.length;
    char *at = memmem(input.bytes, input.length, FILE_MARK, mark);
    for (bundle->count = 0; at && bundle->count < MOST_BUNDLED_FILES; bundle->count++) {
        const int length = (int)strspn(at += mark, NAME_LETTERS);
        if (!length || at[length] != '\n') break;
        (void)snprintf(bundle->names[bundle->count], sizeof *bundle->names, "%.*s", length, at);
        char *start = at + length + 1;
        at = memmem(start, (size_t)(end - start), FILE_MARK, mark);
        bundle->contents[bundle->count] = (file_text){start, (size_t)((at ? at : end) - start)};
    }
    return bundle->count ? bundle->names[0] : NULL;
}

static bool can_be_written(const char *name)
{
    return *name != '.' && !strchr(name, '/');
}

void bundle_write(const file_bundle *bundle)
{
    for (int i = 0; i < bundle->count; i++)
        if (can_be_written(bundle->names[i])) folder_write(bundle->names[i], bundle->contents[i]);
}

void bundle_remove(const file_bundle *bundle)
{
    for (int i = 0; i < bundle->count; i++)
        if (can_be_written(bundle->names[i])) (void)unlink(bundle->names[i]);
}
