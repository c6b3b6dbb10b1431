// Threads, in a process that may fork and that shares OpenMP and BLAS with other libraries.
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include "src/base/error.h"

enum { MOST_THREADS = 1024 };

// How many threads a parallel region may have, if the caller asked for that many; 0 is OpenMP's
// default. Every `num_threads` comes from here.
int threads_allowed(int asked);

// The same for a count that has yet to be checked.
pb_status choose_threads(int asked, int *threads, pb_error *error);

// Between these, BLAS and LAPACK run on the calling thread alone, so their bits do not depend on a
// thread count. No other thread's count changes. The second takes what the first gave.
int threads_begin_blas(void);
void threads_end_blas(int earlier);

// For a dependency that only one thread may be in. A fork waits until none is.
void threads_lock(void);
void threads_unlock(void);

#endif
