#include "src/forces/turbulence.h"

#include "src/math/random.h"
#include "src/math/trigonometry.h"

// The shortest wave is this many times shorter than the longest.
#define SCALE_RANGE 4.0

enum { SCALE_COUNT = WAVE_GROUP_COUNT * WIDE_LANES / 3 };

// Any direction is as likely as any other.
static vec3 draw_direction(random_stream *stream)
{
    const double z = random_between(stream, -1, 1), angle = random_between(stream, 0, 2 * PI);
    return vec3_make(sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z);
}

static double wave_number(int scale)
{
    return pow(SCALE_RANGE, (double)scale / (SCALE_COUNT - 1));
}

// Each scale has three waves along orthogonal axes, which makes the mean square the same in every
// direction. By Kolmogorov's law, amplitudes go with the wave number to the power -1/3, and
// frequencies with its power 2/3.
static const void *draw_waves(uint64_t seed, arena *memory)
{
    wave_group *groups = ARENA_ARRAY(memory, wave_group, WAVE_GROUP_COUNT);
    if (!groups) return NULL;
    double square = 0;
    for (int scale = 0; scale < SCALE_COUNT; scale++)
        square += pow(wave_number(scale), -2. / 3) / 2;
    random_stream stream = {seed};
    for (int scale = 0; scale < SCALE_COUNT; scale++) {
        const double number = wave_number(scale), root = cbrt(number);
        const vec3 first = draw_direction(&stream);
        const vec3 second = vec3_normalize(vec3_cross(first, draw_direction(&stream)));
        const vec3 axes[] = {first, second, vec3_cross(first, second)};
        for (int k = 0; k < 3; k++) {
            wave_group *group = &groups[(3 * scale + k) / WIDE_LANES];
            const int lane = (3 * scale + k) % WIDE_LANES;
            wide_vec3_set(&group->numbers, lane, 2 * PI * number * axes[k]);
            wide_vec3_set(&group->amplitudes, lane, axes[(k + 1) % 3] / (root * sqrt(square)));
            group->turnings[lane] = 2 * PI * root * root * random_between(&stream, 0.5, 1.5);
            group->starts[lane] = random_between(&stream, 0, 2 * PI);
        }
    }
    return groups;
}

static force_effect turbulence_effect(const force_query *query)
{
    const wave_group *groups = query->constants;
    const wide event = turbulence_event(query);
    vec3 pattern = VEC3_ZERO;
    for (int g = 0; g < WAVE_GROUP_COUNT; g++) {
        wide sines, versines;
        wide_sine_versine(wave_angles(&groups[g], event), &sines, &versines);
        pattern += wave_sum(groups[g].amplitudes, sines);
    }
    return stream_effect(query->values, pattern);
}

static const force_quantity turbulence_quantities[] = {
    POSITION_QUANTITY,
    {"length", "m", TURBULENCE_LENGTH, 1, LEAST_LENGTH, .is_required = true},
    {"frequency", "1/s", TURBULENCE_FREQUENCY, 1, .lower = 0},
    {"phase", "1", TURBULENCE_PHASE, 1, .lower = -INFINITY},
    STREAM_QUANTITIES,
};

const force_kind turbulence_force = {KIND_QUANTITIES(turbulence_quantities), TURBULENCE_VALUES,
                                     "strength rate", draw_waves, turbulence_effect};
