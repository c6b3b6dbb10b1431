#include "src/forces/central.h"

static force_effect point_effect(const force_query *query)
{
    const central_place place = central_place_of(query);
    return effect_scale(place.fade, stream_effect(query->values, place.outward));
}

static const force_quantity point_quantities[] = {
    POSITION_QUANTITY,
    {"core", "m", CENTRAL_CORE, 1, LEAST_LENGTH, .is_required = true},
    {"falloff", "1", CENTRAL_FALLOFF, 1, .lower = 0},
    STREAM_QUANTITIES,
};

const force_kind point_force = {KIND_QUANTITIES(point_quantities), POINT_VALUES, "strength rate",
                                .effect = point_effect};

static force_effect vortex_effect(const force_query *query)
{
    const central_place place = central_place_of(query);
    return effect_scale(place.fade, vortex_whirl(query->values, place.outward));
}

static const force_quantity vortex_quantities[] = {
    POSITION_QUANTITY,
    {"axis", "1", FORCE_AXIS, 3, -INFINITY, {0, 0, 1}, .is_direction = true},
    {"core", "m", CENTRAL_CORE, 1, LEAST_LENGTH, .is_required = true},
    {"falloff", "1", CENTRAL_FALLOFF, 1, .lower = 0},
    STREAM_QUANTITIES,
    {"pull", "m/s^2", VORTEX_PULL, 1, .lower = -INFINITY},
};

const force_kind vortex_force = {KIND_QUANTITIES(vortex_quantities), VORTEX_VALUES,
                                 "strength pull rate", .effect = vortex_effect};
