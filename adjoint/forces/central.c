#include "src/forces/central.h"
#include "adjoint/forces/kind.h"
#include "adjoint/forces/stream.h"
#include "adjoint/forces/weight.h"
#include "adjoint/math/vec3.h"

// `log_bar` is the cotangent of the fade's logarithm, falloff ln(core / s).
static void central_place_adjoint(const force_query *query, central_place place, vec3 outward_bar,
                                  double log_bar, force_bar *bar)
{
    const double core = query->values[CENTRAL_CORE], falloff = query->values[CENTRAL_FALLOFF];
    const double s_bar =
        -place.inverse * (vec3_dot(outward_bar, place.outward) + falloff * log_bar);
    bar->values[CENTRAL_FALLOFF] += log_bar * log(core * place.inverse);
    bar->values[CENTRAL_CORE] += log_bar * falloff / core + s_bar * core * place.inverse;
    field_offset_adjoint(query->values, query->target->position,
                         place.inverse * outward_bar + s_bar * place.outward, bar);
}

force_effect point_force_adjoint(const force_query *query, force_effect effect_bar, force_bar *bar)
{
    const central_place place = central_place_of(query);
    const force_effect stream = stream_effect(query->values, place.outward);
    const force_effect stream_bar = effect_scale(place.fade, effect_bar);
    stream_effect_adjoint(query->values, place.outward, stream_bar, bar->values);
    central_place_adjoint(query, place, stream_pattern_bar(query->values, stream_bar),
                          effect_dot(stream, stream_bar), bar);
    return effect_scale(place.fade, stream);
}

force_effect vortex_force_adjoint(const force_query *query, force_effect effect_bar, force_bar *bar)
{
    const double *values = query->values;
    const central_place place = central_place_of(query);
    const vec3 axis = vec3_load(values + FORCE_AXIS);
    const force_effect whirl = vortex_whirl(values, place.outward);
    const force_effect whirl_bar = effect_scale(place.fade, effect_bar);
    stream_effect_adjoint(values, vec3_cross(axis, place.outward), whirl_bar, bar->values);
    bar->values[VORTEX_PULL] -= vec3_dot(whirl_bar.push, place.outward);
    vec3 axis_bar = VEC3_ZERO, outward_bar = -values[VORTEX_PULL] * whirl_bar.push;
    vec3_cross_adjoint(axis, place.outward, stream_pattern_bar(values, whirl_bar), &axis_bar,
                       &outward_bar);
    vec3_add_to(bar->values + FORCE_AXIS, axis_bar);
    central_place_adjoint(query, place, outward_bar, effect_dot(whirl, whirl_bar), bar);
    return effect_scale(place.fade, whirl);
}
