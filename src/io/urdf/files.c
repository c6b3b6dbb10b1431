// From a mesh's filename to its file.
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "src/io/path.h"
#include "src/io/sources.h"
#include "src/io/urdf/robot.h"

enum {
    CRAWL_DEPTH = 3, // how many folders may lie between a search path's entry and a package
    NEARBY = 3       // how many folders, from the robot's up, may be its package by another name
};

typedef struct {
    arena *memory;
    const char *package; // or NULL
    const char *within;  // the path in the package
} wanted_file;

static const char *after(const char *written, const char *start)
{
    return strncmp(written, start, strlen(start)) == 0 ? written + strlen(start) : NULL;
}

const char *package_of(const char *filename)
{
    static const char *const starts[] = {"package://", "model://", "$(find ", "file://$(find "};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (after(filename, starts[i])) return after(filename, starts[i]);
    return NULL;
}

static const char *existing(wanted_file wanted, const char *folder, const char *package)
{
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s%s%s", folder, package ? package : "",
                                package ? "/" : "", wanted.within);
    return length < PATH_MAX && path_exists(path) ? arena_format(wanted.memory, "%s", path) : NULL;
}

static const char *search_upward(wanted_file wanted, const char *start, const char *package,
                                 int levels)
{
    char folder[PATH_MAX];
    if (!realpath(start, folder)) return NULL;
    for (char *end = folder + strlen(folder); end && levels--; end = strrchr(folder, '/')) {
        *end = '\0';
        const char *path = existing(wanted, folder, package);
        if (path) return path;
    }
    return NULL;
}

static int may_be_folder(const struct dirent *entry)
{
    return entry->d_type != DT_REG && entry->d_name[0] != '.';
}

// As in ROS, a package may lie some way below a folder of the search path.
static const char *search_downward(wanted_file wanted, const char *folder, int depth)
{
    const char *path = existing(wanted, folder, wanted.package);
    struct dirent **entries = NULL;
    const int count = path || !depth ? 0 : scandir(folder, &entries, may_be_folder, versionsort);
    for (int i = 0; i < count; i++) {
        char inner[PATH_MAX];
        if (!path && snprintf(inner, sizeof inner, "%s/%s", folder, entries[i]->d_name) < PATH_MAX)
            path = search_downward(wanted, inner, depth - 1);
        free(entries[i]);
    }
    free(entries);
    return path;
}

// Each folder holds the package, or is the package.
static const char *search_list(wanted_file wanted, const char *list)
{
    for (const char *at = list; at && *at; at += strspn(at, ":")) {
        char given[PATH_MAX], folder[PATH_MAX];
        const size_t length = strcspn(at, ":");
        (void)snprintf(given, sizeof given, "%.*s", (int)length, at);
        at += length;
        if (!realpath(given, folder)) continue;
        const bool is_package = strcmp(path_file_name(folder), wanted.package) == 0;
        const char *path = is_package ? existing(wanted, folder, NULL) : NULL;
        if (!path) path = search_downward(wanted, folder, CRAWL_DEPTH);
        if (path) return path;
    }
    return NULL;
}

static const char *search(const urdf_robot *robot, const char *filename)
{
    arena *memory = robot->memory;
    const model_sources *sources = robot->report->sources;
    const char *home = path_beside(memory, robot->root->file, "."), *path = NULL;
    wanted_file wanted = {memory, package_of(filename), filename};
    if (wanted.package) {
        const size_t length = strcspn(wanted.package, ")/");
        wanted.within = wanted.package + length + strspn(wanted.package + length, ")/");
        wanted.package = arena_format(memory, "%.*s", (int)length, wanted.package);
        if (memory->failed) return NULL;
        if (sources_asset(sources, memory, wanted.within)) return wanted.within;
        const char *whole = arena_format(memory, "%s/%s", wanted.package, wanted.within);
        if (sources_asset(sources, memory, whole)) return whole;
        path = search_upward(wanted, home, wanted.package, INT_MAX);
        if (!path) path = search_list(wanted, getenv("ROS_PACKAGE_PATH"));
        if (!path) path = search_list(wanted, robot->options.package_path);
    } else {
        if (after(filename, "file://")) wanted.within = after(filename, "file://");
        const char *beside = path_beside(memory, robot->root->file, wanted.within);
        if (beside && source_exists(robot->report, beside)) return wanted.within;
    }
    if (!path && robot->compiler.mesh_folder) {
        const char *folder = path_beside(memory, robot->root->file, robot->compiler.mesh_folder);
        const wanted_file stripped = {memory, NULL, path_file_name(wanted.within)};
        if (folder) path = search_upward(wanted, folder, NULL, 1);
        if (folder && !path) path = search_upward(stripped, folder, NULL, 1);
    }
    if (path || !home || *wanted.within == '/') return path;
    return search_upward(wanted, home, NULL, NEARBY);
}

// Turns "%20" into a space, and so on. Returns whether there was any such escape.
static bool unescape(char *written)
{
    char *to = written;
    const char *from = written;
    for (; *from; from++, to++) {
        *to = *from;
        if (*from != '%' || strspn(from + 1, "0123456789abcdefABCDEF") < 2) continue;
        const char digits[] = {from[1], from[2], '\0'};
        *to = (char)strtol(digits, NULL, 16);
        from += 2;
    }
    *to = '\0';
    return to != from;
}

static const char *search_spellings(const urdf_robot *robot, const char *filename)
{
    char *name = path_beside(robot->memory, "", filename + strspn(filename, " "));
    if (!name) return NULL;
    for (size_t length = strlen(name); length && name[length - 1] == ' ';) name[--length] = '\0';
    const char *path = *name ? search(robot, name) : NULL;
    return path || !unescape(name) ? path : search(robot, name);
}

// The search walks through folders, so the sources keep its result in place of its steps.
const char *locate_mesh(const urdf_robot *robot, const char *filename)
{
    const char *question = arena_format(robot->memory, "%s\n%s", robot->root->file, filename);
    if (!question) return NULL;
    const source_record *known = sources_find(robot->report->sources, SOURCE_SEARCH, question);
    if (known) return known->value.length ? known->value.bytes : NULL;
    const char *path = search_spellings(robot, filename);
    const file_text answer = {(char *)path, path ? strlen(path) : 0};
    return source_keep(robot->report, (source_record){SOURCE_SEARCH, question, answer}) ? path
                                                                                        : NULL;
}
