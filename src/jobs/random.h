// The jobs' random numbers.
#ifndef JOBS_RANDOM_H
#define JOBS_RANDOM_H

#include "src/math/random.h"

typedef enum { PURPOSE_MOTION, PURPOSE_WEIGHTS, PURPOSE_NOISE, PURPOSE_DIRECTION } random_purpose;

// One stream for each purpose and name, so that no draw depends on what else was drawn.
static inline random_stream random_start(unsigned seed, random_purpose purpose, const char *name)
{
    random_stream stream = {(uint64_t)seed << 32 | purpose};
    for (; *name; name++) stream.state = random_bits(&stream) + (unsigned char)*name;
    return stream;
}

// Of either sign, and from 0.5 to 1 in size: never so small that its term is lost in a sum.
static inline double random_weight(random_stream *stream)
{
    const double size = random_between(stream, 0.5, 1);
    return random_bits(stream) >> 63 ? size : -size;
}

#endif
