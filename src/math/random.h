// Seeded random numbers with the same sequence everywhere.
#ifndef MATH_RANDOM_H
#define MATH_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} random_stream;

// SplitMix64.
static inline uint64_t random_bits(random_stream *stream)
{
    uint64_t bits = stream->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

// A stream of its own for each branch, such as the number of a cell.
static inline random_stream random_branch(random_stream stream, int64_t branch)
{
    return (random_stream){random_bits(&stream) + (uint64_t)branch};
}

static inline double random_between(random_stream *stream, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (double)(random_bits(stream) >> 11);
}

#endif
