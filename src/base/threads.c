// GNU OpenMP keeps a pool of idle threads for each thread that has led a team. A forked child has
// the pool's record without its threads, and its first parallel region waits for them for ever. So
// the pool is given up before each fork, whichever library started it.
#include "src/base/threads.h"

#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The library's only globals. This one is written once, as the library is loaded.
static bool pool_may_be_dead;
static pthread_mutex_t dependency_lock = PTHREAD_MUTEX_INITIALIZER;

int threads_allowed(int asked)
{
    if (pool_may_be_dead) return 1;
    return asked ? asked : omp_get_max_threads();
}

pb_status choose_threads(int asked, int *threads, pb_error *error)
{
    if (asked < 0 || asked > MOST_THREADS)
        return error_set(error, PB_ERROR_ARGUMENT, "threads is %d, outside 0 to %d", asked,
                         MOST_THREADS);
    *threads = threads_allowed(asked);
    return PB_OK;
}

int threads_begin_blas(void)
{
    const int earlier = omp_get_max_threads();
    omp_set_num_threads(1);
    return earlier;
}

void threads_end_blas(int earlier)
{
    omp_set_num_threads(earlier);
}

void threads_lock(void)
{
    (void)pthread_mutex_lock(&dependency_lock);
}

void threads_unlock(void)
{
    (void)pthread_mutex_unlock(&dependency_lock);
}

// A soft pause keeps every setting, and the next parallel region starts new threads.
static void before_fork(void)
{
    threads_lock();
    if (!pool_may_be_dead) (void)omp_pause_resource_all(omp_pause_soft);
}

// The kernel's PF_FORKNOEXEC, in the seventh field after the program's name. See proc(5).
static bool is_forked_child(void)
{
    enum { FORKED_WITHOUT_EXEC = 0x40, FLAGS_FIELD = 7 };
    char line[256];
    FILE *stream = fopen("/proc/self/stat", "re");
    if (!stream) return false;
    line[fread(line, 1, sizeof line - 1, stream)] = '\0';
    (void)fclose(stream);
    const char *at = strrchr(line, ')');
    for (int field = 0; at && field < FLAGS_FIELD; field++) at = strchr(at + 1, ' ');
    return at && strtoul(at, NULL, 10) & FORKED_WITHOUT_EXEC;
}

enum { FOUND_OPENMP = 1, FOUND_SELF };

// Objects come in the order in which they were loaded, and each before those that it brought in.
static int find_first(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const uintptr_t start = object->dlpi_addr + object->dlpi_phdr[i].p_vaddr;
        if (object->dlpi_phdr[i].p_type != PT_LOAD) continue;
        if ((uintptr_t)&pool_may_be_dead - start < object->dlpi_phdr[i].p_memsz) return FOUND_SELF;
    }
    return strstr(object->dlpi_name, "/libgomp.so") ? FOUND_OPENMP : 0;
}

// Only LLVM's OpenMP has this. It may go by GNU's file name, and it mends itself after a fork.
extern void kmpc_set_blocktime(int) __attribute__((weak));

// A fork before the library was loaded gave up no pool, and a dead one can be neither told from a
// live one nor freed. Such a process runs the library on one thread, which changes no result.
__attribute__((constructor)) static void watch_forks(void)
{
    pool_may_be_dead = !kmpc_set_blocktime && dl_iterate_phdr(find_first, NULL) == FOUND_OPENMP &&
                       is_forked_child();
    (void)pthread_atfork(before_fork, threads_unlock, threads_unlock);
}
