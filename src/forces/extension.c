#include "src/forces/extension.h"

force_effect extension_effect(const force_query *query)
{
    const pb_force *given = query->constants;
    const pb_force_query at = public_query(query);
    double acceleration[3] = {0};
    given->acceleration(&at, acceleration);
    if (first_not_finite(acceleration, 3) == 3)
        return (force_effect){.push = vec3_load(acceleration)};
    *query->has_failed = true;
    return (force_effect){0};
}

const force_kind *extension_force_kind(const pb_force *given, arena *memory)
{
    force_quantity *quantities = ARENA_ARRAY(memory, force_quantity, given->parameter_count);
    if (!quantities) return NULL;
    force_kind kind = {quantities, (int)given->parameter_count, FORCE_OWN_VALUES,
                       .effect = extension_effect};
    for (int q = 0; q < kind.quantity_count; q++) {
        const pb_parameter *own = &given->parameters[q];
        quantities[q] =
            (force_quantity){own->name,  own->unit,         kind.value_count,   own->length,
                             own->lower, .has_upper = true, .upper = own->upper};
        memcpy(quantities[q].initial, own->initial, sizeof own->initial);
        kind.value_count += own->length;
    }
    return arena_copy(memory, &kind, sizeof kind);
}
