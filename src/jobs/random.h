// Seeded random numbers with the same sequence everywhere.
#ifndef JOBS_RANDOM_H
#define JOBS_RANDOM_H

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

typedef enum { PURPOSE_MOTION, PURPOSE_WEIGHTS, PURPOSE_NOISE, PURPOSE_DIRECTION } random_purpose;

// One stream for each purpose and name, so that no draw depends on what else was drawn.
static inline random_stream random_start(unsigned seed, random_purpose purpose, const char *name)
{
    random_stream stream = {(uint64_t)seed << 32 | purpose};
    for (; *name; name++) stream.state = random_bits(&stream) + (unsigned char)*name;
    return stream;
}

static inline double random_between(random_stream *stream, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (double)(random_bits(stream) >> 11);
}

// Of either sign, and from 0.5 to 1 in size: never so small that its term is lost in a sum.
static inline double random_weight(random_stream *stream)
{
    const double size = random_between(stream, 0.5, 1);
    return random_bits(stream) >> 63 ? size : -size;
}

#endif
