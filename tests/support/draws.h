// Seeded random vectors and rotations. Start a stream with `random_stream stream = {seed};`.
#ifndef TESTS_SUPPORT_DRAWS_H
#define TESTS_SUPPORT_DRAWS_H

#include "src/jobs/random.h"
#include "src/math/quat.h"

// Each within [-size, size].
static inline void draw_numbers(random_stream *stream, double size, double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) numbers[i] = random_between(stream, -size, size);
}

static inline vec3 draw_vector(random_stream *stream, double size)
{
    double numbers[3];
    draw_numbers(stream, size, numbers, 3);
    return vec3_load(numbers);
}

// Of unit length.
static inline quat draw_rotation(random_stream *stream)
{
    double numbers[4];
    draw_numbers(stream, 1, numbers, 4);
    return quat_normalize(wide_load(numbers));
}

// From 0 to count - 1.
static inline int draw_index(random_stream *stream, int count)
{
    return (int)(random_bits(stream) % (uint64_t)count);
}

#endif
