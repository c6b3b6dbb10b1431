#include "src/forces/uniform.h"
#include "adjoint/forces/kind.h"
#include "adjoint/forces/stream.h"

force_effect constant_force_adjoint(const force_query *query, force_effect effect_bar,
                                    force_bar *bar)
{
    vec3_add_to(bar->values + CONSTANT_ACCELERATION, effect_bar.push);
    return constant_force.effect(query);
}

force_effect wind_force_adjoint(const force_query *query, force_effect effect_bar, force_bar *bar)
{
    const vec3 direction = vec3_load(query->values + FORCE_AXIS);
    stream_effect_adjoint(query->values, direction, effect_bar, bar->values);
    vec3_add_to(bar->values + FORCE_AXIS, stream_pattern_bar(query->values, effect_bar));
    return stream_effect(query->values, direction);
}

force_effect drag_force_adjoint(const force_query *query, force_effect effect_bar, force_bar *bar)
{
    const force_effect effect = drag_force.effect(query);
    const vec3 medium = vec3_load(query->values + DRAG_MEDIUM);
    const vec3 slip = query->target->velocity - medium;
    const double speed = vec3_norm(slip);
    const double rate_bar = effect_bar.rate + vec3_dot(effect_bar.carry, medium);
    const vec3 slip_bar =
        speed < TINY ? VEC3_ZERO : rate_bar * query->values[DRAG_QUADRATIC] / speed * slip;
    bar->values[DRAG_LINEAR] += rate_bar;
    bar->values[DRAG_QUADRATIC] += rate_bar * speed;
    vec3_add_to(bar->values + DRAG_MEDIUM, effect.rate * effect_bar.carry - slip_bar);
    bar->velocity += slip_bar;
    return effect;
}
