#include "src/forces/noise.h"
#include "adjoint/forces/kind.h"
#include "adjoint/forces/weight.h"

force_effect noise_force_adjoint(const force_query *query, force_effect effect_bar, force_bar *bar)
{
    const double strength = query->values[NOISE_STRENGTH];
    const noise_span span = noise_span_of(query);
    const vec3 pattern = noise_pattern(span);
    const double clock_bar = strength * smooth_step_slope(span.share) *
                             vec3_dot(effect_bar.push, span.after - span.before);
    bar->values[NOISE_STRENGTH] += vec3_dot(effect_bar.push, pattern);
    bar->values[NOISE_FREQUENCY] += clock_bar * query->time;
    bar->values[NOISE_PHASE] += clock_bar;
    return (force_effect){.push = strength * pattern};
}
