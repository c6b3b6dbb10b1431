#include "src/forces/turbulence.h"
#include "adjoint/forces/kind.h"
#include "adjoint/forces/stream.h"
#include "src/math/trigonometry.h"

force_effect turbulence_force_adjoint(const force_query *query, force_effect effect_bar,
                                      force_bar *bar)
{
    const wave_group *groups = query->constants;
    const wide event = turbulence_event(query);
    const vec3 pattern_bar = stream_pattern_bar(query->values, effect_bar);
    const wide_vec3 spread_bar = {wide_splat(pattern_bar[0]), wide_splat(pattern_bar[1]),
                                  wide_splat(pattern_bar[2])};
    vec3 pattern = VEC3_ZERO, place_bar = VEC3_ZERO;
    wide clock_bars = wide_splat(0);
    for (int g = 0; g < WAVE_GROUP_COUNT; g++) {
        wide sines, versines;
        wide_sine_versine(wave_angles(&groups[g], event), &sines, &versines);
        pattern += wave_sum(groups[g].amplitudes, sines);
        const wide angles_bar = (1 - versines) * wide_vec3_dot(groups[g].amplitudes, spread_bar);
        place_bar += wave_sum(groups[g].numbers, angles_bar);
        clock_bars += groups[g].turnings * angles_bar;
    }
    stream_effect_adjoint(query->values, pattern, effect_bar, bar->values);
    const vec3 position_bar = place_bar / query->values[TURBULENCE_LENGTH];
    bar->position += position_bar;
    vec3_add_to(bar->values + FORCE_POSITION, -position_bar);
    bar->values[TURBULENCE_LENGTH] -= vec3_dot(position_bar, event);
    bar->values[TURBULENCE_FREQUENCY] += wide_sum(clock_bars) * query->time;
    bar->values[TURBULENCE_PHASE] += wide_sum(clock_bars);
    return stream_effect(query->values, pattern);
}
