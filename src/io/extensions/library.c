// An extension from a shared library.
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "src/io/extensions/catalogue.h"

#define SYMBOL "pullback_extension"

static pb_status check_extension(const pb_extension *extension, const char *path, pb_error *error)
{
    if (!extension)
        return error_set(error, PB_ERROR_FILE,
                         "%.800s has no symbol " SYMBOL ": define it with PB_EXTENSION", path);
    arena scratch = {0};
    const pb_status status = catalogue_add(&EMPTY_CATALOGUE, extension, &scratch, error);
    arena_free(&scratch);
    if (status != PB_OK) error_prefix(error, "%.500s: ", path);
    return status;
}

static pb_status open_library(const char *path, void **library, pb_error *error)
{
    TRY(check_handle(path, "extension's path", error));
    // The loader would search for a bare name, and knows a library by the path that opened it.
    char whole[PATH_MAX];
    if (!realpath(path, whole))
        return error_set(error, PB_ERROR_FILE, "cannot open the extension %.800s: %s", path,
                         strerror(errno));
    *library = dlopen(whole, RTLD_NOW | RTLD_LOCAL);
    return *library ? PB_OK
                    : error_set(error, PB_ERROR_FILE, "cannot open the extension %s", dlerror());
}

const pb_extension *pb_extension_open(const char *path, pb_error *error)
{
    void *library;
    if (open_library(path, &library, error) != PB_OK) return NULL;
    const pb_extension *extension = dlsym(library, SYMBOL);
    if (check_extension(extension, path, error) == PB_OK) return extension;
    (void)dlclose(library);
    return NULL;
}
