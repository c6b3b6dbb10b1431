#include "src/base/parallel.h"

#include "src/base/threads.h"

enum { RUNS_PER_THREAD = 16 };

void parallel_for(int threads, int count, parallel_work *work, const void *context)
{
    if (threads <= 1 || count <= 1) {
        work(context, 0, count);
        return;
    }
    const long runs = count < threads * RUNS_PER_THREAD ? count : threads * RUNS_PER_THREAD;
#pragma omp parallel for schedule(dynamic) num_threads(threads_allowed(threads))
    for (long run = 0; run < runs; run++) {
        // Runs that are handed out together lie far apart.
        const long place = runs % threads ? run : run % threads * (runs / threads) + run / threads;
        work(context, (int)(count * place / runs), (int)(count * (place + 1) / runs));
    }
}
