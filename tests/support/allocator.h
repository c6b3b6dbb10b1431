// Watches the library's calls of the C allocator, in a program linked with `allocator_wraps`.
#ifndef TESTS_SUPPORT_ALLOCATOR_H
#define TESTS_SUPPORT_ALLOCATOR_H

#include <stdbool.h>

// The requests so far, and the blocks that have not been freed.
long allocator_requests(void);
long allocator_blocks(void);

// Refuses one request, after letting `count` through. A negative count refuses none.
void allocator_refuse_after(long count);

// Whether that request has come.
bool allocator_has_refused(void);

#endif
