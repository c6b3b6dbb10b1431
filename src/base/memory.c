#include "src/base/memory.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static void narrow(memory_room *room, double bytes, const char *limit)
{
    if (bytes < room->bytes) *room = (memory_room){fmax(bytes, 0), limit};
}

// One of the whole numbers on a file's first line, or `otherwise`.
static double read_count(const char *path, int index, double otherwise)
{
    char line[256], *at = line;
    FILE *stream = fopen(path, "re");
    if (!stream) return otherwise;
    if (!fgets(line, sizeof line, stream)) line[0] = '\0';
    (void)fclose(stream);
    for (;; index--) {
        const char *start = at;
        const double count = (double)strtoull(start, &at, 10);
        if (at == start) return otherwise;
        if (index == 0) return count;
    }
}

// The limits of the groups around a group hold too.
static void narrow_by_group(memory_room *room, const char *root, char *group, const char *file)
{
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        char path[2 * PATH_MAX];
        *end = '\0';
        (void)snprintf(path, sizeof path, "%s%s/%s", root, group, file);
        narrow(room, read_count(path, 0, INFINITY), "the control group allows");
    }
}

// A line is "0::GROUP" in the unified hierarchy, and "N:memory:GROUP" in the older one.
static void narrow_by_groups(memory_room *room)
{
    FILE *stream = fopen("/proc/self/cgroup", "re");
    if (!stream) return;
    for (char line[PATH_MAX]; fgets(line, sizeof line, stream);) {
        char *older = strstr(line, ":memory:");
        if (strncmp(line, "0::", 3) == 0)
            narrow_by_group(room, "/sys/fs/cgroup", line + 3, "memory.max");
        else if (older)
            narrow_by_group(room, "/sys/fs/cgroup/memory", older + strlen(":memory:"),
                            "memory.limit_in_bytes");
    }
    (void)fclose(stream);
}

enum { STATM_SIZE = 0, STATM_RESIDENT = 1, STATM_DATA = 5 };

static double own_bytes(int column)
{
    return (double)sysconf(_SC_PAGESIZE) * read_count("/proc/self/statm", column, 0);
}

// The limits at which the system kills a process. At the others it only refuses an allocation.
static memory_room physical_room(void)
{
    const double page = (double)sysconf(_SC_PAGESIZE), pages = (double)sysconf(_SC_PHYS_PAGES);
    memory_room room = {pages > 0 ? page * pages : INFINITY, "the machine has"};
    narrow_by_groups(&room);
    return room;
}

bool memory_can_grow(double held, double bytes)
{
    return fmax(held, own_bytes(STATM_RESIDENT)) + bytes <= physical_room().bytes;
}

memory_room memory_available(void)
{
    memory_room room = physical_room();
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        narrow(&room, (double)limit.rlim_cur - own_bytes(STATM_SIZE),
               "the limit on address space (ulimit -v) leaves");
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        narrow(&room, (double)limit.rlim_cur - own_bytes(STATM_DATA),
               "the limit on data (ulimit -d) leaves");
    return room;
}

size_t memory_for_tapes(void)
{
    return (size_t)fmin(0x1p31, fmax(memory_available().bytes / 2, 0x1p20));
}

pb_status memory_refusal(const char *subject, pb_error *error)
{
    const memory_room room = memory_available();
    return error_set(error, PB_ERROR_MEMORY, "%s: out of memory: %s %.3g GB", subject, room.limit,
                     1e-9 * room.bytes);
}
