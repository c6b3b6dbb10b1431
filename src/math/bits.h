// Sets of up to 64 members, as bits.
#ifndef MATH_BITS_H
#define MATH_BITS_H

#include <stdbool.h>
#include <stdint.h>

// Loops over the numbers of the set bits, from the lowest.
#define EACH_BIT(n, mask)                                                                    \
    for (uint64_t rest_##n = (mask), n; rest_##n && ((n) = __builtin_ctzll(rest_##n), true); \
         rest_##n &= rest_##n - 1)

#endif
