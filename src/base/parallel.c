// Each thread starts on its own share of the turns, which is the same from one loop to the next, so
// its data stays in its own cache. One that is done takes what is left of the others' shares, from
// their ends.
#include "src/base/parallel.h"

#include <omp.h>
#include <stdatomic.h>

#include "src/base/field.h"
#include "src/base/threads.h"

enum { RUNS_PER_THREAD = 32 };

typedef struct {
    parallel_work *work;
    const void *context;
    long count, run_count;
    atomic_bool *is_taken;
} shared_loop;

// False if another thread has taken the run.
static bool try_run(const shared_loop *loop, int run)
{
    if (loop->is_taken[run] || atomic_exchange(&loop->is_taken[run], true)) return false;
    const long first = loop->count * run / loop->run_count,
               end = loop->count * (run + 1) / loop->run_count;
    if (first < end) loop->work(loop->context, (int)first, (int)end);
    return true;
}

void parallel_for(int threads, int count, parallel_work *work, const void *context)
{
    if (threads <= 1 || count <= 1) {
        work(context, 0, count);
        return;
    }
    const int shares = threads_allowed(threads < MOST_THREADS ? threads : MOST_THREADS);
    const int runs = count / shares < RUNS_PER_THREAD ? count / shares + 1 : RUNS_PER_THREAD;
    atomic_bool is_taken[MOST_THREADS * RUNS_PER_THREAD];
    const shared_loop loop = {work, context, count, shares * runs, is_taken};
    for (int run = 0; run < loop.run_count; run++) atomic_init(&is_taken[run], false);
#pragma omp parallel num_threads(shares)
    {
        const int own = omp_get_thread_num();
        for (int k = 0; k < runs && try_run(&loop, runs * own + k); k++) continue;
        // Whoever meets a run that is taken leaves the rest of that share to the thread ahead.
        for (int other = 1; other < shares; other++)
            for (int k = runs - 1; k >= 0 && try_run(&loop, runs * ((own + other) % shares) + k);
                 k--)
                continue;
    }
}

enum { COPIED_AT_ONCE = 1 << 15 };

typedef struct {
    double *to;
    const double *from;
} copying;

static void copy_pieces(const void *context, int first, int end)
{
    const copying *job = context;
    const size_t start = (size_t)first * COPIED_AT_ONCE;
    numbers_copy(job->to + start, job->from + start, (size_t)(end - first) * COPIED_AT_ONCE);
}

void parallel_copy(int threads, double *to, const double *from, size_t count)
{
    const size_t pieces = count / COPIED_AT_ONCE, whole = pieces * COPIED_AT_ONCE;
    if (pieces) parallel_for(threads, (int)pieces, copy_pieces, &(copying){to, from});
    if (count > whole) numbers_copy(to + whole, from + whole, count - whole);
}
