#include "src/io/path.h"

#include <sys/stat.h>
#include <unistd.h>

char *path_beside(arena *memory, const char *anchor, const char *name)
{
    if (!anchor || !name) return NULL;
    const char *slash = strrchr(anchor, '/');
    const int folder = slash && *name != '/' ? (int)(slash + 1 - anchor) : 0;
    char *path = arena_format(memory, "%.*s%s", folder, anchor, name);
    for (char *at = path ? path + folder : NULL; at && (at = strchr(at, '\\'));) *at = '/';
    return path;
}

const char *path_file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\') name = path + 1;
    return name;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_file_name(path), '.');
    return dot ? dot + 1 : "";
}

char *path_stem(arena *memory, const char *path)
{
    const char *name = path_file_name(path), *dot = strrchr(name, '.');
    return arena_format(memory, "%.*s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
}

char *path_tidy(arena *memory, const char *path)
{
    char *tidy = path ? arena_take(memory, strlen(path) + 2) : NULL;
    if (!tidy) return NULL;
    const bool is_absolute = *path == '/';
    char *end = tidy;
    if (is_absolute) *end++ = '/';
    char *const start = end;
    for (int names = 0; *(path += strspn(path, "/\\"));) {
        const size_t length = strcspn(path, "/\\");
        const bool is_up = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_up && names) {
            for (end--; end > start && end[-1] != '/';) end--;
            names--;
        } else if (is_up ? !is_absolute : length > 1 || *path != '.') {
            end = mempcpy(end, path, length);
            *end++ = '/';
            names += !is_up;
        }
        path += length;
    }
    end[end > start ? -1 : 0] = '\0';
    return tidy;
}

char *path_relative(arena *memory, const char *anchor, const char *path)
{
    if (!path) return NULL;
    size_t shared = 0;
    for (size_t i = 0; anchor[i] && anchor[i] == path[i]; i++)
        if (anchor[i] == '/') shared = i + 1;
    char *way = arena_format(memory, "%s", path + shared);
    for (const char *at = anchor + shared; way && (at = strchr(at, '/')); at++)
        way = arena_format(memory, "../%s", way);
    return way;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool path_is_special(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
}
