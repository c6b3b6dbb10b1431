// Fields from extensions. Their constants are their pb_force, and all of their effect is a push.
#ifndef FORCES_EXTENSION_H
#define FORCES_EXTENSION_H

#include "src/forces/kind.h"

// NULL if there is no memory.
const force_kind *extension_force_kind(const pb_force *given, arena *memory);

// One that is not finite marks the query as failed, and is zero, so that no solver gets the blame.
force_effect extension_effect(const force_query *query);

static inline pb_force_query public_query(const force_query *query)
{
    const pb_force *given = query->constants;
    pb_force_query at = {.time = query->time,
                         .parameters = query->values + FORCE_OWN_VALUES,
                         .context = given->context};
    vec3_store(at.position, query->target->position);
    vec3_store(at.velocity, query->target->velocity);
    return at;
}

#endif
