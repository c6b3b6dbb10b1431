// NumPy's files. A bundle's files become the members of an archive, whose checksums are then right.
// Any other input is the file itself.
#include <unistd.h>
#include <zip.h>

#include "tools/fuzz/fuzz.h"

static void write_archive(const char *path, const file_bundle *bundle)
{
    (void)unlink(path);
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    check_that(archive, "an archive can be made", path);
    for (int i = 0; i < bundle->count; i++) {
        const file_text member = bundle->contents[i];
        zip_source_t *source = zip_source_buffer(archive, member.bytes, member.length, 0);
        const zip_int64_t index = zip_file_add(archive, bundle->names[i], source, 0);
        if (index < 0)
            zip_source_free(source); // its name is taken
        else
            (void)zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0);
    }
    check_that(zip_close(archive) == 0, "an archive can be written", path);
}

void fuzz_npz(file_text input)
{
    const char *path = strncmp(input.bytes, "\x93NUMPY", 6) == 0 ? "input.npy" : "input.npz";
    file_bundle bundle;
    if (bundle_split(input, &bundle))
        write_archive(path, &bundle);
    else
        folder_write(path, input);
    exercise_table(path);
    exercise_points(path);
}
