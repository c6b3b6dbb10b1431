#include "src/forces/noise.h"

#include "src/math/random.h"

static const void *keep_seed(uint64_t seed, arena *memory)
{
    return arena_copy(memory, &(random_stream){seed}, sizeof(random_stream));
}

// Any whole number names a draw by its bits, of which 21 make each component.
static vec3 draw_at(random_stream stream, double whole)
{
    int64_t number;
    whole += 0.0; // which has no negative zero
    memcpy(&number, &whole, sizeof number);
    stream = random_branch(stream, number);
    const uint64_t bits = random_bits(&stream), mask = (1 << 21) - 1;
    return 0x1p-20 * vec3_make((int)(bits & mask), (int)(bits >> 21 & mask), (int)(bits >> 43)) +
           (0x1p-21 - 1) * vec3_make(1, 1, 1);
}

noise_span noise_span_of(const force_query *query)
{
    const random_stream *seeded = query->constants;
    const random_stream own =
        random_branch(random_branch(*seeded, query->target->matter), (int64_t)query->target->name);
    const double clock = query->values[NOISE_FREQUENCY] * query->time + query->values[NOISE_PHASE];
    const double whole = floor(clock);
    return (noise_span){draw_at(own, whole), draw_at(own, whole + 1), clock - whole};
}

static force_effect noise_effect(const force_query *query)
{
    return (force_effect){.push =
                              query->values[NOISE_STRENGTH] * noise_pattern(noise_span_of(query))};
}

static const force_quantity noise_quantities[] = {
    {"strength", "m/s^2", NOISE_STRENGTH, 1, .lower = -INFINITY},
    {"frequency", "1/s", NOISE_FREQUENCY, 1, 0, .is_required = true},
    {"phase", "1", NOISE_PHASE, 1, .lower = -INFINITY},
};

const force_kind noise_force = {KIND_QUANTITIES(noise_quantities), NOISE_VALUES, "strength",
                                keep_seed, noise_effect};
