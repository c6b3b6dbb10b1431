#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/memory/scenarios.h"
#include "tests/support/testing.h"

bool has_failed(attempt *a, bool is_failure)
{
    if (!is_failure) return false;
    require(a->may_fail, "%s", a->error.message);
    if (++a->failures > 1) _exit(1);
    a->first_error = a->error;
    a->error = (pb_error){0};
    return true;
}

bool is_abandoned(attempt *a, const void *made)
{
    return a->is_abandoned = has_failed(a, !made);
}

// FNV-1a.
void digest_bytes(attempt *a, const void *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        a->digest = (a->digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

void digest_numbers(attempt *a, const double *numbers, size_t count)
{
    digest_bytes(a, numbers, count * sizeof *numbers);
}

// A page has timings, so only its records are counted.
static void digest_file(attempt *a, const char *path)
{
    const bool is_page = strstr(path, ".html");
    char bytes[1 << 14];
    size_t records = 0;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    for (ssize_t count; (count = read(file, bytes, sizeof bytes)) > 0;) {
        for (ssize_t i = 0; i < count; i++) records += bytes[i] == '{';
        if (!is_page) digest_bytes(a, bytes, (size_t)count);
    }
    close(file);
    digest_bytes(a, &records, sizeof records);
}

// Thousands of files that are removed at once need not reach the disk.
int fsync(int __fd) // NOLINT(clang-diagnostic-reserved-identifier): as the header names it
{
    (void)__fd;
    return 0;
}

static int by_name(const FTSENT **first, const FTSENT **second)
{
    return strcmp((*first)->fts_name, (*second)->fts_name);
}

file_list remove_files(attempt *a)
{
    file_list files = {0};
    FTS *walk = fts_open((char *[]){".", NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    for (const FTSENT *entry; (entry = fts_read(walk));) {
        if (entry->fts_level == 0 || entry->fts_info == FTS_D) continue;
        attempt own = {0};
        digest_bytes(&own, entry->fts_path, entry->fts_pathlen);
        a->has_left_drafts |= entry->fts_name[0] == '.';
        if (entry->fts_info == FTS_F) digest_file(&own, entry->fts_path);
        require(files.count < MOST_FILES, "too many files");
        files.digests[files.count++] = own.digest;
        (void)remove(entry->fts_path);
    }
    fts_close(walk);
    return files;
}

void digest_files(attempt *a)
{
    const file_list files = remove_files(a);
    digest_bytes(a, files.digests, sizeof *files.digests * (size_t)files.count);
}
