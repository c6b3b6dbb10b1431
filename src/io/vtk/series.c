#include "src/io/vtk/series.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/io/decimal.h"
#include "src/io/path.h"
#include "src/io/utf8.h"

#define GRID_NAME "%06zu.vtu"

typedef struct {
    char text[PATH_MAX + 32];
} grid_path;

static grid_path path_of(const char *folder, size_t number)
{
    grid_path path;
    (void)snprintf(path.text, sizeof path.text, "%s/" GRID_NAME, folder, number);
    return path;
}

// The name as an attribute's value. NULL if XML cannot spell it, or if there is no memory.
static const char *escaped(arena *memory, const char *name)
{
    const char *whole = "";
    while (*name && whole) {
        const uint32_t code = utf8_next(&name);
        if (code < ' ' || code == '\\' || (code >= UTF8_REPLACEMENT && code <= 0xffff)) return NULL;
        whole = code < 0x7f && !strchr("\"'<>&", (int)code)
                    ? arena_format(memory, "%s%c", whole, (int)code)
                    : arena_format(memory, "%s&#%u;", whole, code);
    }
    return whole;
}

// Absolute, since the working directory may change while the series is written.
static pb_status name_folders(vtk_series *series, const char *path, pb_error *error)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const int stem_length = (int)(strlen(name) - strlen(".pvd"));
    series->path = arena_format(&series->memory, "%s", path);
    const char *parent = arena_format(&series->memory, "%.*s.", (int)(name - path), path);
    const char *own = arena_format(&series->memory, "%.*s_steps", stem_length, name);
    char whole[PATH_MAX];
    if (series->memory.failed) return error_no_memory(error);
    if (!realpath(parent, whole)) return write_failure(path, error);
    series->folder = arena_format(&series->memory, "%s/%s", whole, own);
    series->reference = escaped(&series->memory, own);
    const char *list = arena_format(&series->memory, "%s/%s", whole, name);
    char *drafts = arena_format(&series->memory, "%s/.pullback-XXXXXX", whole);
    if (series->memory.failed) return error_no_memory(error);
    if (!series->reference)
        return error_set(
            error, PB_ERROR_ARGUMENT,
            "%s: a series needs a name in UTF-8, with no control character or backslash", path);
    struct stat earlier;
    const bool exists = stat(series->folder, &earlier) == 0;
    if (exists && !S_ISDIR(earlier.st_mode)) errno = ENOTDIR;
    if (exists ? !S_ISDIR(earlier.st_mode) || access(series->folder, W_OK) != 0 : errno != ENOENT)
        return write_failure(series->folder, error);
    TRY(staged_file_open(&series->list, list, error));
    series->drafts = mkdtemp(drafts);
    return series->drafts ? PB_OK : write_failure(path, error);
}

pb_status vtk_series_open(vtk_series *series, const char *path, pb_error *error)
{
    *series = (vtk_series){0};
    if (strcasecmp(path_extension(path), "pvd") != 0)
        return error_set(error, PB_ERROR_ARGUMENT,
                         "a VTK series needs a name that ends in .pvd, not '%s'", path);
    const pb_status status = name_folders(series, path, error);
    if (status == PB_OK)
        vtk_write_head(series->list.stream, "Collection");
    else
        vtk_series_discard(series);
    return status;
}

pb_status vtk_series_add(vtk_series *series, double time, const vtk_grid *grid, pb_error *error)
{
    staged_file file;
    pb_status status = staged_file_open(&file, path_of(series->drafts, series->count).text, error);
    if (status == PB_OK) {
        vtk_write_grid(file.stream, grid);
        status = staged_file_commit(&file, error);
    }
    if (status == PB_ERROR_FILE) error_prefix(error, "%s: ", series->path);
    TRY(status);
    (void)fprintf(series->list.stream, "<DataSet timestep=\"%s\" file=\"%s/" GRID_NAME "\"/>\n",
                  decimal_from(time).text, series->reference, series->count++);
    return PB_OK;
}

// What is left of a longer series would be taken for a part of this one.
static pb_status move_grids(const vtk_series *series, pb_error *error)
{
    if (mkdir(series->folder, 0777) != 0 && errno != EEXIST)
        return write_failure(series->folder, error);
    size_t number = 0;
    for (; number < series->count; number++) {
        const grid_path path = path_of(series->folder, number);
        if (rename(path_of(series->drafts, number).text, path.text) != 0)
            return write_failure(path.text, error);
    }
    while (unlink(path_of(series->folder, number).text) == 0) number++;
    return PB_OK;
}

pb_status vtk_series_commit(vtk_series *series, pb_error *error)
{
    FILE *list = series->list.stream;
    (void)fputs("</Collection>\n</VTKFile>\n", list);
    pb_status status = fflush(list) != 0 || ferror(list) ? write_failure(series->path, error)
                                                         : move_grids(series, error);
    if (status == PB_OK) status = staged_file_commit(&series->list, error);
    vtk_series_discard(series);
    return status;
}

void vtk_series_discard(vtk_series *series)
{
    for (size_t number = 0; number < series->count; number++)
        (void)unlink(path_of(series->drafts, number).text);
    if (series->drafts) (void)rmdir(series->drafts);
    staged_file_discard(&series->list);
    arena_free(&series->memory);
    *series = (vtk_series){0};
}
