#include "src/forces/uniform.h"

static force_effect constant_effect(const force_query *query)
{
    return (force_effect){.push = vec3_load(query->values + CONSTANT_ACCELERATION)};
}

static const force_quantity constant_quantities[] = {
    {"acceleration", "m/s^2", CONSTANT_ACCELERATION, 3, .lower = -INFINITY},
};

const force_kind constant_force = {KIND_QUANTITIES(constant_quantities), CONSTANT_VALUES,
                                   "acceleration", .effect = constant_effect};

static force_effect wind_effect(const force_query *query)
{
    return stream_effect(query->values, vec3_load(query->values + FORCE_AXIS));
}

static const force_quantity wind_quantities[] = {
    {"direction", "1", FORCE_AXIS, 3, -INFINITY, {1, 0, 0}, .is_direction = true},
    STREAM_QUANTITIES,
};

const force_kind wind_force = {KIND_QUANTITIES(wind_quantities), STREAM_VALUES, "strength rate",
                               .effect = wind_effect};

static force_effect drag_effect(const force_query *query)
{
    const double *values = query->values;
    const vec3 medium = vec3_load(values + DRAG_MEDIUM);
    const double rate =
        values[DRAG_LINEAR] + values[DRAG_QUADRATIC] * vec3_norm(query->target->velocity - medium);
    return (force_effect){.carry = rate * medium, .rate = rate};
}

static const force_quantity drag_quantities[] = {
    {"linear", "1/s", DRAG_LINEAR, 1, .lower = 0},
    {"quadratic", "1/m", DRAG_QUADRATIC, 1, .lower = 0},
    {"vel", "m/s", DRAG_MEDIUM, 3, .lower = -INFINITY},
};

const force_kind drag_force = {KIND_QUANTITIES(drag_quantities), DRAG_VALUES, "linear quadratic",
                               .effect = drag_effect};
